"""Whether one card may go on another, found by asking the referee about a board with only those two."""

from collections.abc import Sequence
from functools import lru_cache

from solistats.engine.referee.board import Board
from solistats.engine.referee.legality import LEGAL
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import ANYWHERE, move_to
from solistats.engine.rules.cards import Card
from solistats.engine.rules.rules import Rules


@lru_cache(2**13)
def fits(rules: Rules, card: Card, onto: Card | None) -> bool:
    """Whether the card may be put on another, or on an empty column if `onto` is None."""
    board = Board(columns=((card,), () if onto is None else (onto,)), face_down=(0, 0), stock=())
    move = move_to(card, 1, 0 if rules.has_copies else ANYWHERE)
    return card != onto and Moment.from_board(rules, board).faults(move)[1] == LEGAL


def run_length(rules: Rules, cards: Sequence[Card]) -> int:
    """How many of the top cards are built one on another."""
    breaks = (size for size in range(1, len(cards)) if not fits(rules, cards[-size], cards[-size - 1]))
    return next(breaks, len(cards))
