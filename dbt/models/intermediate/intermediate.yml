version: 2

models:
  - name: int_sessions
    description: One row per thread, top-level or subagent, with the session that it rolls up to.
  - name: int_runs
    description: One row per top-level session, with whose it is and its totals.
  - name: int_session_notes
    description: One row per top-level session, with its kind of log and its first pull request.
    config: {materialized: incremental, database: kept}
  - name: int_people
    description: One row per person and period in a team.
  - name: int_projects
    description: >
      One row per working folder and remote, with its project. Worktrees and subfolders fold into
      the outermost checkout that a session started in.

  - name: int_usage
    description: One row per report of usage, with its thread's model, tier and lineage filled in.
    config: {materialized: view}
  - name: int_message_turns
    description: One row per request that has an id of its own. The largest output count wins.
  - name: int_counter_events
    description: One row per new running total, in the thread that first reached it.
  - name: int_counter_turns
    description: One row per request that only a running total shows, lost events included.
    config: {materialized: view}
  - name: int_turns
    description: One row per model request of any agent, with its web searches.

  - name: int_price_statements
    description: One row per thing that the seeds or a later page say of a model's standard rates.
  - name: int_price_reviews
    description: One row per statement, with its verdict (opens, confirms or held) and the rates after it.
  - name: int_list_prices
    description: One row per price list, model and period, from the seeds and the pages.
  - name: int_page_tiers
    description: One row per page, model and service tier, as a multiple of the standard rate.
  - name: int_service_tiers
    description: One row per price list, model, service tier and period, from the seeds and the pages.
  - name: int_regions
    description: One row per model and region that costs more.

  - name: int_model_names
    description: One row per exact other name of a listed model, with the region that it implies.
  - name: int_rate_cards
    description: One row per price list, model and period, at the standard tier.
  - name: int_price_versions
    description: One row per rate card, service tier and context tier, multipliers applied.
  - name: int_turn_costs
    description: One row per turn, priced at its own time.

  - name: int_earlier_turns
    description: One row per turn, as the last refresh published it.
  - name: int_booked_turns
    description: One row per turn, as this refresh will publish it.
    config: {materialized: view}
  - name: int_changed_turns
    description: One row per turn that is new, different or gone since the last refresh.
  - name: int_earlier_costs
    description: One row per changed turn, priced under the last refresh's book.
  - name: int_entries
    description: Signed totals of the changed turns, each under its effect.
  - name: int_effects
    description: One row per effect, day, session, model, token kind and pair of price versions.
  - name: int_effect_history
    description: The effects of every refresh, this one included.
    config: {materialized: view}
