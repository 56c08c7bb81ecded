"""Short labels for rows, which name only as much of the rules and the player as tells the rows apart."""

from collections.abc import Callable, Collection
from typing import Any

import pandas as pd

from solistats.analysis.rows.rows import IDENTITY, RULE_SET
from solistats.analysis.rows.rule_columns import matters, origins
from solistats.engine import list_variants

_PLAYER = ["player", "player_version"]
_WORDS: dict[str, Callable[[Any], str]] = {
    "draw": "draw {:.0f}".format,
    "passes": lambda passes: "1 pass" if passes == 1 else f"{passes:.0f} passes",
    "worry_back": lambda allowed: "worry-back" if allowed else "no worry-back",
    "player_version": lambda version: f"version {version or 'unknown'}",
}


def needed_columns(rows: pd.DataFrame) -> list[str]:
    """The identity columns that a reader needs to see."""
    held = [column for column in IDENTITY if column in rows]
    return [column for column in held if column in ("variant", "player") or _is_needed(rows, column).any()]


def labels(rows: pd.DataFrame, columns: Collection[str] = IDENTITY) -> list[str]:
    """A label for each row, such as "klondike, draw 3, heuristic"."""
    rows, parts = rows.reset_index(drop=True), [[""] * len(rows)]
    for column in (each for each in [*RULE_SET, *_PLAYER] if each in rows and each in columns):
        if column == "rules":
            parts.append(_own_rules(rows))
        else:
            values = rows[column].astype(object).where(_is_needed(rows, column))
            parts.append(["" if pd.isna(value) else _WORDS.get(column, str)(value) for value in values])
    return [", ".join(filter(None, row)) for row in zip(*parts, strict=True)]


def rule_set_labels(rows: pd.DataFrame) -> list[str]:
    return labels(rows, RULE_SET)


def player_labels(rows: pd.DataFrame) -> list[str]:
    return labels(rows, _PLAYER)


def _is_needed(rows: pd.DataFrame, column: str) -> pd.Series:
    """For each row, whether its label must show this column."""
    if column in ("draw", "passes"):
        return matters(rows, column) & rows[column].notna()
    if column == "worry_back":
        usual = {rules.variant: rules.worry_back for rules in list_variants()}
        return matters(rows, column) & (rows[column] != [usual.get(name, True) for name in origins(rows)])
    if name := {"rules": "variant", "player_version": "player"}.get(column):  # does it vary under one name?
        names = rows.get(name, pd.Series("", rows.index))
        return rows[column].groupby(names, observed=True).transform("nunique") > 1
    return pd.Series(True, rows.index)


def _own_rules(rows: pd.DataFrame) -> list[str]:
    """For each row, the parts of its `rules` that not all rows with its variant's name share, as text."""
    parts = [str(described).split("/") for described in rows["rules"]]
    named = list(zip(rows.get("variant", [""] * len(rows)), parts, strict=True))
    shared: dict[str, set[str]] = {}
    for name, own in named:
        shared[name] = shared.get(name, set(own)) & set(own)
    return [", ".join(each for each in own if each not in shared[name]) for name, own in named]
