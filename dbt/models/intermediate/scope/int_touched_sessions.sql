{% set tables = ['sessions', 'usage', 'blocks', 'events'] %}
{% set all_sessions = ref('int_sessions') %}

{% if is_incremental() %}
    with recursive uses as (
        select * from {{ ref('int_session_uses') }}
    ),

    repriced_models as (
        select model from {{ changed_rows('int_price_versions') }} as versions
        union all
        select model from {{ changed_rows('int_regions') }} as regions
    ),

    -- A file's latest reading says whose all of its lines are.
    reassigned_reads as (
        select read_id
        from {{ source('raw', 'reads') }}
        where source_file in (select again.source_file from {{ source('new', 'reads') }} as again)
        qualify count(distinct person) over (partition by source_file) > 1
    ),

    reparsed as (
        select record_id from {{ source('new', 'reparsed') }}
    ),

    changed as (
        {% for table in tables %}
            select session_id from {{ source('new', table) }}
            union all
            select session_id from {{ source('raw', table) }}
            where read_id in (select reassigned_reads.read_id from reassigned_reads)
            union all
            select session_id from {{ source('raw', table) }}
            where record_id in (select reparsed.record_id from reparsed)
            union all
        {% endfor %}
        select uses.session_id
        from uses
        left join {{ ref('int_model_names') }} as model_names
            on uses.logged_name = model_names.logged_name
        inner join repriced_models on repriced_models.model in (uses.logged_name, model_names.model)
        union all
        select uses.session_id
        from uses
        inner join {{ changed_rows('int_projects') }} as moved
            on uses.cwd = moved.cwd and coalesce(uses.repository, '') = moved.repository
    ),

    links as (
        select * from {{ ref('int_session_links') }}
        union all
        select
            linked_id,
            session_id
        from {{ ref('int_session_links') }}
    ),

    touched as (
        select distinct session_id from changed
        union distinct
        select links.linked_id
        from links
        inner join touched on links.session_id = touched.session_id
    )

    select session_id from touched
{% else %}
    select session_id from {{ all_sessions }}
{% endif %}
