with turns as (
    select * from {{ source('history', 'turns') }}
    where {{ is_touched('root_session_id') }}
),

-- Of all history: a turn may have moved since to a session that is not touched.
latest as (
    select
        turn_id,
        max(refresh_id) as refresh_id
    from {{ source('history', 'turns') }}
    {% if is_incremental() %}
        where turn_id in (select turns.turn_id from turns)
    {% endif %}
    group by turn_id
)

select {{ booked_columns('turns', 'turns', 'turns') }}
from turns
inner join latest on turns.turn_id = latest.turn_id and turns.refresh_id = latest.refresh_id
where not turns.is_removed
