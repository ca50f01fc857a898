"""The checksum of every file in the raw store, as `sha256sum --check` reads them.

A file is drafted under incoming/ with its final name, listed, and then moved into place. The
listing is the commit: after a crash, listed drafts are moved and the others are dropped.
"""

import fnmatch
import hashlib
from collections.abc import Iterable
from glob import glob
from pathlib import Path

from ingest.durable import sync, write_durably
from ingest.errors import BooksError

HEADERS = "*.json"


class Manifest:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "SHA256SUMS"
        self.incoming = folder / "incoming"

    def draft_of(self, path: Path) -> Path:
        draft = self.incoming / path.relative_to(self.folder)
        draft.parent.mkdir(parents=True, exist_ok=True)
        return draft

    def commit(self, drafts: Iterable[Path]) -> None:
        """All of these files or none. The caller holds the home's lock."""
        added = {self._name(draft): _digest(draft) for draft in drafts}
        names = {each for name in added for each in (Path(name), *Path(name).parents)}
        sync(*(self.incoming / name for name in names))  # this may soon be the only copy
        lines = (f"{digest}  {name}\n" for name, digest in sorted((self.listed() | added).items()))
        write_durably(self.path, "".join(lines).encode())
        self._move_in(added)

    def finish_commit(self) -> None:
        """The one that a crash cut short, if any."""
        if drafts := [path for path in self.incoming.rglob("*.*") if path.is_file()]:
            listed = self.listed()
            names = {self._name(draft): draft for draft in drafts}
            self._move_in([n for n in names.keys() & listed if _digest(names[n]) == listed[n]])

    def check(self, pattern: str) -> None:
        """Needs no lock: it looks at each place in the order in which a commit reaches it."""
        found = {Path(name).as_posix() for name in glob(pattern, root_dir=self.folder)}  # noqa: PTH207
        listed = self.listed()
        for name in sorted(found - listed.keys()):
            if not self.path.exists():
                raise damaged(self.path, "it is missing")
            raise damaged(self.path, f"it does not list {name}")
        for name in fnmatch.filter(listed, pattern):
            if listed[name] not in (_digest(f"{place}/{name}") for place in self._places()):
                path = self.folder / name
                changed = f"it does not match its checksum in {self.path.name}"
                raise damaged(path, changed if path.exists() else "it is missing")

    def _places(self) -> tuple[Path, ...]:
        return self.folder, self.incoming, self.folder  # it may be moved while we look

    def _name(self, draft: Path) -> str:
        return draft.relative_to(self.incoming).as_posix()

    def listed(self) -> dict[str, str]:
        try:
            lines = self.path.read_text(encoding="utf-8", errors="replace").splitlines()
        except FileNotFoundError:
            return {}
        return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}

    def _move_in(self, names: Iterable[str]) -> None:
        for name in names:
            draft, path = self.incoming / name, self.folder / name
            if not path.parent.exists():  # a new folder appears whole
                path.parent.parent.mkdir(exist_ok=True)
                draft.parent.rename(path.parent)
            elif draft.exists():
                draft.replace(path)


def tables(kind: str = "*", table: str = "*") -> str:
    """The pattern of stored tables: those of logs, refreshes or price_books, or all."""
    return f"{kind}/*/{table}.parquet"


def damaged(path: Path, cause: object) -> BooksError:
    return BooksError(
        f"{path} is damaged ({cause}). Restore it from a backup, or see docs/guarantees.md."
    )


def _digest(path: Path | str) -> str | None:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None
