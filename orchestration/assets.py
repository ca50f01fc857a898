"""The asset graph: logs and prices, through every dbt model and the checks, to published marts."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import dagster as dg
from dagster_dbt import dbt_assets

from expectations.checks import CHECKS
from expectations.findings import Finding
from expectations.validation import SUITES, validate
from ingest.price_pages import VENDORS
from ingest.store import STORED
from orchestration.data_docs import keep_batches
from orchestration.dbt_project import FAILED, DbtProject, raise_on_failure
from orchestration.inputs import INPUT_SOURCES, read_inputs
from orchestration.intake import Intake
from orchestration.publishing import publish
from orchestration.resources import Books
from orchestration.settings import choose_sources

FINDINGS = "quality_findings"
FINDINGS_SHOWN = 50
Results = Iterator[dg.MaterializeResult[None]]

SOURCES = [
    dg.AssetSpec("agent_logs", description="The agents' logs, and bundles from laptops."),
    dg.AssetSpec("pricing_seeds", description="The reviewed price history that we ship."),
    dg.AssetSpec("price_pages", description="Vendors' price pages, as saved in the home."),
    dg.AssetSpec("team_files", description="inputs/ and agentbooks.toml in the home."),
]


class LogConfig(dg.Config):
    """Where to read. With neither, the settings decide."""

    sources: list[str] = []  # noqa: RUF012
    team_dir: str | None = None


@dg.multi_asset(
    specs=[dg.AssetSpec(["raw", name], deps=["agent_logs"], kinds={"parquet"}) for name in STORED],
    group_name="raw",
    # First, so that logs are kept even on a night when another input is broken.
    op_tags={"dagster/priority": 1},
)
def raw_logs(config: LogConfig, books: dg.ResourceParam[Books]) -> Results:
    """Adds new and changed logs to the raw store."""
    report = partial(books.on_progress, "Reading logs")
    report(0)
    sources = choose_sources(books.home, config.sources, config.team_dir)
    store, head_start = books.warehouse.store, books.head_start
    with nullcontext(head_start) if head_start else Intake(books.home, sources) as load:
        load.finish(report)
    if not store.has_logs():
        raise sources.nothing_found()
    for name in STORED:
        metadata = {"dagster/row_count": store.count_rows(name), **load.summary._asdict()}
        yield dg.MaterializeResult(asset_key=["raw", name], metadata=metadata)


SNAPSHOTS = [dg.AssetKey(["snapshots", vendor]) for vendor in VENDORS]


@dg.multi_asset(
    specs=[dg.AssetSpec(key, deps=["price_pages"], group_name="snapshots") for key in SNAPSHOTS]
    + [
        dg.AssetSpec(
            ["inputs", name],
            deps=SNAPSHOTS if source == "price_pages" else [dg.AssetKey(source)],
            group_name="inputs",
            kinds={"parquet"},
        )
        for name, source in INPUT_SOURCES.items()
    ],
)
def inputs(books: dg.ResourceParam[Books]) -> Results:
    """Reads the price seeds, each vendor's saved pages, the team's files and the settings."""
    tables = read_inputs(books.home)
    books.warehouse.write_inputs(tables)
    pages = tables["pages"].to_pylist()
    for key in SNAPSHOTS:
        own = [page for page in pages if page["price_list"] == key.path[-1]]
        readable = [page["page"] for page in own if not page["error"]]
        counts = {"pages": len(readable), "refused": len(own) - len(readable)}
        yield dg.MaterializeResult(
            asset_key=key, metadata=counts | {"newest": max(readable, default="none")}
        )
    for name, table in tables.items():
        metadata = {"dagster/row_count": table.num_rows}
        yield dg.MaterializeResult(asset_key=["inputs", name], metadata=metadata)


def dbt_models(project: DbtProject) -> dg.AssetsDefinition:
    @dbt_assets(manifest=project.manifest, exclude=FINDINGS, name="dbt_models")
    def build(context: dg.AssetExecutionContext, books: dg.ResourceParam[Books]) -> Iterator[Any]:
        """Builds and tests every model, even when fewer are selected: the marts must agree."""
        report = partial(books.on_progress, "Building marts")
        report(0)
        books.warehouse.start()
        results = books.dbt.build(report)
        yield from _dbt_events(context, books, results)
        raise_on_failure(results)
        books.warehouse.mark("built")

    return build


def _dbt_events(context: dg.AssetExecutionContext, books: Books, results: Any) -> Iterator[Any]:
    checks = {key.name: key for key in context.selected_asset_check_keys}
    row_counts = books.warehouse.row_counts()
    for result in results:
        name, metadata = result.node.name, {"seconds": round(result.execution_time, 3)}
        if name in checks and result.status != "skipped":
            yield dg.AssetCheckResult(
                passed=result.status not in FAILED,
                asset_key=checks[name].asset_key,
                check_name=name,
                metadata=metadata | {"failing_rows": result.failures},
            )
        elif dg.AssetKey(name) in context.selected_asset_keys and result.status == "success":
            rows = {"dagster/row_count": row_counts[name]} if name in row_counts else {}
            yield dg.MaterializeResult(asset_key=name, metadata=metadata | rows)


@dg.asset(
    deps=list(SUITES),
    check_specs=[
        dg.AssetCheckSpec(check.name, asset=FINDINGS, description=check.description)
        for check in CHECKS
    ],
    group_name="marts",
    kinds={"greatexpectations", "duckdb"},
)
def quality_findings(books: dg.ResourceParam[Books]) -> Results:
    """One row per finding of the Great Expectations suites. Odd data never blocks publishing."""
    books.on_progress("Checking", 0)
    books.warehouse.require("built")
    tables = books.warehouse.read(SUITES)
    findings = books.checker.submit(validate, tables).result()
    books.warehouse.store_findings(findings)
    keep_batches(books.home, len(books.warehouse.history.refresh_ids()) + 1, tables)
    books.warehouse.mark("checked")
    yield dg.MaterializeResult(
        metadata={"dagster/row_count": sum(map(len, findings.values()))},
        check_results=[_check_result(check.name, found) for check, found in findings.items()],
    )


def _check_result(name: str, findings: list[Finding]) -> dg.AssetCheckResult:
    severities = {finding.severity for finding in findings}
    records = [
        dg.TableRecord({"severity": severity, "subject": subject, "message": message})
        for severity, subject, message, _ in findings[:FINDINGS_SHOWN]
    ]
    return dg.AssetCheckResult(
        check_name=name,
        passed=severities <= {"info"},
        severity=dg.AssetCheckSeverity("ERROR" if "error" in severities else "WARN"),
        metadata={"findings": len(findings)}
        | ({"details": dg.MetadataValue.table(records)} if records else {}),
    )


def published_marts(project: DbtProject) -> dg.AssetsDefinition:
    @dg.asset(
        name="published_marts",
        deps=[mart["name"] for mart in project.marts],
        group_name="published",
        kinds={"duckdb", "parquet"},
    )
    def swap_in(books: dg.ResourceParam[Books]) -> Results:
        """The marts for BI tools, as a DuckDB file, as Parquet, and in PostgreSQL if set."""
        books.on_progress("Publishing", 0)
        books.warehouse.require("checked")
        publish(books.home, project.marts)
        with books.warehouse.connect() as connection:
            totals = connection.sql(
                "select count(*) as turns, cast(sum(cost_usd) as double) as cost_usd, "
                "cast(sum(cost_upper_usd) as double) as cost_upper_usd, "
                "sum(unpriced_tokens) as unpriced_tokens from fct_turns"
            )
            metadata = dict(zip(totals.columns, totals.fetchall()[0], strict=True))
        books.warehouse.keep()
        books.warehouse.discard()
        yield dg.MaterializeResult(metadata=metadata | {"path": books.home.marts_file})

    return swap_in
