"""The cards that a person at the table has not seen: erasing them, listing them, and guessing them."""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.position import HOME, TALON, UNSEEN, Position, has_copies
from solistats.engine.referee.sizes import large_only
from solistats.engine.rules.cards import NO_CARD, PACK, Card, Cards, only

UNSEEN_CARDS = record_type(length=np.int64, cards=(np.int8, 2 * PACK))
_COPIES = record_type(left=(np.int8, PACK + 1))  # by card; the last takes NO_CARD's count


@helper
def hide_unseen(position: Position) -> None:
    """Erase all trace of face-down and undrawn cards, leaving what a person at the table knows."""
    for column in range(position.rules.piles):
        for row in range(position.face_down[column]):
            _place(position, position.rows[row, column], UNSEEN, 0)
            position.rows[row, column] = NO_CARD
    for index in range(position.talon_seen, len(position.talon)):
        if index < position.talon_size:
            _place(position, position.talon[index], UNSEEN, 0)
        position.talon[index] = NO_CARD


@helper
def _place(position: Position, card: Card, pile: int, row: int) -> None:
    if card != NO_CARD and not has_copies(position):
        position.pile[card], position.row[card] = pile, row


@helper
def list_unseen(view: Position, unseen: Record) -> Cards:
    """Fill an UNSEEN_CARDS record, lowest card first, and return the same cards as a set."""
    copies = scratch(_COPIES)
    _count_copies_unseen(view, copies)
    cards = unseen.length = 0
    for card in range(PACK):
        for _ in range(copies.left[card] if has_copies(view) else int(view.pile[card] == UNSEEN)):
            unseen.cards[unseen.length] = card
            unseen.length += 1
            cards |= only(card)
    return cards


@large_only
def _count_copies_unseen(view: Position, copies: Record) -> None:
    left = copies.left
    for card in range(len(left)):
        left[card] = 0
    for foundation in range(view.rules.foundations):
        for card in range(4 * view.foundations[foundation] + view.rules.suits[foundation], PACK, 4):
            left[card] += 1
    for column in range(view.rules.piles):
        for row in range(view.heights[column]):
            left[view.rows[row, column] % len(left)] -= 1
    for index in range(view.talon_size):
        left[view.talon[index] % len(left)] -= 1
    for card in view.cells:
        left[card % len(left)] -= 1


@helper
def imagine(view: Position, unseen: np.ndarray) -> None:
    """Put the unseen cards, in the order given, into the view's blank places."""
    used = 0
    for column in range(view.rules.piles):
        for row in range(view.heights[column]):
            if view.rows[row, column] == NO_CARD:
                view.rows[row, column] = unseen[used]
                _place(view, unseen[used], column, row)
                used += 1
    for index in range(view.talon_size):
        if view.talon[index] == NO_CARD:
            view.talon[index] = unseen[used]
            _place(view, unseen[used], TALON, 0)
            used += 1
    _imagine_chain(view, unseen, used)


@large_only
def _imagine_chain(view: Position, unseen: np.ndarray, used: int) -> None:
    """Fill in the chain too, which holds unknown cards if a player has tried out a draw on its view."""
    for index in range(view.cleared_size):
        if view.cleared[index] == NO_CARD:
            view.cleared[index] = unseen[used]
            _place(view, unseen[used], HOME, 0)
            used += 1
