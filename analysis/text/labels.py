"""Short labels for rows, which name only as much of the rules and the player as tells the rows apart."""

import re
from collections.abc import Callable, Collection
from typing import Any

import pandas as pd

from solistats.analysis.rows.rows import IDENTITY, RULE_SET
from solistats.analysis.rows.rule_columns import matters, origins, swept_keys
from solistats.engine import list_variants
from solistats.engine.rules.settings import as_typed, parts_of_name

_PLAYER = ["player", "player_version"]
_PLUG_IN_VERSION = re.compile(r"([0-9a-f]{12})(?:\+(.*?))?(?:@([0-9a-f]{12}))?", re.DOTALL)
_CUT_NAME = re.compile(r"\.\.\.[0-9a-f]{6}\)$")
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
    rows, parts = with_short_versions(rows.reset_index(drop=True)), [[""] * len(rows)]
    for column in (each for each in [*RULE_SET, *_PLAYER] if each in rows and each in columns):
        if column == "rules":
            parts.append(_own_rules(rows))
        elif column == "variant":
            parts.append(_variant_names(rows))
        else:
            values = rows[column].astype(object).where(_is_needed(rows, column))
            parts.append(["" if pd.isna(value) else _WORDS.get(column, str)(value) for value in values])
    return [", ".join(filter(None, row)) for row in zip(*parts, strict=True)]


def rule_set_labels(rows: pd.DataFrame) -> list[str]:
    return labels(rows, RULE_SET)


def player_labels(rows: pd.DataFrame) -> list[str]:
    return labels(rows, _PLAYER)


def with_short_versions(rows: pd.DataFrame) -> pd.DataFrame:
    """Shorten each plug-in's `player_version` to as little as tells it from that player's other versions."""
    if "player" not in rows or "player_version" not in rows:
        return rows
    held = zip(rows["player"], rows["player_version"], strict=True)
    short: dict[tuple[object, str], str] = {}
    for player, own in rows.groupby("player", observed=True, dropna=False)["player_version"]:
        versions = own.dropna().unique()
        for names in zip(*map(_version_names, versions), strict=True):
            if all(names) and len(set(names)) == len(names):
                short |= {(player, version): name for version, name in zip(versions, names, strict=True)}
                break
    return rows.assign(player_version=[short.get(each, each[1]) for each in held])


def _version_names(version: str) -> list[str]:
    """Ways to name a version, shortest first: by its author's label, then with the start of either hash."""
    if not (found := _PLUG_IN_VERSION.fullmatch(str(version))):
        return [version or "unknown"] * 4
    code, label, fingerprint = found.groups("")
    hashes = ["", code[:4], fingerprint[:4], f"{code[:4]}@{fingerprint[:4]}"]
    return [f"{label} {each}".strip() for each in hashes]


def _variant_names(rows: pd.DataFrame) -> list[str]:
    """Each row's variant. Where a long name was cut and ended with a hash, the swept keys take its place."""
    names = ["" if pd.isna(name) else str(name) for name in rows["variant"]]
    cut = [row for row, name in enumerate(names) if _CUT_NAME.search(name)]
    keys = swept_keys(rows).to_dict("list") if cut else {}
    for row in cut:
        origin, changes = parts_of_name(names[row])
        kept = ", ".join(changes).split(", ")[:-1]  # the cut is in the last one
        known = {each.partition("=")[0] for each in kept}
        if lost := [f"{key}={as_typed(values[row])}" for key, values in keys.items() if key not in known]:
            names[row] = f"{origin}({', '.join(kept + lost)}, ...)"
    return names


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
