"""The fewest words that name each row's rules and player, and tell them from the other rows'."""

from collections.abc import Callable, Collection
from typing import Any

import pandas as pd

from solistats.analysis.rows.rows import IDENTITY, RULE_SET
from solistats.analysis.rows.rule_columns import has_bearing
from solistats.engine import list_variants
from solistats.engine.rules.settings import parts_of_name

_ORDER = [*RULE_SET, "player", "player_version"]
_WORDS: dict[str, Callable[[Any], str]] = {
    "draw": "draw {:.0f}".format,
    "passes": lambda passes: "1 pass" if passes == 1 else f"{passes:.0f} passes",
    "worry_back": lambda allowed: "worry-back" if allowed else "no worry-back",
    "player_version": lambda version: f"version {version or 'unknown'}",
}


def telling_columns(rows: pd.DataFrame) -> list[str]:
    """The identity columns that a reader needs."""
    needed = {
        "draw": has_bearing(rows, "draw").any(),
        "passes": "passes" in rows and (rows["passes"].notna() & has_bearing(rows, "passes")).any(),
        "worry_back": "worry_back" in rows and _has_other_worry_back(rows).any(),
        "rules": _varies(rows, "rules", within="variant").any(),
        "player_version": _varies(rows, "player_version", within="player").any(),
    }
    return [column for column in IDENTITY if column in rows and needed.get(column, True)]


def labels(rows: pd.DataFrame, columns: Collection[str] = IDENTITY) -> list[str]:
    """Such as "klondike, draw 3, heuristic", for each row."""
    rows = rows.reset_index(drop=True)
    shown = {column: rows[column].astype(object) for column in _ORDER if column in rows and column in columns}
    for column in {"draw", "passes"} & set(shown):
        shown[column] = shown[column].where(has_bearing(rows, column))
    if "worry_back" in shown:
        shown["worry_back"] = shown["worry_back"].where(_has_other_worry_back(rows))
    if "rules" in shown:
        shown["rules"] = _own_rules(rows)
    if "player_version" in shown:
        shown["player_version"] = shown["player_version"].where(_varies(rows, "player_version", "player"))
    parts = [
        ["" if pd.isna(value) else _WORDS.get(column, str)(value) for value in values]
        for column, values in shown.items()
    ]
    return [", ".join(filter(None, row)) for row in zip([""] * len(rows), *parts, strict=True)]


def rule_set_labels(rows: pd.DataFrame) -> list[str]:
    return labels(rows, RULE_SET)


def player_labels(rows: pd.DataFrame) -> list[str]:
    return labels(rows, ["player", "player_version"])


def _varies(rows: pd.DataFrame, column: str, within: str) -> pd.Series:
    if column not in rows or within not in rows:
        return pd.Series(False, rows.index)
    return rows.groupby(within, observed=True)[column].transform("nunique") > 1


def _has_other_worry_back(rows: pd.DataFrame) -> pd.Series:
    """Than its variant's own."""
    own = {rules.variant: rules.worry_back for rules in list_variants()}
    usual = [own.get(parts_of_name(str(name))[0], True) for name in rows.get("variant", [""] * len(rows))]
    return (rows["worry_back"] != usual) & has_bearing(rows, "worry_back")


def _own_rules(rows: pd.DataFrame) -> pd.Series:
    """The parts of each row's `rules` that others of the same name lack."""
    parts = [str(described).split("/") for described in rows["rules"]]
    names = list(rows.get("variant", [""] * len(rows)))
    shared: dict[str, set[str]] = {}
    for name, own in zip(names, parts, strict=True):
        shared[name] = shared.get(name, set(own)) & set(own)
    return pd.Series(
        [
            ", ".join(each for each in own if each not in shared[name])
            for name, own in zip(names, parts, strict=True)
        ]
    )
