with threads as (
    select * from {{ ref('int_threads') }}
),

-- The top-level thread describes a session. Where its log is missing, its first subagent does.
sessions as (
    select
        threads.*,
        {{ local_date('threads.started_at', 'home_settings.time_zone') }} as usage_date,
        count(threads.parent_session_id) over (partition by threads.root_key) as subagents
    from threads
    cross join {{ source('inputs', 'settings') }} as home_settings
    qualify row_number() over (
        partition by threads.root_key order by threads.thread_key
    ) = 1
),

totals as (
    select
        agent,
        root_session_id,
        max(occurred_at) as last_turn_at,
        {{ turn_totals() }},
        {{ kind_totals() }},
        {{ sum_usd('case when session_id <> root_session_id then cost_usd end') }}
            as subagent_cost_usd
    from {{ ref('fct_turns') }}
    where {{ is_touched('session_id') }}
    group by agent, root_session_id
),

-- The agent's own figure is cumulative, so only the last one counts.
reported as (
    select
        agent,
        session_id,
        {{ rounded('amount', 8) }} as reported_cost_usd
    from {{ ref('stg_raw__events') }}
    where kind = 'reported_cost'
    qualify row_number() over (
        partition by agent, session_id
        order by occurred_at desc nulls last, source_line desc, amount desc
    ) = 1
)

select
    sessions.root_key,
    sessions.root_session_id as session_id,
    sessions.agent,
    sessions.agent_version,
    sessions.log_kind,
    sessions.has_telemetry,
    {{ person_and_team('sessions.person') }},
    sessions.usage_date,
    coalesce(projects.project, 'unknown') as project,
    sessions.branch,
    sessions.started_at,
    totals.last_turn_at,
    sessions.subagents,
    coalesce(totals.turns, 0) as turns,
    {% for kind in ['input', 'cache_read', 'cache_write', 'output', 'unpriced'] %}
        totals.{{ kind }}_tokens,
    {% endfor %}
    {% for kind in ['input', 'cache_read', 'cache_write', 'output'] %}
        totals.{{ kind }}_cost_usd,
    {% endfor %}
    totals.cost_usd,
    totals.cost_upper_usd,
    totals.fee_usd,
    totals.list_cost_usd,
    totals.subagent_cost_usd,
    {{ as_usd('reported.reported_cost_usd') }} as reported_cost_usd,
    sessions.session_id <> sessions.root_session_id as is_log_missing
from sessions
left join totals
    on sessions.agent = totals.agent and sessions.root_session_id = totals.root_session_id
left join reported
    on sessions.agent = reported.agent and sessions.root_session_id = reported.session_id
left join {{ ref('int_projects') }} as projects
    on sessions.cwd = projects.cwd and coalesce(sessions.repository, '') = projects.repository
{{ join_people('sessions.person', 'sessions.usage_date') }}
