-- No turn, token or dollar is lost or doubled between the counted turns and any mart.
{{ config(meta={'dagster': {'ref': {'name': 'mart_daily_costs'}}}) }}

{% set tokens = ['input_tokens', 'cache_read_tokens', 'cache_write_tokens', 'output_tokens'] %}
{% set dollars = ['cost_usd', 'cost_upper_usd', 'fee_usd', 'list_cost_usd'] %}
{#- Each model, its count of turns, and what it must agree with fct_turns on. -#}
{% set models = [
    ('int_turns', '1', tokens),
    ('int_turn_costs', '1', dollars),
    ('fct_sessions', 'turns', tokens + dollars),
    ('mart_daily_costs', 'turns', tokens + dollars),
] %}

{% for model, turns, columns in models %}
    select '{{ model }}' as model
    from (
        select
            {% for column in columns %}
                sum({{ column }}) as {{ column }},
            {% endfor %}
            coalesce(sum({{ turns }}), 0) as turns
        from {{ ref(model) }}
        union distinct
        select
            {% for column in columns %}
                sum({{ column }}) as {{ column }},
            {% endfor %}
            count(*) as turns
        from {{ ref('fct_turns') }}
        {% if model.startswith('int_') %}
            where {{ is_touched('session_id') }}
        {% endif %}
    ) as totals
    having count(*) > 1
    {{ 'union all' if not loop.last }}
{% endfor %}
