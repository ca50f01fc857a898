"""dbt's sources, as DuckDB views over the home's Parquet files."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from ingest.arrow import to_table
from ingest.store import STORED, RawStore
from orchestration.history import History
from orchestration.sql import scan

# Copying such a file once takes about as long as opening it for each model.
SMALL_FILE_BYTES = 128 * 2**10


class SourceViews:
    def __init__(self, connection: DuckDBPyConnection, store: RawStore, scratch: Path) -> None:
        self.connection = connection
        self.store = store
        self.scratch = scratch

    def create(self, schema: str, queries: Mapping[str, str]) -> None:
        self.connection.execute(f"create schema {schema}")
        for name, query in queries.items():
            self.connection.execute(f"create view {schema}.{name} as {query}")

    def add_logs(self, seen: set[Path]) -> None:
        """`seen` has the files that are not new."""
        files = {name: set(self.store.files(name)) for name in STORED}
        self.create("raw", {name: self._rows(name, files[name]) for name in STORED})
        self.create("new", {name: self._rows(name, files[name] - seen) for name in STORED})

    def add_inputs(self, folder: Path) -> None:
        self.create("inputs", {path.stem: f"from {scan([path])}" for path in folder.iterdir()})

    def add_history(self, history: History) -> None:
        last_refresh = len(history.refresh_ids())
        self.create("history", history.until(last_refresh))
        self.create("earlier_book", history.book(self.connection, last_refresh))

    def gather_history(self) -> None:
        """Each refresh adds a file to every table, and every model would open them all again."""
        for view in ("history.refreshes", "history.effects"):
            self._gather(view, f"from {view}")

    def gather_logs(self) -> None:
        """Likewise for each night's batch."""
        for name in STORED:
            files = set(self.store.files(name))
            large = {file for file in files if file.stat().st_size > SMALL_FILE_BYTES}
            rest = f"union all {self._rows(name, large)}"
            self._gather(f"raw.{name}", self._rows(name, files - large), rest)

    def _gather(self, view: str, small: str, rest: str = "") -> None:
        self.connection.execute(f"create table {view}_gathered as {small}")
        self.connection.execute(f"create or replace view {view} as from {view}_gathered {rest}")

    def _rows(self, name: str, files: Iterable[Path]) -> str:
        empty = self.scratch / f"{name}.parquet"  # gives the columns, even with no other file
        if not empty.exists():
            pq.write_table(to_table(STORED[name], []), empty)
        table = self.connection.sql(f"from {scan([empty])}")
        columns = dict(zip(table.columns, table.types, strict=True))
        return f"from {scan([empty, *sorted(files)], columns)}"
