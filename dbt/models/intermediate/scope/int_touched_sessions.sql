{% set tables = ['sessions', 'usage', 'blocks', 'events'] %}
{% set all_sessions = ref('int_sessions') %}

{% if is_incremental() %}
    -- A version that has only been cut short, or drawn out, holds until the earlier of its ends.
    with recursive price_changes as (
        select
            * exclude (valid_to, changed_after, source),
            case when count(*) = 2 then min(valid_to) else min(valid_from) end as since
        from {{ changed_rows('int_price_versions') }} as versions
        group by all
    ),

    repriced as (
        select
            model,
            min(since) as since
        from price_changes
        group by model
        union all
        select
            model,
            null as since
        from {{ changed_rows('int_regions') }} as regions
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
        {% for model in ['lower(turns.model)', 'turns.priced_model'] %}
            select turns.session_id
            from {{ source('last_build', 'fct_turns') }} as turns
            inner join repriced on {{ model }} = repriced.model
            where repriced.since is null or turns.occurred_at >= repriced.since
            union all
        {% endfor %}
        select places.session_id
        from {{ ref('int_session_places') }} as places
        inner join {{ changed_rows('int_projects') }} as moved
            on places.cwd = moved.cwd and coalesce(places.repository, '') = moved.repository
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
