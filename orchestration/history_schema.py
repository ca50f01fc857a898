"""The stored form of refreshes and price books.

A new column is null in older files. Any other change needs a new raw format, and a migration.
"""

from collections.abc import Mapping
from typing import NamedTuple

USD, RATE, MULTIPLIER = "decimal(28,15)", "decimal(15,9)", "decimal(15,12)"
KINDS = ("input", "cache_read", "cache_write", "cache_write_1h", "output")
RATES = " ".join(f"{kind}_usd_per_mtok" for kind in KINDS)
DIMENSIONS = "person team project branch agent model root_session_id"


class Stored(NamedTuple):
    relation: str  # where the built warehouse has the rows
    columns: Mapping[str, str]  # each type, and the names that have it

    @property
    def select(self) -> str:
        return f"select {self._cast('{name}')} from {self.relation}"

    @property
    def empty(self) -> str:
        return f"select {self._cast('null')} where false"

    @property
    def types(self) -> dict[str, str]:
        return {name: kind for kind, names in self.columns.items() for name in names.split()}

    def _cast(self, value: str) -> str:
        return ", ".join(
            f"cast({value.format(name=name)} as {kind}) as {name}"
            for name, kind in self.types.items()
        )


REFRESH = {
    "refreshes": Stored(
        "refreshes qualify refresh_id = max(refresh_id) over ()",
        {
            "bigint": "refresh_id turns unpriced_tokens",
            "timestamp": "finished_at",
            "string": "price_book_id",
            USD: "cost_usd cost_upper_usd",
        },
    ),
    "turns": Stored(
        "int_changed_turns",
        {
            "string": f"turn_id {DIMENSIONS} service_tier region price_version_id",
            "date": "usage_date",
            "timestamp": "occurred_at",
            "bigint": "refresh_id prompt_tokens billed_searches unpriced_tokens "
            + " ".join(f"{kind}_tokens" for kind in KINDS),
            "boolean": "is_removed is_aggregate is_billed is_session_without_writes "
            "is_output_partial is_rounded",
            USD: "cost_usd cost_upper_usd fee_usd " + " ".join(f"{kind}_usd" for kind in KINDS),
        },
    ),
    "effects": Stored(
        "int_effects",
        {
            "string": f"effect {DIMENSIONS} token_kind price_change "
            "old_price_version_id new_price_version_id source",
            "date": "usage_date",
            "bigint": "refresh_id tokens unpriced_tokens",
            RATE: "old_usd_per_mtok new_usd_per_mtok",
            USD: "effect_usd",
        },
    ),
}

BOOK = {
    "price_versions": Stored(
        "int_price_versions",
        {
            "string": "price_version_id price_list model service_tier context_tier evidence source",
            "timestamp": "valid_from valid_to changed_after",
            "bigint": "prompt_above_tokens prompt_up_to_tokens long_context_above_tokens",
            RATE: RATES,
        },
    ),
    "model_names": Stored("int_model_names", {"string": "logged_name model region"}),
    "regions": Stored("int_regions", {"string": "model region", RATE: "multiplier"}),
    "web_search_fees": Stored(
        "inputs.web_search_fees",
        {"string": "agent source", "timestamp": "valid_from valid_to", RATE: "usd_per_search"},
    ),
    # What the versions were made from, which a what-if's rates lean on.
    "list_prices": Stored(
        "int_list_prices",
        {
            "string": "price_list model evidence source",
            "timestamp": "valid_from valid_to changed_after",
            "bigint": "long_context_above_tokens",
            RATE: RATES,
            MULTIPLIER: "long_input_multiplier long_output_multiplier",
        },
    ),
    "service_tiers": Stored(
        "int_service_tiers",
        {
            "string": "price_list model service_tier source",
            "timestamp": "valid_from valid_to changed_after",
            "boolean": "has_long_context",
            MULTIPLIER: "input_multiplier output_multiplier",
        },
    ),
}
