select
    agent,
    coalesce(unreported_writes_usd > 0, false) as is_charged,
    count(case when is_silent then 1 end) as silent_sessions,
    {{ version_range('agent_version', 'is_silent') }},
    {{ sum_usd('case when is_silent then unreported_writes_usd end') }} as usd_at_stake
from {{ ref('int_cache_use') }}
group by agent, coalesce(unreported_writes_usd > 0, false)
