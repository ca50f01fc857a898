"""Times agentbooks beside ccusage and agentsview, and checks that their token totals agree.

Each folder of logs holds `claude/projects` and `codex/sessions`. The peers run without network,
under `unshare`, so this needs Linux. See docs/performance.md.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import AGENTBOOKS, Run, median_run, print_table, repeat, size_of

OFFLINE = ["unshare", "--map-root-user", "--net"]
TOKEN_KINDS = {
    "input_tokens": "inputTokens",
    "cache_read_tokens": "cacheReadTokens",
    "cache_write_tokens": "cacheCreationTokens",
    "output_tokens": "outputTokens",
}
INGEST_ALONE = """
import sys, tempfile
from pathlib import Path
from ingest.discovery import find_logs
from ingest.load import Load
from ingest.store import RawStore
with Load(RawStore(Path(tempfile.mkdtemp(dir="."))), find_logs([Path("logs")], "", None)) as load:
    load.finish()
"""
QUESTIONS = {
    "report": ["report"],
    "ledger": ["ledger"],
    "audit": ["audit"],
    "sql": ["sql", "select team, sum(cost_usd) from mart_daily_costs group by all"],
}
WHAT_IF = "model,valid_from,discount_percent\nclaude-opus-4-6,2026-01-01,10\n"
QUICK_ROUNDS = 11


class Bench:
    """One tree of logs, and a scratch HOME for all three tools."""

    def __init__(self, scratch: Path, logs: Path, options: argparse.Namespace) -> None:
        self.scratch, self.options = scratch, options
        self.logs, self.home = scratch / "logs", scratch / "books"
        self.add(logs)
        self.variables = {
            "AGENTBOOKS_HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.logs / "claude"),
            "CODEX_HOME": str(self.logs / "codex"),
            "CLAUDE_PROJECTS_DIR": str(self.logs / "claude/projects"),
            "CODEX_SESSIONS_DIR": str(self.logs / "codex/sessions"),
            "AGENTSVIEW_NO_DAEMON": "1",
        }

    def add(self, logs: Path) -> None:
        shutil.copytree(logs, self.logs, copy_function=os.link, dirs_exist_ok=True)

    def run(self, *command: str | Path, rounds: int = 1) -> Run:
        return repeat(rounds, command, self.scratch, self.variables)

    def refresh(self, rounds: int = 1) -> Run:
        return self.run(AGENTBOOKS, "refresh", "--source", self.logs, rounds=rounds)

    def cold_refresh(self) -> Run:
        shutil.rmtree(self.home, ignore_errors=True)
        return self.refresh()

    def nightly_refresh(self) -> Run:
        """Each round starts from the home as it is now."""
        before, runs = shutil.copytree(self.home, self.scratch / "before"), []
        for _ in range(self.options.rounds):
            shutil.rmtree(self.home)
            shutil.copytree(before, self.home)
            os.sync()
            runs.append(self.refresh())
        return median_run(runs)

    def questions(self) -> dict[str, Run]:
        return {
            name: self.run(AGENTBOOKS, *words, rounds=QUICK_ROUNDS)
            for name, words in QUESTIONS.items()
        }

    def ccusage(self) -> Run:
        command = [*OFFLINE, self.options.ccusage, "daily", "--offline", "--json"]
        return self.run(*command, rounds=self.options.rounds)

    def agentsview(self, *words: str, rounds: int = 1) -> Run:
        return self.run(*OFFLINE, self.options.agentsview, *words, rounds=rounds)

    def compare_tokens(self, peer: str, report: Run) -> str:
        days = json.loads(self.run(AGENTBOOKS, "report", "--format", "json").output)
        totals = json.loads(report.output)["totals"]
        differences = [
            f"{kind} {totals[name]:,} against our {ours:,}"
            for kind, name in TOKEN_KINDS.items()
            if (ours := sum(day[kind] for day in days)) != totals[name]
        ]
        return f"{peer}: {'; '.join(differences) or 'all four token totals agree'}."


def row(job: str, ours: Run, peer_job: str, peer: Run, target: float | None) -> list[str]:
    ratio = ours.seconds / peer.seconds
    verdict = f"{target:g}x, {'met' if ratio <= target else 'missed'}" if target else ""
    times = [f"{ours.seconds:.2f}", peer_job, f"{peer.seconds:.2f}", f"{ratio:.2f}x"]
    return [job, *times, verdict]


def footprint(bench: Bench, runs: dict[str, Run]) -> None:
    logs, home = size_of(bench.logs), size_of(bench.home)
    print(f"{logs / 1e6:,.0f} MB of logs. The home takes {home / 1e6:,.0f} MB, {home / logs:.1%}.")
    for name, run in runs.items():
        stages = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in run.stages.items())
        print(f"{name}: {run.peak_bytes / 1e6:,.0f} MB at the peak. Seconds: {stages}.")


def month(bench: Bench, night: Path) -> tuple[list[list[str]], dict[str, Run]]:
    rounds = bench.options.rounds
    scan = bench.ccusage()
    ingest = bench.run(sys.executable, "-c", INGEST_ALONE, rounds=rounds)
    cold = median_run([bench.cold_refresh() for _ in range(rounds)])
    print(bench.compare_tokens("ccusage", scan))
    cold_sync = bench.agentsview("sync")
    idle, idle_sync = bench.refresh(rounds), bench.agentsview("sync", rounds=rounds)
    bench.add(night)
    nightly, nightly_sync = bench.nightly_refresh(), bench.agentsview("sync")
    daily = ["usage", "daily", "--all", "--offline", "--no-sync", "--json"]
    report = bench.agentsview(*daily, rounds=QUICK_ROUNDS)
    print(bench.compare_tokens("agentsview", report))
    answers = bench.questions()
    (bench.scratch / "what-if.csv").write_text(WHAT_IF)
    what_if = bench.run(AGENTBOOKS, "audit", "--what-if", "what-if.csv", rounds=rounds)
    footprint(bench, {"Cold refresh": cold, "One more night": nightly})
    return [
        row("Ingest alone", ingest, "ccusage", scan, 2),
        row("Cold `refresh`", cold, "ccusage", scan, 7),
        row("Cold `refresh`", cold, "agentsview sync", cold_sync, 0.5),
        row("One more night", nightly, "agentsview sync", nightly_sync, 0.5),
        row("Nothing new", idle, "agentsview sync", idle_sync, 0.5),
        *(row(f"`{name}`", run, "agentsview report", report, 0.5) for name, run in answers.items()),
        row("`audit`", answers["audit"], "ccusage", scan, 0.25),
        row("`audit --what-if`", what_if, "ccusage", scan, 1),
    ], answers


def history(bench: Bench, night: Path, answers: dict[str, Run]) -> list[list[str]]:
    cold = bench.cold_refresh()
    bench.add(night)
    nightly, scan = bench.nightly_refresh(), bench.ccusage()
    print(bench.compare_tokens("ccusage, on the long history", scan))
    footprint(bench, {"Cold refresh": cold, "One more night": nightly})
    questions, idle = bench.questions(), bench.refresh(bench.options.rounds)
    (bench.home / "inputs/prices.csv").write_text(WHAT_IF)
    repriced = bench.refresh()
    return [
        row("Long history: cold `refresh`", cold, "ccusage", scan, None),
        row("Long history: one more night", nightly, "ccusage", scan, 0.5),
        row("Long history: nothing new", idle, "ccusage", scan, None),
        row("Long history: one model's price, back-dated", repriced, "ccusage", scan, None),
        *(
            row(f"Long history: `{name}`", run, "ours, on the month", answers[name], 2)
            for name, run in questions.items()
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("month", type=Path, help="about 2 GB of logs")
    parser.add_argument("night", type=Path, help="about 72 MB more, on the same disk")
    parser.add_argument("--history", type=Path, help="about 20 GB")
    parser.add_argument("--ccusage", default="ccusage")
    parser.add_argument("--agentsview", default="agentsview")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    # Beside the logs, which are linked and not copied.
    with tempfile.TemporaryDirectory(dir=options.month.resolve().parent) as scratch:
        bench = Bench(Path(scratch, "month"), options.month, options)
        rows, answers = month(bench, options.night)
        if options.history:
            bench = Bench(Path(scratch, "history"), options.history, options)
            rows += history(bench, options.night, answers)
    print()
    print_table(["Job", "Seconds", "Against", "Seconds", "Ratio", "Target"], *rows)


if __name__ == "__main__":
    main()
