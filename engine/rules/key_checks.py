"""Checks that refuse a key's value, or a mix of keys, that the referee cannot play."""

import json
from collections.abc import Iterator
from typing import Any, TypeAlias

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.limits import FEWEST_COLUMNS, MAX_DRAW, MAX_PASSES, MOST_CELLS, MOST_COLUMNS, PACK
from solistats.engine.rules.keys import KLONDIKES_LAYOUT, SETTLED_BY_GOAL, WORDED

Settings: TypeAlias = dict[str, Any]  # every field of a Rules

_MOST_DEALT = 2 * PACK
_RANGES = {
    "draw": range(1, MAX_DRAW + 1),
    "cells": range(MOST_CELLS + 1),
    "decks": range(1, 3),
    "heel": range(PACK),
}


def check_values(rules: Settings) -> None:
    """Check each key's value by itself. `check_mix` checks them together."""
    name = rules["variant"]
    if not isinstance(name, str) or not 0 < len(name) <= 60 or not name.isprintable():
        raise InputError("a variant's name must be 1 to 60 printable characters")
    for key, choices in WORDED.items():
        if not isinstance(rules[key], str) or rules[key] not in choices:
            raise unknown_name(key, rules[key], choices)
    for key, span in _RANGES.items():
        if type(rules[key]) is not int or rules[key] not in span:
            raise InputError(
                f"{key} must be a whole number from {span[0]} to {span[-1]}, not {rules[key]!r:.80}"
            )
    if type(rules["suits"]) is not int or rules["suits"] not in (4, 2, 1):
        raise InputError(f"suits must be 4, 2 or 1, not {rules['suits']!r:.80}")
    for passes in (rules["passes"], rules["passes_at_draw_1"]):
        if passes is not None and (type(passes) is not int or not 1 <= passes <= MAX_PASSES):
            raise InputError(f"passes must be 'unlimited' or from 1 to {MAX_PASSES:,}, not {passes!r}")
    for key in ("worry_back", "aces_home", "wrap", "deal_onto_gaps", "clear_stock", "kings_sink"):
        if not isinstance(rules[key], bool):
            raise InputError(f"{key} must be true or false, not {rules[key]!r:.80}")
    cells, dealt = rules["cells"], rules["cells_dealt"]
    if type(dealt) is not int or not 0 <= dealt <= cells:
        raise InputError(f"cells_dealt must be from 0 to the {cells} cells, not {dealt!r:.80}")


def check_columns(columns: Any, face_down: Any) -> None:
    if not _are_counts(columns) or not FEWEST_COLUMNS <= len(columns) <= MOST_COLUMNS:
        raise InputError(
            f"columns must list {FEWEST_COLUMNS} to {MOST_COLUMNS} card counts, not {columns!r:.80}"
        )
    if face_down is None:
        return
    if not _are_counts(face_down) or len(face_down) != len(columns):
        raise InputError(f"face_down must list a number for each column, not {face_down!r:.80}")
    for number, (cards, down) in enumerate(zip(columns, face_down, strict=True), 1):
        if down and down >= cards:
            raise InputError(
                f"face_down is {down} for column {number}, which is dealt {cards}, its top card face up"
            )


def _are_counts(values: object) -> bool:
    return isinstance(values, list | tuple) and all(
        type(each) is int and 0 <= each <= _MOST_DEALT for each in values
    )


def check_mix(rules: Settings) -> None:
    for key, other in _clashes(rules):
        raise InputError(
            f"{_as_typed(rules, key)} cannot be played with {_as_typed(rules, other)}; change one of them"
        )


def _clashes(rules: Settings) -> Iterator[tuple[str, str]]:
    def changed(*keys: str) -> list[str]:
        return [key for key in keys if rules[key] != KLONDIKES_LAYOUT[key]]

    goal = rules["goal"]
    barred = {
        "foundations": ["shape", "chain_start", "clear_stock"],
        "whole-suits": ["shape", "chain_start", "aces_home", "base", "clear_stock"],
        "chain": ["cells_dealt", "rest", "aces_home", "decks", "suits", "base", "heel", "clear_stock"],
        "pairs": ["cells", "rest", "aces_home", "decks", "suits", "base", "heel", "chain_start", "wrap"],
    }
    yield from (("goal", key) for key in changed(*barred[goal]))
    yield from (("goal", key) for key, value in SETTLED_BY_GOAL[goal].items() if rules[key] != value)
    if goal == "chain" and rules["passes_at_draw_1"] not in (None, 1):
        yield "goal", "passes_at_draw_1"
    for copies in changed("decks", "suits"):  # a move could not say which copy it means
        yield from ((copies, key) for key in changed("wrap", "heel", "base"))
        yield from ((copies, key) for key in ("unit", "rest") if rules[key] in ("group", "reserve"))
    if changed("aces_home"):
        yield from ((key, "aces_home") for key in changed("suits", "base"))
    if changed("deal_onto_gaps") and rules["rest"] != "columns":
        yield "deal_onto_gaps", "rest"
    if changed("shape"):
        yield from (("shape", key) for key in changed("columns", "face_down", "kings_sink"))
    if changed("kings_sink") and any(rules["face_down"] or [rules["deal"] == "face-down"]):
        yield "kings_sink", "face_down" if rules["face_down"] else "deal"


def _as_typed(rules: Settings, key: str) -> str:
    value = "unlimited" if rules[key] is None else rules[key]
    return f"{key} = {json.dumps(value, default=str):.60}"
