"""Keeps the steps of one search for the next, so that a short search goes on from the best found so far.

Each search numbers its stacks and sorts its columns afresh. So a step is kept as a *mark*, a hash of the
cards that it involves. A search follows only steps that it has listed itself, so a wrong mark does no harm.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.position import HOME
from solistats.engine.solvers.columns.search import Search, step_to
from solistats.engine.solvers.columns.state import STATE, ColumnStep, State, parts_of, read_key
from solistats.engine.solvers.columns.steps import UNUSUAL, Steps, list_steps
from solistats.engine.solvers.common.key_set import FULL

MOST_KEPT = 128
KEPT_STEPS = record_type(room=np.int64, length=np.int64, marks=(np.int64, MOST_KEPT))


@helper
def keep_steps(search: Search, first: int, last: int, kept: Record) -> None:
    """Keep the steps that lead from the node `first` to the node `last`, or as many as there is room for."""
    state, depth = scratch(STATE), search.nodes[first].depth
    kept.length = min(kept.room, search.nodes[last].depth - depth)
    while last != first:
        node = search.nodes[last]
        if depth < node.depth <= depth + kept.length:
            read_key(search.stacks.start, search.known, node.parent, state)
            kept.marks[node.depth - depth - 1] = _mark_of(search, state, node.step)
        last = node.parent


@helper
def follow_steps(search: Search, steps: Steps, kept: Record) -> None:
    """Add to a new search the positions along the kept steps, for as long as those are still legal."""
    state, index = scratch(STATE), 0
    for mark in kept.marks[: kept.length]:
        read_key(search.stacks.start, search.known, index, state)
        list_steps(search.stacks, state, steps)
        place = 0
        while place < steps.length and _mark_of(search, state, steps.steps[place]) != mark:
            place += 1
        index = (
            step_to(search, state, index, steps.steps[place] & ~UNUSUAL, -1) if place < steps.length else FULL
        )
        if index == FULL:
            return


@helper
def _mark_of(search: Search, state: State, step: ColumnStep) -> int:
    source, target, mark = parts_of(step)
    for pile in (source, target):
        if pile < HOME:
            stack = search.stacks.each[state.piles[pile]]
            mark = mark << 16 | stack.height << 8 | stack.top & 255
        else:
            mark = mark << 16 | 1 << 15 | pile
    return mark
