"""Reads one log file into rows.

A changed file is parsed from its start, because a line's meaning depends on earlier ones. If the
lines that were read last time are still the same, only the rows after them are kept.
"""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from ingest import jsonl
from ingest.agents import PARSER_VERSION, PARSERS
from ingest.agents.parser import Parser
from ingest.discovery import LogFile, log_name, storable
from ingest.layouts import JSON_LINES
from ingest.schema import BadLine, Read, Reparsed, Row

LINES_TO_RECOGNISE = 200
ANY_OBJECT = msgspec.json.Decoder(dict[str, Any])
INT63 = 2**63 - 1


class Job(NamedTuple):
    file: LogFile
    previous: Read | None
    had_older_parser: bool = False
    is_gone: bool = False  # it could not be read, and is no longer among the sources


def read_log(job: Job) -> Iterator[Row | Read]:
    """The rows that are new since the previous read, then the `Read` that accounts for them."""
    read = Read(
        read_id=secrets.randbits(63),
        source_file=job.file.source_file,
        read_number=job.previous.read_number + 1 if job.previous else 1,
        read_at=datetime.now(UTC),
        person=job.file.person,
        parser_version=PARSER_VERSION,
        size_bytes=job.file.size_bytes,
        modified_ns=job.file.modified_ns,
    )
    path = Path(job.file.path)
    try:
        if not job.is_gone and (parser := _recognise(path, read)):
            read.agent, read.log_kind = parser.agent, parser.log_kind
            yield from _rows(job, parser(path), read)
    except (OSError, pa.ArrowException) as error:
        read.error = storable(getattr(error, "strerror", None) or str(error))
    except UnicodeDecodeError:
        read.error = jsonl.NOT_UTF8
    except MemoryError:
        read.error = f"line {read.last_line + 1} needs more memory than there is"
    except Exception as error:
        # One odd file must not block a team. The error's own words could quote the log.
        read.error = f"agentbooks failed on line {read.last_line + 1} ({type(error).__name__})"
    yield read


def _recognise(path: Path, read: Read) -> type[Parser] | None:
    jsonl.check_expansion(path)
    obstacle = None
    suffix = path.suffix.lower()
    layouts = [parser.layout for parser in PARSERS if suffix in parser.layout.suffixes]
    # A file that is named outright may have any suffix.
    for layout in dict.fromkeys(layouts or [JSON_LINES, *(parser.layout for parser in PARSERS)]):
        parsers = [parser for parser in PARSERS if parser.layout == layout]
        for line in islice(layout.lines(path), LINES_TO_RECOGNISE):
            records, cause = jsonl.decode(line, ANY_OBJECT)
            read.has_unfinished_line = bool(cause) and _is_unfinished(line)
            obstacle = obstacle or (cause and jsonl.past_limit(line))
            for parser in parsers:
                # A layout reports a bad row only in a file that it knows.
                if line.startswith(jsonl.UNREADABLE) or any(map(parser.recognises, records)):
                    read.has_unfinished_line = False
                    return parser
    if obstacle:
        read.error = f"a line is {obstacle}"
    elif JSON_LINES in layouts:
        jsonl.check_utf8(path)
    return None


def _rows(job: Job, parser: Parser, read: Read) -> Iterator[Row]:
    seed = xxh3_64_intdigest(log_name(read.source_file).encode())
    known_lines = _lines_already_stored(parser, seed, job.previous)
    read.first_line = known_lines + 1
    for number, line in enumerate(parser.layout.lines(parser.path), 1):
        records, cause = jsonl.decode(line, parser.decoder)
        if cause and _is_unfinished(line):
            read.has_unfinished_line, cause = True, None
        record_id = _record_id(line, seed)
        rows: list[Row] = []
        for record in records:
            rows += parser.rows(record)
        if not read.has_unfinished_line:
            read.last_line, read.digest = number, _chain(read.digest, record_id)
        if number > known_lines:
            if cause:
                rows.append(BadLine(cause=cause))
            if job.had_older_parser:
                rows.append(Reparsed(parser_version=PARSER_VERSION))
            for row in rows:
                row.read_id, row.source_line, row.record_id = read.read_id, number, record_id
                yield row
        if read.has_unfinished_line:
            break  # if the file has grown meanwhile, what follows is the rest of this line


def _is_unfinished(line: bytes) -> bool:
    return not line.endswith(b"\n") and len(line) <= jsonl.MAX_LINE_BYTES


def _lines_already_stored(parser: Parser, seed: int, previous: Read | None) -> int:
    if not previous or previous.parser_version != PARSER_VERSION:
        return 0
    digest = 0
    for line in islice(parser.layout.lines(parser.path), previous.last_line):
        digest = _chain(digest, _record_id(line, seed))
    return previous.last_line if digest == previous.digest else 0


def _record_id(line: bytes, seed: int) -> int:
    # A last line is the same record before and after its line break is written.
    return xxh3_64_intdigest(line.rstrip(), seed) & INT63


def _chain(digest: int, record_id: int) -> int:
    return (digest * 1_000_003 + record_id) & INT63
