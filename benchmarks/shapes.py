"""Times every command on logs of unusual shapes, each at two sizes that are ten times apart.

Folders of real logs can be named too. See docs/performance.md.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from measuring import AGENTBOOKS, measure, print_table, size_of

from agentbooks.demo.logs import Rollout, Transcript
from ingest.discovery import find_logs
from ingest.load import Load
from ingest.store import RawStore

START = datetime(2026, 1, 1)
TOKENS = (20, 30_000, 900, 300)
COMMANDS = {
    "`refresh`, cold": "refresh --source logs",
    "`refresh`, nothing new": "refresh --source logs",
    "`refresh`, two more sessions": "refresh --source logs --source night",
    "`collect`": "collect --source logs --to drop --person ada",
    "`collect`, nothing new": "collect --source logs --to drop --person ada",
    "`report`": "report",
    "`report --by activity`": "report --by activity",
    "`ledger`": "ledger",
    "`audit`": "audit",
    "`audit --pin`": "audit --pin 2026-10-01",
    "`compare`": "compare claude-code codex",
    "`check`": "check",
    "`dashboard`": "dashboard",
    "`export`": "export --focus",
    "`prices add`": "prices add prices.json --vendor litellm",
    "`--help`": "--help",
}
PRICE_PAGE = """{"m": {"mode": "chat", "litellm_provider": "p",
    "input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6}}"""
DAGSTER_JOB = """
from orchestration.definitions import JOB, build_definitions
from orchestration.home import Home
from orchestration.instance import open_instance
if __name__ == "__main__":
    home = Home.find()
    home.settings_file.write_text('sources = ["../logs"]')
    build_definitions(home).resolve_job_def(JOB).execute_in_process(instance=open_instance(home))
"""
POSTGRES = """
import sys
from orchestration.home import Home
from orchestration.postgres import copy_to_postgres
copy_to_postgres(Home.find().marts_file, sys.argv[1], "agentbooks_benchmark")
"""


def write_pair(folder: Path, number: int, turns: int, start: datetime) -> None:
    """One task, tried by both agents."""
    branch = f"task-{number}"
    claude = Transcript(f"claude-{number}", start, branch=branch, model="claude-opus-4-5")
    codex = Rollout(f"codex-{number}", start, branch=branch, model="gpt-5.2").begin()
    claude.prompt("Go on.")
    codex.task()
    for turn in range(turns):
        command = f"cd src && sed -n {turn}p app.py > part-{turn % 50}.py"
        claude.result(claude.call(TOKENS, "Bash", {"command": command}), "x" * 400)
        codex.call("exec_command", {"cmd": command}, "x" * 400)
        codex.count(TOKENS)
    for log in (claude, codex):
        log.write(folder / str(number // 1000) / f"{log.session_id}.jsonl")


def tiny_sessions(count: int, scratch: Path) -> None:
    for number in range(count // 2):
        write_pair(scratch / "logs", number, 1, START + timedelta(minutes=10 * number))


def long_sessions(turns: int, scratch: Path) -> None:
    write_pair(scratch / "logs", 0, turns, START)


def nightly_loads(nights: int, scratch: Path) -> None:
    """Each night is loaded on its own. The refreshes between are left out: they take an hour."""
    for night in range(nights):
        folder = scratch / "logs" / str(night)
        write_pair(folder, night, 100, START + timedelta(days=night))
        with Load(RawStore(scratch / "books/raw"), find_logs([folder], "ada", None)) as load:
            load.finish()


def real_logs(folder: Path, scratch: Path) -> None:
    (scratch / "logs").symlink_to(folder.resolve())


SHAPES: dict[str, Callable[[Path], None]] = {
    **{f"{count:,} sessions": partial(tiny_sessions, count) for count in (10_000, 100_000)},
    **{f"{turns:,} turns": partial(long_sessions, turns) for turns in (2_000, 20_000)},
    **{f"{nights} nights": partial(nightly_loads, nights) for nights in (36, 365)},
}


def time_commands(write_logs: Callable[[Path], None], postgres: str | None) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_logs(scratch)
        write_pair(scratch / "night", 10**6, 100, START)
        (scratch / "prices.json").write_text(PRICE_PAGE)
        (scratch / "books").mkdir(exist_ok=True)
        variables = {"AGENTBOOKS_HOME": str(scratch / "books"), "USER": "ada"}
        commands = [[AGENTBOOKS, *words.split()] for words in COMMANDS.values()]
        commands.append([sys.executable, "-c", DAGSTER_JOB])
        commands += [[sys.executable, "-c", POSTGRES, postgres]] if postgres else []
        runs = [measure(command, scratch, variables) for command in commands]
        sizes = size_of(scratch / "logs"), max(run.peak_bytes for run in runs)
        return [*(f"{run.seconds:.2f}" for run in runs), *(f"{size / 1e6:,.0f}" for size in sizes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="logs of Claude Code and Codex")
    parser.add_argument("--only", default="", help="the shapes whose name has this word")
    parser.add_argument("--postgres", metavar="URL", help="gets the schema agentbooks_benchmark")
    options = parser.parse_args()
    shapes = {folder.name: partial(real_logs, folder) for folder in options.folders} | {
        name: write_logs for name, write_logs in SHAPES.items() if options.only in name
    }
    columns = [[name, *time_commands(logs, options.postgres)] for name, logs in shapes.items()]
    jobs = [*COMMANDS, "The Dagster job", *["Publishing to PostgreSQL"] * bool(options.postgres)]
    labels = ["Seconds", *jobs, "Logs, MB", "Peak memory, MB"]
    print_table(*zip(labels, *columns, strict=True))


if __name__ == "__main__":
    main()
