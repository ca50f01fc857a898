"""Bytes and time per million turns, on DuckDB and on Spark. Needs the spark extra.

    uv run python benchmarks/engines.py SMALL_TEAM_DIR LARGE_TEAM_DIR

The difference between the two teams separates the fixed cost from that of a turn. A first refresh
parses and builds. A rebuild is a full build with no new logs, as each night's is on Spark.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measuring import AGENTBOOKS, measure, print_table, size_of

COUNT = "select count(*) as turns from fct_turns"
ENGINES = ("duckdb", "spark")


def figures(engine: str, team_dir: Path, master: str) -> tuple[int, dict[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        scratch, home = Path(folder), Path(folder) / "books"
        variables = {"AGENTBOOKS_HOME": str(home)}
        home.mkdir()
        found = {"Logs, MB": size_of(team_dir) / 1e6}
        (home / "agentbooks.toml").write_text(f'engine = "{engine}"\nspark_master = "{master}"')
        command = [AGENTBOOKS, "refresh", "--full", "--team-dir", str(team_dir)]
        for job in ("First refresh", "Rebuild"):
            run = measure(command, scratch, variables)
            found[f"{job}, seconds"] = run.seconds
            found[f"{job}, CPU seconds"] = run.cpu_seconds
            found[f"{job}, peak memory in MB"] = run.peak_bytes / 1e6
        found |= {f"`{name}/`, MB": size_of(home / name) / 1e6 for name in ("raw", "published")}
        count = measure([AGENTBOOKS, "sql", COUNT, "--format", "json"], scratch, variables)
        return json.loads(count.output)[0]["turns"], found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("team_dirs", type=Path, nargs=2)
    parser.add_argument("--engine", choices=ENGINES, help="Only this one.")
    parser.add_argument("--master", default="local[*]")
    args = parser.parse_args()
    for engine in [args.engine] if args.engine else ENGINES:
        (few, small), (many, large) = (
            figures(engine, folder.resolve(), args.master) for folder in args.team_dirs
        )
        rows = []
        for name in small:
            per_turn = (large[name] - small[name]) / (many - few)
            numbers = (small[name], large[name], small[name] - few * per_turn, per_turn * 1e6)
            rows.append([name, *(f"{number:,.0f}" for number in numbers)])
        heading = (engine, f"{few:,} turns", f"{many:,} turns", "Fixed", "Per million turns")
        print_table(heading, *rows)


if __name__ == "__main__":
    main()
