with written as (
    select
        root_key,
        {{ each_line('written_paths') }} as logged_path
    from {{ ref('int_blocks') }}
    where is_edit and not had_no_effect
    union distinct
    select
        root_key,
        name as logged_path
    from {{ ref('int_events') }}
    where kind = 'file_change'
),

-- A thread may start in a subfolder of its project, or in a worktree.
folders as (
    select distinct
        threads.root_key,
        threads.is_subagent,
        concat(replace(threads.cwd, chr(92), '/'), '/') as cwd,
        concat('/', runs.project, '/') as project
    from {{ ref('int_threads') }} as threads
    inner join {{ ref('int_runs') }} as runs on threads.root_key = runs.root_key
    where threads.cwd is not null
),

roots as (
    select
        root_key,
        is_subagent,
        cwd,
        case
            when instr(cwd, project) > 0
                then left(cwd, instr(cwd, project) + length(project) - 1)
            else cwd
        end as folder
    from folders
),

files as (
    select distinct
        written.root_key,
        case
            when regexp_extract(written.logged_path, '^([/~]|[A-Za-z]:|[.][.])', 0) <> ''
                then replace(written.logged_path, chr(92), '/')
            else concat(coalesce(roots.cwd, ''), replace(written.logged_path, chr(92), '/'))
        end as path
    from written
    left join roots on written.root_key = roots.root_key and not roots.is_subagent
)

select
    runs.agent,
    runs.session_id,
    files.path,
    not bool_or(left(files.path, length(roots.folder)) = roots.folder) as is_outside
from files
inner join {{ ref('int_runs') }} as runs on files.root_key = runs.root_key
left join roots on files.root_key = roots.root_key
group by runs.agent, runs.session_id, files.path
