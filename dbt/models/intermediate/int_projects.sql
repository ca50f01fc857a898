{% set deepest_checkout = 10 %}
{% set home_folder = "'^(/root|/tmp|/private/tmp|(/home|/Users|[A-Za-z]:/Users)/[^/]+)?/$'" %}

with places as (
    select
        cwd,
        repository,
        -- Claude Code logs the branch as HEAD outside a repository.
        coalesce(branch, 'HEAD') <> 'HEAD' or repository is not null as is_checkout
    from {{ ref('int_sessions') }}
    union distinct
    select
        cwd,
        repository,
        false as is_checkout
    from {{ ref('int_session_places') }}
),

paths as (
    select
        *,
        regexp_replace(replace(cwd, chr(92), '/'), '/+$', '') as slashed_cwd
    from places
    where cwd is not null
),

-- The folder that a worktree belongs to. Where a tool keeps worktrees apart, that is a stand-in
-- with the repository's name.
folders as (
    select
        cwd,
        repository,
        is_checkout,
        coalesce(
            nullif(regexp_extract(slashed_cwd, '^(.*?/[.]codex/worktrees/[^/]+/[^/]+)', 1), ''),
            nullif(regexp_extract(slashed_cwd, '^(.*?/[.]cursor/worktrees/[^/]+)', 1), ''),
            nullif(regexp_extract(slashed_cwd, '^(.*?/conductor/workspaces/[^/]+)', 1), ''),
            nullif(regexp_extract(slashed_cwd, '^(.+?)/([.]claude/|[.]git/|[.])worktrees/', 1), ''),
            nullif(regexp_extract(slashed_cwd, '^(.*?[^/])[.-]worktrees/', 1), ''),
            slashed_cwd
        ) as folder
    from paths
),

-- A home folder under version control would swallow every project in it.
checkouts as (
    select
        folder,
        case when count(distinct repository) = 1 then max(repository) end as repository
    from folders
    where is_checkout and regexp_extract(concat(folder, '/'), {{ home_folder }}, 0) = ''
    group by folder
),

ancestors as (
    {% for depth in range(1, deepest_checkout + 1) %}
        select
            folder,
            regexp_extract(folder, '^[^/]*(/[^/]+){{ "{" ~ depth ~ "}" }}', 0) as ancestor
        from folders
        union distinct
    {% endfor %}
    select
        folder,
        folder as ancestor
    from folders
),

outermost_checkouts as (
    select
        ancestors.folder,
        checkouts.folder as checkout,
        checkouts.repository
    from ancestors
    inner join checkouts on ancestors.ancestor = checkouts.folder
    qualify row_number() over (partition by ancestors.folder order by checkouts.folder) = 1
),

named as (
    select distinct
        folders.cwd,
        folders.repository,
        coalesce(folders.repository, outermost_checkouts.repository) as remote_name,
        regexp_extract(coalesce(outermost_checkouts.checkout, folders.folder), '[^/]*$', 0)
            as folder_name
    from folders
    left join outermost_checkouts on folders.folder = outermost_checkouts.folder
)

select
    cwd,
    coalesce(repository, '') as repository,
    -- Only some agents log the remote, so the folder's spelling wins where the two agree.
    case
        when lower(remote_name) <> lower(folder_name) then remote_name
        else nullif(folder_name, '')
    end as project
from named
