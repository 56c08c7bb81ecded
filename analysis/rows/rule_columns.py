"""The rules that each row was played under, and the keys of the rules that a sweep varies."""

from collections.abc import Callable
from functools import cache

import pandas as pd

from solistats.engine import Rules, list_variants
from solistats.engine.options import from_pandas
from solistats.engine.rules.settings import as_typed, parts_of_name, settings_of, varying_keys

# The games in which each of these columns makes a difference.
_MATTERS_IN: dict[str, Callable[[Rules], bool]] = {
    "draw": lambda rules: rules.has_waste and not rules.clears,
    "passes": lambda rules: rules.has_waste,
    "worry_back": lambda rules: rules.goal == "foundations",
}


def matters(rows: pd.DataFrame, column: str) -> pd.Series:
    """For each row, whether `draw`, `passes` or `worry_back` makes a difference in its game."""
    return pd.Series(list(map(_MATTERS_IN[column], rules_of(rows))), rows.index, bool)


def is_vegas(rows: pd.DataFrame) -> pd.Series:
    return pd.Series([rules.scoring == "vegas" for rules in rules_of(rows)], rows.index, bool)


def home_words(rules: Rules) -> str:
    """The words for what `foundation_cards` counts in this game: cards cleared, or cards home."""
    return "cards cleared" if rules.clears else "cards home"


def rules_of(rows: pd.DataFrame) -> list[Rules]:
    """Each row's rules, except that the name, the passes and worry-back are placeholders.

    Without a `rules` column, a built-in variant's name gives the rules, and any other name means Klondike.
    """
    columns = (rows.get(name, [None] * len(rows)) for name in ("variant", "rules", "draw"))
    return [_rules(*map(from_pandas, row)) for row in zip(*columns, strict=True)]


@cache
def _rules(variant: str | None, described: str | None, draw: int | None) -> Rules:
    if not described:
        built_in = {rules.variant: rules.described for rules in list_variants()}
        described = built_in.get(variant or "", built_in["klondike"])
    row = {"variant": "any", "draw": draw or 1, "passes": 1, "worry_back": False}  # valid in every game
    return Rules.from_columns(row | {"rules": described})


def origins(groups: pd.DataFrame) -> pd.Series:
    """The variant that each rule set was made from: `freecell` for `freecell(cells=2)`."""
    names = groups.get("variant", pd.Series("", groups.index))
    return pd.Series([parts_of_name(str(name))[0] for name in names], groups.index, str)


def swept_keys(groups: pd.DataFrame) -> pd.DataFrame:
    """A column for each key of the rules that differs between rule sets made from the same variant."""
    rule_sets = pd.Series(rules_of(groups), groups.index, object)
    keys: dict[str, None] = {}
    if "rules" in groups and "variant" in groups:
        for origin, same in rule_sets.groupby(origins(groups), sort=False):
            if (groups["variant"][same.index] != origin).any():
                keys |= dict.fromkeys(varying_keys(list(same)))
    settings = [settings_of(rules) for rules in rule_sets] if keys else []
    return pd.DataFrame({key: _column([each[key] for each in settings]) for key in keys}, groups.index)


def _column(values: list[object]) -> list[object]:
    """Keep values of one simple type as they are, and write any others as a user would type them."""
    is_plain = len(set(map(type, values))) == 1 and not isinstance(values[0], tuple)
    return values if is_plain else ["" if each is None else as_typed(each) for each in values]


def with_keys(groups: pd.DataFrame) -> pd.DataFrame:
    """Add the swept keys as columns, and sort the rows. A sweep is sorted by its keys, not by its names."""
    keys = swept_keys(groups)
    order = groups.assign(variant=origins(groups)) if len(keys.columns) else groups
    order = order.iloc[:, :1].join(keys).join(order.iloc[:, 1:])
    return groups.join(keys).loc[order.sort_values(list(order), kind="stable").index]
