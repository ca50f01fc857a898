version: 2

models:
  - name: int_session_places
    description: The folders and remotes that each thread's rows name.
  - name: int_session_links
    description: >
      One row per pair of threads whose figures may depend on each other: a subagent and its parent,
      a fork and its origin, or two that share an id.
  - name: int_touched_sessions
    description: >
      One row per thread that this build makes anew: those with new rows, prices or projects, and
      all that are linked to them.
