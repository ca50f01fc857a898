version: 2

models:
  - name: fct_sessions
    description: >
      One row per top-level session, its subagents rolled in. Tokens and costs are null where the
      session has no turn of its own.
    config: {materialized: incremental}
    columns:
      - name: session_id
        data_type: string
        description: The agent's own id for the session.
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
      - name: started_at
        data_type: timestamp
        description: The session's first logged time, in UTC.
      - name: last_turn_at
        data_type: timestamp
        description: The time of its last turn, in UTC.
      - name: subagents
        data_type: bigint
        description: Subagent, review and guardian threads rolled in.
      - name: turns
        data_type: bigint
        description: '{{ doc("turns") }}'
        constraints: [type: not_null]
      - name: input_tokens
        data_type: bigint
        description: '{{ doc("input_tokens") }}'
      - name: cache_read_tokens
        data_type: bigint
        description: '{{ doc("cache_read_tokens") }}'
      - name: cache_write_tokens
        data_type: bigint
        description: '{{ doc("cache_write_tokens") }}'
      - name: output_tokens
        data_type: bigint
        description: '{{ doc("output_tokens") }}'
      - name: unpriced_tokens
        data_type: bigint
        description: '{{ doc("unpriced_tokens") }}'
      - name: cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("cost_usd") }}'
      - name: cost_upper_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("cost_upper_usd") }}'
      - name: fee_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("fee_usd") }}'
      - name: list_cost_usd
        data_type: "decimal(28,15)"
        description: '{{ doc("list_cost_usd") }}'
      - name: subagent_cost_usd
        data_type: "decimal(28,15)"
        description: The part of the cost that subagents incurred. Null if they have no priced turn.
      - name: reported_cost_usd
        data_type: "decimal(28,15)"
        description: The agent's own latest total, where it logs one. It covers side calls that no turn shows.
      - name: is_log_missing
        data_type: boolean
        description: Only the session's subagents were found.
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
      - name: usage_date
        data_type: date
        description: '{{ doc("start_date") }}'
      - name: first_edit_at
        data_type: timestamp
        description: When it or a subagent first wrote a file of the work, in UTC. Null if never.
      - name: tool_calls
        data_type: bigint
        description: Calls of any tool. Like the next six columns, null if the log has no messages.
      - name: commands
        data_type: bigint
        description: Calls that ran a shell command or a program.
      - name: opaque_commands
        data_type: bigint
        description: Those of them that were assembled at run time, so their activity is a guess.
      - name: ran_tests
        data_type: boolean
        description: Whether any command ran tests.
      - name: ran_installs
        data_type: boolean
        description: Whether any command installed dependencies.
      - name: active_seconds
        data_type: "decimal(18,3)"
        description: The gaps between messages, each capped at five minutes, less waiting.
      - name: waiting_seconds
        data_type: "decimal(18,3)"
        description: The gaps that a person's reply ended, capped likewise.
      - name: startup_tokens
        data_type: bigint
        description: The size of the first request, which is mostly instructions, tools and plugins.
      - name: peak_context_tokens
        data_type: bigint
        description: The largest request of the top-level thread.
      - name: context_window_tokens
        data_type: bigint
        description: The window's size, where the agent logs it.
