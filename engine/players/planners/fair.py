"""How a compiled fair player is kept fair: it plans on a copy of the position with the unseen cards erased.

A *planner* is a helper `plan(view, tools, line) -> bool`. It adds some moves to the line, and says whether
it wants another look after them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.limits import MAX_SEED
from solistats.engine.referee.attempts import LOST
from solistats.engine.referee.moves import DRAW, LINE, LONGEST_LINE, Line, append
from solistats.engine.referee.playing import play_moves
from solistats.engine.referee.position import CELL, HOME, TALON, UNSEEN, Position, is_won
from solistats.engine.referee.rulebook import NO_LIMIT
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.chance import roll

# For `luck_from`. Stored rows depend on these numbers, so they never change.
_PILE_NUMBERS = np.argsort([*range(7), HOME, TALON, UNSEEN, *range(7, 13), CELL, *range(13, HOME)])


@inlined
def play_fairly(plan: Callable[..., bool], tools: Any, start: Position, line: Line) -> int:
    """Returns how many cards end at home."""
    position, planned = copy_of(start), scratch(LINE)
    going_on = True
    while going_on and not is_won(position):
        view = copy_of(position)
        hide_unseen(view)
        planned.length = 0
        going_on = plan(view, tools, planned)
        if line.length + planned.length > LONGEST_LINE:
            break
        if play_moves(position, planned.moves[: planned.length]) < planned.length:
            raise RuntimeError("a built-in player planned an illegal move")
        for index in range(planned.length):
            append(line, planned.moves[index])
    return position.home


@inlined
def attempt_fairly(kit: tuple[Callable[..., bool], Any], game: Position, line: Line) -> tuple[int, int]:
    """For `attempt_each`, with a planner and its tools."""
    play_fairly(kit[0], kit[1], game, line)
    return LOST, 0


@helper
def luck_from(view: Position, seed: int) -> int:
    """A random state that repeats from run to run, and depends on nothing but what is in view."""
    luck, _ = roll(seed, 1)
    for card in range(PACK):
        _, mixed = roll(luck, MAX_SEED)
        luck = mixed ^ 32 * _PILE_NUMBERS[view.pile[card]] + view.row[card]
    return luck


@helper
def is_among(mark: int, marks: np.ndarray) -> bool:
    found = False
    for earlier in marks:
        found |= earlier == mark
    return found


@helper
def look_through_stock(view: Position, line: Line) -> bool:
    """Draw every card not yet seen, where that costs nothing but time. False if there is no call to."""
    if view.talon_seen == view.talon_size or view.rules.max_recycles != NO_LIMIT:
        return False
    for _ in range(view.waste, view.talon_size, view.rules.draw):
        append(line, DRAW)
    return True
