"""What each refresh published, kept in the raw store and never changed.

raw/refreshes/<refresh id>/<table>.parquet    its row, the turns that changed, and their effects
raw/price_books/<book id>/<table>.parquet     shared by the refreshes that priced alike
"""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from ingest.manifest import Manifest, damaged, tables
from ingest.raw_format import check_format
from orchestration.history_schema import BOOK, REFRESH, Stored
from orchestration.home import Home
from orchestration.sql import literal, scan


class History:
    def __init__(self, home: Home) -> None:
        self.refreshes = home.raw / "refreshes"
        self.books = home.raw / "price_books"
        self.manifest = Manifest(home.raw)

    def check(self) -> None:
        check_format(self.manifest.folder)
        for folder in (self.refreshes, self.books):
            self.manifest.check(tables(folder.name))

    def refresh_ids(self) -> range:
        numbers = [int(path.name) for path in self.refreshes.glob("[0-9]*") if path.name.isdigit()]
        return range(1, max(numbers, default=0) + 1)

    def until(self, refresh_id: int) -> dict[str, str]:
        """A query for each table of the refreshes up to this one."""
        return self.of(*range(1, refresh_id + 1))

    def of(self, *refresh_ids: int) -> dict[str, str]:
        folders = list(map(self._folder, refresh_ids))
        return {name: _query(name, table, folders) for name, table in REFRESH.items()}

    def book(self, connection: DuckDBPyConnection, refresh_id: int) -> dict[str, str]:
        """A query for each table of that refresh's price book. Before the first, all are empty."""
        refresh = self.of(*filter(None, [refresh_id]))["refreshes"]
        found = connection.sql(f"select price_book_id from ({refresh})")
        folders = [self.books / book_id for (book_id,) in found.fetchall()]
        return {name: _query(name, table, folders) for name, table in BOOK.items()}

    def draft(self, connection: DuckDBPyConnection) -> list[Path]:
        """Complete the built warehouse's last row of `refreshes`, and write that refresh aside."""
        digest = hashlib.sha256()
        for table in BOOK.values():
            rows = connection.sql(f"select r::string from ({table.select}) as r order by all")
            digest.update(repr(rows.fetchall()).encode())
        book_id, now = digest.hexdigest()[:16], datetime.now(UTC).replace(tzinfo=None)
        ((refresh_id,),) = connection.sql("select max(refresh_id) from refreshes").fetchall()
        connection.execute(
            "update refreshes set finished_at = ?, price_book_id = ? "
            "where refresh_id = ? and finished_at is null",
            [now, book_id, refresh_id],
        )
        return [
            *self._write(connection, BOOK, self.books / book_id),
            *self._write(connection, REFRESH, self._folder(refresh_id)),
        ]

    def keep(self, drafts: list[Path]) -> None:
        self.manifest.commit(drafts)

    def _write(
        self, connection: DuckDBPyConnection, stored: Mapping[str, Stored], folder: Path
    ) -> Iterator[Path]:
        if not folder.exists():
            for name, table in stored.items():
                draft = self.manifest.draft_of(folder / f"{name}.parquet")
                connection.execute(f"copy ({table.select}) to {literal(draft)} (compression zstd)")
                yield draft

    def _folder(self, refresh_id: int) -> Path:
        return self.refreshes / f"{refresh_id:06}"


def _query(name: str, table: Stored, folders: list[Path]) -> str:
    files = [folder / f"{name}.parquet" for folder in folders]
    for file in files:
        if not file.exists():
            raise damaged(file, "it is missing")
    return f"from {scan(files, table.types)}" if files else table.empty
