"""Commands that run the job."""

import shlex
from pathlib import Path

import click

from agentbooks.commands.options import FOLDER, home_option
from orchestration.home import HOME_VARIABLE, Home

DEMO_TOUR = (
    "report --by person,model",
    "report --by activity,phase",
    "compare claude-code codex",
    "ledger --by team",
    "audit --from 1",
    "prices show claude-opus-5-5",
    "check",
    "dashboard",
    'sql "select * from mart_team_budgets"',
    "ui",
)


@click.command
@click.option(
    "--source",
    type=Path,
    metavar="PATH",
    multiple=True,
    help="A folder of your own logs, or one log. Can be given several times.",
)
@click.option(
    "--team-dir", metavar="DIR_OR_URL", help="A folder or s3:// address, a subfolder a person."
)
@click.option("--full", is_flag=True, help="Build every session anew, even if nothing has changed.")
@home_option
def refresh(source: tuple[Path, ...], team_dir: str | None, full: bool, home: Home) -> None:
    """Read new logs, price them, check them and publish the marts.

    With no sources given here or in agentbooks.toml, it reads your own agents' folders.
    """
    from agentbooks.refreshing import refresh_and_report

    refresh_and_report(home, list(source), team_dir, full)


@click.command
@click.option("--home", type=FOLDER, help="An empty folder for the demo's books.")
@click.pass_context
def demo(context: click.Context, home: Path | None) -> None:
    """Refresh a generated team, in a home of its own."""
    from agentbooks.demo.team import create_demo_home, let_a_night_pass
    from agentbooks.refreshing import refresh_and_report, refresh_with_progress

    demo_home = create_demo_home(home or context.obj)
    if not demo_home.marts_file.exists():
        refresh_with_progress(demo_home, [], None)
        let_a_night_pass(demo_home)
    refresh_and_report(demo_home, [], None)
    print(f"\nTo look around:\n  export {HOME_VARIABLE}={shlex.quote(str(demo_home.path))}")
    for command in DEMO_TOUR:
        print(f"  agentbooks {command}")


@click.command
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
@home_option
def ui(port: int, home: Home) -> None:
    """Start Dagster's web UI on loopback, and the nightly schedule."""
    from orchestration.instance import serve

    serve(home, port)


COMMANDS = (refresh, demo, ui)
