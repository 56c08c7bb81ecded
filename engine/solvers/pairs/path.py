"""The path of a depth-first search of pairs, with the steps that are yet to be tried at each depth."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import highest, lowest
from solistats.engine.rules.cards import PACK
from solistats.engine.solvers.pairs.layout import Table, take, time_at
from solistats.engine.solvers.pairs.matching import GRIDS, matchable, once_paired, place_in_grids

Path: TypeAlias = Record

_DEEPEST = 24 + 4 + 1  # pairs, kings and the start
_WIDEST = 2 * 16 * GRIDS  # every pair that there is, in two ways
PATH = record_type(
    left=(np.int64, _DEEPEST),
    free=(np.int64, _DEEPEST),
    time=(np.int64, _DEEPEST),
    moves=(np.int64, _DEEPEST),  # made so far; only the search for the best line counts them
    grids=(np.int32, (_DEEPEST, GRIDS)),
    untried=(np.int64, _DEEPEST),  # how many steps are left to try
    steps=(np.int64, (_DEEPEST, _WIDEST)),  # the cards that each takes; the last is tried first
    times=(np.int16, (_DEEPEST, _WIDEST)),  # at which each is made
    best_left=(np.int64, _DEEPEST),  # along the best path
    best_time=(np.int64, _DEEPEST),
    best_depth=np.int64,
    fewest_left=np.int64,  # how many cards that path leaves to clear
    mates=(np.int64, PACK),  # by card: the pair of talon cards that it was last put in
)


@inlined
def add_step(path: Path, depth: int, taken: int, time: int) -> None:
    """Add a step to those untried, keeping them in order of time: `rule_out` needs the earliest first."""
    place = path.untried[depth]
    path.untried[depth] += 1
    while place and path.times[depth, place - 1] < time:
        path.steps[depth, place] = path.steps[depth, place - 1]
        path.times[depth, place] = path.times[depth, place - 1]
        place -= 1
    path.steps[depth, place], path.times[depth, place] = taken, time


@inlined
def next_step(path: Path, depth: int) -> int:
    """Move on to the next untried step, and return the set of cards that it takes."""
    path.untried[depth] -= 1
    for grid in range(GRIDS):
        path.grids[depth + 1, grid] = path.grids[depth, grid]
    return path.steps[depth, path.untried[depth]]


@inlined
def pair_off(table: Table, path: Path, depth: int, pair: int, must_win: bool) -> bool:
    """Record in the next depth's grids that this pair is made. Returns False if it has been ruled out."""
    grid, bit = place_in_grids(table, lowest(pair), highest(pair))
    pairs = path.grids[depth + 1, grid]
    if not pairs >> bit & 1:
        return False
    if must_win:
        path.grids[depth + 1, grid] = matchable(once_paired(pairs, bit))
    return True


@inlined
def rule_out(table: Table, path: Path, depth: int, pair: int, must_win: bool) -> None:
    """Forbid a pair in the lines that begin with a later step from here: they could have made it first."""
    grid, bit = place_in_grids(table, lowest(pair), highest(pair))
    pairs = path.grids[depth, grid] & ~(1 << bit)
    path.grids[depth, grid] = matchable(pairs) if must_win else pairs


@inlined
def is_exhausted(path: Path, depth: int, must_win: bool) -> bool:
    """Whether no step is left to try from here or, with `must_win`, some card can have no partner."""
    is_unmatched = False
    for grid in range(GRIDS):
        is_unmatched |= path.grids[depth, grid] == 0
    return path.untried[depth] == 0 or (must_win and is_unmatched)


@inlined
def make_step(table: Table, path: Path, depth: int, at_once: int) -> None:
    step = path.untried[depth]
    left, free = take(table, path.left[depth], path.free[depth], path.steps[depth, step], at_once)
    path.left[depth + 1], path.free[depth + 1] = left, free
    path.time[depth + 1] = time_at(table, left, path.times[depth, step])


@helper
def keep_path(path: Path, depth: int) -> None:
    path.best_depth = depth
    for each in range(depth + 1):
        path.best_left[each], path.best_time[each] = path.left[each], path.time[each]
