"""agentbooks.toml, and the choice of logs that follows from it.

Every command reads the settings, so the parsers are imported only when logs are looked for.
"""

import getpass
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple
from zoneinfo import available_timezones

import msgspec

from ingest.bundle_drop import Drop, Entry, address_of
from ingest.errors import BooksError, refuse_misnamed, suggestion

if TYPE_CHECKING:
    from ingest.discovery import LogFile
    from orchestration.home import Home

DENIAL_REASONS_VARIABLE = "AGENTBOOKS_KEEP_DENIAL_REASONS"
# Strict, because the driver quotes what it cannot parse, and that could be part of a password.
_ENCODED = r"(?:[^\x00-\x20%@/?#]|%(?!00)[0-9a-fA-F]{2})*"
_HOST = r"(?:[\w.%-]*|\[[0-9a-fA-F:]+\])(?::\d{1,5})?"
POSTGRES_URL = (
    rf"postgres(?:ql)?://(?:{_ENCODED}@)?{_HOST}(?:,{_HOST})*(?:/{_ENCODED})?"
    r"(?:\?(?!.*password=)[\w=&./:,%+~-]+)?"
)


class Settings(msgspec.Struct, frozen=True):
    sources: list[str] = []
    team_dir: str | None = None
    person: str | None = None
    time_zone: str = "UTC"
    schedule: str = "0 2 * * *"
    reviewed_pages: list[str] = []
    review_usd_per_hour: Annotated[float, msgspec.Meta(ge=0, le=10**5)] | None = None
    minutes_per_escalation: Annotated[float, msgspec.Meta(ge=0, le=10**3)] = 2
    keep_denial_reasons: bool = False
    published_dir: str = "published"
    published_group: str | None = None
    postgres_url: str | None = None
    postgres_schema: Annotated[str, msgspec.Meta(min_length=1, max_length=63)] = "agentbooks"
    webhook_url: str | None = None
    runs_kept: Annotated[int, msgspec.Meta(ge=1)] = 14
    engine: Literal["duckdb", "spark"] = "duckdb"
    spark_master: str = "local[*]"
    spark_settings: dict[str, str | int | float | bool] = {}

    def __post_init__(self) -> None:
        if "://" in self.published_dir or not self.published_dir:
            raise ValueError("published_dir must be a folder")
        if self.postgres_url and not re.fullmatch(POSTGRES_URL, self.postgres_url):
            raise ValueError(
                "postgres_url must look like postgresql://user:password@host:5432/database, with "
                "any of @ / ? # % or a space in the password percent-encoded"
            )
        if not re.match(r"local|yarn$|(spark|k8s)://", self.spark_master):
            raise ValueError("spark_master must look like spark://host:7077, yarn or local[4]")
        if self.webhook_url and not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", self.webhook_url):
            raise ValueError("webhook_url must look like https://host/path")


def read_settings(home: "Home") -> Settings:
    path = home.settings_file
    if not path.exists():
        refuse_misnamed(path, "toml|ya?ml|ini", "TOML")
        return Settings()
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        for name in values.keys() - set(Settings.__struct_fields__):
            raise ValueError(
                f"unknown setting {name} ({suggestion(name, Settings.__struct_fields__)})"
            )
        settings = msgspec.convert(values, Settings)
        if settings.time_zone != "UTC" and settings.time_zone not in available_timezones():
            raise ValueError(f"time_zone {settings.time_zone!r} is not a name like Europe/Berlin")
    except UnicodeDecodeError as error:
        raise BooksError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except RecursionError as error:
        raise BooksError(f"{path} is nested too deeply.") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise BooksError(f"{path}: {error}.") from error
    return settings


class Listing(NamedTuple):
    local_logs: list["LogFile"]
    drop_entries: list[Entry]


class Sources(NamedTuple):
    paths: list[Path]
    drop: Drop | None = None
    person: str | None = None
    is_default: bool = False

    @property
    def team_folder(self) -> Path | None:
        return Path(self.drop.address) if self.drop and not self.drop.is_remote else None

    @property
    def places(self) -> list[Path]:
        """Those on disk."""
        return [*filter(None, [self.team_folder]), *self.paths]

    def local_logs(self) -> Iterator["LogFile"]:
        from ingest.discovery import NO_PERSON, find_logs

        person = self.person or (getpass.getuser() if self.paths else NO_PERSON)
        return find_logs(self.paths, person, self.team_folder)

    def listing(self) -> Listing:
        return Listing(list(self.local_logs()), self.drop.entries() if self.drop else [])

    def has_any(self) -> bool:
        return any(self.local_logs()) or bool(self.drop and self.drop.entries())

    def nothing_found(self) -> BooksError:
        team = [self.drop.address] if self.drop else []
        return BooksError(
            f"Found no agent logs in {', '.join([*team, *map(str, self.paths)])}. Name a folder "
            "with --source or --team-dir, or try `agentbooks demo`."
        )


def choose_sources(home: "Home", paths: Sequence[str], team_dir: str | None) -> Sources:
    """Those given, else those in the settings, else this user's agent folders."""
    settings = read_settings(home)
    if not (paths or team_dir):
        paths, team_dir = settings.sources, settings.team_dir
    if not (paths or team_dir):
        return Sources(agent_folders(), None, settings.person, is_default=True)
    drop = Drop(address_of(team_dir, home.path)) if team_dir else None
    return Sources([home.path / Path(path).expanduser() for path in paths], drop, settings.person)


def agent_folders() -> list[Path]:
    from ingest.agents import PARSERS

    return [folder for parser in PARSERS for folder in parser.default_folders()]


def tell_parsers(keep_denial_reasons: bool) -> None:
    """Through the environment, which the workers inherit."""
    os.environ.pop(DENIAL_REASONS_VARIABLE, None)
    if keep_denial_reasons:
        os.environ[DENIAL_REASONS_VARIABLE] = "1"
