version: 2

models:
  - name: stg_raw__reads
    description: One row per reading of a file, with the file's current owner.
    config: {materialized: table}
  - name: stg_raw__sessions
    description: One row per thread and file.
    config: {materialized: table}
  - name: stg_raw__usage
    description: One row per report of usage, repeats included, in four disjoint token kinds.
    config: {materialized: slice}
  - name: stg_raw__events
    description: One row per logged event, copies included.
    config: {materialized: slice}
  - name: stg_raw__bad_lines
    description: One row per unreadable line and reading.
  - name: stg_inputs__page_rates
    description: One row per rate that a saved page gives as current or to come.
    config: {materialized: table}
  - name: stg_raw__blocks
    description: One row per piece of a message, repeats included.
    config: {materialized: slice}
