-- Staging takes such a request's uncached input to be zero.
select distinct
    session_id,
    source_file,
    source_line
from {{ ref('stg_raw__usage') }}
where is_cache_above_input
