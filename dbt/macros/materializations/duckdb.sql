{# Nobody reads the private warehouse during a build, so the renames and backups of dbt's own
   materializations would only cost time. Contracts are enforced by create_table_as. #}
{% materialization table, adapter='duckdb' %}
    {{ return(duckdb_built('table', duckdb_table())) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {{ return(duckdb_built('view', duckdb_view())) }}
{% endmaterialization %}

{# A night's rows are worth holding, while all of history's are better read from Parquet again. #}
{% materialization slice, adapter='duckdb' %}
    {% if is_incremental() %}
        {{ return(duckdb_built('table', duckdb_table())) }}
    {% endif %}
    {{ return(duckdb_built('view', duckdb_view())) }}
{% endmaterialization %}

{# The model gives the rows of the touched sessions, and those of the others stay. #}
{% materialization incremental, adapter='duckdb' %}
    {% set replacement %}
        delete from {{ this }} where session_id in (select session_id from int_touched_sessions);
        insert into {{ this }} by name ({{ compiled_code }}
        )
    {% endset %}
    {{ return(duckdb_built('table', replacement if is_incremental() else duckdb_table())) }}
{% endmaterialization %}

{% macro duckdb_table() %}
    drop table if exists {{ this }};
    {{ create_table_as(false, this, compiled_code) }}
{% endmacro %}

{% macro duckdb_view() %}
    create or replace view {{ this }} as ({{ compiled_code }}
    )
{% endmacro %}

{% macro duckdb_built(kind, statements) %}
    {% call statement('main') %}{{ statements }}{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}
