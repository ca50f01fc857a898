version: 2

models:
  - name: int_boundaries
    description: One row per change of sandbox or approvals, and per request to leave the sandbox.
  - name: int_requests
    description: One row per call that asked for approval or was refused, as its own log tells it.
  - name: int_escalations
    description: One row per escalation, with the reviewer's log merged in.
  - name: int_breaker_trips
    description: One row per top-level session whose denials would have tripped a circuit breaker.
    config: {materialized: view}
  - name: int_edited_files
    description: One row per top-level session and file that it wrote.
    config: {materialized: incremental, database: kept}
  - name: int_run_signals
    description: One row per top-level session, with a count of each signal, logged or not.
    config: {materialized: view}
  - name: int_run_conditions
    description: One row per top-level session, with its last boundary and its peak use of limits.
    config: {materialized: view}
  - name: int_run_credits
    description: One row per top-level Codex session, with its credits and its reviewer's tokens.
    config: {materialized: view}
  - name: int_run_ledger
    description: One row per top-level session, with all that its own logs tell the ledger.
    config: {materialized: incremental, database: kept}
