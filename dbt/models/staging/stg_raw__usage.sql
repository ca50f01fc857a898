with logged as (
    {{ logged_rows('usage') }}
),

counted as (
    select
        *,
        coalesce(cache_read_tokens, 0) as read_tokens,
        -- Some versions log a zero total beside a filled split.
        greatest(
            coalesce(cache_write_tokens, 0),
            coalesce(cache_write_5m_tokens, 0) + coalesce(cache_write_1h_tokens, 0)
        ) as written_tokens
    from logged
),

disjoint as (
    select
        *,
        case
            when input_includes_cache then greatest(input_tokens - read_tokens - written_tokens, 0)
            else input_tokens
        end as uncached_tokens,
        input_includes_cache and read_tokens + written_tokens > input_tokens
            as is_cache_above_input,
        case
            when speed = 'fast' then 'fast'
            when service_tier = 'fast' then 'priority'
            when service_tier in ('default', 'auto', '') then 'standard'
            else service_tier
        end as tier
    from counted
)

select
    agent,
    person,
    named_person,
    log_kind,
    {{ own_session_id() }} as session_id,
    {{ in_utc('occurred_at') }} as occurred_at,
    basis,
    message_id,
    request_id,
    iteration,
    task_id,
    is_copy,
    nullif(model, '') as model,
    tier as service_tier,
    region,
    uncached_tokens as input_tokens,
    read_tokens as cache_read_tokens,
    written_tokens as cache_write_tokens,
    coalesce(cache_write_1h_tokens, 0) as cache_write_1h_tokens,
    output_tokens,
    reasoning_tokens,
    coalesce(largest_prompt_tokens, uncached_tokens + read_tokens + written_tokens)
        as prompt_tokens,
    coalesce(web_searches, 0) as web_searches,
    -- Running totals, split into the same four disjoint kinds.
    total_input_tokens - coalesce(total_cache_read_tokens, 0)
    - coalesce(total_cache_write_tokens, 0) as total_input_tokens,
    coalesce(total_cache_read_tokens, 0) as total_cache_read_tokens,
    coalesce(total_cache_write_tokens, 0) as total_cache_write_tokens,
    total_output_tokens,
    total_reasoning_tokens,
    cache_write_tokens is not null or written_tokens > 0 as is_cache_write_reported,
    is_cache_above_input,
    is_first_in_file,
    is_final,
    is_aggregate,
    coalesce(is_rounded, false) as is_rounded,
    -- A refusal before any output is free, except in the categories that Anthropic bills.
    not coalesce(is_free, false) and (
        coalesce(stop_reason, '') <> 'refusal'
        or output_tokens > 0
        or coalesce(refusal_category, '') in ('bio', 'frontier_llm', 'reasoning_extraction')
    ) as is_billed,
    agent_version,
    cwd,
    nullif(branch, '') as branch,
    repository,
    source_file,
    source_line,
    parser_version
from disjoint
