"""Where the cards lie, in plain tuples."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from solistats.engine.referee.moves import ANYWHERE
from solistats.engine.referee.position import CELL, TALON
from solistats.engine.rules.cards import NO_CARD, Card
from solistats.engine.rules.rules import Rules

PileKind: TypeAlias = Literal["stock", "waste", "column", "foundation", "cell", "reserve", "heel"]


@dataclass(frozen=True)
class Board:
    """Where the cards lie. NO_CARD stands for a card that is not known."""

    columns: tuple[tuple[Card, ...], ...]  # each from the bottom up; in a pyramid or peaks, one to a place
    face_down: tuple[int, ...]
    stock: tuple[Card, ...]  # next card first
    waste: tuple[Card, ...] = ()  # top card last
    foundations: tuple[int, ...] = (0, 0, 0, 0)  # each one's height; within a suit, tallest first
    recycles: int = 0
    cells: tuple[Card | None, ...] = ()  # None is a free one
    reserve: tuple[Card, ...] = ()
    heel: tuple[Card, ...] = ()  # top card last
    cleared: tuple[Card, ...] = ()  # in a clearing game, as they left: a chain's top card is the last
    suits: tuple[int, ...] = (0, 1, 2, 3)  # of the foundations
    base: int = 0  # the rank that starts them

    @property
    def foundation_piles(self) -> list[list[Card]]:
        return [
            [4 * ((self.base + step) % 13) + suit for step in range(height)]
            for suit, height in zip(self.suits, self.foundations, strict=True)
        ]

    @property
    def home(self) -> list[Card]:
        return [*(card for pile in self.foundation_piles for card in pile), *self.cleared]

    @property
    def foundation_tops(self) -> list[Card]:
        return [pile[-1] for pile in self.foundation_piles if pile]

    @property
    def has_unknown_cards(self) -> bool:
        return NO_CARD in self.cards

    @property
    def cards(self) -> list[Card]:
        in_columns = (card for column in self.columns for card in column)
        return [*in_columns, *self.stock, *self.waste, *self.home, *self.in_cells, *self.reserve, *self.heel]

    @property
    def in_cells(self) -> list[Card]:
        return [card for card in self.cells if card is not None]

    def pile_of(self, card: Card, source: int = ANYWHERE) -> tuple[PileKind, int, int]:
        """Where a card lies: the kind of pile, the column's index, and how many cards are under it.

        Outside the columns, both numbers are -1. If the card has copies, `source` names the pile, and the
        copy nearest the top of a column is meant.
        """
        for index, column in enumerate(self.columns):
            if card in column and source in (ANYWHERE, index):
                return "column", index, len(column) - 1 - column[::-1].index(card)
        piles: list[tuple[PileKind, int, tuple[Card | None, ...]]] = [
            ("waste", TALON, self.waste),
            ("stock", TALON, self.stock),
            ("reserve", TALON, self.reserve),
            ("cell", CELL, self.cells),
            ("heel", len(self.columns), self.heel),
        ]
        found = (kind for kind, pile, cards in piles if card in cards and source in (ANYWHERE, pile))
        return next(found, "foundation"), -1, -1

    def cards_cleared(self, rules: Rules) -> int:
        """In a clearing game, how many of the cards that must leave have left."""
        left = sum(map(len, self.columns)) + len(self.in_cells)
        return rules.cards_to_win - left - len(self.stock + self.waste) * rules.clear_stock

    def score_for_cards_home(self, rules: Rules) -> int:
        """The points for the cards that are home, which serve as the score of a board that gives none."""
        points = rules.points_table
        scored = (
            self.cards_cleared(rules) if rules.goal == "chain" else len(self.home) - rules.cards_starting_home
        )
        suits = scored // 13 if rules.goal == "whole-suits" else 0
        score = points.start + points.home * max(0, scored) + points.suit * suits
        return score if points.floor is None else max(score, points.floor)

    def as_key(self, rules: Rules) -> Self:
        """The board in a form that is equal for equal positions.

        It drops what cannot affect play: the order of the cells and the reserve, the cards that have been
        cleared, and the count of recycles if passes are unlimited.
        """
        return replace(
            self,
            cells=tuple(sorted(self.in_cells)),
            reserve=tuple(sorted(self.reserve)),
            recycles=self.recycles if rules.passes else 0,
            cleared=self.cleared[-1:] if rules.goal == "chain" else (),
        )

    def as_seed(self) -> str:
        """The text that seeds a plug-in's `rng`. Stored rows depend on it, so it never changes."""
        named = ("columns", "face_down", "stock", "waste", "foundations", "recycles")
        return f"Board({', '.join(f'{name}={getattr(self, name)!r}' for name in named)})"
