{# Each build starts with an empty catalog, so there is nothing to keep, look up, replace or grant. #}
{% materialization table, adapter='spark' %}
    {{ return(spark_table()) }}
{% endmaterialization %}

{% materialization incremental, adapter='spark' %}
    {{ return(spark_table()) }}
{% endmaterialization %}

{% materialization view, adapter='spark' %}
    {{ return(spark_view()) }}
{% endmaterialization %}

{% materialization slice, adapter='spark' %}
    {{ return(spark_view()) }}
{% endmaterialization %}

{% macro spark_table() %}
    {% call statement('main') %}
        {{ create_table_as(false, this, compiled_code) }}
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmacro %}

{% macro spark_view() %}
    {% call statement('main') %}
        create view {{ this }} as {{ compiled_code }}
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmacro %}
