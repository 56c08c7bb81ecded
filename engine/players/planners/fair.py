"""How compiled play is kept fair: it plans on a *view*, a copy of the position with the unseen cards erased.

A *plan function* is a helper `plan(view, tools, line) -> bool`. It adds some moves to the line, and says
whether play goes on after them. `tools` is whatever else it needs.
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
from solistats.engine.referee.position import Position, cards_face_down, is_won
from solistats.engine.referee.position_keys import KEY, hash_of, write_key
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.chance import roll

PLENTIFUL_PASSES = 20  # with so many, fair players use the stock as if its passes were unlimited


@inlined
def play_fairly(plan: Callable[..., bool], tools: Any, position: Position, line: Line) -> None:
    """Play a game to its end, showing `plan` only views. Changes `position`; the moves go in `line`."""
    planned, line.length = scratch(LINE), 0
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


@inlined
def attempt_fairly(player: tuple[Callable[..., bool], Any], game: Position, line: Line) -> tuple[int, int]:
    """`play_fairly` in the form that `attempt_each` takes. `player` is a plan function and its tools."""
    play_fairly(player[0], player[1], copy_of(game), line)
    return LOST, 0


@helper
def look_through_stock(view: Position, line: Line) -> bool:
    """If passes are plentiful and some stock is unseen, add draws to its end. Returns whether it did."""
    if view.talon_seen == view.talon_size or view.rules.max_recycles < PLENTIFUL_PASSES - 1:
        return False
    for _ in range(view.waste, view.talon_size, view.rules.draw):
        append(line, DRAW)
    return True


@helper
def cards_unseen(position: Position) -> int:
    return cards_face_down(position) + position.talon_size - position.talon_seen


@helper
def hash_of_cards(view: Position) -> int:
    """A hash of where the cards lie. It ignores the count of recycles, so an idle pass is a repeat."""
    key, recycles = scratch(KEY), view.recycles
    view.recycles = 0
    write_key(view, key)
    view.recycles = recycles
    return hash_of(key.words)


@helper
def random_state_for(view: Position, seed: int) -> int:
    """A random state that repeats from run to run, and depends on nothing but the seed and the view."""
    return roll(seed, MAX_SEED)[1] ^ hash_of_cards(view)


@helper
def is_among(number: int, numbers: np.ndarray) -> bool:
    found = False
    for each in numbers:
        found |= each == number
    return found
