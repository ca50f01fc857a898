"""Builds marts for tests. A dbt build takes seconds, so a module's cases share one."""

import json
import os
import shutil
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
from click.testing import CliRunner

from agentbooks.cli import app
from agentbooks.demo.logs import Rollout, Transcript
from ingest.discovery import find_logs
from ingest.load import Load
from orchestration.dbt_project import DbtProject, raise_on_failure
from orchestration.history_schema import BOOK, REFRESH
from orchestration.home import Home
from orchestration.inputs import read_inputs, settings_table
from orchestration.models import Models
from orchestration.settings import Settings
from orchestration.warehouse import Warehouse

OCTOBER = "2026-10-10T12:00:00"


def load(store, team_dir):
    with Load(store, find_logs([], "", team_dir)) as loading:
        loading.finish()
    return loading.summary


def settings_on(today):
    """The default settings as the models see them, on a fixed day."""
    return settings_table(Settings(), date.fromisoformat(today))


def agentbooks(*arguments, **options):
    command = [sys.executable, "-m", "agentbooks", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def invoke(*arguments):
    """A command that starts no job, run in this process."""
    return CliRunner().invoke(app, list(map(str, arguments)))


def rows_of(*arguments):
    result = invoke(*arguments, "--format", "json")
    assert result.exit_code == 0, (result.exception, result.stderr)
    return json.loads(result.stdout, parse_float=Decimal)


class Builder:
    """Ingest and dbt without Dagster, in one home, so that the project is parsed once."""

    def __init__(self, folder):
        self.home = Home(folder)
        self.home.create()
        self.warehouse = Warehouse(self.home)
        self.store = self.warehouse.store
        self.dbt = DbtProject(self.home, self.warehouse)

    def reset(self, prices="", settings=""):
        for folder in (self.home.raw, self.home.inputs, self.home.price_pages, self.home.published):
            shutil.rmtree(folder)
        self.home.create()
        self.store.prepare()
        (self.home.inputs / "prices.csv").write_text(prices)
        self.home.settings_file.write_text(settings)

    def build(self):
        """With dbt, and so with its contracts and data tests. Takes several seconds."""
        self.warehouse.write_inputs(read_inputs(self.home))
        self.warehouse.start()
        names = [node["name"] for node in self.dbt.manifest["nodes"].values()]
        raise_on_failure(self.dbt.build(lambda _: None))
        return Built(self.warehouse.read(filter(is_kept, names)))

    def quick(self, *models, publish=False, **inputs):
        """The named models alone, without dbt. `inputs` stand in for those of the home."""
        self.warehouse.write_inputs(read_inputs(self.home) | inputs)
        self.warehouse.start()
        with self.warehouse.connect() as connection:
            views = "select schema_name || '.' || view_name from duckdb_views() where not internal"
            built = Models(connection, {name: name for (name,) in connection.sql(views).fetchall()})
            if publish:
                for table in (*REFRESH.values(), *BOOK.values()):
                    if "." not in (name := table.relation.split()[0]):
                        connection.execute(f"create temp table {name} as from {built.ref(name)}")
                self.warehouse.history.keep(self.warehouse.history.draft(connection))
            tables = {name: connection.table(built.ref(name)).to_arrow_table() for name in models}
        return Built(tables)


def is_kept(model):
    return model.startswith(("fct_", "dim_", "mart_", "chk_"))


class Built:
    """A copy of the marts, which outlives the next build."""

    def __init__(self, tables):
        self.tables = tables
        self.connection = duckdb.connect()
        for name, table in tables.items():
            self.connection.register(name, table)

    def rows(self, sql):
        return self.connection.sql(sql).fetchall()


def publish_tables(built, folder, *changes):
    """A home whose published file has these tables, for the commands that read it."""
    home = Home(folder)
    home.create()
    with duckdb.connect(home.marts_file) as connection:
        for name, table in built.tables.items():
            connection.from_arrow(table).create(name)
        for change in changes:
            connection.execute(change)
    return folder


class Case:
    """One person's logs, and then what the marts say about that person."""

    def __init__(self, name, team_dir):
        self.name = name
        self.folder = team_dir / name
        self.logs = []
        self.built = None

    def transcript(self, session="a", at=OCTOBER, path=None, **fields):
        log = Transcript(f"{self.name}-{session}", datetime.fromisoformat(at), **fields)
        subagent = log.agent_id and f"{log.session_id}/subagents/agent-{log.agent_id}.jsonl"
        self.logs.append((log, path or subagent or f"{log.session_id}.jsonl"))
        return log

    def rollout(self, thread="a", at=OCTOBER, path=None, meta=None, **fields):
        log = Rollout(f"{self.name}-{thread}", datetime.fromisoformat(at), **fields)
        self.logs.append((log, path or f"sessions/rollout-{thread}.jsonl"))
        return log.begin(**(meta or {}))

    def file(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)

    def turns(self, columns):
        return self.select(columns, "fct_turns", "occurred_at, is_inferred desc, turn_id")

    def sessions(self, columns):
        return self.select(columns, "fct_sessions", "session_id")

    def select(self, columns, table, order="all"):
        sql = f"select {columns} from {table} where person = '{self.name}' order by {order}"
        return [row[0] if len(row) == 1 else row for row in self.built.rows(sql)]


class Cases(dict):
    """Each case is a generator: it makes logs, yields for the build, and then asserts."""

    def add(self, function):
        self[function.__name__] = function

    def write(self, team_dir):
        started = {}
        for name, function in self.items():
            case = Case(name, team_dir)
            steps = function(case)
            next(steps)
            for log, path in case.logs:
                log.write(case.folder / path)
            started[name] = case, steps
        return started

    def build(self, builder, team_dir, *models, **files):
        """Returns the function that runs one case's assertions. Naming models skips dbt."""
        started = self.write(team_dir)
        builder.reset(**files)
        load(builder.store, team_dir)
        built = builder.quick(*models) if models else builder.build()

        def check(name):
            case, steps = started[name]
            case.built = built
            assert next(steps, "done") == "done"

        check.built = built
        return check


def offline(network_log):
    """An environment in which any attempt to use the network creates `network_log`."""
    guard = Path(__file__).parent / "offline"
    return os.environ | {"PYTHONPATH": str(guard), "NETWORK_LOG": str(network_log)}
