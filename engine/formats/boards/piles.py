"""A board as it was read, pile by pile, before its rules are known."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import NamedTuple, NoReturn

from solistats.engine.errors import InputError, located
from solistats.engine.formats.text import scan_cards
from solistats.engine.rules.cards import KING, NO_CARD, Card, rank_of
from solistats.engine.rules.decks import Deck, as_deck, pack_of, taken_out_first
from solistats.engine.rules.rules import Rules


class Pile(NamedTuple):
    where: str  # for messages, such as "line 4"
    cards: tuple[Card, ...] = ()
    face_down: tuple[bool, ...] = ()

    @classmethod
    def of(cls, where: str, scanned: list[tuple[Card, bool]]) -> "Pile":
        return cls(where, tuple(card for card, _ in scanned), tuple(down for _, down in scanned))

    @classmethod
    def read(cls, line_number: int, names: str) -> "Pile":
        with located(f"line {line_number}"):
            return cls.of(f"line {line_number}", scan_cards(names))

    @property
    def has_king_on_another_card(self) -> bool:
        return any(rank_of(under) != rank_of(card) == KING for under, card in pairwise(self.cards))

    def backwards(self) -> "Pile":
        return Pile(self.where, self.cards[::-1], self.face_down[::-1])

    def refuse(self, fault: str) -> NoReturn:
        raise InputError(f"{self.where}: {fault}")


@dataclass(frozen=True)
class Piles:
    """A board's piles. The stock is listed from its next card, and the others from their most buried card."""

    columns: list[Pile]  # in a pyramid or peaks, one for each place
    stock: Pile = field(default=Pile("the stock"))
    waste: Pile = field(default=Pile("the waste"))
    foundations: Pile = field(default=Pile("the foundations"))  # the top card of each, or all of its cards
    _: KW_ONLY
    cells: Pile = field(default=Pile("the cells"))
    reserve: Pile = field(default=Pile("the reserve"))
    heel: Pile = field(default=Pile("the heel"))
    chain: Pile = field(default=Pile("the chain"))
    removed: Pile = field(default=Pile("the removed cards"))
    free_cells: tuple[int, ...] = ()  # the indexes of the cells that were listed as empty
    rows: tuple[int, ...] = ()  # the length of each row of a pyramid or peaks
    all_turned: bool = False  # the text says outright that no card is face down
    has_suits: bool = True  # False if only ranks were typed, and the suits are made up
    recycles: int = 0
    base: int | None = None  # the rank that starts the foundations, if it was given
    score: int | None = None
    notes: tuple[str, ...] = ()  # what to tell the user about how the board was read

    @property
    def side_piles(self) -> dict[str, Pile]:
        """Every pile but the columns, by its name."""
        return {name: pile for name, pile in vars(self).items() if isinstance(pile, Pile)}

    @property
    def every_pile(self) -> list[Pile]:
        return [*self.columns, *self.side_piles.values()]

    @property
    def cards(self) -> list[Card]:
        return [card for pile in self.every_pile for card in pile.cards]

    @property
    def is_unmarked(self) -> bool:
        """Whether the text says nothing about which cards are face down."""
        return not (self.all_turned or any(any(column.face_down) for column in self.columns))

    def missing(self, rules: Rules) -> list[Card]:
        """The game's cards that the board does not name."""
        return sorted((Counter(pack_of(rules)) - Counter(self.cards)).elements())

    def cards_amiss(self, rules: Rules) -> int:
        """How many cards are missing or too many. Each ?? stands in for one that is missing."""
        cards, pack = Counter(self.cards), Counter(pack_of(rules))
        unknown = cards.pop(NO_CARD, 0)
        return (cards - pack).total() + abs((pack - cards).total() - unknown)

    def is_opening(self, rules: Rules) -> bool:
        """Whether the piles have their opening sizes and starting cards home, with no recycle made."""
        home = self.foundations.cards + self.chain.cards
        return (
            tuple(len(column.cards) for column in self.columns) == rules.columns
            and len((self.stock if rules.has_stock else self.reserve).cards) == rules.cards_left_over
            and (len(self.cells.cards), len(self.heel.cards)) == (rules.cells_dealt, rules.heel)
            and len(home) == rules.cards_starting_home
            and set(taken_out_first(rules)) <= set(home)
            and not self.recycles
            and not (rules.kings_sink and any(column.has_king_on_another_card for column in self.columns))
        )

    def deck(self, rules: Rules) -> Deck | None:
        """The deck that deals this board, if it is a whole deal before its first move."""
        if not self.is_opening(rules) or not (self.is_unmarked or self._is_marked_as_dealt(rules)):
            return None
        if self.score not in (None, rules.points_table.start) or not (self.has_suits or rules.clears):
            return None
        rows = range(max(rules.columns))
        dealt = [card for row in rows for column in self.columns for card in column.cards[row : row + 1]]
        first = taken_out_first(rules)
        dealt_home = () if first else self.foundations.cards + self.chain.cards
        aside, rest = self.cells.cards + self.heel.cards, self.stock.cards + self.reserve.cards
        cards = [*first, *dealt, *aside, *dealt_home, *rest]
        return as_deck(cards, rules) if sorted(cards) == pack_of(rules) else None

    def _is_marked_as_dealt(self, rules: Rules) -> bool:
        """Whether the face-down cards are those that the rules deal so, or all but each column's top."""
        if any(each.face_down != tuple(sorted(each.face_down, reverse=True)) for each in self.columns):
            return False
        face_down = tuple(sum(column.face_down) for column in self.columns)
        return face_down in (rules.dealt_face_down, rules.all_but_tops)
