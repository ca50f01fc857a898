"""Prints docs/marts.md, the data dictionary, from the dbt models."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment

from orchestration.dbt_project import DbtProject
from orchestration.home import Home
from orchestration.warehouse import Warehouse

COMMAND = "uv run python -m orchestration.dictionary > docs/marts.md"
TEMPLATE = """\
# Data dictionary

The tables in `published/agentbooks.duckdb` and `published/parquet/`. Money is in US dollars, and
NULL means unknown, never zero. [queries.md](queries.md) has examples.

This page is generated from `dbt/models/marts/`. To change it, edit the model's YAML and run:

```sh
{{ command }}
```

| Table | Holds |
|---|---|
{% for mart in marts %}
| [`{{ mart.name }}`](#{{ mart.name }}) | {{ mart.description | cell }} |
{% endfor %}
{% for mart in marts %}

## {{ mart.name }}

{{ mart.description | cell }}

| Column | Type | Meaning |
|---|---|---|
{% for column in mart.columns.values() %}
| `{{ column.name }}` | {{ column.data_type }}\
{{ ", not null" if "not_null" in column.constraints | map(attribute="type") }} \
| {{ column.description | cell }} |
{% endfor %}
{% endfor %}
"""


def dictionary(marts: Sequence[Mapping[str, Any]]) -> str:
    environment = Environment(trim_blocks=True)
    environment.filters["cell"] = _cell
    in_order = sorted(marts, key=lambda mart: mart["name"])
    return environment.from_string(TEMPLATE).render(marts=in_order, command=COMMAND)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|").replace("<", r"\<")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.create()
        print(dictionary(DbtProject(home, Warehouse(home)).marts), end="")
