select
    turns.agent,
    turns.session_id,
    max(turns.agent_version) as agent_version,
    sum(turn_costs.unreported_writes_usd) as unreported_writes_usd,
    -- A lone request can live off another session's cache. Codex's are bounded all the same.
    sum(turns.cache_write_tokens) = 0 and (
        (sum(turns.cache_read_tokens) > 0 and count(*) > 1)
        or sum(turn_costs.cost_upper_usd) > sum(turn_costs.cost_usd)
    ) as is_silent
from {{ ref('int_turns') }} as turns
inner join {{ ref('int_turn_costs') }} as turn_costs on turns.turn_id = turn_costs.turn_id
group by turns.agent, turns.session_id
