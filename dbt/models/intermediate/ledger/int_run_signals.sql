{% set counts = {
    'int_escalations': {
        'escalations_raised': 'true',
        'escalations_denied': 'is_denied',
        'answered_by_person': "answered_by = 'person'",
        'answered_by_rule': "answered_by = 'rule'",
        'answered_by_classifier': "answered_by = 'classifier'",
        'answered_by_reviewer': "answered_by = 'reviewer'",
        'unsandboxed_calls': 'is_unsandboxed',
        'unsandboxed_retries': 'is_retry',
    },
    'int_events': {
        'rollbacks': "kind = 'rollback'",
        'compactions': "kind = 'compaction'",
        'interrupts': "kind = 'interrupt'",
    },
    'edited_files': {
        'files_edited': 'true',
        'files_outside_project': 'is_outside',
        'files_located': 'is_outside is not null',
    },
    'done_calls': {'git_reverts': "action = 'revert'", 'shell_removals': 'removes_files'},
    'rewinds': {'rewinds': 'true'},
} %}

with edited_files as (
    select
        runs.root_key,
        files.is_outside
    from {{ ref('int_edited_files') }} as files
    inner join {{ ref('int_runs') }} as runs
        on files.agent = runs.agent and files.session_id = runs.session_id
),

done_calls as (
    select calls.*
    from {{ ref('int_blocks') }} as calls
    where
        (calls.action = 'revert' or calls.removes_files)
        and not coalesce(calls.is_poll, false)
        and not exists (
            select 1 from {{ ref('int_escalations') }} as asked
            where
                asked.is_denied
                and asked.root_key = calls.root_key
                and asked.call_id = calls.call_id
        )
),

-- A second prompt after the same message means that the person went back to it.
rewinds as (
    select root_key
    from {{ ref('int_blocks') }}
    where parent_item_id is not null and not is_subagent
    group by root_key, parent_item_id, item_id
    qualify row_number() over (partition by root_key, parent_item_id order by item_id) > 1
),

{% for relation, conditions in counts.items() %}
    {{ relation }}_counts as (
        select
            {% for name, condition in conditions.items() %}
                count(case when {{ condition }} then 1 end) as {{ name }},
            {% endfor %}
            root_key
        from {{ ref(relation) if relation.startswith('int_') else relation }}
        group by root_key
    ),
{% endfor %}

runs as (
    select root_key from {{ ref('int_runs') }}
)

select
    {% for relation, conditions in counts.items() %}
        {% for name in conditions %}
            coalesce({{ relation }}_counts.{{ name }}, 0) as {{ name }},
        {% endfor %}
    {% endfor %}
    runs.root_key
from runs
{% for relation in counts %}
    left join {{ relation }}_counts on runs.root_key = {{ relation }}_counts.root_key
{% endfor %}
