{% set item_key = 'coalesce(logged.item_id, cast(logged.record_id as string))' %}

-- Few blocks have copies, and only those need a sort.
with repeated as (
    select
        {{ item_key }} as item_key,
        logged.position
    from {{ touched_rows('blocks') }} as logged
    group by all
    having count(*) > 1
),

copies as (
    select
        repeated.item_key,
        logged.agent,
        logged.parser_version,
        threads.thread_key,
        threads.root_key,
        threads.is_subagent,
        logged.occurred_at,
        logged.source_line,
        logged.position,
        logged.kind,
        logged.message_id,
        logged.call_id,
        logged.parent_item_id,
        logged.item_id,
        logged.size_bytes + {{ var('bytes_per_token') }} * coalesce(logged.image_tokens, 0)
            as size_bytes,
        logged.is_error,
        {% for column in var('call_columns') %}
            logged.{{ column }},
        {% endfor %}
        case
            when logged.kind = 'reasoning' or logged.action = 'plan' then 'planning'
            when logged.kind = 'text' or logged.action = 'ask' then 'communicating'
            when not logged.is_read_only then 'code'
            else 'context'
        end as activity
    from {{ ref('stg_raw__blocks') }} as logged
    inner join {{ ref('int_threads') }} as threads
        on logged.agent = threads.agent and logged.session_id = threads.session_id
    left join repeated on {{ item_key }} = repeated.item_key and logged.position = repeated.position
    where logged.kind <> 'nested_call'
),

blocks as (
    select * from copies
    where item_key is null
    union all
    select * from copies
    where item_key is not null
    qualify row_number() over (
        partition by agent, item_key, position
        order by parser_version desc, thread_key asc, occurred_at asc nulls last, source_line asc
    ) = 1
),

calls as (
    select
        thread_key,
        call_id,
        {% for column in ['activity', 'tool', 'mcp_server'] %}
            max(case when kind = 'tool_call' then {{ column }} end) as {{ column }},
        {% endfor %}
        bool_or(is_error) as has_failed
    from blocks
    where call_id is not null
    group by thread_key, call_id
),

denied as (
    select distinct
        root_key,
        call_id
    from {{ ref('int_events') }}
    where kind = 'permission' and name = 'deny'
)

-- A result belongs to what its call did.
select
    blocks.thread_key,
    blocks.root_key,
    blocks.is_subagent,
    blocks.occurred_at,
    blocks.source_line,
    blocks.position,
    blocks.kind,
    blocks.message_id,
    blocks.call_id,
    case when blocks.kind = 'prompt' then blocks.item_id end as item_id,
    blocks.parent_item_id,
    blocks.size_bytes,
    {% for column in var('call_columns') if column not in ['tool', 'mcp_server'] %}
        blocks.{{ column }},
    {% endfor %}
    {% for column in ['activity', 'tool', 'mcp_server'] %}
        coalesce(calls.{{ column }}, blocks.{{ column }}) as {{ column }},
    {% endfor %}
    -- A shell command that ends in an error may well have done its work first.
    coalesce(calls.has_failed and blocks.programs is null, false)
    or denied.call_id is not null as had_no_effect
from blocks
left join calls on blocks.thread_key = calls.thread_key and blocks.call_id = calls.call_id
left join denied on blocks.root_key = denied.root_key and blocks.call_id = denied.call_id
