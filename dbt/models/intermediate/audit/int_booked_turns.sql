select {{ booked_columns('placed', 'counted', 'priced') }}
from {{ ref('fct_turns') }} as placed
inner join {{ ref('int_turns') }} as counted on placed.turn_id = counted.turn_id
inner join {{ ref('int_turn_costs') }} as priced on placed.turn_id = priced.turn_id
where {{ is_touched('placed.session_id') }}
