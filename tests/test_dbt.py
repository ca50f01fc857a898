from datetime import date

import pytest
from harness import Case, load

from ingest.errors import BooksError
from orchestration.dbt_project import raise_on_failure
from orchestration.models import Models
from orchestration.sql import scratch_database


@pytest.fixture(scope="module", autouse=True)
def built(builder, tmp_path_factory):
    case = Case("dev", tmp_path_factory.mktemp("team"))
    log = case.transcript()
    for output in (10, 20):
        log.reply((1, 0, 0, output))
    log.write(case.folder / "a.jsonl")
    builder.reset()
    load(builder.store, case.folder.parent)
    builder.build()


def test_unit_tests_pass(builder):
    results = builder.dbt.invoke(["test", "--select", "test_type:unit"]).results
    raise_on_failure(results)
    assert [result.status for result in results] == ["pass"] * len(
        builder.dbt.manifest["unit_tests"]
    )


def test_models_compile_without_dbt_to_what_dbt_compiles(builder):
    nodes = [n for n in builder.dbt.manifest["nodes"].values() if n["resource_type"] == "model"]
    given = {node["name"]: node["relation_name"] for node in nodes} | {
        f"{source['source_name']}.{source['name']}": source["relation_name"]
        for source in builder.dbt.manifest["sources"].values()
    }
    for node in nodes:
        compiled = builder.dbt.folder / "compiled" / "agentbooks" / node["original_file_path"]
        assert Models(None, given).compile(node["name"]).split() == compiled.read_text().split()


def test_every_data_test_can_fail(builder):
    with builder.warehouse.connect() as connection:
        connection.execute("update int_turns set output_tokens = 1")
        connection.execute("update fct_turns set cost_upper_usd = 0, turn_id = 'same'")
        connection.execute("update mart_price_change_impact set usage_effect_usd = 7")
        connection.execute("update fct_activity set cost_usd = 7")
        connection.execute("insert into dim_price_versions from dim_price_versions")
        results = builder.dbt.invoke(["test", "--select", "test_type:data"]).results
    assert {result.status for result in results} == {"fail"}
    with pytest.raises(BooksError, match="the last marts stay"):
        raise_on_failure(results)


def test_every_mart_has_a_contract_and_descriptions(builder):
    assert len(builder.dbt.marts) >= 5
    for mart in builder.dbt.marts:
        assert mart["contract"]["enforced"]
        assert mart["description"].startswith("One row per")
        assert all(column["description"] for column in mart["columns"].values())


@pytest.mark.parametrize(
    ("time", "zone", "day"),
    [
        ("2026-12-31 23:00", "Asia/Tokyo", date(2027, 1, 1)),
        ("9999-12-31 23:00", "Asia/Tokyo", date.max),
        ("0001-01-01 01:00", "America/Lima", date.min),
    ],
)
def test_a_time_zone_moves_no_day_off_the_calendar(time, zone, day):
    connection = scratch_database()
    local_date = Models(connection, {}).context["local_date"](f"timestamp '{time}'", f"'{zone}'")
    assert connection.sql(f"select {local_date}").fetchall() == [(day,)]
