{% set kinds = ['input', 'cache_read', 'cache_write', 'output'] %}
{# Fewer can all lack a kind of token by chance. #}
{% set fewest_requests = 10 %}

with by_version as (
    select
        agent,
        agent_version,
        {% for kind in kinds %}
            count(case when {{ kind }}_tokens > 0 then 1 end) as {{ kind }}_filled,
            sum({{ kind }}_cost_usd) as {{ kind }}_usd,
        {% endfor %}
        count(*) as requests
    from {{ ref('fct_turns') }}
    group by agent, agent_version
),

fields as (
    {% for kind in kinds %}
        select
            agent,
            agent_version,
            '{{ kind }}' as field,
            requests,
            {{ kind }}_filled as filled,
            {{ kind }}_usd as usd
        from by_version
        union all
    {% endfor %}
    -- Where the usage as a whole is gone there are no turns, and tool calls stand in for them.
    select
        runs.agent,
        runs.agent_version,
        'usage' as field,
        sum(runs.tool_calls) as requests,
        sum(case when runs.turns > 0 then runs.tool_calls else 0 end) as filled,
        sum(runs.cost_usd) as usd
    from {{ ref('fct_sessions') }} as runs
    inner join {{ ref('int_session_notes') }} as notes
        on runs.agent = notes.agent and runs.session_id = notes.session_id
    where notes.log_kind = 'transcript' and runs.tool_calls is not null
    group by runs.agent, runs.agent_version
),

compared as (
    select
        {% for measure in ['requests', 'filled', 'usd'] %}
            sum(case when filled > 0 then {{ measure }} end) over earlier as earlier_{{ measure }},
        {% endfor %}
        *
    from fields
    where {{ version_number('agent_version') }} is not null
    window earlier as (
        partition by agent, field order by {{ version_number('agent_version') }}, agent_version
        rows between unbounded preceding and 1 preceding
    )
)

select
    agent,
    field as name,
    {{ version_range('agent_version') }},
    cast(null as string) as first_line,
    {{ sum_count('requests') }} as silent_requests,
    0 as unknown_sessions,
    {{ estimated_usd('sum(requests * (' ~ ratio('earlier_usd', 'earlier_requests') ~ '))') }}
        as usd_at_stake
from compared
where filled = 0 and requests >= {{ fewest_requests }} and earlier_filled * 2 > earlier_requests
group by agent, field
union all
select
    agent,
    name,
    {{ version_range('agent_version') }},
    min(first_line) as first_line,
    0 as silent_requests,
    count(distinct session_id) as unknown_sessions,
    {{ as_usd('null') }} as usd_at_stake
from {{ ref('int_unknown_records') }}
group by agent, name
