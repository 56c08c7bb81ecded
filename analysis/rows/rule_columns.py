"""What the `rules` column says of each row. Without it, a built-in variant's name does, or else Klondike."""

from collections.abc import Callable
from functools import cache

import pandas as pd

from solistats.engine import Rules, list_variants
from solistats.engine.options import from_pandas

# The games in which each of these columns says something.
_BEARS: dict[str, Callable[[Rules], bool]] = {
    "draw": lambda rules: rules.has_waste and not rules.clears,
    "passes": lambda rules: rules.has_waste,
    "worry_back": lambda rules: rules.goal == "foundations",
}


def _where(rows: pd.DataFrame, test: Callable[[Rules], bool]) -> pd.Series:
    return pd.Series(list(map(test, rules_of(rows))), rows.index, bool)


def has_bearing(rows: pd.DataFrame, column: str) -> pd.Series:
    return _where(rows, _BEARS.get(column, lambda _: True))


def is_vegas(rows: pd.DataFrame) -> pd.Series:
    return _where(rows, lambda rules: rules.scoring == "vegas")


def home_words(rules: Rules) -> str:
    """What `foundation_cards` counts."""
    return "cards cleared" if rules.clears else "cards home"


def scoring_of(rows: pd.DataFrame) -> list[object]:
    """Scores can be set side by side only where this is equal."""
    return [rules.points_table for rules in rules_of(rows)]


def rules_of(rows: pd.DataFrame) -> list[Rules]:
    """But for the name, the passes and worrying back."""
    columns = (rows.get(name, [None] * len(rows)) for name in ("variant", "rules", "draw"))
    return [_rules(*map(from_pandas, row)) for row in zip(*columns, strict=True)]


@cache
def _rules(variant: str | None, described: str | None, draw: int | None) -> Rules:
    if not described:
        built_in = {rules.variant: rules.described for rules in list_variants()}
        described = built_in.get(variant or "", built_in["klondike"])
    row = {"variant": "any", "draw": draw or 1, "passes": 1, "worry_back": False}  # as every goal allows
    return Rules.from_columns(row | {"rules": described})
