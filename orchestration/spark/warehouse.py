"""dbt builds on Spark, into Parquet on the shared file system.

The DuckDB file then gets a view of each table, so checks, history and publishing read them as they
read DuckDB's own.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
from pyspark.sql import SparkSession

from expectations.checks import CHECKS
from ingest.workers import cores
from orchestration.history_schema import BOOK, REFRESH
from orchestration.home import Home
from orchestration.spark.session import failure, spark_session
from orchestration.sql import literal, scan
from orchestration.warehouse import BYTES_PER_THREAD, Warehouse

SCHEMA = "main"  # as in dbt/profiles.yml
# dbt may leave these as views, which only Spark can read.
READ_LATER = {check.model for check in CHECKS} | {
    table.relation.split()[0] for table in (REFRESH | BOOK).values()
}
WRITTEN_LATER = ("quality_findings", "refreshes")
DRIVER_THREADS = max(cores(), 4)


class SparkWarehouse(Warehouse):
    engine = "spark"
    dbt_threads = 4

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.home = home
        self.sources = self.folder / "sources"
        self.tables = self.folder / "tables"

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Marts stream through it in a fixed amount of memory, however long they are."""
        with super().connect() as connection:
            connection.execute(f"set threads = {DRIVER_THREADS}")
            connection.execute(f"set memory_limit = '{DRIVER_THREADS * BYTES_PER_THREAD}B'")
            connection.execute("set preserve_insertion_order = false")
            yield connection

    @contextmanager
    def held_open(self) -> Iterator[None]:
        with spark_session(self.home) as spark:
            _create(spark, f"schema {SCHEMA}", self.tables)
            self._declare_sources(spark)
            yield
            try:
                self._write_views(spark)
            except Exception as error:
                raise failure(self.home, "build the checks", error) from error
        self._attach_tables()

    def keep(self) -> None:
        """Nothing: each build is full."""

    def row_counts(self) -> dict[str, int]:
        with self.connect() as connection:
            return {
                table.name: connection.table(table.name).shape[0] for table in self._built_tables()
            }

    def _declare_sources(self, spark: SparkSession) -> None:
        with self.connect() as connection:
            views = "select schema_name, list(view_name) from duckdb_views() where not internal"
            for schema, names in connection.sql(f"{views} group by all").fetchall():
                _create(spark, f"schema {schema}", self.sources / schema)
                for name in names:
                    folder = self._gather(connection, schema, name)
                    columns = _columns(connection.table(f"{schema}.{name}"))
                    _create(spark, f"table {schema}.{name} ({columns}) using parquet", folder)

    def _gather(self, connection: duckdb.DuckDBPyConnection, schema: str, name: str) -> Path:
        """A table is one folder to Spark. A long one's files are linked, and a short one copied."""
        folder = self.sources / schema / name
        folder.mkdir(parents=True)
        if schema in ("raw", "new"):
            files = self.store.files(name)
        elif schema == "history":
            files = list(self.history.refreshes.glob(f"*/{name}.parquet"))
        else:
            files = []
            connection.execute(f"copy {schema}.{name} to {literal(folder / 'copy.parquet')}")
        for number, file in enumerate(files):
            (folder / f"{number}.parquet").symlink_to(file)
        return folder

    def _write_views(self, spark: SparkSession) -> None:
        def write(view: str) -> None:
            spark.table(f"{SCHEMA}.{view}").write.parquet(str(self.tables / view))

        views = {row.viewName for row in spark.sql(f"show views in {SCHEMA}").collect()}
        with ThreadPoolExecutor(DRIVER_THREADS) as threads:
            list(threads.map(write, views & READ_LATER))

    def _attach_tables(self) -> None:
        with self.connect() as connection:
            for table in self._built_tables():
                kind = "table" if table.name in WRITTEN_LATER else "view"
                files = scan(sorted(table.glob("part-*")))
                connection.execute(f"create {kind} {table.name} as from {files}")

    def _built_tables(self) -> list[Path]:
        return [marker.parent for marker in self.tables.glob("*/_SUCCESS")]


def _create(spark: SparkSession, definition: str, place: Path) -> None:
    spark.sql(f"create {definition} location :place", {"place": str(place)})


def _columns(source: duckdb.DuckDBPyRelation) -> str:
    """DuckDB's view of a source has every column, even one that older files lack."""
    return ", ".join(
        f"`{name}` {str(kind).replace('VARCHAR', 'string')}"
        for name, kind in zip(source.columns, source.types, strict=True)
    )
