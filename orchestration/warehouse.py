"""The private DuckDB files that dbt builds in. Nothing reads them but the refresh."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from expectations.findings import Check, Finding
from ingest.errors import BooksError
from ingest.store import RawStore
from orchestration.history import History
from orchestration.home import Home
from orchestration.kept import Basis, Kept
from orchestration.source_views import SourceViews
from orchestration.sql import DUCKDB_OPTIONS, literal

Stage = Literal["built", "checked"]
# BI drivers bring their own DuckDB, and none before 2.0 opens its default format.
READABLE_BY_ALL = "(storage_version 'v1.0.0')"
MOST_FREE_SHARE = 0.2
LAST_BUILD = ("int_session_links", "int_projects", "int_price_versions", "int_regions")
BYTES_PER_THREAD, BYTES_PER_RAW_BYTE = 220 * 10**6, 7


def _memory_limit(connection: duckdb.DuckDBPyConnection, raw_bytes: int, extra_threads: int) -> int:
    """Past it, DuckDB spills to disk. Its own default is most of the machine's memory."""
    ((threads, default),) = connection.sql(
        "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()
    wanted = (threads + extra_threads) * BYTES_PER_THREAD + raw_bytes * BYTES_PER_RAW_BYTE
    return int(min(default, wanted))


class Warehouse:
    engine = "duckdb"  # a target in dbt/profiles.yml

    def __init__(self, home: Home) -> None:
        self.store = RawStore(home.raw)
        self.history = History(home)
        self.inputs = home.work / "inputs"
        self.folder = home.work / "warehouse"
        self.path = self.folder / "warehouse.duckdb"
        self.marts_file = self.folder / "marts.duckdb"  # is published as it is
        self.kept_file = self.folder / "kept.duckdb"
        self.basis_file = self.folder / "basis.json"
        self.kept = Kept(home)
        self.is_incremental = False

    @property
    def dbt_threads(self) -> int:
        """A night's queries are short, so one can run while dbt prepares the next."""
        return 2 if self.is_incremental else 1

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with duckdb.connect(self.path, config=DUCKDB_OPTIONS) as connection:
            connection.execute(f"""
                set enable_progress_bar = false;
                attach if not exists {literal(self.marts_file)} as marts {READABLE_BY_ALL};
                attach if not exists {literal(self.kept_file)} as kept;
                set search_path = 'warehouse.main,marts.main,kept.main'
            """)
            yield connection

    @contextmanager
    def held_open(self) -> Iterator[None]:
        """For a build: dbt's own connections join this one, and so share its settings."""
        with self.connect() as connection:
            connection.execute("set preserve_insertion_order = false")
            # Models put the larger side of a join first. DuckDB's guesses of their sizes are poor.
            connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
            raw_bytes = sum(path.stat().st_size for path in self.store.logs.glob("*/*"))
            limit = _memory_limit(connection, raw_bytes, self.dbt_threads - 1)
            connection.execute(f"set memory_limit = '{limit}B'")
            views = SourceViews(connection, self.store, self.folder)
            views.gather_history()
            if not self.is_incremental:  # or staging holds the few rows that count
                views.gather_logs()
            yield

    def write_inputs(self, tables: Mapping[str, pa.Table]) -> None:
        shutil.rmtree(self.inputs, ignore_errors=True)
        self.inputs.mkdir()
        for name, table in tables.items():
            pq.write_table(table, self.inputs / f"{name}.parquet")

    def start(self) -> None:
        """A view for each of dbt's sources, and the last build's tables if they still hold."""
        self.discard()
        self.store.check()
        self.folder.mkdir()
        basis = self.kept.basis(self.engine, self.inputs)
        self.basis_file.write_bytes(msgspec.json.encode(basis))
        seen = self.kept.take(basis, self.marts_file, self.kept_file)
        self.is_incremental = seen is not None
        with self.connect() as connection:
            views = SourceViews(connection, self.store, self.folder)
            views.add_logs(seen or set())
            views.add_inputs(self.inputs)
            views.add_history(self.history)
            if self.is_incremental:
                copies = {name: f"from kept.last_{name}" for name in LAST_BUILD}
                views.create("last_build", copies | {"fct_turns": "from marts.fct_turns"})

    def copy_marts(self, target: Path) -> None:
        """DuckDB never gives back the room of replaced rows, so a wasteful file is written anew."""
        with self.connect() as connection:
            connection.execute("checkpoint marts")  # the one on closing fails silently
            ((share_free,),) = connection.sql(
                "select free_blocks / total_blocks from pragma_database_size() "
                "where database_name = 'marts'"
            ).fetchall()
            if share_free > MOST_FREE_SHARE:
                connection.execute(f"attach {literal(target)} as compact {READABLE_BY_ALL}")
                connection.execute("copy from database marts to compact; detach compact")
                return
        shutil.copyfile(self.marts_file, target)

    def keep(self) -> None:
        """Leave a published build's tables for the next one."""
        with self.connect() as connection:
            for name in LAST_BUILD:
                connection.execute(f"create or replace table kept.last_{name} as from {name}")
            connection.execute("checkpoint kept")
        basis = msgspec.json.decode(self.basis_file.read_bytes(), type=Basis)
        self.kept.leave(basis, self.kept_file)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def mark(self, stage: Stage) -> None:
        (self.folder / stage).touch()

    def require(self, stage: Stage) -> None:
        """Dagster can run any asset alone, which must not be a way around the checks."""
        if not (self.folder / stage).exists():
            raise BooksError(f"The marts have not been {stage}. Run the whole refresh job.")

    def row_counts(self) -> dict[str, int]:
        with self.connect() as connection:
            query = "select table_name from duckdb_tables() where schema_name = 'main'"
            names = connection.sql(query).fetchall()
            return {name: connection.table(name).shape[0] for (name,) in names}

    def read(self, models: Iterable[str]) -> dict[str, pa.Table]:
        with self.connect() as connection:
            return {model: connection.table(model).to_arrow_table() for model in models}

    def store_findings(self, findings: Mapping[Check, Sequence[Finding]]) -> None:
        with self.connect() as connection:
            columns = connection.table("quality_findings").to_arrow_table().schema
            rows = [
                {"check_name": check.name, **finding._asdict()}
                for check, found in findings.items()
                for finding in found
            ]
            connection.execute("delete from quality_findings")
            connection.from_arrow(pa.Table.from_pylist(rows, columns)).insert_into(
                "quality_findings"
            )
