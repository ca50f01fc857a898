version: 2

models:
  - name: fct_turns
    description: >
      One row per model request, however many lines, files, forks or loads repeat it.
    config: {materialized: incremental}
    columns:
      - name: turn_id
        data_type: string
        description: The request's identity, made of the agent's own ids.
        constraints: [type: not_null]
        data_tests: [unique]
      - name: session_id
        data_type: string
        description: The thread that made the request. A Claude Code subagent is `session:agent`.
        constraints: [type: not_null]
      - name: root_session_id
        data_type: string
        description: The top-level session. With `agent`, it joins to fct_sessions.
        constraints: [type: not_null]
      - name: agent
        data_type: string
        description: '{{ doc("agent") }}'
        constraints: [type: not_null]
      - name: agent_version
        data_type: string
        description: '{{ doc("agent_version") }}'
      - name: person
        data_type: string
        description: '{{ doc("person") }}'
        constraints: [type: not_null]
      - name: team
        data_type: string
        description: '{{ doc("team") }}'
      - name: project
        data_type: string
        description: '{{ doc("project") }}'
      - name: branch
        data_type: string
        description: '{{ doc("branch") }}'
      - name: model
        data_type: string
        description: '{{ doc("model") }}'
        constraints: [type: not_null]
      - name: priced_model
        data_type: string
        description: The model's name in the price list, after exact aliases.
      - name: service_tier
        data_type: string
        description: standard, fast, priority or another tier. For Codex it is the tier requested.
      - name: context_tier
        data_type: string
        description: standard, or long where the prompt's size raised the rates. Null with no price.
      - name: region_multiplier
        data_type: "decimal(5,3)"
        description: What US-only or regional inference multiplied the rates by.
      - name: occurred_at
        data_type: timestamp
        description: When the request was first logged, in UTC.
      - name: usage_date
        data_type: date
        description: '{{ doc("usage_date") }}'
      - name: input_tokens
        data_type: bigint
        description: '{{ doc("input_tokens") }}'
        constraints: [type: not_null]
      - name: cache_read_tokens
        data_type: bigint
        description: '{{ doc("cache_read_tokens") }}'
        constraints: [type: not_null]
      - name: cache_write_tokens
        data_type: bigint
        description: '{{ doc("cache_write_tokens") }}'
        constraints: [type: not_null]
      - name: cache_write_1h_tokens
        data_type: bigint
        description: The part of the cache writes that is long-lived.
      - name: output_tokens
        data_type: bigint
        description: '{{ doc("output_tokens") }}'
        constraints: [type: not_null]
      - name: reasoning_tokens
        data_type: bigint
        description: The part of the output that is reasoning. Null where it is not logged.
      - name: unpriced_tokens
        data_type: bigint
        description: '{{ doc("unpriced_tokens") }}'
        constraints: [type: not_null]
      - name: web_searches
        data_type: bigint
        description: Web searches that carry a fee.
      - name: cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("cost_usd") }}'
      - name: cost_upper_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("cost_upper_usd") }}'
      - name: input_cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("input_cost_usd") }}'
      - name: cache_read_cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("cache_read_cost_usd") }}'
      - name: cache_write_cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("cache_write_cost_usd") }}'
      - name: output_cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("output_cost_usd") }}'
      - name: fee_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("fee_usd") }}'
      - name: list_cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("list_cost_usd") }}'
      - name: price_version_id
        data_type: string
        description: The rates applied. Joins to dim_price_versions.
      - name: is_billed
        data_type: boolean
        description: False for a refusal or an error that shows tokens but costs nothing.
      - name: is_aggregate
        data_type: boolean
        description: The row totals several requests, so it gets no long-context tier.
      - name: is_rounded
        data_type: boolean
        description: The log rounds a count, as in Aider's "12k", by up to 500 tokens.
      - name: is_inferred
        data_type: boolean
        description: The request's event was lost; its tokens are a gap between two running totals.
      - name: is_model_assumed
        data_type: boolean
        description: The log named no model yet, so the thread's next one stands in.
      - name: is_output_partial
        data_type: boolean
        description: The final output count seems never to have been written, so the cost is a lower bound.
      - name: is_cache_write_reported
        data_type: boolean
        description: False where the log has no cache-write field, so a zero means unknown.
      - name: source_file
        data_type: string
        description: The log that the turn is credited to, where it was when it was read.
      - name: source_line
        data_type: bigint
        description: The turn's first line in that log.
