"""Actions: the moves of a layout, numbered without gaps.

Each card has one for its foundation, one for each column, and one for a cell. A draw and a recycle come last.
"""

import numpy as np

from solistats.engine.compiled import helper
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.game.legal_moves import list_legal_moves
from solistats.engine.game.moves import DRAW, LINE, Move, move_to, moved_card, target_pile
from solistats.engine.game.position import CELL, HOME, Position, is_won


@helper
def action_count(columns: int) -> int:
    return action_of(DRAW, columns) + 2


@helper
def action_of(move: Move, columns: int) -> int:
    if move >= DRAW:
        return 52 * (columns + 2) + move - DRAW
    pile = target_pile(move)
    target = 0 if pile == HOME else columns + 1 if pile == CELL else pile + 1
    return moved_card(move) * (columns + 2) + target


@helper
def move_for(action: int, columns: int) -> Move:
    card, target = action // (columns + 2), action % (columns + 2)
    if card == 52:
        return DRAW + target
    return move_to(card, HOME if target == 0 else CELL if target == columns + 1 else target - 1)


@helper
def mark_legal(position: Position, mask: np.ndarray) -> int:
    """Mark the legal actions in a blank mask, and return how many there are. A won game has none."""
    if is_won(position):
        return 0
    legal = scratch(LINE)
    list_legal_moves(position, legal)
    for index in range(legal.length):
        mask[action_of(legal.moves[index], position.rules.columns)] = 1
    return legal.length
