"""Runs the refresh job in this process, unless nothing has changed since the last one."""

from typing import TYPE_CHECKING

from orchestration.disk import full_disk_explained
from orchestration.freshness import Freshness
from orchestration.home import Home
from orchestration.instance import open_instance, prepare_instance
from orchestration.lock import OnProgress, locked
from orchestration.settings import Sources

if TYPE_CHECKING:
    from ingest.load import Loaded
    from orchestration.head_start import HeadStart

# Lists the run under the job in the UI. The location is the one that workspace.yaml names.
JOB_TAGS = {".dagster/repository": "__repository__@agentbooks"}


def refresh(
    home: Home, sources: Sources, on_progress: OnProgress = lambda *_: None, is_full: bool = False
) -> "Loaded | None":
    """None if there was nothing to do."""
    prepare_instance(home)
    with full_disk_explained(home), locked(home, on_progress):
        listing = sources.listing()
        freshness = Freshness(home, listing)
        if freshness.is_unchanged() and not is_full:
            return None
        # With pyarrow and the parsers, these take longer than all of the above.
        from ingest.workers import collect_garbage_rarely
        from orchestration.forgetting import finish_forgetting
        from orchestration.head_start import HeadStart, started_checker
        from orchestration.intake import Intake
        from orchestration.kept import Kept

        if is_full:
            Kept(home).discard()
        collect_garbage_rarely()
        finish_forgetting(home)
        with started_checker(home) as checker, Intake(home, sources, listing) as intake:
            if _run_job(home, sources, HeadStart(intake, checker), on_progress):
                freshness.record()
            return intake.summary


def _run_job(
    home: Home, sources: Sources, head_start: "HeadStart", on_progress: OnProgress
) -> bool:
    """False after an error finding, such as an unreadable log, which the next run tries again."""
    # Imported here, so that the workers have the cores that these seconds leave idle.
    from dagster import AssetCheckSeverity, DagsterExecutionInterruptedError

    from orchestration.definitions import JOB, QUIET, build_definitions

    job = build_definitions(home, on_progress, head_start).resolve_job_def(JOB)
    where = {
        "sources": [str(path) for path in sources.paths],
        "team_dir": sources.drop.address if sources.drop else None,
    }
    config = QUIET | {"ops": {"raw_logs": {"config": where}}}
    with open_instance(home) as instance:
        try:
            run = job.execute_in_process(config, instance, tags=JOB_TAGS)
        except DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
    checks = run.get_asset_check_evaluations()
    return all(check.passed or check.severity != AssetCheckSeverity.ERROR for check in checks)
