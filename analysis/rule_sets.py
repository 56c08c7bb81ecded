"""What the `rules` column says of each row. Without it, a built-in variant's name does, or else Klondike."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache

import pandas as pd

from solistats import engine
from solistats.analysis.features import features_for
from solistats.engine import InputError, Rules, list_variants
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


def has_features(rows: pd.DataFrame) -> pd.Series:
    return _where(rows, lambda rules: bool(features_for(rules)))


def are_played_by(players: Sequence[str], rows: pd.DataFrame) -> pd.Series:
    games = map(Rules.from_columns, rows.to_dict("records"))
    return pd.Series(
        [all(engine.can_play(each, rules) for each in players) for rules in games], rows.index, bool
    )


def unserved(rows: pd.DataFrame, served: pd.Series) -> str:
    """The other games' names."""
    names = rows.get("variant", pd.Series("these rules", rows.index))
    return ", ".join(dict.fromkeys(map(str, names[~served])))


def check_served(what: str, rows: pd.DataFrame, served: pd.Series, way_forward: str) -> None:
    """Refuse rows of which none is served, and warn if some are not."""
    if names := unserved(rows, served):
        fault = f"{what} does not serve {names} yet"
        if not served.any():
            raise InputError(f"{fault}; {way_forward}")
        warnings.warn(f"{fault}, so those rows are left out", stacklevel=2)


def check_features(rows: pd.DataFrame) -> None:
    way_forward = "choose a clearing game, or one of Klondike's or FreeCell's kin"
    check_served("hardness", rows, has_features(rows), way_forward)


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
