"""What one build leaves for the next, so that it need only make the touched sessions anew.

The marts are taken from the published file, and work/kept/ has the few other tables. None of it is
the record: at any doubt, the next build is a full one.
"""

import hashlib
import shutil
from pathlib import Path

import duckdb
import msgspec
import pyarrow.parquet as pq

from ingest.manifest import Manifest
from orchestration.freshness import program_state
from orchestration.home import Home

# A change to one of these can change any session. int_touched_sessions follows prices and projects.
SHARED_INPUTS = (
    *("people", "person_names", "settings"),
    *("model_aliases", "bedrock_prefixes", "web_search_fees"),
)


class Basis(msgspec.Struct):
    """What a build starts from."""

    rules: str  # a digest of the program, the engine and the inputs above
    logs: dict[str, str]  # each file of raw/logs/, and its checksum


class Kept:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.folder = home.work / "kept"
        self.database = self.folder / "kept.duckdb"
        self.stamp = self.folder / "stamp.json"
        self.manifest = Manifest(home.raw)

    def basis(self, engine: str, inputs: Path) -> Basis:
        files = (pq.ParquetFile(inputs / f"{name}.parquet") for name in SHARED_INPUTS)
        values = [file.read().to_pydict() | {"today": None} for file in files]
        logs = {name: digest for name, digest in self.manifest.listed().items() if _is_log(name)}
        return Basis(_digest(program_state(), duckdb.__version__, engine, values), logs)

    def take(self, basis: Basis, marts: Path, database: Path) -> set[Path] | None:
        """Puts the last build's tables there if they still hold, and gives the files that it saw.

        They can be taken once, so the build after one that fails is full.
        """
        try:
            last, outcome = msgspec.json.decode(self.stamp.read_bytes(), type=tuple[Basis, str])
            only_grew = last.logs.items() <= basis.logs.items()
            if (last.rules, outcome) != (basis.rules, self._outcome()) or not only_grew:
                return None
            self.database.replace(database)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        finally:
            self.discard()
        shutil.copyfile(self.home.marts_file, marts)
        return {self.home.raw / name for name in last.logs}

    def leave(self, basis: Basis, database: Path) -> None:
        """Once the build is published."""
        self.folder.mkdir(exist_ok=True)
        database.replace(self.database)
        self.stamp.write_bytes(msgspec.json.encode((basis, self._outcome())))

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _outcome(self) -> str:
        history = [entry for entry in self.manifest.listed().items() if not _is_log(entry[0])]
        files = [path.stat() for path in (self.home.marts_file, self.database)]
        return _digest(history, [(file.st_size, file.st_mtime_ns) for file in files])


def _is_log(name: str) -> bool:
    return name.startswith("logs/")


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
