"""Runs dbt's models on other inputs, without dbt, whose import alone takes seconds."""

import itertools
from collections.abc import Mapping
from functools import cache
from types import SimpleNamespace
from typing import Any

import jinja2
import yaml
from duckdb import DuckDBPyConnection

from orchestration.bundled import DBT_PROJECT

_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined)
_table_numbers = itertools.count()


class Models:
    """`given` has the relation that stands for each source (`schema.table`) or model.

    Any other model is built, as a temporary table, when it is first needed.
    """

    def __init__(self, connection: DuckDBPyConnection, given: Mapping[str, str]) -> None:
        self.connection = connection
        self.relations = dict(given)
        self.context: dict[str, Any] = {
            "ref": self.ref,
            "source": lambda schema, table: self.relations[f"{schema}.{table}"],
            "var": _variables().__getitem__,
            "flags": SimpleNamespace(FULL_REFRESH=True),
            "adapter": SimpleNamespace(dispatch=lambda name: self.context[f"duckdb__{name}"]),
        }
        self.context |= vars(_template("macros/*.sql").make_module(self.context))

    def ref(self, model: str) -> str:
        if model not in self.relations:
            table = f"{model}_{next(_table_numbers)}"
            self.connection.execute(f"create temp table {table} as {self.compile(model)}")
            self.relations[model] = table
        return self.relations[model]

    def compile(self, model: str) -> str:
        return _template(f"models/**/{model}.sql").render(self.context)


@cache
def _template(pattern: str) -> jinja2.Template:
    files = sorted(DBT_PROJECT.glob(pattern))
    return _JINJA.from_string("".join(path.read_text(encoding="utf-8") for path in files))


@cache
def _variables() -> dict[str, Any]:
    return dict(yaml.safe_load((DBT_PROJECT / "dbt_project.yml").read_bytes())["vars"])
