"""Rules as data. A variant is a named set of them."""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from solistats.engine.errors import InputError
from solistats.engine.limits import PACK, SMALL_COLUMNS
from solistats.engine.options import from_pandas
from solistats.engine.rules.key_checks import check_columns, check_mix, check_values
from solistats.engine.rules.keys import (
    BUILDS,
    DEALS,
    GAPS,
    GOALS,
    KINSHIPS,
    KLONDIKES_LAYOUT,
    SCORINGS,
    SETTLED_BY_GOAL,
    UNITS,
    WORDED,
)
from solistats.engine.rules.points import Points, changed_points, named_tables
from solistats.engine.rules.shapes import Place, first_covers, places_in

DESCRIBED = ("build", "unit", "gap", "deal", "scoring")
_IN_OWN_COLUMNS = ("variant", "draw", "passes", "worry_back")
_SMALL_LAYOUT = {"columns", "face_down", "cells", "cells_dealt", "rest", "aces_home", "kings_sink"}
_WITHOUT_A_STOCK = {"rest": "stock", "deal_onto_gaps": True, "clear_stock": False}
_SUITS_PLAYED = {4: (0, 1, 2, 3), 2: (1, 1, 3, 3), 1: (1, 1, 1, 1)}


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
    face_down: tuple[int, ...] | None = None  # how many of those; None if `deal` decides
    cells: int = 0
    cells_dealt: int = 0
    rest: str = "stock"
    aces_home: bool = False
    points: Points | None = None  # custom points, or None for the table that `scoring` names
    goal: str = "foundations"
    shape: str = "columns"  # in a pyramid or peaks, each place counts as a column of one card
    wrap: bool = False
    decks: int = 1
    suits: int = 4
    deal_onto_gaps: bool = True
    chain_start: str = "next"
    base: str = "ace"
    heel: int = 0
    clear_stock: bool = False  # in a game of pairs, the stock and the waste must be cleared too
    kings_sink: bool = False  # the deal puts each king under the other cards of its column

    def __post_init__(self) -> None:
        settings = vars(self)
        check_values(settings)
        of_shape = (1,) * len(self.places)
        if of_shape and self.columns == of_shape:  # as `replace` hands them back
            settings["columns"] = KLONDIKES_LAYOUT["columns"]
        check_columns(self.columns, self.face_down)
        settings["columns"] = tuple(self.columns)
        typed = dict(settings)
        settings["columns"] = of_shape or self.columns
        if self.clears and self.cards_left_over == 0:  # with no stock, these are ignored
            typed |= {"draw": 1, "passes": 1, "passes_at_draw_1": None}
        check_mix(typed)
        self._check_cards()
        settings.update(self._in_one_spelling())

    def __hash__(self) -> int:
        """A cheap hash of a few fields, because every deal looks things up by its rules."""
        return hash((self.variant, self.draw, self.passes, self.build, self.unit, self.columns))

    def _check_cards(self) -> None:
        if self.cards_left_over < 0:
            keys = "columns, cells_dealt and heel" if self.heel else "columns and cells_dealt"
            dealt, aside = sum(self.columns) + self.cells_dealt + self.heel, self.cards_starting_home
            besides = (
                "" if not aside else " besides the aces" if self.aces_home else " besides the first home"
            )
            raise InputError(f"{keys} take {dealt} cards, and the deck has {self.deck_size - aside}{besides}")
        if not self.cards_to_win:
            raise InputError(f'goal = "{self.goal}" clears the columns, and columns deals them no card')

    def _in_one_spelling(self) -> dict[str, Any]:
        """Canonical values for keys that have no effect here, or that can say one thing in two ways.

        This makes two `Rules` equal whenever they describe the same game.
        """
        spelled: dict[str, Any] = {"unit": "single"} if self.clears else {}
        if self.face_down is not None:
            face_down = tuple(self.face_down)
            spelled["deal"] = "face-down" if any(face_down) else "open"
            spelled["face_down"] = face_down if any(face_down) and face_down != self.all_but_tops else None
        if self.points is not None:
            tables = named_tables(self.goal)
            points = changed_points(tables[self.scoring], self.points)
            named = next((name for name, table in tables.items() if table == points), None)
            spelled |= {"scoring": named or self.scoring, "points": None if named else points}
        if not self.has_waste:
            spelled |= {"draw": 1, "passes": 1 if self.has_stock else None, "passes_at_draw_1": None}
        return spelled | ({} if self.cards_left_over else _WITHOUT_A_STOCK)

    # The cards, and where they are dealt

    @cached_property
    def deck_size(self) -> int:
        return PACK * self.decks

    @cached_property
    def has_copies(self) -> bool:
        return self.decks > 1 or self.suits < 4

    @property
    def foundation_suits(self) -> tuple[int, ...]:
        """The suit of each foundation. In a game of fewer suits, several foundations share one."""
        return _SUITS_PLAYED[self.suits] * self.decks

    @property
    def places(self) -> tuple[Place, ...]:
        return places_in(self.shape)

    @property
    def all_but_tops(self) -> tuple[int, ...]:
        """How many cards each column is dealt under its top card."""
        return tuple(max(0, cards - 1) for cards in self.columns)

    @property
    def dealt_face_down(self) -> tuple[int, ...]:
        covered = [int(cover > 0) for cover in first_covers(self.shape)] or self.all_but_tops
        return self.face_down or tuple(cards * (self.deal == "face-down") for cards in covered)

    @property
    def cards_starting_home(self) -> int:
        return 4 * self.decks * self.aces_home + (self.goal == "chain" or self.base == "dealt")

    @property
    def cards_left_over(self) -> int:
        """How many cards are left after the deal, to form the stock or the reserve."""
        return self.deck_size - self.cards_starting_home - sum(self.columns) - self.cells_dealt - self.heel

    @property
    def has_stock(self) -> bool:
        return self.rest != "reserve" and self.cards_left_over > 0

    @property
    def has_waste(self) -> bool:
        """Whether cards are drawn to a waste pile. If not, `draw` and `passes` have no effect."""
        return self.has_stock and self.rest == "stock" and self.goal != "chain"

    # The kind of game

    @property
    def clears(self) -> bool:
        """Whether it is won by clearing the tableau, in pairs or onto a chain."""
        return self.goal in ("chain", "pairs")

    @cached_property
    def cards_to_win(self) -> int:
        return sum(self.columns) if self.clears and not self.clear_stock else self.deck_size

    @cached_property
    def is_small(self) -> bool:
        """Whether the game fits the small position record (see referee/sizes.py).

        Such a game has one pack, which is built down in the columns and up from the aces.
        """
        fits = self.layout.keys() <= _SMALL_LAYOUT and len(self.columns) <= SMALL_COLUMNS
        return fits and self.rest != "columns" and self.build != "none" and self.unit != "top-or-column"

    @property
    def layout(self) -> dict[str, Any]:
        """The layout's keys and values, for those that differ from Klondike's."""
        keys = [key for key in KLONDIKES_LAYOUT if key != "columns" or not self.places]
        return {key: getattr(self, key) for key in keys if getattr(self, key) != KLONDIKES_LAYOUT[key]}

    @property
    def kinships(self) -> tuple[int, ...]:
        return KINSHIPS[self.build]

    @property
    def points_table(self) -> Points:
        return self.points or named_tables(self.goal)[self.scoring]

    def adjusted(
        self,
        draw: int | None = None,
        passes: int | Literal["unlimited"] | None = None,
        worry_back: bool | None = None,
    ) -> Self:
        """These rules with a user's options applied; None keeps the variant's own.

        An option is ignored where the goal leaves no choice, so that one grid can hold games of every kind.
        """
        settled = SETTLED_BY_GOAL[self.goal]
        draw, passes = settled.get("draw", draw), settled.get("passes", passes)
        worry_back = settled.get("worry_back", worry_back)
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

    # As they are stored and shown

    @property
    def _extras(self) -> dict[str, Any]:
        """The keys that results store only if they are not the default: the layout and custom points."""
        return self.layout | ({"points": self.points.as_stored} if self.points else {})

    @property
    def described(self) -> str:
        """The text of a results row's `rules` column: the rules that have no column of their own."""
        layout = (f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in self._extras.items())
        return "/".join([*(getattr(self, rule) for rule in DESCRIBED), *layout]).replace('"', "")

    @property
    def as_columns(self) -> dict[str, Any]:
        """The rules as the columns of a results row."""
        return {name: getattr(self, name) for name in _IN_OWN_COLUMNS} | {"rules": self.described}

    @classmethod
    def from_columns(cls, row: Any) -> Self:
        """The inverse of `as_columns`. The row may be as pandas gives it."""
        try:
            own = {name: from_pandas(row[name]) for name in _IN_OWN_COLUMNS}
            parts = str(row["rules"]).split("/")
        except (LookupError, TypeError):
            raise InputError(
                "the rules need a row with variant, draw, passes, worry_back and rules"
            ) from None
        try:
            own.update(zip(DESCRIBED, parts[: len(DESCRIBED)], strict=True))
            for key, value in (part.split("=") for part in parts[len(DESCRIBED) :]):
                own[key] = value if key in WORDED else json.loads(value)
            return cls(**own)
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"cannot read the rules {row['rules']!r:.80}: {error}") from None

    def as_dict(self) -> dict[str, Any]:
        left_out = {"passes_at_draw_1", "points", *KLONDIKES_LAYOUT}
        return {key: value for key, value in asdict(self).items() if key not in left_out} | self._extras

    def in_words(self) -> dict[str, str]:
        words = self._deal_in_words() | self._play_in_words()
        return {rule: str(each) for rule, each in words.items() if each}

    def _deal_in_words(self) -> dict[str, object]:
        cells = f"{self.cells}, with {self.cells_dealt} dealt" if self.cells_dealt else self.cells
        suits = {4: "", 2: ", all spades and hearts", 1: ", all spades"}[self.suits]
        face_up = {"face-down": "the cards that are free", "open": "every card"} if self.places else DEALS
        chain_start = "the ace of spades" if self.chain_start == "AS" else "the card after the tableau's"
        return {
            "To win": self.goal != "foundations" and GOALS[self.goal],
            "The stock and the waste": self.clear_stock and "must be cleared too",
            "Cards": self.has_copies and f"{self.deck_size}{suits}",
            "Tableau": self.places and f"{self.shape}; a card is free when both that overlap it are gone",
            "Cards dealt to the columns": "columns" in self.layout and ", ".join(map(str, self.columns)),
            "Dealt face down": self.face_down and ", ".join(map(str, self.face_down)),
            "Dealt face up": not self.face_down and face_up[self.deal],
            "Kings": self.kings_sink and "are dealt to the bottom of their columns",
            "Aces": self.aces_home and "start on the foundations",
            "Foundations start from": self.base == "dealt" and "the rank of one card that is dealt to them",
            "The chain starts with": self.goal == "chain" and chain_start,
            "Free cells": cells,
            "Reserve": self.rest == "reserve" and f"{self.cards_left_over} cards, face up and all playable",
            "Heel": self.heel and f"{self.heel} cards; the top one may be played, and fills a gap at once",
        }

    def _play_in_words(self) -> dict[str, object]:
        at_draw_1 = f" ({self.passes_at_draw_1} at draw 1)" if self.passes_at_draw_1 else ""
        gaps = "" if self.deal_onto_gaps else ", but not while one is empty"
        draw = {
            "chain": "puts the next card on the chain",
            "pairs": "moves the stock's top card to the waste; the top card of each is free",
        }.get(self.goal, self.rest == "columns" and f"deals a card onto each column{gaps}")
        standard = "500 to start, -1 for a move, and 100 for a suit"
        scorings = SCORINGS | ({"standard": standard} if self.goal == "whole-suits" else {})
        return {
            "A card goes on": not self.clears and BUILDS[self.build],
            "King and ace": self.wrap and "are neighbours",
            "Moves as a unit": not self.clears and UNITS[self.unit],
            "An empty column takes": not self.clears and GAPS[self.gap],
            "A draw": self.has_stock and draw,
            "Cards turned a draw": self.has_stock and not draw and self.draw,
            "Passes through the stock": self.has_waste and f"{self.passes or 'unlimited'}{at_draw_1}",
            "Foundation back to a column": self.goal == "foundations"
            and ("allowed" if self.worry_back else "not allowed"),
            "Scoring": self.points or scorings[self.scoring],
        }

    def __str__(self) -> str:
        passes = {None: "unlimited passes", 1: "1 pass"}.get(self.passes, f"{self.passes} passes")
        parts = [
            self.variant,
            f"draw {self.draw}" * (self.has_waste and not self.clears),
            passes * self.has_waste,
            "no worry-back" * (self.goal == "foundations" and not self.worry_back),
        ]
        return ", ".join(filter(None, parts))
