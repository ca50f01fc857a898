with held as (
    select
        source,
        model,
        stated_input_usd_per_mtok,
        stated_output_usd_per_mtok
    from {{ ref('int_price_reviews') }}
    -- Among a catalogue's thousands of models, only those in use matter.
    where
        verdict = 'held' and (
            price_list <> 'litellm'
            or model in (select used.priced_model from {{ ref('fct_turns') }} as used)
        )
    union all
    select
        source,
        concat(model, ' (', service_tier, ')') as model,
        stated_input_usd_per_mtok,
        stated_output_usd_per_mtok
    from {{ ref('int_page_tiers') }}
    where is_held
)

select
    *,
    count(*) over (partition by source) as held_rates
from held
qualify row_number() over (partition by source order by model) = 1
