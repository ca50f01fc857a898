"""Dagster's own event log, on connections that stay open.

Dagster makes a new engine for every statement, which costs a run with our many assets seconds.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage

BUSY_SECONDS = 60


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.engines: dict[str, sqlalchemy.Engine] = {}
        super().__init__(*arguments, **options)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> "PooledEventLog":
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[Any]:
        return self._pooled(str(run_id))

    def index_connection(self) -> AbstractContextManager[Any]:
        return self._pooled("index")

    def has_table(self, table_name: str) -> bool:
        with self.index_connection() as connection:
            return bool(connection.dialect.has_table(connection, table_name))

    @contextmanager
    def _pooled(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self.engines:
            with super().run_connection(shard):  # creates its tables
                self.engines[shard] = sqlalchemy.create_engine(
                    self.conn_string_for_shard(shard), connect_args={"timeout": BUSY_SECONDS}
                )
                sqlalchemy.event.listen(self.engines[shard], "connect", _sync_rarely)
        with self.engines[shard].begin() as connection:
            yield connection

    def dispose(self) -> None:
        for engine in self.engines.values():
            engine.dispose()
        super().dispose()


def _sync_rarely(connection: sqlite3.Connection, _: object) -> None:
    """With Dagster's write-ahead log, a power cut then loses at most the last events."""
    connection.execute("pragma synchronous = normal")
