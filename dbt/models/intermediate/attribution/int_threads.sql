-- Small keys keep the sorts below cheap. Of two threads with the same message, the lower key is
-- the original.
select
    *,
    row_number() over (
        order by
            session_id <> root_session_id asc, started_at asc nulls last, agent asc, session_id asc
    ) as thread_key,
    dense_rank() over (order by agent, root_session_id) as root_key,
    session_id <> root_session_id as is_subagent
from {{ ref('int_sessions') }}
where {{ is_touched('session_id') }}
