-- Codex's programs can ask several times in one call, and a verdict then goes with the first.
with asked as (
    select
        *,
        row_number() over (partition by thread_key, call_id order by source_line) as place_in_call
    from {{ ref('int_boundaries') }}
    where is_request
),

-- Two logs, or two lines, can tell of one verdict.
decided as (
    select *
    from {{ ref('int_events') }}
    where kind = 'permission'
    qualify row_number() over (
        partition by root_key, coalesce(call_id, item_id, cast(record_id as string))
        order by actor is null asc, detail is null asc, occurred_at asc nulls last, source_file asc
    ) = 1
),

requests as (
    select
        coalesce(asked.root_key, decided.root_key) as root_key,
        coalesce(asked.thread_key, decided.thread_key) as thread_key,
        coalesce(asked.call_id, decided.call_id) as call_id,
        coalesce(asked.occurred_at, decided.occurred_at) as occurred_at,
        coalesce(asked.source_line, decided.source_line) as source_line,
        coalesce(asked.is_request, false) as is_unsandboxed,
        decided.name as outcome,
        decided.actor,
        case when decided.name = 'deny' then decided.detail end as denial_kind,
        decided.rationale,
        -- Whom the settings in force would ask.
        case
            when asked.approval_policy = 'never' then 'rule'
            when asked.permission_mode in ('bypassPermissions', 'dontAsk') then 'rule'
            when asked.permission_mode = 'auto' then 'classifier'
            when asked.reviewer <> 'user' then 'guardian'
            when asked.is_request then 'user'
        end as likely_actor
    from asked
    full outer join decided
        on
            asked.root_key = decided.root_key
            and asked.call_id = decided.call_id
            and asked.place_in_call = 1
    -- A call that a standing rule lets through never stopped to ask.
    where asked.is_request or decided.name = 'deny' or coalesce(decided.actor, '') <> 'rule'
),

commands as (
    select
        thread_key,
        call_id,
        occurred_at,
        programs = lag(programs) over in_order as repeats_last_command,
        lag(call_id) over in_order as last_call_id
    from {{ ref('int_blocks') }}
    where kind = 'tool_call' and thread_key in (select requests.thread_key from requests)
    window
        in_order as (
            partition by thread_key
            order by occurred_at asc nulls last, source_line asc, position asc
        )
)

select
    requests.root_key,
    requests.thread_key,
    requests.call_id,
    coalesce(commands.occurred_at, requests.occurred_at) as occurred_at,
    requests.source_line,
    requests.is_unsandboxed,
    coalesce(
        requests.is_unsandboxed and commands.repeats_last_command
        and commands.last_call_id is not null
        and not exists (
            select 1 from asked
            where asked.root_key = requests.root_key and asked.call_id = commands.last_call_id
        ),
        false
    ) as is_retry,
    requests.outcome,
    requests.actor,
    requests.likely_actor,
    requests.denial_kind,
    requests.rationale
from requests
left join commands
    on requests.thread_key = commands.thread_key and requests.call_id = commands.call_id
