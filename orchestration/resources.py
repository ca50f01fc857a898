"""What the assets of one run share."""

from concurrent.futures import Executor
from dataclasses import dataclass

from orchestration.dbt_project import DbtProject
from orchestration.home import Home
from orchestration.intake import Intake
from orchestration.lock import OnProgress
from orchestration.warehouse import Warehouse


@dataclass(frozen=True)
class Books:
    home: Home
    warehouse: Warehouse
    dbt: DbtProject
    checker: Executor
    on_progress: OnProgress
    # A load that the caller began while Dagster and dbt were starting.
    head_start: Intake | None
