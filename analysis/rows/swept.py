"""The keys of the rules that a sweep varies, as columns."""

import pandas as pd

from solistats.analysis.rows.rule_columns import rules_of
from solistats.engine.rules.settings import as_typed, parts_of_name, settings_of, varying_keys


def origins(groups: pd.DataFrame) -> pd.Series:
    """The variant that each rule set was made from: `freecell` for `freecell(cells=2)`."""
    names = groups.get("variant", pd.Series("", groups.index))
    return pd.Series([parts_of_name(str(name))[0] for name in names], groups.index, str)


def swept_keys(groups: pd.DataFrame) -> pd.DataFrame:
    """A column for each key that varies within a variant's sweep."""
    rule_sets = pd.Series(rules_of(groups), groups.index, object)
    keys: dict[str, None] = {}
    if "rules" in groups and "variant" in groups:
        for origin, same in rule_sets.groupby(origins(groups), sort=False):
            if (groups["variant"][same.index] != origin).any():
                keys |= dict.fromkeys(varying_keys(list(same)))
    settings = [settings_of(rules) for rules in rule_sets] if keys else []
    return pd.DataFrame({key: _column([each[key] for each in settings]) for key in keys}, groups.index)


def _column(values: list[object]) -> list[object]:
    is_plain = len(set(map(type, values))) == 1 and not isinstance(values[0], tuple)
    return values if is_plain else ["" if each is None else as_typed(each) for each in values]


def with_keys(groups: pd.DataFrame) -> pd.DataFrame:
    """With those columns, and sorted: a sweep by its keys, and not by its names."""
    keys = swept_keys(groups)
    order = groups.assign(variant=origins(groups)) if len(keys.columns) else groups
    order = order.iloc[:, :1].join(keys).join(order.iloc[:, 1:])
    return groups.join(keys).loc[order.sort_values(list(order), kind="stable").index]
