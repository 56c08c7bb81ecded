"""A board as it was read, pile by pile, and the checks that play could have reached it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, NoReturn

from solistats.engine.errors import InputError
from solistats.engine.game.board import Board
from solistats.engine.game.cards import CARD_NAMES, NO_CARD, Card, card_names, rank_of, suit_of
from solistats.engine.game.decks import Deck, as_deck
from solistats.engine.game.rules import Rules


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

    def __post_init__(self) -> None:
        places = defaultdict(list)
        piles = [*self.columns, self.stock, self.waste, self.home, self.cells, self.reserve]
        for pile in piles:
            for card in pile.cards:
                places[card].append(pile.where)
        unknown = len(places.pop(NO_CARD, []))
        missing = [card for card in range(52) if card not in places]
        faults = [
            f"{CARD_NAMES[card]} is repeated ({' and '.join(where[:4])})"
            for card, where in places.items()
            if where[1:]
        ][:8]
        if unknown and unknown != len(missing):
            faults.append(f"{unknown} cards are ??, but {len(missing)} are not named")
        if missing and unknown != len(missing):
            faults.append(f"missing: {' '.join(card_names(missing))}")
        if faults:
            raise InputError("; ".join(faults))

    def is_opening(self, rules: Rules) -> bool:
        """Whether each pile is as large as it is dealt."""
        return (
            tuple(len(column.cards) for column in self.columns) == rules.columns
            and len((self.stock if rules.has_stock else self.reserve).cards) == rules.cards_left_over
            and len(self.cells.cards) == rules.cells_dealt
            and sorted(self.home.cards) == [*range(4 * rules.aces_home)]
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
        """The deck, if this is a whole deal before its first move. Aces that start at home come first."""
        if not self.is_opening(rules) or not (self.is_unmarked or self._is_marked_as_dealt(rules)):
            return None
        rows = range(max(rules.columns))
        dealt = [card for row in rows for column in self.columns for card in column.cards[row : row + 1]]
        cards = [*sorted(self.home.cards), *dealt, *self.cells.cards, *self.stock.cards, *self.reserve.cards]
        return None if NO_CARD in cards else as_deck(cards)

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

    def fits(self, rules: Rules) -> bool:
        try:
            self.board(rules)
        except InputError:
            return False
        return True

    def board(self, rules: Rules) -> Board:
        if len(self.columns) != len(rules.columns):
            raise InputError(
                f"{rules.variant} has {len(rules.columns)} columns, not {len(self.columns)}; "
                "list the empty ones too, or give --variant"
            )
        self._check_stock(rules)
        self._check_open_cards(rules)
        foundations = tuple(map(self._foundation, range(4)))
        if rules.aces_home and not rules.worry_back and 0 in foundations:
            self.home.refuse(f"in {rules.variant} the aces start on the foundations, and stay there")
        face_down = tuple(self._face_down(index, rules) for index in range(len(self.columns)))
        self._check_building(face_down, rules)
        return Board(
            columns=tuple(column.cards for column in self.columns),
            face_down=face_down,
            stock=self.stock.cards,
            waste=self.waste.cards,
            foundations=foundations,
            recycles=self.recycles,
            cells=self._cells(rules),
            reserve=self.reserve.cards,
        )

    def _check_stock(self, rules: Rules) -> None:
        talon = self.stock.cards + self.waste.cards
        if not rules.has_stock and (talon or self.recycles):
            hint = "; list those cards after reserve:" if talon and rules.rest == "reserve" else ""
            raise InputError(f"{rules.variant} has no stock, waste or passes{hint}")
        if len(talon) > rules.cards_left_over:
            self.stock.refuse(
                f"the stock and the waste cannot hold more than {rules.cards_left_over} cards between them"
            )
        if NO_CARD in self.waste.cards[-1:]:
            self.waste.refuse("the top card of the waste, which is listed last, is face up and cannot be ??")
        if rules.passes is not None and self.recycles >= rules.passes:
            raise InputError(f"{self.recycles} passes are used up, but the rules allow {rules.passes} in all")

    def _check_open_cards(self, rules: Rules) -> None:
        in_reserve = rules.cards_left_over * (rules.rest == "reserve")
        for name, pile, most in (("cells", self.cells, rules.cells), ("reserve", self.reserve, in_reserve)):
            if pile.cards and not most:
                pile.refuse(
                    f"{rules.variant} has no {name}; list every column, even an empty one, or give --variant"
                )
            if len(pile.cards) > most:
                pile.refuse(f"the {name} of {rules.variant} can hold {most}, not {len(pile.cards)} cards")
            if NO_CARD in pile.cards:
                pile.refuse(f"a card in the {name} is face up, and cannot be ??")

    def _cells(self, rules: Rules) -> tuple[Card | None, ...]:
        cells: list[Card | None] = list(self.cells.cards)
        for place in self.free_cells[: rules.cells - len(cells)]:
            cells.insert(place, None)
        return (*cells, *[None] * (rules.cells - len(cells)))

    def _foundation(self, suit: int) -> int:
        if NO_CARD in self.home.cards:
            self.home.refuse("a foundation card cannot be ??")
        cards = sorted(card for card in self.home.cards if suit_of(card) == suit)
        for height, card in enumerate(cards):
            if rank_of(card) != height:
                self.home.refuse(f"{CARD_NAMES[card]} cannot be home before {CARD_NAMES[4 * height + suit]}")
        return len(cards)

    def _face_down(self, index: int, rules: Rules) -> int:
        column, dealt = self.columns[index], rules.dealt_face_down[index]
        if rules.deal == "open":
            if NO_CARD in column.cards:
                column.refuse(f"{rules.variant} deals every column face up, so none of its cards can be ??")
            return 0
        down = dealt if self.is_unmarked and self.is_opening(rules) else sum(column.face_down)
        if any(column.face_down[down:]):
            column.refuse("a face-down card lies on a face-up one; list a column from its most buried card")
        if column.cards and down == len(column.cards):
            column.refuse(f"the last card of column {index + 1} must be face up")
        if down > dealt:
            column.refuse(f"column {index + 1} is dealt {dealt} face-down cards, so it cannot have {down}")
        return down

    def _check_building(self, face_down: tuple[int, ...], rules: Rules) -> None:
        """Only the deal puts a card on a face-up one that it does not fit. A group may carry both off."""
        dealt = list(zip(rules.columns, rules.dealt_face_down, strict=True))
        movable = sum(max(0, cards - down - 1) for cards, down in dealt) if rules.unit == "group" else 0
        hint = (
            "; check the cards, or give --variant"
            if rules.deal == "open"
            else "; are the face-down cards marked?"
        )
        misfits = 0
        for column, down, (cards, dealt_down) in zip(self.columns, face_down, dealt, strict=True):
            first = max(0, cards - 1) if down == dealt_down and not movable else down
            for parent, child in pairwise(column.cards[first:]):
                if rank_of(parent) != rank_of(child) + 1 or suit_of(parent ^ child) not in rules.kinships:
                    misfits += 1
                    if not movable:
                        column.refuse(
                            f"{CARD_NAMES[child]} cannot lie on {CARD_NAMES[parent]} in {rules.variant}{hint}"
                        )
        if misfits > movable:
            raise InputError(
                f"{misfits} cards lie on face-up cards that they do not fit, "
                f"and {rules.variant} deals at most {movable} so{hint}"
            )
