"""The people whom the books have forgotten, and what stands for their names and paths.

Names are kept only as salted digests: enough to know one again in a log that is still around.
Equal texts get equal stand-ins, so every join and total holds. A stand-in is never replaced, so
an interrupted pass can simply be run again.
"""

import hashlib
import re
import secrets
from functools import cached_property
from pathlib import PurePosixPath

import msgspec

from ingest.discovery import log_name

PSEUDONYM = re.compile(r"former-[0-9a-f]{12}(@[0-9a-f]{12})?")
HIDDEN = re.compile(r"hidden-[0-9a-f]{16}")
HIDDEN_FILES = "forgotten/"
PART = re.compile(r"[^/\\\n]+")
# Parts that the models go by when they work out projects and tasks.
COMMON_PART = re.compile(
    r"[.~]+|[A-Za-z]:|home|Users|root|tmp|private|[.](codex|cursor|claude|git)|[.]?worktrees"
    r"|conductor|workspaces|HEAD|main|master|trunk|develop|unknown"
)
WORKTREES = re.compile(r"(.+)([.-]worktrees)")


class Leavers(msgspec.Struct, dict=True):
    salt: str = msgspec.field(default_factory=lambda: secrets.token_hex(16))
    names: set[str] = set()
    namesakes: set[str] = set()  # colleagues whose names hold a leaver's: ada and ada.b
    name_lengths: set[int] = set()
    files: set[str] = set()  # those that were theirs when they were forgotten
    team_parts: set[str] = set()  # of their paths: projects, and what colleagues use too
    is_pending: bool = False  # what was stored before has not all been rewritten yet

    def digest(self, text: str) -> str:
        content = (self.salt + text).encode(errors="backslashreplace")
        return hashlib.sha256(content).hexdigest()[:16]

    def has(self, name: str) -> bool:
        return self.digest(name.lower()) in self.names or bool(PSEUDONYM.fullmatch(name))

    def has_file(self, path: str) -> bool:
        return path.startswith(HIDDEN_FILES) or self.file_digest(path) in self.files

    def name(self, name: str) -> str:
        is_leaver = self.names and self.digest(name.lower()) in self.names
        return self._pseudonym(name) if is_leaver else name

    def file_digest(self, path: str) -> str:
        """The same before and after anyone whose name is one of its folders is forgotten."""
        *folders, name = PART.findall(path) or [""]
        return self.digest("/".join([*map(self._pseudonym, folders), name]))

    def words(self, text: str) -> str:
        """With each name replaced that is not just a part of a word."""
        result, done = "", 0
        for match in self._possible_names.finditer(text):
            start = match.start()
            for word in filter(None, match.groups() if start >= done else ()):
                digest = self.digest(word.lower())
                if digest in self.names or digest in self.namesakes:
                    result, done = result + text[done:start] + self.name(word), start + len(word)
                    break
        return result + text[done:]

    def shared_path(self, path: str) -> str:
        """A colleague's path or branch changes only where a whole part is a leaver's name."""
        return PART.sub(lambda part: self.name(part[0]), path)

    def own_path(self, path: str) -> str:
        return PART.sub(lambda part: self._own_part(part[0]), self.shared_path(path))

    def own_file(self, path: str) -> str:
        if path.startswith(HIDDEN_FILES):
            return path
        whole, name = self.file_digest(path), self.digest(log_name(path))
        return f"{HIDDEN_FILES}{whole}/{name}{PurePosixPath(path).suffix}"

    def file(self, path: str, person: str) -> str:
        """What the store calls a log or bundle that is found today."""
        if not self.names:
            return path
        is_theirs = self.has(person) or self.has_file(path)
        return self.own_file(path) if is_theirs else self.shared_path(path)

    def _pseudonym(self, name: str) -> str:
        """An address stays one, with the same start as the bare name: models match the two."""
        if PSEUDONYM.fullmatch(name):
            return name
        return "former-" + "@".join(self.digest(part)[:12] for part in name.lower().split("@", 1))

    def _own_part(self, part: str) -> str:
        digest = self.digest(part.lower())
        is_neutral = any(kind.fullmatch(part) for kind in (COMMON_PART, PSEUDONYM, HIDDEN))
        if is_neutral or digest in self.team_parts:
            return part
        if folder := WORKTREES.fullmatch(part):
            return self._own_part(self.name(folder[1])) + folder[2]
        return f"hidden-{digest}"

    @cached_property
    def _possible_names(self) -> re.Pattern[str]:
        """At each word's start, the texts of a name's length that end a word, longest first."""
        lengths = sorted(self.name_lengths, reverse=True)
        ends = [rf"(.{{{length}}})(?![^\W_])" for length in lengths]
        return re.compile(r"(?<![^\W_])(?=[^\W_])" + "".join(f"(?={end}|)" for end in ends))
