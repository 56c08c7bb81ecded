"""A board as it was read, pile by pile, before its rules are known."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple, NoReturn

from solistats.engine.errors import InputError
from solistats.engine.rules.cards import CARD_NAMED, CARD_NAMES, NO_CARD, Card, card_names
from solistats.engine.rules.decks import Deck, as_deck, pack_of
from solistats.engine.rules.rules import Rules


class Pile(NamedTuple):
    where: str  # for messages, such as "line 4"
    cards: tuple[Card, ...] = ()
    face_down: tuple[bool, ...] = ()

    @classmethod
    def of(cls, where: str, scanned: list[tuple[Card, bool]]) -> "Pile":
        return cls(where, tuple(card for card, _ in scanned), tuple(down for _, down in scanned))

    def refuse(self, fault: str) -> NoReturn:
        raise InputError(f"{self.where}: {fault}")


@dataclass
class Piles:
    columns: list[Pile]
    stock: Pile  # next card first
    waste: Pile = field(default=Pile("the waste"))  # top card last
    home: Pile = field(default=Pile("the foundations"))  # every card that is there
    recycles: int = 0
    cells: Pile = field(default=Pile("the cells"))
    reserve: Pile = field(default=Pile("the reserve"))
    free_cells: tuple[int, ...] = ()  # the places of those that were listed
    all_turned: bool = False  # the text says that no card is face down
    heel: Pile = field(default=Pile("the heel"))  # top card last
    chain: Pile = field(default=Pile("the chain"))  # top card last
    removed: Pile = field(default=Pile("the removed cards"))
    rows: tuple[int, ...] = ()  # the length of each, if the columns are the places of a shape
    base: int | None = None  # the rank that starts the foundations, if it was given
    score: int | None = None  # if it was given
    tops: Pile | None = None  # of a typed board's foundations. Its other cards home depend on the rules.

    def __post_init__(self) -> None:
        if self.tops is None:
            self.check_pack(None)

    @property
    def every_pile(self) -> list[Pile]:
        talon, gone = (self.stock, self.waste), (self.home, self.chain, self.removed)
        return [*self.columns, *talon, *gone, self.cells, self.reserve, self.heel]

    @property
    def cards(self) -> list[Card]:
        return [card for pile in self.every_pile for card in pile.cards]

    def missing(self, rules: Rules | None) -> list[Card]:
        """The game's cards that are not named. Without rules, it has one pack."""
        return sorted((Counter(pack_of(rules)) - Counter(self.cards)).elements())

    def cards_amiss(self, rules: Rules | None) -> int:
        """How far it is from holding just the game's cards."""
        cards, pack = Counter(self.cards), Counter(pack_of(rules))
        unknown = cards.pop(NO_CARD, 0)
        return (cards - pack).total() + abs((pack - cards).total() - unknown)

    def check_pack(self, rules: Rules | None) -> None:
        if not self.cards_amiss(rules):
            return
        cards, pack, missing = Counter(self.cards), Counter(pack_of(rules)), self.missing(rules)
        unknown, faults = cards.pop(NO_CARD, 0), []
        for card in list(cards - pack)[:8]:
            where = [pile.where for pile in self.every_pile for each in pile.cards if each == card]
            fault = {0: "is not in this game", 1: "is repeated"}.get(pack[card], "has too many copies")
            faults.append(f"{CARD_NAMES[card]} {fault} ({' and '.join(where[:4])})")
        if unknown and unknown != len(missing):
            faults.append(f"{unknown} cards are ??, but {len(missing)} are not named")
        if missing and unknown != len(missing):
            faults.append(f"missing: {' '.join(card_names(missing))}")
        if rules and rules.clears and 0 < unknown < len(missing):
            label = "chain" if rules.goal == "chain" else "removed"
            faults.append(f"with ??, list every card that has gone after {label}:")
        raise InputError("; ".join(faults))

    def is_opening(self, rules: Rules) -> bool:
        """Whether each pile is as large as it is dealt."""
        return (
            tuple(len(column.cards) for column in self.columns) == rules.columns
            and len((self.stock if rules.has_stock else self.reserve).cards) == rules.cards_left_over
            and len(self.cells.cards) == rules.cells_dealt
            and len(self.heel.cards) == rules.heel
            and len(self.home.cards + self.chain.cards) == rules.cards_starting_home
            and set(_taken_out_first(rules)) <= {*self.home.cards, *self.chain.cards}
            and not self.recycles
        )

    @property
    def is_unmarked(self) -> bool:
        return not self.all_turned and not any(any(column.face_down) for column in self.columns)

    def is_mirrored(self, rules: Rules) -> bool:
        """Whether the columns only make sense from right to left."""
        mirrored = self.mirrored()
        if self.is_unmarked:
            return mirrored.is_opening(rules) and not self.is_opening(rules)
        return mirrored._buries_as_dealt(rules) and not self._buries_as_dealt(rules)

    def _buries_as_dealt(self, rules: Rules) -> bool:
        most = rules.face_down or [max(0, cards - 1) for cards in rules.columns]
        return all(sum(column.face_down) <= down for column, down in zip(self.columns, most, strict=False))

    def mirrored(self) -> "Piles":
        return replace(self, columns=self.columns[::-1])

    def deck(self, rules: Rules) -> Deck | None:
        """The deck, if this is a whole deal before its first move. Cards taken out of it come first."""
        if not self.is_opening(rules) or not (self.is_unmarked or self._is_marked_as_dealt(rules)):
            return None
        if self.score not in (None, rules.points_table.start):
            return None
        rows = range(max(rules.columns))
        dealt = [card for row in rows for column in self.columns for card in column.cards[row : row + 1]]
        first = _taken_out_first(rules)
        dealt_home = () if first else self.home.cards + self.chain.cards
        aside, rest = self.cells.cards + self.heel.cards, self.stock.cards + self.reserve.cards
        cards = [*first, *dealt, *aside, *dealt_home, *rest]
        return as_deck(cards, rules) if sorted(cards) == pack_of(rules) else None

    def _is_marked_as_dealt(self, rules: Rules) -> bool:
        """Other programs mark all but the top cards, whatever the variant."""
        marks = [column.face_down for column in self.columns]
        return any(
            marks
            == [
                tuple(row < down for row in range(cards))
                for cards, down in zip(rules.columns, downs, strict=True)
            ]
            for downs in (rules.dealt_face_down, [cards - 1 for cards in rules.columns])
        )


def _taken_out_first(rules: Rules) -> list[Card]:
    return [CARD_NAMED["AS"]] if rules.chain_start == "AS" else [*range(4 * rules.aces_home)]
