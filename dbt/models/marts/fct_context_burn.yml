version: 2

models:
  - name: fct_context_burn
    description: >
      One row per top-level session and kind of content re-sent. The costs add up to the session's input cost, cache included.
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
      - name: content_kind
        data_type: string
        description: startup, prompts, instructions, own_output, summary (of a compaction), result:<tool> or unknown.
      - name: cost_usd
        data_type: "decimal(28,15)"
        description: What sending it cost, over every turn that had it in its window.
