"""Runs dbt inside this process, writing only into the home.

dagster-dbt's own resource starts dbt twice more, at seconds each, and one of those runs asks a
package index for the latest version.
"""

import hashlib
import json
import os
import shutil
import textwrap
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from filelock import FileLock

from ingest.errors import BooksError
from orchestration.bundled import DBT_PROJECT
from orchestration.home import Home
from orchestration.warehouse import Warehouse

FAILED = {"error", "fail"}
PARSED_FILE = "partial_parse.msgpack"


class DbtProject:
    def __init__(self, home: Home, warehouse: Warehouse) -> None:
        self.folder = home.work / "dbt"
        self.warehouse = warehouse
        self.variables = json.dumps(
            {"engine": self.warehouse.engine, "database_path": str(self.warehouse.path)}
        )
        self.parsed: Any = None

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """Parsed on first use, and again when the project, its place or dbt changes."""
        path, stamp = self.folder / "manifest.json", self.folder / self._fingerprint()
        with FileLock(self.folder.with_suffix(".lock")):
            if not stamp.exists():
                shutil.rmtree(self.folder, ignore_errors=True)
                self.parsed = self.invoke(["parse"])
                stamp.touch()
            return dict(json.loads(path.read_bytes()))

    @property
    def marts(self) -> list[dict[str, Any]]:
        return [
            node
            for node in self.manifest["nodes"].values()
            if node["resource_type"] == "model" and node["fqn"][1] == "marts"
        ]

    def build(self, on_progress: Callable[[float], None]) -> Sequence[Any]:
        """Every model and data test; unit tests belong to CI. Returns each node's result."""
        finished = 0

        def count(event: Any) -> None:
            nonlocal finished
            if event.info.name == "NodeFinished":
                finished += 1
                on_progress(finished / len(self.manifest["nodes"]))

        (self.folder / "dbt.log").unlink(missing_ok=True)  # or it grows with every night
        arguments = ["build", "--exclude-resource-type", "unit_test", "--no-write-json"]
        arguments += ["--threads", str(self.warehouse.dbt_threads)]
        arguments += [] if self.warehouse.is_incremental else ["--full-refresh"]
        # The fingerprint vouches for the parse, which dbt would take a second to check again.
        if self.manifest and not self.parsed:
            self.parsed = Manifest.from_msgpack((self.folder / PARSED_FILE).read_bytes())
            self.parsed.build_flat_graph()
        with self.warehouse.held_open():
            return list(self.invoke([*arguments, "--no-populate-cache"], count).results)

    def invoke(self, arguments: list[str], *callbacks: Callable[[Any], None]) -> Any:
        for name in [name for name in os.environ if name.startswith("DBT_")]:
            del os.environ[name]  # meant for the user's own dbt projects
        outcome = dbtRunner(self.parsed, list(callbacks)).invoke(
            [
                *arguments,
                *("--project-dir", str(DBT_PROJECT), "--profiles-dir", str(DBT_PROJECT)),
                *("--target-path", str(self.folder), "--log-path", str(self.folder)),
                *("--log-level", "none", "--log-level-file", "info"),
                *("--vars", self.variables, "--no-send-anonymous-usage-stats"),
            ]
        )
        # Not `keep_open: false` in the profile, which writes a checkpoint after every model.
        DuckDBConnectionManager.close_all_connections()
        cause = outcome.exception
        while isinstance(cause, Exception):
            cause = cause.__context__
        if cause:  # Ctrl-C, which dbt catches and then buries under errors of its clean-up
            raise cause
        if outcome.exception:
            raise BooksError(f"dbt could not run: {outcome.exception}") from outcome.exception
        return outcome.result

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(f"{version('dbt-core')} {DBT_PROJECT} {self.variables}".encode())
        for pattern in ("*.yml", "macros/**/*.*", "models/**/*.*", "tests/**/*.*"):
            for path in sorted(DBT_PROJECT.glob(pattern)):
                digest.update(bytes(path) + path.read_bytes())
        return digest.hexdigest()


def raise_on_failure(results: Sequence[Any]) -> None:
    for result in results:
        if result.status in FAILED:
            cause = textwrap.shorten(str(result.message), 600)  # Spark adds its stack
            raise BooksError(
                f"{result.node.name} failed, so the last marts stay as they were: {cause}"
            )
