"""Pieces of DuckDB's SQL."""

import glob
from collections.abc import Iterable, Mapping
from pathlib import Path

import duckdb

# As in dbt/profiles.yml: one process can open a file twice only with the same options.
DUCKDB_OPTIONS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False
}


def scratch_database() -> duckdb.DuckDBPyConnection:
    # With no temp_directory, DuckDB would spill into whatever folder the command runs in.
    connection = duckdb.connect(config=DUCKDB_OPTIONS | {"temp_directory": ""})
    connection.execute("set enable_progress_bar = false")
    return connection


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def scan(files: Iterable[Path], columns: Mapping[str, object] | None = None) -> str:
    """`columns` has each name and type. One that an older file lacks is null there."""
    fields = ", ".join(
        f"'{name}': {{name: '{name}', type: '{kind}', default_value: null}}"
        for name, kind in (columns or {}).items()
    )
    schema = f", schema = map {{{fields}}}" if columns else ""
    # DuckDB takes each path as a pattern, and a folder named x=y as a column.
    paths = ", ".join(literal(glob.escape(str(path))) for path in files)
    return f"read_parquet([{paths}], hive_partitioning = false{schema})"
