"""The values that each key of a rule file may have, and what each means in words."""

from collections.abc import Collection
from typing import Any

from solistats.engine.rules.shapes import SHAPES

GOALS = {
    "foundations": "build each suit on its foundation",
    "whole-suits": "build each suit from king to ace at the top of a column, and it leaves",
    "chain": "clear the tableau, by playing cards one rank up or down onto the chain, in any suit",
    "pairs": "clear the tableau, by removing two free cards that add to 13, or a king alone",
}
BUILDS = {
    "opposite-colour": "one rank higher, of the opposite colour",
    "same-colour": "one rank higher, of the same colour",
    "same-suit": "one rank higher, of the same suit",
    "other-suit": "one rank higher, of any other suit",
    "any-suit": "one rank higher, of any suit",
    "none": "no other card",
}
# The kinships (see cards.py) by which each kind of building lets a card lie on another.
KINSHIPS = dict(zip(BUILDS, [(2, 3), (0, 1), (0,), (1, 2, 3), (0, 1, 2, 3), ()], strict=True))
UNITS = {
    "run": "any built run",
    "same-suit": "a built run of one suit",
    "single": "one card at a time",
    "whole-run": "a whole built run, though its top card may go home",
    "top-or-column": "a column's top card, or the whole column if it is one built run",
    "group": "any face-up card, with all that lies on it",
}
GAPS = {"king": "a king, alone or heading its run", "any": "any card or run", "nothing": "nothing"}
DEALS = {"face-down": "the top card of each column", "open": "every column card"}
SCORINGS = {"standard": "standard, never below 0", "vegas": "Vegas: -52 to start, and 5 for each card home"}

WORDED: dict[str, Collection[str]] = {
    "build": BUILDS,
    "unit": UNITS,
    "gap": GAPS,
    "deal": DEALS,
    "scoring": SCORINGS,
    "rest": ("stock", "reserve", "columns"),
    "goal": GOALS,
    "shape": SHAPES,
    "chain_start": ("next", "AS"),
    "base": ("ace", "dealt"),
}

# The keys that are stored only where they are not as in Klondike, in the order that they are stored.
KLONDIKES_LAYOUT: dict[str, Any] = {
    "columns": (1, 2, 3, 4, 5, 6, 7),
    "face_down": None,
    "cells": 0,
    "cells_dealt": 0,
    "rest": "stock",
    "aces_home": False,
    "goal": "foundations",
    "shape": "columns",
    "wrap": False,
    "decks": 1,
    "suits": 4,
    "deal_onto_gaps": True,
    "chain_start": "next",
    "base": "ace",
    "heel": 0,
    "clear_stock": False,
    "kings_sink": False,
}

# The values that a goal requires of other keys, where they are not Klondike's.
_CLEARING = {"build": "none", "gap": "nothing", "draw": 1, "worry_back": False}
SETTLED_BY_GOAL: dict[str, dict[str, Any]] = {
    "foundations": {},
    "whole-suits": {"worry_back": False},
    "chain": _CLEARING | {"passes": 1},
    "pairs": _CLEARING,
}
