{#- Every id by which a model matches the rows of one session with those of another. Where it
    matches rows that have none, '' stands in. -#}
{% set ids = [
    ('usage', "case when basis <> 'counter' then coalesce(message_id, '') end"),
    ('usage', "coalesce(task_id, case when basis = 'counter' then '' end)"),
    ('usage', 'request_id'),
    ('blocks', 'coalesce(item_id, cast(record_id as string))'),
    ('events', 'item_id'),
    ('events', "case when kind = 'web_search' then coalesce(task_id, message_id, '') end"),
] %}

with
{% for schema in ['raw', 'new'] %}
    {{ schema }}_ids as (
        {% for table, id in ids %}
            select
                session_id,
                hash({{ id }}) as id
            from {{ source(schema, table) }}
            where {{ id }} is not null
            {{ 'union all' if not loop.last }}
        {% endfor %}
    ),
{% endfor %}

-- One thread stands for all that have an id. As a number, since `min` of a text cannot spill.
arrivals as (
    select
        id,
        min(hash(session_id)) as session_hash
    from new_ids
    group by id
),

sharers as (
    select distinct
        raw_ids.session_id,
        arrivals.session_hash
    from raw_ids
    inner join arrivals on raw_ids.id = arrivals.id
    where hash(raw_ids.session_id) <> arrivals.session_hash
),

new_threads as (
    {% for table in ['usage', 'blocks', 'events'] %}
        select distinct session_id from {{ source('new', table) }}
        {{ 'union distinct' if not loop.last }}
    {% endfor %}
),

threads as (
    select * from {{ ref('stg_raw__sessions') }}
),

-- These outrank each other by the person's day, and share no id.
daily_logs as (
    select *
    from threads
    qualify
        log_kind in ('analytics', 'history', 'export', 'capture')
        and bool_or(log_kind in ('analytics', 'export')) over (partition by agent)
),

links as (
    select
        sharers.session_id,
        new_threads.session_id as linked_id
    from sharers
    inner join new_threads on sharers.session_hash = hash(new_threads.session_id)
    {% for relation, session_id, linked_id in [
        ('threads', 'session_id', 'parent_session_id'),
        ('threads', 'session_id', 'forked_from_id'),
        ('daily_logs', 'session_id', 'agent'),
        ('daily_logs', own_session_id(), 'agent'),
    ] %}
        union all
        select
            {{ session_id }} as session_id,
            {{ linked_id }} as linked_id
        from {{ relation }}
    {% endfor %}
    {% if is_incremental() %}
        union all
        select * from {{ source('last_build', 'int_session_links') }}
    {% endif %}
)

select distinct * from links
where session_id <> linked_id
