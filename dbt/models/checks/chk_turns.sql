{# Several times the largest context window, and the longest response, of any model. #}
{% set most_prompt_tokens, most_output_tokens = 10 ** 7, 10 ** 6 %}

with overcached as (
    select distinct
        source_file,
        source_line
    from {{ ref('int_overcached_lines') }}
),

turns as (
    select
        counted.*,
        versions.output_usd_per_mtok,
        counted.usage_date > home_settings.today as is_future,
        counted.occurred_at is null as is_undated,
        overcached.source_file is not null as is_overcached,
        counted.reasoning_tokens > counted.output_tokens or (
            not (counted.is_aggregate or counted.is_inferred) and (
                counted.output_tokens > {{ most_output_tokens }}
                or counted.input_tokens + counted.cache_read_tokens + counted.cache_write_tokens
                > {{ most_prompt_tokens }}
            )
        ) as is_impossible
    from {{ ref('fct_turns') }} as counted
    cross join {{ source('inputs', 'settings') }} as home_settings
    left join {{ ref('int_price_versions') }} as versions
        on counted.price_version_id = versions.price_version_id
    left join overcached
        on
            counted.source_file = overcached.source_file
            and counted.source_line = overcached.source_line
)

select
    agent,
    count(*) as turns,
    {% for flaw in ['future', 'undated', 'overcached', 'impossible'] %}
        count(case when is_{{ flaw }} then 1 end) as {{ flaw }}_turns,
        {{ sum_usd('case when is_' ~ flaw ~ ' then cost_usd end') }} as {{ flaw }}_usd,
        min(case when is_{{ flaw }} then concat(source_file, ':', source_line) end)
            as {{ flaw }}_line,
    {% endfor %}
    {{ sum_count('case when is_undated then unpriced_tokens end') }} as undated_tokens,
    count(case when is_output_partial then 1 end) as partial_turns,
    {{ version_range('agent_version', 'is_output_partial') }},
    -- What they would add with as much output as the agent's other requests have on average.
    {{ estimated_usd(
        'avg(case when not (is_output_partial or is_aggregate) then output_tokens end) / 1000000
        * sum(case when is_output_partial then output_usd_per_mtok end)
        - sum(case when is_output_partial then output_cost_usd end)'
    ) }} as partial_usd
from turns
group by agent
