version: 2

models:
  - name: fct_activity
    description: >
      One row per top-level session, activity and phase. The costs add up to the session's.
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
      - name: activity
        data_type: string
        description: context, planning, code or communicating; unknown where the log has no messages.
      - name: phase
        data_type: string
        description: orienting until the first edit, then implementing; or unknown.
      - name: cost_usd
        data_type: "decimal(28,15)"
        description: Its share of the session's cost, by tokens generated and returned.
      - name: active_seconds
        data_type: "decimal(18,3)"
        description: The capped gaps that its messages ended.
      - name: generated_tokens
        data_type: bigint
        description: What the model wrote, estimated from its size.
      - name: result_tokens
        data_type: bigint
        description: What its tools returned, estimated likewise.
