-- From the raw rows, whose turns are not known yet. A few too many do no harm.
{% for relation in [source('raw', 'usage'), ref('int_sessions')] %}
    select distinct
        session_id,
        cwd,
        repository
    from {{ relation }}
    {{ 'union all' if not loop.last }}
{% endfor %}
