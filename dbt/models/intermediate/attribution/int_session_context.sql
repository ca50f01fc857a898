-- Only the top-level thread: a subagent has a window of its own.
with limits as (
    select
        file_reads.agent,
        logged.session_id,
        max(logged.context_window_tokens) as context_window_tokens
    from {{ touched_rows('usage') }} as logged
    inner join {{ ref('stg_raw__reads') }} as file_reads on logged.read_id = file_reads.read_id
    where logged.context_window_tokens > 0
    group by file_reads.agent, logged.session_id
)

select
    threads.root_key,
    max(case when windows.turn_number = 1 then windows.prompt_tokens end) as startup_tokens,
    max(windows.prompt_tokens) as peak_context_tokens,
    max(limits.context_window_tokens) as context_window_tokens
from {{ ref('int_windows') }} as windows
inner join {{ ref('int_threads') }} as threads on windows.thread_key = threads.thread_key
left join limits on threads.agent = limits.agent and threads.session_id = limits.session_id
where not threads.is_subagent
group by threads.root_key
