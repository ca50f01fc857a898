{# Whether this build starts from the last one's tables. orchestration/kept.py decides. #}
{% macro is_incremental() -%}
    {{ 'true' if not flags.FULL_REFRESH }}
{%- endmacro %}

{# Whether this build makes a session anew. A full one makes them all. #}
{% macro is_touched(session_id) -%}
    {% if is_incremental() -%}
        {{ session_id }} in (select touched.session_id from {{ ref('int_touched_sessions') }} as touched)
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}

{# A raw table, cut down to those sessions. #}
{% macro touched_rows(table) -%}
    (select * from {{ source('raw', table) }} where {{ is_touched('session_id') }})
{%- endmacro %}

{# The rows that a model has gained or lost since the last build. #}
{% macro changed_rows(model) -%}
    {% set now, before = ref(model), source('last_build', model) %}
    (
        (select * from {{ now }} except select * from {{ before }})
        union all
        (select * from {{ before }} except select * from {{ now }})
    )
{%- endmacro %}
