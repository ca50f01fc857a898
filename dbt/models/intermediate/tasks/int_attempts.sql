{% set default_branches = "'main', 'master', 'trunk', 'develop', 'HEAD'" %}

with sessions as (
    select * from {{ ref('fct_sessions') }}
),

listed as (
    select * from {{ source('inputs', 'attempts') }}
),

clues as (
    select
        sessions.agent,
        sessions.session_id,
        notes.pull_request,
        case
            when sessions.branch not in ({{ default_branches }})
                then concat(sessions.project, ':', sessions.branch)
        end as branch
    from sessions
    inner join {{ ref('int_session_notes') }} as notes
        on sessions.agent = notes.agent and sessions.session_id = notes.session_id
    where lower(sessions.session_id) not in (select lower(listed.session_id) from listed)
),

-- A branch's other sessions belong to the pull request that one of them opened.
inferred as (
    select
        *,
        coalesce(
            pull_request,
            case when branch is not null then min(pull_request) over (partition by branch) end,
            branch
        ) as task_id
    from clues
),

tied as (
    select
        listed.task_id,
        coalesce(listed.arm, sessions.agent, 'unknown') as arm,
        coalesce(sessions.session_id, listed.session_id) as session_id,
        sessions.agent,
        'attempts.csv' as tied_by,
        listed.is_excluded,
        listed.session_id as attempt_key
    from listed
    left join sessions on lower(listed.session_id) = lower(sessions.session_id)
    union all
    -- Nothing says that these are reruns, so an agent's sessions on a task are one attempt.
    select
        task_id,
        agent as arm,
        session_id,
        agent,
        case when task_id = branch then 'branch' else 'pull request' end as tied_by,
        false as is_excluded,
        '' as attempt_key
    from inferred
    where task_id is not null
),

orienting as (
    select
        agent,
        session_id,
        sum(case when phase = 'orienting' then cost_usd else 0 end) as cost_usd
    from {{ ref('fct_activity') }}
    where phase <> 'unknown'
    group by agent, session_id
)

select
    tied.*,
    sessions.started_at,
    sessions.cost_usd,
    sessions.cost_upper_usd,
    sessions.unpriced_tokens,
    orienting.cost_usd as orienting_cost_usd
from tied
left join sessions on tied.agent = sessions.agent and tied.session_id = sessions.session_id
left join orienting on tied.agent = orienting.agent and tied.session_id = orienting.session_id
