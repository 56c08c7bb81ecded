"""A position: where every card is, the score so far, and the rules in force.

The waste and the stock are kept as one row, the *talon*, so a draw only moves the boundary:

    talon   [ waste, bottom to top | stock, next card first ]
            0                    waste                  talon_size

A reserve is kept as a waste with no stock, a heel as one more column, and each place of a pyramid as a column
of one card. A card is *home* when it has left play: for a foundation or the chain, in a whole suit or a pair.
"""

from typing import Any, TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.limits import MOST_CELLS, MOST_PILES
from solistats.engine.referee.rulebook import LARGE_RULEBOOK, NO_LIMIT, RULEBOOK, follows
from solistats.engine.referee.sizes import large_only
from solistats.engine.rules.cards import KING, NO_CARD, PACK, Card, Cards, only, rank_of, suit_of

Position: TypeAlias = Record

# Piles. The columns come first, from 0.
HOME, CELL, TALON, UNSEEN = range(MOST_PILES, MOST_PILES + 4)


def _position_type(rulebook: np.dtype, packs: int, **more: Any) -> np.dtype:
    (piles,), cards = rulebook["dealt"].shape, packs * PACK
    return record_type(
        rules=rulebook,
        score=np.int32,
        moves=np.int32,
        recycles=np.int32,
        unlaid=np.int16,  # a bit for each cell whose card has never been in a column
        home=np.int8,  # how many cards count towards a win
        heights=(np.int8, piles),
        face_down=(np.int8, piles),
        foundations=(np.int8, 4 * packs),  # each one's height; within a suit, the tallest comes first
        cells=(np.int8, MOST_CELLS),  # NO_CARD in a free one
        talon=(np.int8, cards),
        talon_size=np.int8,
        waste=np.int8,
        talon_seen=np.int8,  # how many cards, from the start of the talon, have ever shown
        pile=(np.int8, PACK),  # by card, unless there are copies
        row=(np.int8, PACK),  # likewise: how many lie under it, or which cell it is in
        **more,
        rows=(np.int8, (cards, piles)),  # the columns' cards, from the bottom row up
    )


POSITION = _position_type(RULEBOOK, 1)
LARGE_POSITION = _position_type(
    LARGE_RULEBOOK,
    2,
    base=np.int8,  # the rank that starts the foundations
    cleared=(np.int8, PACK),  # in a clearing game, the cards home, as they came
    cleared_size=np.int8,
)


@large_only
def is_large(position: Position) -> bool:
    return True


@large_only
def goal_of(position: Position) -> int:
    return position.rules.goal


@large_only
def has_copies(position: Position) -> bool:
    return position.rules.has_copies


@helper
def is_column(pile: int) -> bool:
    return pile < MOST_PILES


@helper
def is_won(position: Position) -> bool:
    return position.home == position.rules.to_win


# The columns


@helper
def top_card(position: Position, column: int) -> Card:
    height = position.heights[column]
    return position.rows[height - 1, column] if height else NO_CARD


@helper
def goes_on(position: Position, child: Card, parent: Card, kinships: int) -> bool:
    """Whether the child may lie on the parent. An unknown card goes on nothing, and nothing goes on it."""
    if is_large(position):
        return _goes_round_on(position, child, parent, kinships) != 0
    return follows(child, parent, kinships)


@large_only
def _goes_round_on(position: Position, child: Card, parent: Card, kinships: int) -> bool:
    if child == NO_CARD or parent == NO_CARD:
        return False
    wraps = position.rules.wrap and rank_of(child) == KING
    return follows(child, parent + PACK * wraps, kinships)


@helper
def lies_built(position: Position, column: int, row: int) -> bool:
    """Whether the card at this row lies on a face-up card that it fits."""
    if not is_column(column) or row <= position.face_down[column]:
        return False
    return goes_on(position, position.rows[row, column], position.rows[row - 1, column], position.rules.build)


@helper
def is_built(position: Position, card: Card) -> bool:
    return lies_built(position, position.pile[card], position.row[card])


@large_only
def is_overlapped(position: Position, pile: int) -> bool:
    cover = position.rules.covers[pile]
    return cover > 0 and position.heights[cover] + position.heights[cover + 1] > 0


@helper
def first_gap(position: Position) -> int:
    """The leftmost empty column, or -1."""
    for column in range(position.rules.columns):
        if position.heights[column] == 0:
            return column
    return -1


@helper
def cards_face_down(position: Position) -> int:
    total = 0
    for column in range(position.rules.piles):
        total += position.face_down[column]
    return total


@helper
def free_cells(position: Position) -> int:
    free = 0
    for cell in range(position.rules.cells):
        free += position.cells[cell] == NO_CARD
    return free


@helper
def unlaid_cards(position: Position) -> Cards:
    cards = 0
    for cell in range(position.rules.cells):
        if position.unlaid >> cell & 1:
            cards |= only(position.cells[cell])
    return cards


# The talon


@helper
def waste_card(position: Position) -> Card:
    return position.talon[position.waste - 1] if position.waste else NO_CARD


@helper
def stock_card(position: Position) -> Card:
    return position.talon[position.waste] if position.waste < position.talon_size else NO_CARD


@helper
def recycles_left(position: Position) -> int:
    """How many recycles are left, or NO_LIMIT if there are at least as many as cards in the talon."""
    left = position.rules.max_recycles - position.recycles
    return NO_LIMIT if left >= position.talon_size else left


@helper
def talon_is_free(position: Position) -> bool:
    """Whether every talon card is always in reach: in a reserve, or at draw 1 with recycles to spare."""
    return position.rules.reserve or (position.rules.draw == 1 and recycles_left(position) == NO_LIMIT)


@helper
def has_few_passes(position: Position) -> bool:
    """Whether the limit on passes could keep a talon card out of play."""
    return recycles_left(position) != NO_LIMIT and not position.rules.reserve


# Home


@helper
def foundation_card(position: Position, foundation: int) -> Card:
    height = position.foundations[foundation]
    if height == 0:
        return NO_CARD
    return _card_at(position, foundation, height - 1) if is_large(position) else 4 * (height - 1) + foundation


@large_only
def _card_at(position: Position, foundation: int, height: int) -> Card:
    return 4 * ((position.base + height) % 13) + position.rules.suits[foundation]


@helper
def foundation_for(position: Position, card: Card) -> int:
    """The first foundation that takes this card next, or -1."""
    if is_large(position):
        return _first_taking(position, card)
    return suit_of(card) if position.foundations[suit_of(card)] == rank_of(card) else -1


@large_only
def _first_taking(position: Position, card: Card) -> int:
    for foundation in range(position.rules.foundations):
        height = position.foundations[foundation]
        if height <= KING and _card_at(position, foundation, height) == card:
            return foundation
    return -1


@helper
def foundation_with(position: Position, card: Card) -> int:
    """The last foundation that has this card on top, or -1."""
    foundation = position.rules.foundations - 1 if is_large(position) else suit_of(card)
    while foundation_card(position, foundation) != card:
        if foundation == 0 or not is_large(position):
            return -1
        foundation -= 1
    return foundation


@large_only
def chain_card(position: Position) -> Card:
    return position.cleared[position.cleared_size - 1]
