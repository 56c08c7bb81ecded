"""Rules as data. A variant is a named set of them."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.game.points import TABLES, Points, changed_points
from solistats.engine.limits import FEWEST_COLUMNS, MAX_DRAW, MAX_PASSES, MOST_CELLS, MOST_COLUMNS
from solistats.engine.options import from_pandas

# Each choice, and what it means in words.
BUILDS = {
    "opposite-colour": "one rank higher, of the opposite colour",
    "same-colour": "one rank higher, of the same colour",
    "same-suit": "one rank higher, of the same suit",
    "other-suit": "one rank higher, of any other suit",
    "any-suit": "one rank higher, of any suit",
}
# The kinships (see cards.py) by which each kind of building lets a card lie on another.
_KINSHIPS = dict(zip(BUILDS, [(2, 3), (0, 1), (0,), (1, 2, 3), (0, 1, 2, 3)], strict=True))
UNITS = {
    "run": "any built run",
    "same-suit": "a built run of one suit",
    "single": "one card at a time",
    "whole-run": "a whole built run, though its top card may go home",
    "group": "any face-up card, with all that lies on it",
}
GAPS = {"king": "a king, alone or heading its run", "any": "any card or run", "nothing": "nothing"}
DEALS = {"face-down": "the top card of each column", "open": "every column card"}
RESTS = ("stock", "reserve")
SCORINGS = {"standard": "standard, never below 0", "vegas": "Vegas: -52 to start, and 5 for each card home"}

DESCRIBED = ("build", "unit", "gap", "deal", "scoring")
KLONDIKES_LAYOUT = {
    "columns": (1, 2, 3, 4, 5, 6, 7),
    "face_down": None,
    "cells": 0,
    "cells_dealt": 0,
    "rest": "stock",
    "aces_home": False,
}


@dataclass(frozen=True)
class Rules:
    variant: str
    build: str
    unit: str
    gap: str
    deal: str
    draw: int
    passes: int | None  # None is unlimited
    worry_back: bool
    scoring: str
    passes_at_draw_1: int | None = field(default=None, compare=False)  # a variant's default, not a rule
    columns: tuple[int, ...] = (1, 2, 3, 4, 5, 6, 7)  # how many cards each is dealt
    face_down: tuple[int, ...] | None = None  # how many of them; None where `deal` says it all
    cells: int = 0
    cells_dealt: int = 0
    rest: str = "stock"
    aces_home: bool = False
    points: Points | None = None  # None where `scoring` says it all

    def __post_init__(self) -> None:
        if (
            not isinstance(self.variant, str)
            or not 0 < len(self.variant) <= 60
            or not self.variant.isprintable()
        ):
            raise InputError("a variant's name must be 1 to 60 printable characters")
        named: dict[str, Collection[str]] = {
            "build": BUILDS,
            "unit": UNITS,
            "gap": GAPS,
            "deal": DEALS,
            "scoring": SCORINGS,
            "rest": RESTS,
        }
        for key, choices in named.items():
            value = getattr(self, key)
            if not isinstance(value, str) or value not in choices:
                raise unknown_name(key, value, choices)
        if type(self.draw) is not int or not 1 <= self.draw <= MAX_DRAW:
            raise InputError(f"draw must be a whole number from 1 to {MAX_DRAW}, not {self.draw!r}")
        for passes in (self.passes, self.passes_at_draw_1):
            if passes is not None and (type(passes) is not int or not 1 <= passes <= MAX_PASSES):
                raise InputError(f"passes must be 'unlimited' or from 1 to {MAX_PASSES:,}, not {passes!r}")
        for key in ("worry_back", "aces_home"):
            if not isinstance(getattr(self, key), bool):
                raise InputError(f"{key} must be true or false, not {getattr(self, key)!r:.80}")
        check_layout(self)
        vars(self).update(self._in_one_spelling())

    def __hash__(self) -> int:
        """Quick, as every deal looks things up by its rules."""
        return hash((self.variant, self.draw, self.passes))

    def _in_one_spelling(self) -> dict[str, Any]:
        """So that two sets of rules are equal whenever they make the same game."""
        spelled: dict[str, Any] = {"columns": tuple(self.columns)}
        if self.face_down is not None:
            face_down, all_but_tops = (
                tuple(self.face_down),
                tuple(max(0, cards - 1) for cards in self.columns),
            )
            spelled["deal"] = "face-down" if any(face_down) else "open"
            spelled["face_down"] = face_down if any(face_down) and face_down != all_but_tops else None
        if self.points is not None:
            points = changed_points(TABLES[self.scoring], self.points)
            named = next((name for name, table in TABLES.items() if table == points), None)
            spelled |= {"scoring": named or self.scoring, "points": None if named else points}
        if not self.has_stock:
            spelled |= {"draw": 1, "passes": None, "passes_at_draw_1": None}
        return spelled | ({} if self.cards_left_over else {"rest": "stock"})

    @property
    def points_table(self) -> Points:
        return self.points or TABLES[self.scoring]

    @property
    def _extras(self) -> dict[str, Any]:
        """The rules that are stored only where they are set."""
        return self.layout | ({"points": self.points} if self.points else {})

    @property
    def dealt_face_down(self) -> tuple[int, ...]:
        return self.face_down or tuple(
            max(0, cards - 1) * (self.deal == "face-down") for cards in self.columns
        )

    @property
    def cards_left_over(self) -> int:
        """For the stock or the reserve."""
        return 52 - 4 * self.aces_home - sum(self.columns) - self.cells_dealt

    @property
    def has_stock(self) -> bool:
        return self.rest == "stock" and self.cards_left_over > 0

    @cached_property
    def is_classic(self) -> bool:
        """Klondike's layout, where any part of a run may move. The search is tuned apart for these."""
        return not self.layout and self.unit not in ("whole-run", "group")

    @property
    def layout(self) -> dict[str, Any]:
        """The keys of the layout that are not as in Klondike."""
        return {
            key: getattr(self, key) for key, usual in KLONDIKES_LAYOUT.items() if getattr(self, key) != usual
        }

    def adjusted(
        self,
        draw: int | None = None,
        passes: int | Literal["unlimited"] | None = None,
        worry_back: bool | None = None,
    ) -> Self:
        """These rules with a user's options applied; None keeps the variant's own."""
        at_draw_1 = self.passes_at_draw_1 if passes is None else None
        if passes is None and (draw or self.draw) == 1:
            passes = at_draw_1
        return replace(
            self,
            passes_at_draw_1=at_draw_1,
            draw=self.draw if draw is None else draw,
            passes=self.passes if passes is None else None if passes == "unlimited" else passes,
            worry_back=self.worry_back if worry_back is None else worry_back,
        )

    @property
    def kinships(self) -> tuple[int, ...]:
        return _KINSHIPS[self.build]

    @property
    def described(self) -> str:
        """The `rules` column: the rules that have no column of their own."""
        layout = (f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in self._extras.items())
        return "/".join([*(getattr(self, rule) for rule in DESCRIBED), *layout]).replace('"', "")

    @property
    def as_columns(self) -> dict[str, Any]:
        """As a results row holds them."""
        own = {
            "variant": self.variant,
            "draw": self.draw,
            "passes": self.passes,
            "worry_back": self.worry_back,
        }
        return own | {"rules": self.described}

    @classmethod
    def from_columns(cls, row: Any) -> Self:
        """The inverse of `as_columns`. The row may be as pandas gives it."""
        try:
            own = {name: from_pandas(row[name]) for name in ("variant", "draw", "passes", "worry_back")}
            parts = str(row["rules"]).split("/")
        except (LookupError, TypeError):
            raise InputError(
                "the rules need a row with variant, draw, passes, worry_back and rules"
            ) from None
        try:
            own.update(zip(DESCRIBED, parts[: len(DESCRIBED)], strict=True))
            for key, value in (part.split("=") for part in parts[len(DESCRIBED) :]):
                own[key] = value if key == "rest" else json.loads(value)
            return cls(**own)
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"cannot read the rules {row['rules']!r:.80}: {error}") from None

    def as_dict(self) -> dict[str, Any]:
        left_out = {"passes_at_draw_1", "points", *KLONDIKES_LAYOUT}
        return {key: value for key, value in asdict(self).items() if key not in left_out} | self._extras

    def in_words(self) -> dict[str, str]:
        at_draw_1 = f" ({self.passes_at_draw_1} at draw 1)" if self.passes_at_draw_1 else ""
        cells = f"{self.cells}, with {self.cells_dealt} dealt" if self.cells_dealt else self.cells
        words = {
            "Cards dealt to the columns": "columns" in self.layout and ", ".join(map(str, self.columns)),
            "Dealt face down": self.face_down and ", ".join(map(str, self.face_down)),
            "Dealt face up": not self.face_down and DEALS[self.deal],
            "Aces": self.aces_home and "start on the foundations",
            "Free cells": cells,
            "Reserve": self.rest == "reserve" and f"{self.cards_left_over} cards, face up and all playable",
            "A card goes on": BUILDS[self.build],
            "Moves as a unit": UNITS[self.unit],
            "An empty column takes": GAPS[self.gap],
            "Cards turned a draw": self.has_stock and self.draw,
            "Passes through the stock": self.has_stock and f"{self.passes or 'unlimited'}{at_draw_1}",
            "Foundation back to a column": "allowed" if self.worry_back else "not allowed",
            "Scoring": self.points or SCORINGS[self.scoring],
        }
        return {rule: str(each) for rule, each in words.items() if each}

    def __str__(self) -> str:
        passes = {None: "unlimited passes", 1: "1 pass"}.get(self.passes, f"{self.passes} passes")
        stock = f", draw {self.draw}, {passes}" if self.has_stock else ""
        return f"{self.variant}{stock}{'' if self.worry_back else ', no worry-back'}"


def check_layout(rules: Rules) -> None:
    def are_counts(values: object) -> bool:
        return isinstance(values, list | tuple) and all(
            type(each) is int and 0 <= each <= 52 for each in values
        )

    if not are_counts(rules.columns) or not FEWEST_COLUMNS <= len(rules.columns) <= MOST_COLUMNS:
        raise InputError(
            f"columns must list {FEWEST_COLUMNS} to {MOST_COLUMNS} card counts, not {rules.columns!r:.80}"
        )
    if type(rules.cells) is not int or not 0 <= rules.cells <= MOST_CELLS:
        raise InputError(f"cells must be a whole number from 0 to {MOST_CELLS}, not {rules.cells!r:.80}")
    if type(rules.cells_dealt) is not int or not 0 <= rules.cells_dealt <= rules.cells:
        raise InputError(
            f"cells_dealt must be from 0 to the {rules.cells} cells, not {rules.cells_dealt!r:.80}"
        )
    if rules.cards_left_over < 0:
        dealt = sum(rules.columns) + rules.cells_dealt
        pack = "48 besides the aces" if rules.aces_home else "52"
        raise InputError(f"columns and cells_dealt take {dealt} cards, and the deck has {pack}")
    if rules.face_down is None:
        return
    if not are_counts(rules.face_down) or len(rules.face_down) != len(rules.columns):
        raise InputError(f"face_down must list a number for each column, not {rules.face_down!r:.80}")
    for number, (cards, down) in enumerate(zip(rules.columns, rules.face_down, strict=True), 1):
        if down and down >= cards:
            raise InputError(
                f"face_down is {down} for column {number}, which is dealt {cards}, its top card face up"
            )
