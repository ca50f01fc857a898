version: 2

# What the checks need of each session's own rows, which later builds do not read again.
models:
  - name: int_cache_use
    description: One row per thread with turns, and whether it is silent on cache writes.
    config: {materialized: incremental, database: kept}
  - name: int_overcached_lines
    description: One row per line that reports more cached tokens than input.
    config: {materialized: incremental, database: kept}
  - name: int_unknown_records
    description: One row per thread and type of record that no parser knows.
    config: {materialized: incremental, database: kept}
