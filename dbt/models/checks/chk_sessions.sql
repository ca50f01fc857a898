{# An agent's own total also covers side calls and rounding, which come to less than this. #}
{% set tolerated_share, tolerated_usd = 0.1, 0.1 %}

-- Agents know only list prices.
with sessions as (
    select
        *,
        abs(list_cost_usd - reported_cost_usd) as difference_usd,
        unpriced_tokens = 0 and reported_cost_usd > 0 and abs(list_cost_usd - reported_cost_usd)
        > greatest({{ tolerated_share }} * reported_cost_usd, {{ tolerated_usd }}) as is_disputed
    from {{ ref('fct_sessions') }}
),

ranked as (
    select
        *,
        row_number() over (
            partition by agent, is_disputed order by difference_usd desc nulls last, session_id asc
        ) = 1 and is_disputed as is_worst
    from sessions
    where is_disputed or is_log_missing or reported_cost_usd is not null
)

select
    agent,
    count(case when is_log_missing then 1 end) as missing_parents,
    {{ sum_count('case when is_log_missing then subagents end') }} as orphans,
    {{ sum_usd('case when is_log_missing then cost_usd end') }} as orphan_usd,
    count(reported_cost_usd) as reporting_sessions,
    count(case when is_disputed then 1 end) as disputed_sessions,
    {% for column in ['session_id', 'list_cost_usd', 'reported_cost_usd'] %}
        max(case when is_worst then {{ column }} end) as worst_{{ column }},
    {% endfor %}
    {{ sum_usd('case when is_disputed then difference_usd end') }} as difference_usd
from ranked
group by agent
