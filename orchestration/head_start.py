"""Work that other processes can begin while this one imports Dagster and dbt."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import NamedTuple

from expectations.validation import warm_up
from ingest.workers import worker_pool
from orchestration.dashboard.shell import prepare_shell
from orchestration.home import Home
from orchestration.intake import Intake


class HeadStart(NamedTuple):
    intake: Intake
    checker: Executor


@contextmanager
def started_checker(home: Home) -> Iterator[Executor]:
    """The process that runs Great Expectations, whose import takes seconds."""
    checker = worker_pool(1)
    try:
        if hasattr(os, "nice"):  # it is needed last, so it takes the time that others leave
            checker.submit(os.nice, 10)
        checker.submit(warm_up)
        checker.submit(prepare_shell, home.dashboard_cache)
        yield checker
    finally:
        checker.shutdown(wait=False, cancel_futures=True)
