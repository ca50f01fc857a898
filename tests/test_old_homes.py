"""Each home of tests/homes/ opens whole. tests/old_homes.py says what is in them."""

import shutil

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import rows_of
from old_homes import HOMES

from ingest.raw_format import FORMAT_VERSION
from ingest.store import STORED
from orchestration.sql import scan

# At $2, $0.50 and $3 a million for input, cache reads and cache writes, and $10 for output.
ADA_BEFORE, BO_BEFORE = 2 + 0.5 + 3 + 10, 2 * 10
# Then output costs $8.
ADA, BO, CY = 2 + 0.5 + 3 + 8, 2 * 8, 4 * 8


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def home(builder, request):
    builder.reset()
    shutil.rmtree(builder.home.raw)
    shutil.copytree(HOMES / f"format-{request.param}", builder.home.path, dirs_exist_ok=True)
    builder.store.prepare()
    return builder.home


def audit(home, earlier, later):
    (row,) = rows_of("audit", "--from", earlier, "--to", later, "--home", home.path)
    return [row[f"{name}_usd"] for name in ("before", "usage_effect", "price_effect", "after")]


def test_its_past_can_be_audited(home):
    before = rows_of("report", "--by", "agent", "--as-of", 1, "--home", home.path)
    assert [row["cost_usd"] for row in before] == [ADA_BEFORE, BO_BEFORE]
    # Cy's four million at the earlier price, and then all seven million fall by $2.
    assert audit(home, 1, 2) == [ADA_BEFORE + BO_BEFORE, 4 * 10, 7 * -2, ADA + BO + CY]


def test_its_next_refresh_gives_the_same_totals(builder, home):
    assert [table for table in STORED if not builder.store.count_rows(table)] == []
    built = builder.quick("fct_turns", "fct_run_ledger", "chk_bad_lines", publish=True)
    assert built.rows("select person, cost_usd from fct_turns order by person") == [
        ("ada", ADA),
        ("cy", CY),
        (builder.store.leavers().name("bo"), BO),
    ]
    assert built.rows("select sum(compactions) from fct_run_ledger") == [(1,)]
    assert built.rows("select source_file from chk_bad_lines") == [("/logs/ada/a.jsonl",)]
    assert audit(home, 2, 3) == [ADA + BO + CY, 0, 0, ADA + BO + CY]


def test_a_column_that_an_older_file_lacks_is_null_there(tmp_path):
    files = [tmp_path / "old.parquet", tmp_path / "new.parquet"]
    pq.write_table(pa.table({"b": [1]}), files[0])
    pq.write_table(pa.table({"a": ["x"], "b": [2]}), files[1])
    rows = duckdb.sql(f"from {scan(files, {'a': 'string', 'b': 'bigint'})}").fetchall()
    assert rows == [(None, 1), ("x", 2)]
