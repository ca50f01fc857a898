version: 2

models:
  - name: fct_tool_costs
    description: >
      One row per top-level session and tool, MCP server, skill or subagent type. Categories overlap, so never sum across them.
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
      - name: category
        data_type: string
        description: tool, mcp_server, skill or subagent_type.
      - name: name
        data_type: string
        description: Which one.
      - name: uses
        data_type: bigint
        description: Calls, or subagents started.
      - name: cost_usd
        data_type: "decimal(28,15)"
        description: For a tool or server, its share as in fct_activity. For a skill, the turns from its call to the next prompt. For a subagent type, its own turns.
