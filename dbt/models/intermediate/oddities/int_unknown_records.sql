select
    events.agent,
    events.session_id,
    threads.agent_version,
    substring(events.name, 1, 60) as name,
    min(concat(events.source_file, ':', events.source_line)) as first_line
from {{ ref('stg_raw__events') }} as events
left join {{ ref('int_sessions') }} as threads
    on events.agent = threads.agent and events.session_id = threads.session_id
where events.kind = 'unknown_record'
group by all
