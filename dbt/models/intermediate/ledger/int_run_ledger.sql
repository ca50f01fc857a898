{# The agents that log each count. Another agent's is unknown, unless its log shows some. #}
{% set asking = ['claude-code', 'codex', 'aider', 'antigravity', 'gemini-cli'] %}
{% set editing = asking + ['cursor'] %}
{% set logged_by = {
    'escalations_raised': asking,
    'escalations_denied': asking,
    'answered_by_person': asking,
    'answered_by_rule': asking,
    'answered_by_classifier': asking,
    'answered_by_reviewer': asking,
    'inferred_breaker_trips': ['claude-code', 'codex'],
    'unsandboxed_calls': ['claude-code', 'codex'],
    'unsandboxed_retries': ['claude-code', 'codex'],
    'files_edited': editing,
    'files_outside_project': editing,
    'shell_removals': editing,
    'reverts': asking,
    'compactions': ['claude-code', 'codex', 'gemini-cli'],
} %}
{% set not_in_codex_captures = [
    'inferred_breaker_trips', 'unsandboxed_calls', 'unsandboxed_retries', 'compactions',
] %}

with signals as (
    select
        counts.*,
        counts.rollbacks + counts.rewinds + counts.git_reverts as reverts,
        coalesce(breaker.trips, 0) as inferred_breaker_trips
    from {{ ref('int_run_signals') }} as counts
    left join {{ ref('int_breaker_trips') }} as breaker on counts.root_key = breaker.root_key
),

runs as (
    select
        *,
        not is_log_missing
        and root_key in (select work_done.root_key from {{ ref('int_session_work') }} as work_done)
            as has_messages,
        agent = 'codex' and log_kind = 'capture' as is_codex_capture,
        -- Claude Code logs its approvals from 2.1.295 on.
        agent = 'aider' or (
            agent = 'claude-code' and log_kind = 'transcript'
            and {{ version_number('agent_version') }} >= 2001000295
        ) as logs_approvals
    from {{ ref('int_runs') }}
),

counted as (
    select
        {% for name, agents in logged_by.items() %}
            case
                {% if name in not_in_codex_captures %}
                    when runs.is_codex_capture then nullif(signals.{{ name }}, 0)
                {% elif name == 'files_outside_project' %}
                    when signals.files_edited > 0 and signals.files_located = 0 then null
                {% elif name.startswith(('escalations_', 'answered_by_')) %}
                    when runs.has_telemetry then signals.{{ name }}
                {% endif %}
                when runs.has_messages and runs.agent in {{ one_of(agents) }}
                    then signals.{{ name }}
                else nullif(signals.{{ name }}, 0)
            end as {{ name }},
        {% endfor %}
        runs.*
    from runs
    inner join signals on runs.root_key = signals.root_key
)

select
    {{ session_columns('counted') }},
    {% for name in logged_by %}
        counted.{{ name }},
    {% endfor %}
    case
        when counted.has_telemetry then false
        when counted.escalations_raised is not null
            then not coalesce(counted.has_messages and counted.logs_approvals, false)
    end as is_escalations_lower_bound,
    case
        when counted.reverts is null then null
        when counted.is_codex_capture then true
        else not (counted.has_messages and counted.agent in ('codex', 'aider', 'gemini-cli'))
    end as is_reverts_lower_bound,
    counted.input_tokens + counted.cache_read_tokens + counted.cache_write_tokens
    + counted.output_tokens as tokens,
    counted.unpriced_tokens,
    counted.cost_usd,
    counted.cost_upper_usd,
    metered.credits,
    metered.tokens_without_credits,
    metered.reviewer_tokens,
    {{ as_usd(rounded(
        'counted.answered_by_person * home_settings.minutes_per_escalation'
        ~ ' * home_settings.review_usd_per_hour / 60',
        6
    )) }} as review_labour_usd,
    conditions.peak_five_hour_percent,
    conditions.peak_weekly_percent,
    conditions.sandbox_mode,
    conditions.approval_policy,
    conditions.permission_mode,
    conditions.is_unguarded
from counted
cross join {{ source('inputs', 'settings') }} as home_settings
left join {{ ref('int_run_credits') }} as metered on counted.root_key = metered.root_key
left join {{ ref('int_run_conditions') }} as conditions on counted.root_key = conditions.root_key
