"""The best-first search of a column game, with a queue for each *stage* of the way through the stock."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import copy_of, count, overwrite, scratch
from solistats.engine.referee.position import Position, recycles_left
from solistats.engine.referee.rulebook import NO_LIMIT
from solistats.engine.rules.cards import KING, lower_in_suit, only, rank_of
from solistats.engine.solvers.columns.deadlocks import has_deadlocks, is_deadlocked
from solistats.engine.solvers.columns.stacks import Stacks, room_for_stacks
from solistats.engine.solvers.columns.state import (
    DEAL,
    KEY,
    STATE,
    ColumnStep,
    State,
    deals_to_come,
    height_of,
    is_taken,
    make_step,
    next_deal_is_known,
    parts_of,
    pile_count,
    read_key,
    read_start,
    shows_new_card,
    write_key,
)
from solistats.engine.solvers.columns.steps import UNUSUAL, Steps, list_steps, note_children
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop, push, queue_type
from solistats.engine.solvers.common.key_set import FULL, KeySet, key_count, number_for

NODE = record_type(
    parent=np.int32,
    step=np.int32,  # that led here; marked UNUSUAL once this node's usual steps have been tried
    next=np.int32,  # in its queue
    branch=np.int32,  # shared by all the nodes that follow from one entry into a stage
    cost=np.int16,
    depth=np.int16,
)
_STAGES, _COSTS, MOST_COUNTERS = 16, 8192, 1 << 18
FRONTIER = record_type(
    queues=(queue_type(_COSTS), _STAGES),
    similar=(np.int16, MOST_COUNTERS),  # by a hash of the outline: how many positions have been met
    tried=(np.int16, MOST_COUNTERS),  # by branch: how many positions have been tried
    counters=np.int64,  # how many of each kind are in use; a power of two
    next_branch=np.int64,
    discount=np.int64,  # taken off every cost, to keep it within the queues' range
    best=np.int64,  # the node with most cards home
    most_home=np.int64,
    tests_deadlocks=np.bool_,
    is_complete=np.bool_,  # no position has been dropped
)
_MOST_COUNTED = 4095
_ROOTS = np.sqrt(np.arange(_MOST_COUNTED + 1) * 256).astype(np.int16)  # square roots, in sixteenths
_TURN = 20  # positions tried in one stage before the next; twice as many in the last
_DEEPEST = 2000
_STACKS_A_STEP = 128


class Search(NamedTuple):
    stacks: Stacks
    known: KeySet
    nodes: np.ndarray
    frontier: Record


@helper
def run_search(search: Search, steps: Steps, counters: int, highest_cost: int) -> None:
    """Search until a win, or no positions or memory are left. `frontier.best` is the node with most home.

    If the start costs more than `highest_cost`, the excess is taken off every cost.
    """
    start, frontier, state = search.stacks.start, search.frontier, scratch(STATE)
    _clear(frontier, counters)
    frontier.tests_deadlocks = has_deadlocks(start)
    note_children(start, steps)
    read_start(search.stacks, state)
    frontier.discount = max(0, weigh(search.stacks, state)[0] - highest_cost)
    _visit(search, state, NO_NODE, 0, -1)
    last, is_open = _stage_at(start, 0, 0, 0) if start.rules.deals_columns else _STAGES - 1, True
    while is_open:
        is_open = False
        for stage in range(last + 1):
            for _ in range(_TURN * (1 + (stage == last))):
                if frontier.most_home == start.rules.to_win or not frontier.is_complete:
                    return
                index = _take_cheapest(search, stage)
                if index == NO_NODE:
                    break
                _try_node(search, index, stage, state, steps)
                is_open = True


@helper
def _clear(frontier: Record, counters: int) -> None:
    for stage in range(_STAGES):
        clear_queue(frontier.queues[stage])
    frontier.counters = counters
    for counter in range(counters):
        frontier.similar[counter] = 0
    frontier.next_branch, frontier.best, frontier.most_home, frontier.is_complete = 0, 0, -1, True


@inlined
def _stage_at(start: Position, talon: int, waste: int, recycles: int) -> int:
    if start.rules.deals_columns:
        return min(_STAGES - 1, (start.talon_size - talon + start.rules.columns - 1) // start.rules.columns)
    if start.rules.reserve or recycles_left(start) == NO_LIMIT:
        return 0
    drawn = (recycles + 1) * start.talon_size - (talon - waste)
    return drawn * (_STAGES - 1) // ((recycles_left(start) + 1) * start.talon_size)


@inlined
def _branch_cost(search: Search, node: Record) -> int:
    return search.stacks.costs.tried_since_deal * _ROOTS[search.frontier.tried[node.branch]] >> 4


@inlined
def _queue(search: Search, index: int, stage: int) -> None:
    node = search.nodes[index]
    push(search.frontier.queues[stage], search.nodes, index, node.cost + _branch_cost(search, node))


@inlined
def _take_cheapest(search: Search, stage: int) -> int:
    """Pop a stage's cheapest node, or NO_NODE. A node whose branch has grown much dearer is queued again."""
    queue = search.frontier.queues[stage]
    while True:
        index = pop(queue, search.nodes)
        if index == NO_NODE:
            return NO_NODE
        node = search.nodes[index]
        if min(_COSTS - 1, node.cost + _branch_cost(search, node) * 7 // 8) <= queue.cheapest:
            return index
        _queue(search, index, stage)


@helper
def _try_node(search: Search, index: int, stage: int, state: State, steps: Steps) -> None:
    start, node, tried = search.stacks.start, search.nodes[index], search.frontier.tried
    read_key(start, search.known, index, state)
    if search.frontier.tests_deadlocks and is_deadlocked(search.stacks, state):
        return
    after, kind = copy_of(state), node.step & UNUSUAL
    steps.skips_parts = search.stacks.costs.split > 0 and not kind
    list_steps(search.stacks, state, steps)
    tried[node.branch] += tried[node.branch] < _MOST_COUNTED
    kinds = UNUSUAL * steps.has_parts
    for step in steps.steps[: steps.length]:
        kinds |= step
        if step & UNUSUAL == kind:
            overwrite(after, state)
            _step_to(search, after, index, step ^ kind, stage)
    if kinds & UNUSUAL and not kind:
        node.step, node.cost = node.step | UNUSUAL, min(_COSTS, node.cost + search.stacks.costs.wait)
        _queue(search, index, stage)
    gaps_bar_deal = not (kind or start.rules.deals_onto_gaps) and steps.gaps and deals_to_come(start, state)
    if gaps_bar_deal and not shows_new_card(search.stacks, state):
        _fill_and_deal(search, index, stage, state, steps)


@helper
def _fill_and_deal(search: Search, index: int, stage: int, state: State, steps: Steps) -> None:
    """Fill each gap in the cheapest way, then deal. Left alone, the search would put off such dear steps."""
    after, stacks, steps.skips_parts = copy_of(state), search.stacks, False
    list_steps(stacks, state, steps)
    while steps.gaps:
        best, least = 0, 1 << 30
        for step in steps.steps[: steps.length]:
            source, target, amount = parts_of(step)
            is_spare = source < pile_count(stacks.start) and amount < stacks.each[state.piles[source]].height
            if is_spare and steps.gaps & -steps.gaps == 1 << target and _has_room(search):
                overwrite(after, state)
                make_step(stacks, after, step & ~UNUSUAL)
                cost, _ = weigh(stacks, after)
                if cost < least:
                    best, least = step & ~UNUSUAL, cost
        index = _step_to(search, state, index, best, stage) if best else FULL
        if index == FULL:
            return
        list_steps(stacks, state, steps)
    if next_deal_is_known(stacks.start, state):
        _step_to(search, state, index, DEAL, stage)


@inlined
def _has_room(search: Search) -> bool:
    search.frontier.is_complete &= room_for_stacks(search.stacks) >= _STACKS_A_STEP
    return search.frontier.is_complete


@inlined
def _step_to(search: Search, state: State, parent: int, step: ColumnStep, stage: int) -> int:
    if not _has_room(search):
        return FULL
    make_step(search.stacks, state, step)
    return _visit(search, state, parent, step, stage)


@helper
def _visit(search: Search, state: State, parent: int, step: ColumnStep, last_stage: int) -> int:
    """Return a position's node, or FULL if memory has run out. A new position is given a cost and queued."""
    start, costs, frontier = search.stacks.start, search.stacks.costs, search.frontier
    key, size = scratch(KEY), key_count(search.known)
    write_key(start, state, key)
    index = number_for(search.known, key.words)
    frontier.is_complete &= index != FULL
    if index != size:
        return index
    node, stage = search.nodes[index], _stage_at(start, state.talon, state.waste, state.recycles)
    node.parent, node.step = parent, step
    node.depth = 0 if parent == NO_NODE else min(_DEEPEST, search.nodes[parent].depth + 1)
    if stage == last_stage:
        node.branch = search.nodes[parent].branch
    else:
        node.branch, frontier.next_branch = (
            frontier.next_branch,
            frontier.next_branch + 1 & frontier.counters - 1,
        )
        frontier.tried[node.branch] = 0
    cost, outline = weigh(search.stacks, state)
    counter = (outline + stage) * 0x2545F4914F6CDD1D >> 40 & frontier.counters - 1
    cost += costs.step * node.depth + costs.similar * _ROOTS[frontier.similar[counter]] >> 4
    node.cost = max(0, min(_COSTS, cost - frontier.discount))
    frontier.similar[counter] += frontier.similar[counter] < _MOST_COUNTED
    _queue(search, index, stage)
    if state.home > frontier.most_home:
        frontier.best, frontier.most_home = index, state.home
    return index


@inlined
def weigh(stacks: Stacks, state: State) -> tuple[int, int]:
    """A position's cost, and a hash of its *outline*: the ranks that start its runs, and its card counts."""
    start, costs = stacks.start, stacks.costs
    cost, outline = costs.talon * state.talon, 256 * state.talon
    if not start.rules.reserve and recycles_left(start) != NO_LIMIT:
        cost += _waste_cost(stacks, state)
    for pile in range(pile_count(start)):
        stack = stacks.each[state.piles[pile]]
        cost += stack.cost if pile < start.rules.columns else costs.aside * stack.height
        outline += stack.outline
    return cost, outline + 65536 * state.home


@inlined
def _waste_cost(stacks: Stacks, state: State) -> int:
    start, costs, waste, index, quarters = stacks.start, stacks.costs, state.waste, 0, 0
    home = next_home = beneath = beneath_twice = 0
    for foundation in range(start.rules.foundations):
        card = 4 * height_of(state, foundation) + start.rules.suits[foundation]
        home, next_home = home | lower_in_suit(card), next_home | only(card)
    while waste:
        card = max(0, start.talon[index])  # one that is not known may as well be an ace
        if not is_taken(state, index):
            jammed = beneath if (home | beneath) & only(card) else beneath_twice
            quarters += costs.waste_low * (KING - rank_of(card))
            quarters += costs.waste_buries * count(beneath & lower_in_suit(card))
            quarters += costs.waste_jams * count(jammed & lower_in_suit(card))
            quarters += costs.waste_over_next * count(beneath & next_home)
            beneath, beneath_twice = beneath | only(card), beneath_twice | beneath & only(card)
            waste -= 1
        index += 1
    return costs.waste * state.waste + quarters // 4
