name: agentbooks
profile: agentbooks

flags:
  send_anonymous_usage_stats: false

vars:
  # Each has a rate, `<kind>_usd_per_mtok`. Here cache_write is the short-lived write alone.
  token_kinds: [input, cache_read, cache_write, cache_write_1h, output]
  # What a total can be grouped by.
  dimensions: [usage_date, person, team, project, branch, agent, model, root_session_id]
  # A page's rate that moves by more than this factor is held for review.
  largest_move: 10
  # Logs give the size of text in bytes, and never its tokens.
  bytes_per_token: 4
  # What ingest knows of a tool call.
  call_columns: [
    tool, mcp_server, skill, subagent_type, action, is_edit, is_opaque, runs_tests, runs_install,
    programs, written_paths, is_poll, removes_files,
  ]

models:
  agentbooks:
    staging:
      +materialized: view
      +meta: {dagster: {group: staging}}
    intermediate:
      +materialized: table
      +meta: {dagster: {group: intermediate}}
    checks:
      +materialized: view
      +meta: {dagster: {group: checks}}
    marts:
      +materialized: table
      +contract: {enforced: true}
      +on_schema_change: fail
      # The file that is published. Spark has one catalog, and ignores this.
      +database: marts
      +meta: {dagster: {group: marts}}
