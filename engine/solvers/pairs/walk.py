"""The path of a depth-first search of pairs, with the steps that are yet to be tried at each depth."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import highest, lowest
from solistats.engine.rules.cards import PACK
from solistats.engine.solvers.pairs.layout import Table, take, time_at
from solistats.engine.solvers.pairs.matching import GRIDS, matchable, once_paired, place_in_grids

Walk: TypeAlias = Record

_DEEPEST = 24 + 4 + 1  # pairs, kings and the start
_WIDEST = 2 * 16 * GRIDS  # every pair that there is, in two ways
WALK = record_type(
    left=(np.int64, _DEEPEST),
    free=(np.int64, _DEEPEST),
    time=(np.int64, _DEEPEST),
    moves=(np.int64, _DEEPEST),  # so far, where they are counted
    grids=(np.int32, (_DEEPEST, GRIDS)),
    untried=(np.int64, _DEEPEST),  # how many steps
    steps=(np.int64, (_DEEPEST, _WIDEST)),  # the cards that each takes; the last is tried first
    times=(np.int16, (_DEEPEST, _WIDEST)),  # at which each is made
    best_left=(np.int64, _DEEPEST),  # along the best path
    best_time=(np.int64, _DEEPEST),
    best_depth=np.int64,
    fewest_left=np.int64,  # of the cards to clear, at its end
    mates=(np.int64, PACK),  # by card: the pair that it was last dug away in
)


@inlined
def add_step(walk: Walk, depth: int, taken: int, time: int) -> None:
    """The earliest is tried first, as `rule_out` needs."""
    place = walk.untried[depth]
    walk.untried[depth] += 1
    while place and walk.times[depth, place - 1] < time:
        walk.steps[depth, place] = walk.steps[depth, place - 1]
        walk.times[depth, place] = walk.times[depth, place - 1]
        place -= 1
    walk.steps[depth, place], walk.times[depth, place] = taken, time


@inlined
def next_step(walk: Walk, depth: int) -> int:
    """The cards that it takes."""
    walk.untried[depth] -= 1
    for grid in range(GRIDS):
        walk.grids[depth + 1, grid] = walk.grids[depth, grid]
    return walk.steps[depth, walk.untried[depth]]


@inlined
def pair_off(table: Table, walk: Walk, depth: int, pair: int, must_win: bool) -> bool:
    """Note a pair of this step in the next depth's grids. False if they rule it out."""
    grid, bit = place_in_grids(table, lowest(pair), highest(pair))
    pairs = walk.grids[depth + 1, grid]
    if not pairs >> bit & 1:
        return False
    if must_win:
        walk.grids[depth + 1, grid] = matchable(once_paired(pairs, bit))
    return True


@inlined
def rule_out(table: Table, walk: Walk, depth: int, pair: int, must_win: bool) -> None:
    """No later step from here leads to this pair, which could have been made first."""
    grid, bit = place_in_grids(table, lowest(pair), highest(pair))
    pairs = walk.grids[depth, grid] & ~(1 << bit)
    walk.grids[depth, grid] = matchable(pairs) if must_win else pairs


@inlined
def is_spent(walk: Walk, depth: int, must_win: bool) -> bool:
    """Whether nothing is left to try from here."""
    is_unmatched = False
    for grid in range(GRIDS):
        is_unmatched |= walk.grids[depth, grid] == 0
    return walk.untried[depth] == 0 or (must_win and is_unmatched)


@inlined
def make_step(table: Table, walk: Walk, depth: int, at_once: int) -> None:
    step = walk.untried[depth]
    left, free = take(table, walk.left[depth], walk.free[depth], walk.steps[depth, step], at_once)
    walk.left[depth + 1], walk.free[depth + 1] = left, free
    walk.time[depth + 1] = time_at(table, left, walk.times[depth, step])


@helper
def keep_path(walk: Walk, depth: int) -> None:
    walk.best_depth = depth
    for each in range(depth + 1):
        walk.best_left[each], walk.best_time[each] = walk.left[each], walk.time[each]
