-- A later session or merge can change an earlier session's task, so tasks are joined in last.
with merged as (
    select
        attempts.agent,
        attempts.session_id,
        concat('/', task_files.path) as ending,
        regexp_extract(task_files.path, '[^/]*$', 0) as file_name
    from {{ ref('int_attempts') }} as attempts
    inner join {{ source('inputs', 'task_files') }} as task_files
        on attempts.task_id = task_files.task_id
),

compared_files as (
    select files.*
    from {{ ref('int_edited_files') }} as files
    where exists (
        select 1 from merged
        where merged.agent = files.agent and merged.session_id = files.session_id
    )
),

unmerged as (
    select
        files.agent,
        files.session_id,
        count(case when merged.ending is null then 1 end) as files_not_merged
    from compared_files as files
    left join merged
        on
            files.agent = merged.agent
            and files.session_id = merged.session_id
            and regexp_extract(files.path, '[^/]*$', 0) = merged.file_name
            and right(concat('/', files.path), length(merged.ending)) = merged.ending
    group by files.agent, files.session_id
)

select
    ledger.*,
    unmerged.files_not_merged,
    attempts.task_id,
    tasks.seconds_to_merge
from {{ ref('int_run_ledger') }} as ledger
left join unmerged on ledger.agent = unmerged.agent and ledger.session_id = unmerged.session_id
left join {{ ref('int_attempts') }} as attempts
    on ledger.agent = attempts.agent and ledger.session_id = attempts.session_id
left join {{ ref('fct_tasks') }} as tasks on attempts.task_id = tasks.task_id
