"""Picking one move with no look ahead, for `random`, `greedy` and the lapses of `amateur`."""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import copy_of
from solistats.engine.players.planners.fair import hash_of_cards, is_among
from solistats.engine.referee.legality import place_of
from solistats.engine.referee.moves import DRAW, Move, moved_card, target_pile
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import CELL, HOME, Position, is_column, lies_built, top_card
from solistats.engine.rules.cards import suit_of
from solistats.engine.rules.chance import roll

NO_MOVE = -1

# The kinds of move, in the order that `greedy` prefers them.
TURNS_AND_HOME, GOES_HOME, TURNS, JOINS_SUIT, FROM_STOCK, BUILDS, DRAWS, WORRIES_BACK, OTHER = range(9)
POINTLESS = 9  # moving a whole column into a gap, which is never picked

PICKER = record_type(
    is_greedy=np.bool_,  # otherwise every kind of move is as likely as another
    random_state=np.int64,
    move=np.int64,  # the best that has been offered; set it to NO_MOVE to start a new pick
    rank=np.int64,  # of that move; the lowest is best
)


@helper
def offer(picker: Record, view: Position, move: Move, kind: int, visited: np.ndarray) -> bool:
    """Make this the picker's move if it ranks best so far, and leads to a position not yet `visited`.

    Ties are broken at random. Returns whether the move was taken.
    """
    picker.random_state, rank = roll(picker.random_state, 1 << 30)
    rank += kind * picker.is_greedy << 30
    if kind == POINTLESS or (picker.move != NO_MOVE and rank >= picker.rank):
        return False
    after = copy_of(view)
    play(after, move)
    if is_among(hash_of_cards(after), visited):
        return False
    picker.move, picker.rank = move, rank
    return True


@helper
def kind_of(view: Position, move: Move) -> int:
    if move >= DRAW:
        return DRAWS
    (source, row), target = place_of(view, move), target_pile(move)
    turns = is_column(source) and 0 < row == view.face_down[source]
    if row == 0 and source < view.rules.columns < view.rules.piles:  # the heel fills the gap
        turns = view.face_down[view.rules.columns] > 0
    if not is_column(target) and target != CELL:
        return TURNS_AND_HOME if turns else GOES_HOME
    if turns:
        return TURNS
    if source >= view.rules.columns:
        return WORRIES_BACK if source == HOME else FROM_STOCK
    if target == CELL or view.heights[target] == 0:
        return POINTLESS if row == 0 and target != CELL else OTHER
    card, is_built = moved_card(move), lies_built(view, source, row)
    is_in_suit = is_built and suit_of(view.rows[row - 1, source] ^ card) == 0
    if suit_of(top_card(view, target) ^ card) == 0 and not is_in_suit:
        return JOINS_SUIT
    return OTHER if is_built else BUILDS
