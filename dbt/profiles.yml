agentbooks:
  target: "{{ var('engine', 'duckdb') }}"
  outputs:
    duckdb:
      type: duckdb
      path: "{{ var('database_path', ':memory:') }}"
      config_options:
        autoinstall_known_extensions: false
    spark:
      type: spark
      # The session that orchestration/spark/session.py has started.
      method: session
      host: unused
      schema: main
