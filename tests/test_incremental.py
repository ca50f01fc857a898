"""A build that makes only the touched sessions anew gives what a full one does."""

import os
import random
import shutil

import duckdb
import pytest
import test_attribution
import test_counting
import test_ledger
import test_sources
from cases import late_arrivals
from engines import compare
from harness import Built, Case, Cases, is_kept, load
from price_stories import add_page, claude_page

from agentbooks.demo.team import create_demo_home
from ingest import load as loading
from ingest import reader
from ingest.agents import ClaudeCode
from ingest.discovery import find_logs
from orchestration.dbt_project import raise_on_failure
from orchestration.inputs import read_inputs
from orchestration.kept import SHARED_INPUTS
from orchestration.models import Models
from orchestration.publishing import publish
from orchestration.warehouse import LAST_BUILD

SEEDS = os.environ.get("AGENTBOOKS_NIGHT_SEEDS", "0").split()


@pytest.fixture(autouse=True, scope="module")
def no_dashboard():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("orchestration.dashboard.render", lambda *_: b"")
        yield


def start(builder):
    builder.warehouse.write_inputs(read_inputs(builder.home))
    builder.warehouse.start()
    return builder.warehouse.is_incremental


def night(builder, is_incremental=True):
    """Builds and publishes. Each mart, check and change to history must be a full build's."""
    assert start(builder) == is_incremental
    raise_on_failure(builder.dbt.build(lambda _: None))
    names = [node["name"] for node in builder.dbt.manifest["nodes"].values()]
    names = [*filter(is_kept, names), "refreshes", "int_changed_turns", "int_effects"]
    if is_incremental:
        with builder.warehouse.connect() as connection:
            sources = builder.dbt.manifest["sources"].values()
            full = Models(connection, {(n := f"{s['schema']}.{s['name']}"): n for s in sources})
            in_order = "((from {} limit 0) union all by name from {})"
            differences = {
                name: compare(name, in_order.format(name, full.ref(name)), connection)
                for name in names
            }
        assert {name: rows for name, rows in differences.items() if rows} == {}
    built = Built(builder.warehouse.read([*names, "int_touched_sessions"]))
    publish(builder.home, builder.dbt.marts)
    builder.warehouse.keep()
    return built


@pytest.fixture(scope="module")
def stories(builder, tmp_path_factory):
    team = tmp_path_factory.mktemp("team")
    cases = [Case(name, team) for name in late_arrivals.cases]
    steps = {case.name: late_arrivals.cases[case.name](case) for case in cases}
    builder.reset()
    for prices in (late_arrivals.FIRST_PRICES, late_arrivals.SECOND_PRICES):
        for case in cases:
            next(steps[case.name])
            while case.logs:
                log, path = case.logs.pop()
                log.write(case.folder / path)
        (builder.home.inputs / "prices.csv").write_text(prices)
        load(builder.store, team)
        built = night(builder, is_incremental=prices == late_arrivals.SECOND_PRICES)
    for case in cases:
        case.built = built
    return steps


@pytest.mark.parametrize("name", late_arrivals.cases)
def test_late_arrival(stories, name):
    assert next(stories[name], "done") == "done"


@pytest.mark.parametrize("seed", SEEDS)
def test_nights_in_any_order_equal_a_full_build(builder, tmp_path, seed):
    """Every constructed case and the demo's team arrive late and cut short, while prices change."""
    chance = random.Random(seed)
    demo = create_demo_home(tmp_path / "demo")
    team = demo.path / "demo-logs"
    for cases in (
        test_counting.CASES,
        test_sources.CASES,
        test_attribution.cases,
        test_ledger.cases,
    ):
        Cases(cases).write(team)
    builder.reset(settings='time_zone = "Europe/Berlin"')
    shutil.copytree(demo.inputs, builder.home.inputs, dirs_exist_ok=True)
    nights = [{} for _ in range(3)]
    for path in sorted(path for path in team.rglob("*") if path.is_file()):
        whole = path.read_bytes()
        cut, complete = sorted(chance.choices(nights, k=2), key=nights.index)
        cut[path] = whole[: chance.randint(0, len(whole))]
        complete[path] = whole
    for number, files in enumerate(nights):
        shutil.rmtree(team)
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        load(builder.store, team)
        model = chance.choice(["gpt-5.4", "claude-sonnet-5-5", "claude-haiku-4-5"])
        discount = f"{model},2026-10-{chance.randint(1, 28):02},{chance.randint(1, 50)}"
        (builder.home.inputs / "prices.csv").write_text(
            f"model,valid_from,discount_percent\n{discount}\n"
        )
        add_page(
            builder,
            "anthropic",
            f"2026-12-2{7 + number}",
            claude_page(("Opus 4.6", 5, 20 + number)),
        )
        night(builder, is_incremental=number > 0)


def test_a_new_owner_and_a_better_parser_reach_back(builder, tmp_path, monkeypatch):
    case = Case("ada", tmp_path)
    for name in ("reassigned", "reparsed"):
        log = case.transcript(name)
        log.reply((1, 0, 0, 1))
        log.write(case.folder / f"{name}.jsonl")
    builder.reset()
    load(builder.store, tmp_path)
    night(builder, is_incremental=False)

    def reload(name, person):
        files = find_logs([case.folder / f"{name}.jsonl"], person, None)
        with loading.Load(builder.store, files) as again:
            again.finish()

    reload("reassigned", "bo")
    monkeypatch.setattr(ClaudeCode, "rows", lambda *_: [])
    for module in (loading, reader):
        monkeypatch.setattr(module, "PARSER_VERSION", module.PARSER_VERSION + 1)
    reload("reparsed", "ada")
    assert night(builder).rows("select session_id, person from fct_turns") == [
        ("ada-reassigned", "bo")
    ]


def edit(name, text):
    return lambda builder: (builder.home.path / name).write_text(text)


def drop_a_batch(builder):
    batch, listing = builder.store.batches()[0], builder.store.manifest.path
    shutil.rmtree(batch)
    lines = listing.read_text().splitlines(keepends=True)
    listing.write_text("".join(line for line in lines if batch.name not in line))


@pytest.mark.parametrize(
    ("change", "is_incremental"),
    [
        (edit("inputs/budgets.csv", "team,month,budget_usd\nweb,2026-10,5\n"), True),
        (edit("inputs/people.csv", "person,team\nada,web\n"), False),
        (edit("agentbooks.toml", 'time_zone = "Asia/Tokyo"'), False),
        (edit("published/agentbooks.duckdb", "changed by a BI tool"), False),
        (edit("work/kept/kept.duckdb", ""), False),
        (edit("work/kept/stamp.json", '[{"rules'), False),
        (lambda builder: builder.home.marts_file.unlink(), False),
        (lambda builder: builder.store.save_leavers(builder.store.leavers()), False),
        (drop_a_batch, False),
        (start, False),  # a build that failed
    ],
)
def test_at_any_doubt_the_build_is_full(builder, tmp_path, change, is_incremental):
    builder.reset()
    Case("ada", tmp_path).file("a.jsonl", b"{}\n")
    load(builder.store, tmp_path)
    start(builder)
    with builder.warehouse.connect() as connection:
        for name in (*LAST_BUILD, "marts.fct_turns"):
            connection.execute(f"create table {name} as select 1")
    shutil.copyfile(builder.warehouse.marts_file, builder.home.marts_file)
    builder.warehouse.keep()
    change(builder)
    assert start(builder) == is_incremental


def test_every_model_is_of_all_sessions_or_else_ends_in_one_that_is(builder):
    """A model of the touched sessions that was taken for whole would be silently wrong."""
    nodes = builder.dbt.manifest["nodes"] | builder.dbt.manifest["sources"]
    by_name = {node["name"]: node for node in builder.dbt.manifest["nodes"].values()}

    def upstream(node, stop):
        for key in node.get("depends_on", {}).get("nodes", []):
            yield nodes[key]
            if not stop(nodes[key]):
                yield from upstream(nodes[key], stop)

    def is_incremental(node):
        return node["config"].get("materialized") == "incremental"

    def makes_history(node):
        return node["name"] == "int_effects"  # whole, since untouched turns have no effects

    for name, node in by_name.items():
        if is_kept(name) and not is_incremental(node):
            seen = upstream(node, lambda up: is_incremental(up) or makes_history(up))
            assert by_name["int_touched_sessions"] not in list(seen), name

    def is_followed(node):
        return node["name"] in (*LAST_BUILD, "int_touched_sessions")

    sliced = {
        up["unique_id"]: up
        for node in filter(is_incremental, by_name.values())
        for up in (node, *upstream(node, is_followed))
    }.values()
    assert {up["name"] for up in sliced if up.get("source_name") == "inputs"} == {*SHARED_INPUTS}
    assert [up["name"] for up in sliced if ".today" in up.get("raw_code", "")] == []


def test_replaced_rows_leave_no_room_in_the_published_file(builder, tmp_path):
    builder.reset()
    start(builder)
    rows = "select md5(range::string) as id from range(300_000)"
    for night, change in enumerate(["create table marts.t as", "delete from t; insert into t"]):
        with builder.warehouse.connect() as connection:
            connection.execute(
                f"begin; {change} {rows}; comment on column marts.t.id is 'An id'; commit"
            )
        builder.warehouse.copy_marts(tmp_path / f"night{night}.duckdb")
    first, second = (path.stat().st_size for path in sorted(tmp_path.iterdir()))
    assert second < 1.2 * first < builder.warehouse.marts_file.stat().st_size
    with duckdb.connect(tmp_path / "night1.duckdb") as published:
        assert published.sql("select count(distinct id) from t").fetchall() == [(300_000,)]
        comments = published.sql("select comment from duckdb_columns() where table_name = 't'")
        assert comments.fetchall() == [("An id",)]
