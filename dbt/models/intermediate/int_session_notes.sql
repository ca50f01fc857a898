with pull_requests as (
    select
        root_key,
        concat_ws('', detail, '#', name) as pull_request
    from {{ ref('int_events') }}
    where kind = 'pull_request'
    qualify row_number() over (
        partition by root_key order by occurred_at asc nulls last, name asc nulls last
    ) = 1
)

select
    runs.agent,
    runs.session_id,
    runs.log_kind,
    pull_requests.pull_request
from {{ ref('int_runs') }} as runs
left join pull_requests on runs.root_key = pull_requests.root_key
