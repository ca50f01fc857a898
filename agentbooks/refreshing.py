"""A refresh as the terminal shows it: progress, then totals, findings and where the marts are."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rich.filesize import decimal

from agentbooks.marts import Marts
from agentbooks.reports import print_caveats, print_findings, print_totals
from agentbooks.tables import Period
from ingest.bundle_drop import address_of
from ingest.raw_format import check_format
from orchestration.home import Home
from orchestration.lock import OnProgress
from orchestration.refresh import refresh
from orchestration.settings import Sources, choose_sources
from orchestration.webhook import announced

if TYPE_CHECKING:
    from ingest.load import Loaded


def refresh_with_progress(
    home: Home, given: list[Path], team_dir: str | None, is_full: bool = False
) -> "Loaded | None":
    paths = [str(path.expanduser().absolute()) for path in given]
    team = address_of(team_dir, Path.cwd()) if team_dir else None
    sources = choose_sources(home, paths, team)
    _check_sources(home, sources)

    with _progress_bar() if sys.stderr.isatty() else nullcontext(_stage_printer()) as show:
        return refresh(home, sources, show, is_full)


@contextmanager
def _progress_bar() -> Iterator[OnProgress]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description:<14}"),
        BarColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        # Just short of the end, where the bar would stop its clock.
        yield lambda stage, share_done: bar.update(
            task, description=stage, completed=min(share_done, 0.99), total=1
        )


def _stage_printer() -> OnProgress:
    announce = cache(lambda stage: print(f"{stage}...", file=sys.stderr))  # once for each
    return lambda stage, _: announce(stage)


def refresh_and_report(
    home: Home, given: list[Path], team_dir: str | None, is_full: bool = False
) -> None:
    with announced(home):
        loaded = refresh_with_progress(home, given, team_dir, is_full)

    if loaded:
        found, read, size = loaded
        print(f"Read {read:,} new or changed files ({decimal(size)}) of {found:,}.")
    else:
        print("Nothing has changed since the last refresh.")
    print()
    with Marts.published(home) as marts:
        print_totals(marts, ["agent"], Period())
        print_caveats(marts, Period())
        print()
        print_findings(marts)
    print(f"\nMarts:   {home.marts_file}\nParquet: {home.published / 'parquet'}")


def _check_sources(home: Home, sources: Sources) -> None:
    """Speak up before the seconds that the job takes to start."""
    check_format(home.raw)
    if not sources.has_any():
        from ingest.store import RawStore

        if not RawStore(home.raw).has_logs():
            raise sources.nothing_found()
        print(f"{sources.nothing_found()} What was loaded before stays.", file=sys.stderr)
    elif not sources.is_default:
        for place in sources.places:
            if not place.exists():
                print(f"{place} does not exist; going on without it.", file=sys.stderr)
