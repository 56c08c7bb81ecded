"""Cards and moves as the objects that users see. Inside the engine, both are integers."""

from dataclasses import dataclass
from typing import Literal

from solistats.engine.notation.move_text import card_label, move_text
from solistats.engine.referee.board import Board, PileKind
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, PAIR, RECYCLE, moved_card, named_source, target_pile
from solistats.engine.referee.position import CELL, HOME
from solistats.engine.rules.cards import CARD_NAMED, CARD_NAMES, NO_CARD, RANKS, partner_of


@dataclass(frozen=True, repr=False)
class Card:
    rank: int  # 1 for an ace, up to 13 for a king
    suit: str  # C, D, H or S

    @property
    def colour(self) -> Literal["red", "black"]:
        return "red" if self.suit in "DH" else "black"

    @property
    def label(self) -> str:
        """The card as it is printed on its corner: 10♥."""
        return card_label(CARD_NAMED[repr(self)])

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


@dataclass(frozen=True, repr=False)
class Move:
    """A legal move, and where it starts and ends. Columns are numbered from 1, as in the notation."""

    _code: int
    source: PileKind
    target: PileKind
    card: Card | None = None
    from_column: int | None = None
    to_column: int | None = None
    turns_card: bool = False
    partner: Card | None = None  # the other card of a pair

    @property
    def is_draw(self) -> bool:
        return self._code == DRAW

    @property
    def is_recycle(self) -> bool:
        return self._code == RECYCLE

    def __repr__(self) -> str:
        return move_text(self._code)


_CARDS = {code: Card(RANKS.index(name[0]) + 1, name[1]) for code, name in enumerate(CARD_NAMES)}


def cards_of(codes: tuple[int | None, ...]) -> tuple[Card | None, ...]:
    return tuple(None if code is None or code == NO_CARD else _CARDS[code] for code in codes)


def move_on(moment: Moment, board: Board, code: int) -> Move:
    """The `Move` for a legal move's code. `board` is the moment's own, which is slow to build again."""
    rules = moment.rules
    if code == RECYCLE:
        return Move(code, "waste", "stock")
    if code == DRAW:
        return Move(code, "stock", "waste" if rules.has_waste else "foundation" if rules.clears else "column")
    card, pile = moved_card(code), target_pile(code)
    source, column, row = board.pile_of(card, named_source(code))
    target: PileKind = "column" if pile < HOME else "cell" if pile == CELL else "foundation"
    turns = source == "column" and 0 < row == board.face_down[column]
    if (rules.goal != "foundations" or rules.has_copies) and any(board.face_down):
        # A pair, a whole suit that leaves, or a card that overlaps others may turn a card too.
        turns = moment.after([code]).board.face_down != board.face_down
    partner = _CARDS[partner_of(card, pile - PAIR)] if pile >= PAIR else None
    to_column = pile + 1 if target == "column" else None
    return Move(code, source, target, _CARDS[card], column + 1 or None, to_column, turns, partner)
