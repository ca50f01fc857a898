"""The job and the schedule of one home."""

from collections.abc import Iterator
from contextlib import nullcontext

import dagster as dg

from ingest.errors import BooksError
from orchestration import assets
from orchestration.dbt_project import DbtProject
from orchestration.engines import open_warehouse
from orchestration.forgetting import finish_forgetting
from orchestration.head_start import HeadStart, started_checker
from orchestration.home import Home
from orchestration.lock import OnProgress, locked
from orchestration.resources import Books
from orchestration.run_history import fail_killed_runs, prune_runs
from orchestration.settings import read_settings
from orchestration.webhook import announce_failure, announce_summary

JOB = "refresh"
# Each run's log is kept for the UI; the terminal gets progress, and one sentence on failure.
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def build_definitions(
    home: Home, on_progress: OnProgress = lambda *_: None, head_start: HeadStart | None = None
) -> dg.Definitions:
    settings, warehouse = read_settings(home), open_warehouse(home)
    home.create()
    intake = head_start.intake if head_start else None
    project = DbtProject(home, warehouse)

    @dg.resource(description="The home, locked for the length of a run.")
    def books(context: dg.InitResourceContext) -> Iterator[Books]:
        checking = nullcontext(head_start.checker) if head_start else started_checker(home)
        with locked(home, on_progress), checking as checker:
            finish_forgetting(home)
            if context.instance and context.run:
                fail_killed_runs(home, context.instance, context.run.run_id)
                prune_runs(home, context.instance)
            yield Books(home, warehouse, project, checker, on_progress, intake)

    job = dg.define_asset_job(
        JOB,
        config=QUIET,
        description="Ingest, build, check and publish.",
        # The command line calls the webhook itself, since it can fail before the job starts.
        hooks=None if head_start else _webhook_calls(home),
    )
    # Unasked, a schedule would add this user's own logs to a team's books, for good.
    has_sources = bool(settings.sources or settings.team_dir)
    try:
        nightly = dg.ScheduleDefinition(
            name="nightly",
            job=job,
            cron_schedule=settings.schedule,
            execution_timezone=settings.time_zone,
            default_status=dg.DefaultScheduleStatus("RUNNING" if has_sources else "STOPPED"),
        )
    except dg.DagsterInvalidDefinitionError as error:
        raise BooksError(
            f"{home.settings_file}: schedule {settings.schedule!r} is not a cron line."
        ) from error

    return dg.Definitions(
        assets=[
            *(source.replace_attributes(group_name="sources") for source in assets.SOURCES),
            assets.raw_logs,
            assets.inputs,
            assets.dbt_models(project),
            assets.quality_findings,
            assets.published_marts(project),
        ],
        jobs=[job],
        schedules=[nightly],
        resources={"books": books},
        # One process holds the lock and the DuckDB file, and pays for the imports once.
        executor=dg.in_process_executor,
    )


def _webhook_calls(home: Home) -> set[dg.HookDefinition]:
    @dg.success_hook
    def post_summary(context: dg.HookContext) -> None:
        if context.op.name == "published_marts":
            announce_summary(home)

    @dg.failure_hook
    def post_failure(context: dg.HookContext) -> None:
        announce_failure(home, context.op_exception)

    return {post_summary, post_failure}
