"""Forgets a leaver throughout the home.

Who is forgotten is recorded first, and all rewriting follows from that record. So after a crash
the next `forget` or refresh completes the work.
"""

import csv
import io
import shutil
from itertools import chain, repeat
from pathlib import Path

from msgspec import Struct

from ingest.csv_table import split_table
from ingest.durable import write_durably
from ingest.leavers import Leavers
from ingest.people import Membership
from ingest.scrub import Scrubber
from ingest.store import RawStore
from ingest.tasks import Attempt, Task, TaskFile
from orchestration.history import History
from orchestration.home import Home
from orchestration.instance import open_instance, prepare_instance
from orchestration.warehouse import Warehouse

INPUTS: dict[str, type[Struct]] = {
    "people.csv": Membership,
    "tasks.csv": Task,
    "attempts.csv": Attempt,
    "task_files.csv": TaskFile,
}
# These must go on matching the price book and the history, whoever shares a word with them.
FIXED_COLUMNS = {"team", "plan", "scope", "valid_from", "valid_to", "merged_at"}


def forget(home: Home, leavers: Leavers) -> None:
    """The caller holds the lock, and then publishes anew."""
    store = RawStore(home.raw)
    store.prepare()
    store.check()
    leavers.is_pending = True
    store.save_leavers(leavers)
    finish_forgetting(home)


def finish_forgetting(home: Home) -> None:
    store = RawStore(home.raw)
    store.manifest.finish_commit()
    leavers = store.leavers()
    if not leavers.is_pending:
        return
    store.prepare()
    store.check()  # or a damaged file would get a new checksum
    scrubber = Scrubber(leavers, store.manifest.draft_of)
    scrubber.stored_batches(store.batches())
    scrubber.history(History(home).refreshes.glob("*/*.parquet"))
    store.manifest.commit(store.incoming.rglob("*.parquet"))
    for name, row_type in INPUTS.items():
        _rewrite_input(home.inputs / name, row_type, leavers)
    _erase_work(home)
    leavers.is_pending = False
    store.save_leavers(leavers)


def files_that_name_leavers(home: Home) -> list[Path]:
    """Among those that people wrote, and that are not ours to change."""
    leavers = RawStore(home.raw).leavers()
    paths = [path for path in (home.settings_file, *home.inputs.rglob("*")) if path.is_file()]
    texts = {path: path.read_text(encoding="utf-8", errors="replace") for path in paths}
    return [path for path, text in texts.items() if leavers.words(text) != text]


def _rewrite_input(path: Path, row_type: type[Struct], leavers: Leavers) -> None:
    if not (table := path.exists() and split_table(path, row_type)):
        return
    rows = [cells for _, cells in table.lines]
    scrubbed = [
        [
            cell if column in FIXED_COLUMNS and row[0][:1] != "#" else leavers.words(cell)
            for column, cell in zip(chain(table.header, repeat("")), row, strict=False)
        ]
        for row in rows
    ]
    if scrubbed != rows:
        output = io.StringIO()
        writer = csv.writer(output, delimiter=table.delimiter, lineterminator="\n")
        writer.writerows([*table.above, *scrubbed])
        write_durably(path.resolve(), output.getvalue().encode())


def _erase_work(home: Home) -> None:
    from orchestration.run_history import erase_runs

    warehouse = Warehouse(home)
    warehouse.discard()
    warehouse.kept.discard()
    shutil.rmtree(warehouse.inputs, ignore_errors=True)
    shutil.rmtree(home.data_docs, ignore_errors=True)
    for log in home.work.glob("dbt/dbt.log*"):
        log.unlink()
    home.spark_log.unlink(missing_ok=True)
    prepare_instance(home)
    with open_instance(home) as instance:
        erase_runs(home, instance)
