version: 2

models:
  - name: fct_escalations
    description: >
      One row per call that stopped to ask for approval, or was refused.
    config: {materialized: incremental}
    columns:
      - name: session_id
        data_type: string
        description: '{{ doc("session_id") }}'
      - name: agent
        data_type: string
        description: '{{ doc("agent") }}'
      - name: person
        data_type: string
        description: '{{ doc("person") }}'
      - name: team
        data_type: string
        description: '{{ doc("team") }}'
      - name: project
        data_type: string
        description: '{{ doc("project") }}'
      - name: branch
        data_type: string
        description: '{{ doc("branch") }}'
      - name: usage_date
        data_type: date
        description: '{{ doc("start_date") }}'
      - name: occurred_at
        data_type: timestamp
        description: When it asked, in UTC.
      - name: call_id
        data_type: string
        description: The tool call's id. NULL where only the reviewer's log is known.
      - name: answered_by
        data_type: string
        description: person, rule, classifier (Claude Code), reviewer (Codex) or unknown.
      - name: is_answer_inferred
        data_type: boolean
        description: The log names nobody, so answered_by is whom the settings in force would ask.
      - name: is_denied
        data_type: boolean
        description: The call was refused.
      - name: denial_kind
        data_type: string
        description: The agent's own word for the denial, such as user-rejected.
      - name: risk_level
        data_type: string
        description: The reviewer's rating of the call.
      - name: rationale
        data_type: string
        description: The reviewer's reason. NULL unless keep_denial_reasons is set.
      - name: is_unsandboxed
        data_type: boolean
        description: The call asked to run outside the sandbox.
      - name: is_retry
        data_type: boolean
        description: It repeats the programs of the call before, which ran inside the sandbox.
