"""Tells whether a refresh would publish just what is published already."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from orchestration.bundled import DBT_PROJECT, PRICING_SEEDS
from orchestration.home import Home
from orchestration.settings import Listing, read_settings

PACKAGES = [
    Path(__file__).parents[1] / name for name in ("expectations", "ingest", "orchestration")
]


class Freshness:
    """Made before a refresh reads its inputs, so that an edit during it counts as new."""

    def __init__(self, home: Home, listing: Listing) -> None:
        self.home = home
        self.stamp = home.work / "last_refresh"
        zones = (UTC, ZoneInfo(read_settings(home).time_zone))
        days = [datetime.now(zone).date() for zone in zones]
        typed = [home.settings_file, home.inputs, home.price_pages]
        self.causes = f"{days} {listing} {program_state()} {_state(typed)}"

    def is_unchanged(self) -> bool:
        return self.stamp.exists() and self.stamp.read_bytes() == self._digest()

    def record(self) -> None:
        self.stamp.write_bytes(self._digest())

    def _digest(self) -> bytes:
        results = _state([self.home.raw, self.home.published])
        return hashlib.sha256(f"{self.causes} {results}".encode(errors="replace")).digest()


def program_state() -> list[tuple[object, ...]]:
    models = [DBT_PROJECT / name for name in ("dbt_project.yml", "macros", "models", "tests")]
    return _state([*models, PRICING_SEEDS, *PACKAGES])


def _state(places: Iterable[Path]) -> list[tuple[object, ...]]:
    # The change time moves even when a copy keeps the old size and modification time.
    return [
        (path, (status := os.stat(path)).st_size, status.st_mtime_ns, status.st_ctime_ns)  # noqa: PTH116
        for place in places
        for path in sorted(_files(place))
    ]


def _files(place: Path) -> Iterator[str]:
    if place.is_file():
        yield str(place)
    for folder, _, names in os.walk(place):
        paths = (f"{folder}/{name}" for name in names if not name.endswith(".pyc"))
        yield from filter(os.path.exists, paths)  # a link may lead nowhere
