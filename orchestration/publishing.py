"""Copies the checked marts to where BI tools read them.

Everything is written aside first and then renamed, so a reader never sees half a file, and its
open connection never stands in the way.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ingest.durable import sync
from ingest.errors import BooksError
from orchestration import dashboard
from orchestration.engines import open_warehouse
from orchestration.home import OWNER_ONLY, Home
from orchestration.settings import read_settings
from orchestration.sql import literal
from orchestration.warehouse import Warehouse

PARQUET_OPTIONS = "(compression zstd, preserve_order false)"


def publish(home: Home, marts: Sequence[Mapping[str, Any]]) -> None:
    settings, folder = read_settings(home), home.published
    group = _reading_group(home)
    draft = folder / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
    draft.mkdir(OWNER_ONLY)
    _share(draft, group)  # a group that is not ours fails here, before the refresh is recorded
    (draft / "parquet").mkdir()
    warehouse = open_warehouse(home)
    with warehouse.connect() as connection:
        refresh = warehouse.history.draft(connection)
        (draft / dashboard.FILE_NAME).write_bytes(
            dashboard.render(connection, home.dashboard_cache)
        )
    _write(warehouse, marts, draft / home.marts_file.name)

    warehouse.history.keep(refresh)  # first: whatever a reader has seen can then be audited
    _swap_in(draft, home, group)
    if settings.postgres_url:
        from orchestration.postgres import copy_to_postgres

        copy_to_postgres(home.marts_file, settings.postgres_url, settings.postgres_schema)


def _reading_group(home: Home) -> str | None:
    group = read_settings(home).published_group
    if group and home.published.is_relative_to(home.path):
        raise BooksError(
            f"{home.settings_file}: published_group needs a published_dir outside the home, which "
            "only its owner can enter."
        )
    return group


def _swap_in(draft: Path, home: Home, group: str | None) -> None:
    folder, default_folder = home.published, (home.path / "published").resolve()
    names = [path.relative_to(draft) for path in (*draft.glob("parquet/*"), *draft.glob("*.*"))]
    for name in names:
        sync(draft / name)
        _share(draft / name, group)
    (folder / "parquet").mkdir(OWNER_ONLY, exist_ok=True)
    _share(folder / "parquet", group)
    # A folder that also holds other things keeps the rights that it was given.
    if group and all(path == draft or (draft / path.name).exists() for path in folder.iterdir()):
        _share(folder, group)
    # Left by a tool that wrote to the old file, and would be replayed into the new one.
    home.marts_file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    for name in names:
        (draft / name).replace(folder / name)
        if folder != default_folder:  # a copy left there would pass for current
            (default_folder / name).unlink(missing_ok=True)
    shutil.rmtree(draft)


def _share(path: Path, group: str | None) -> None:
    """With the owner and the group, and nobody else, whatever the umask."""
    if path.is_dir() and os.name == "posix" and path.stat().st_uid != os.geteuid():
        return  # an administrator's folder
    if group:
        try:
            shutil.chown(path, group=group)
        except (LookupError, PermissionError) as error:
            raise BooksError(
                f"published_group {group} is not one of this user's groups."
            ) from error
    path.chmod((0o750 if path.is_dir() else 0o640) & (0o770 if group else OWNER_ONLY))


def _write(warehouse: Warehouse, marts: Sequence[Mapping[str, Any]], database: Path) -> None:
    with warehouse.connect() as connection:
        connection.execute("begin")
        for mart in marts:
            name = mart["name"]
            parquet = database.parent / "parquet" / f"{name}.parquet"
            connection.execute(f"copy {name} to {literal(parquet)} {PARQUET_OPTIONS}")
            # Only Spark builds them elsewhere.
            connection.execute(f"create table if not exists marts.{name} as from {name}")
            connection.execute(f"comment on table marts.{name} is {_comment(mart)}")
            for column in mart["columns"].values():
                target = f"marts.{name}.{column['name']}"
                connection.execute(f"comment on column {target} is {_comment(column)}")
        connection.execute("commit")
    warehouse.copy_marts(database)


def _comment(node: Mapping[str, Any]) -> str:
    return literal(node["description"].strip())
