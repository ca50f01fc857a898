version: 2

models:
  - name: fct_compactions
    description: >
      One row per compaction of a thread's context.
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
      - name: thread_id
        data_type: string
        description: The session or subagent that was compacted.
      - name: occurred_at
        data_type: timestamp
        description: When, in UTC.
      - name: triggered_by
        data_type: string
        description: auto or manual, where the log says.
      - name: tokens_before
        data_type: bigint
        description: The size of the context before.
      - name: tokens_after
        data_type: bigint
        description: The size of the next request, which is what was kept plus the start-up prefix.
