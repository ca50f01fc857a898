version: 2

models:
  - name: fct_cache_rewrites
    description: >
      One row per turn that sent its context uncached after more than five idle minutes.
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
      - name: turn_id
        data_type: string
        description: Joins to fct_turns.
      - name: occurred_at
        data_type: timestamp
        description: When, in UTC.
      - name: idle_seconds
        data_type: "decimal(18,3)"
        description: The time since the thread's turn before.
      - name: rewritten_tokens
        data_type: bigint
        description: Tokens of that earlier request that were not read from the cache.
      - name: cost_usd
        data_type: "decimal(28,15)"
        description: Their share of the turn's cost of uncached input and cache writes.
