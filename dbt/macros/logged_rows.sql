{# A raw table's rows with their file, less those whose line a newer parser has read since. #}
{% macro logged_rows(table) -%}
{% set is_sliced = table in ('usage', 'blocks', 'events') -%}
select
    logged.*,
    coalesce(logged.named_agent, file_reads.agent) as agent,
    coalesce(logged.named_person, file_reads.person) as person,
    file_reads.log_kind,
    file_reads.source_file,
    file_reads.read_number,
    file_reads.parser_version
from {{ touched_rows(table) if is_sliced else source('raw', table) }} as logged
inner join {{ ref('stg_raw__reads') }} as file_reads on logged.read_id = file_reads.read_id
{# Joins, since `not exists` makes DuckDB hold the whole table in memory. #}
left join (
    select record_id, max(parser_version) as parser_version
    from {{ source('raw', 'reparsed') }}
    group by record_id
) as reparsed on logged.record_id = reparsed.record_id
{% if table in ('blocks', 'events') -%}
left join ({{ retold(table) }}) as retold
    on
        logged.read_id = retold.read_id
        and logged.session_id = retold.session_id
        {% if table == 'events' %}and logged.kind = retold.kind{% endif %}
{%- endif %}
where
    coalesce(reparsed.parser_version, 0) <= file_reads.parser_version
    {% if table in ('blocks', 'events') %}and retold.read_id is null{% endif %}
{%- endmacro %}

{# Captures and telemetry retell a transcript under other ids. They give way to it: for blocks by
   session, and for events by session and kind. Telemetry's decisions stay: their call ids match. #}
{% macro retold(table) -%}
{% set told = touched_rows('events' if table == 'events' else 'sessions') %}
select distinct
    retelling.read_id,
    {% if table == 'events' %}retelling.kind,{% endif %}
    retelling.session_id
from {{ told }} as retelling
inner join {{ ref('stg_raw__reads') }} as second_hand on retelling.read_id = second_hand.read_id
inner join {{ told }} as original on retelling.session_id = original.session_id
inner join {{ ref('stg_raw__reads') }} as first_hand on original.read_id = first_hand.read_id
where
    second_hand.log_kind in ('capture', 'telemetry')
    and first_hand.log_kind = 'transcript'
    {% if table == 'events' %}
        and retelling.kind = original.kind
        and not (retelling.kind = 'permission' and second_hand.log_kind = 'telemetry')
    {% endif %}
{%- endmacro %}

{# An export's rows have no session: each person's day stands in for one. #}
{% macro own_session_id() -%}
    case when log_kind = 'export' then concat(session_id, '-', person) else session_id end
{%- endmacro %}

{# Aider's history has wall-clock times, which are taken to be in the team's time zone. #}
{% macro in_utc(logged_time) -%}
    case
        when log_kind = 'history' then {{ from_wall_clock(
            logged_time, '(select max(time_zone) from ' ~ source('inputs', 'settings') ~ ')'
        ) }}
        else {{ logged_time }}
    end
{%- endmacro %}
