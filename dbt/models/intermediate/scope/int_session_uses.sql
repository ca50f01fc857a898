-- From the raw rows, whose turns are not known yet. A few too many do no harm.
select
    session_id,
    cwd,
    repository,
    lower(coalesce(nullif(model, ''), 'unknown')) as logged_name
from (
    select distinct
        session_id,
        cwd,
        repository,
        model
    from {{ source('raw', 'usage') }}
) as logged
union all
select
    session_id,
    cwd,
    repository,
    cast(null as string) as logged_name
from {{ ref('int_sessions') }}
