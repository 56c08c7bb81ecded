"""A quick search for a win in FreeCell and its kin. It may miss one, and proves nothing.

It is best-first, and knows positions only by a hash. A position is looked up and built only when it leaves
the queue. In two tries out of three, a card goes to a cell only to get at the card beneath.
"""

import time
from collections.abc import Callable

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, kernel, record_type
from solistats.engine.compiled.intrinsics import as_named, copy_of, count, highest, lowest, overwrite, scratch
from solistats.engine.referee.attempts import LOST, NOT_MADE, UNKNOWN, attempt_each
from solistats.engine.referee.moves import LINE, LONGEST_LINE, Line, append
from solistats.engine.referee.position import Position, is_won
from solistats.engine.referee.steps import (
    FOUNDATION,
    FREE_CELL,
    GAP,
    destination,
    step_onto,
    stepping_card,
    take_step,
)
from solistats.engine.rules.cards import ALL_CARDS, PACK, Cards, only, without_lowest
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop, push, queue_type
from solistats.engine.solvers.common.weights import read_weights
from solistats.engine.solvers.freecell.state import (
    STATE,
    FreeCellWeights,
    children_of,
    cost_of_step,
    hash_after,
    load_of,
    make_step,
    parents_of_card,
    read_state,
)
from solistats.engine.solvers.one_pack.lines.shifting import shift_run
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.search.state import next_home

_MARKS, _COUNTERS, _PRIORITIES = 1 << 13, 1 << 11, 1 << 12
_FIRST_RUN, _LONGER, _MOST_NODES = 4500, 250, 60_000  # nodes: at first, more after each restart, and in all
_ROOM = 8000  # for the nodes of the longest try, and the steps of one more state
_STEPS = 64 * PACK
_SCATTER = 0x2545F4914F6CDD1D  # a multiplier for hashing
_CUT_SHORT = -2
_MISSED = -1  # in place of an attempt's nodes

_NODE = record_type(parent=np.int16, step=np.int16, next=np.int16, cost=np.int16)  # `parent` is in `states`
_MEMORY = record_type(
    costs=(np.int64, len(FreeCellWeights._fields)),
    node_limit=np.int64,
    restarts=np.int64,
    size=np.int64,  # how many nodes there are
    marks_made=np.int64,
    marks=(np.int32, _MARKS),  # part of the hash of each state met; all 0 between searches
    similar=(np.int16, _COUNTERS),  # how many states were searched, by a hash of unmoved and home cards
    made=(np.int16, _STEPS),  # how often each step was made
    queue=queue_type(_PRIORITIES),
    nodes=(_NODE, _ROOM),
    marked=(np.uint16, 2 * _ROOM),  # the slots of `marks` that are in use
    tried=(np.int16, _ROOM),  # the nodes that have been taken from the queue
    states=(STATE, _ROOM),  # the states of those nodes
)


def suits_quick_search(rules: Rules) -> bool:
    is_like = (rules.build, rules.unit, rules.gap, rules.deal) == ("opposite-colour", "single", "any", "open")
    return is_like and rules.is_small and rules.cells > 1 and not rules.cards_left_over


@helper
def _send_safe_cards(rules: Record, costs: FreeCellWeights, state: Record, steps: Line | None) -> None:
    while True:
        at_hand = (state.exposed | state.celled) & next_home(state.home)
        safe = at_hand & safe_cards(rules, state.home) if at_hand else 0
        if not safe:
            return
        load, step = safe & -safe, step_onto(lowest(safe), FOUNDATION)
        state.cost += cost_of_step(costs, state, load, FOUNDATION)
        make_step(state, step, load)
        if steps is not None:
            append(steps, step)


@inlined
def _is_new(memory: Record, hashed: int) -> bool:
    slot, mark = hashed >> 48 & _MARKS - 1, hashed >> 16 & 0x7FFFFFFF | 1
    if memory.marks[slot] == mark:
        return False
    memory.marks[slot], memory.marked[memory.marks_made] = mark, slot
    memory.marks_made += 1
    return True


@inlined
def _counter_for(unmoved: Cards, home: Cards) -> int:
    return (unmoved + 3 * home) * _SCATTER >> 50 & _COUNTERS - 1


@inlined
def _queue_step(memory: Record, parent: int, load: Cards, onto: int, room: int) -> None:
    """Queue a step that moves the cards of `load`. `room` counts the free cells and gaps before it."""
    state, costs, index = memory.states[parent], as_named(FreeCellWeights, memory.costs), memory.size
    step, cost = step_onto(highest(load), onto), state.cost + cost_of_step(costs, state, load, onto)
    node, memory.size, cost = memory.nodes[index], index + 1, cost + costs.step
    node.parent, node.step, node.cost = parent, step, cost
    room += (state.under[highest(load)] >= GAP) - (onto >= GAP and onto != FOUNDATION)
    counter = _counter_for(state.unmoved & ~load, state.home | load * (onto == FOUNDATION))
    doublings = highest(memory.similar[counter] + 1)
    cost += (costs.similar + costs.similar_squared * doublings) * doublings
    cost += costs.repeated * highest(memory.made[step] + 1) + costs.no_room * (room == 0)
    if memory.restarts:
        cost += costs.noise * ((state.hash + step) * _SCATTER * (2 * memory.restarts + 1) >> 40 & 15) >> 2
        cost += costs.caution * min(memory.restarts, 3) * max(0, 3 - room)
    push(memory.queue, memory.nodes, index, max(0, cost + 3 * _PRIORITIES >> 2))


@inlined
def _try_steps(memory: Record, rules: Record, parent: int, focus: Cards) -> None:
    """Queue each step that moves a card of `focus`, or lands on one. `focus` may also hold GAP.

    Only the longest run goes to a gap. Each kind of step has its own loop, so that few branches are left.
    """
    state = memory.states[parent]
    cells, gaps, movers = rules.cells - count(state.celled), count(state.gaps), state.movable & focus
    room, longest = cells + gaps, cells + 1 << gaps
    cards = movers & state.exposed if cells else 0
    while cards:
        _queue_step(memory, parent, only(lowest(cards)), FREE_CELL, room)
        cards = without_lowest(cards)
    cards = (state.movable if focus & only(GAP) else movers) & ~state.built if gaps else 0
    while cards:
        load, cards = load_of(state, lowest(cards)), without_lowest(cards)
        while count(load) > longest >> 1:
            load ^= only(highest(load))
        if state.under[highest(load)] != GAP:
            _queue_step(memory, parent, load, GAP, room)
    cards = movers & children_of(state.exposed) | state.movable & children_of(state.exposed & focus)
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        load, places = load_of(state, card), parents_of_card(card) & state.exposed
        places &= -1 if load & focus else focus
        while places and count(load) <= longest:
            _queue_step(memory, parent, load, lowest(places), room)
            places = without_lowest(places)
    cards = movers & (state.exposed | state.celled) & next_home(state.home)
    while cards:
        _queue_step(memory, parent, only(lowest(cards)), FOUNDATION, room)
        cards = without_lowest(cards)


@helper
def _search(memory: Record, position: Position, limit: int) -> int:
    """Return the index in `states` of a win; or NO_NODE if the steps ran out, or _CUT_SHORT at the limit."""
    rules, costs, latest, focus = position.rules, as_named(FreeCellWeights, memory.costs), 0, -1
    for index in range(_COUNTERS):
        memory.similar[index] = 0
    for step in range(_STEPS):
        memory.made[step] = 0
    clear_queue(memory.queue)
    memory.size, memory.marks_made, state = 1, 0, memory.states[0]
    read_state(position, state)
    _send_safe_cards(rules, costs, state, None)
    while state.home != ALL_CARDS:
        memory.similar[_counter_for(state.unmoved, state.home)] += 1
        _try_steps(memory, rules, latest, focus)
        latest += 1
        state, is_new = memory.states[latest], False
        while not is_new:
            memory.tried[latest] = pop(memory.queue, memory.nodes)
            if memory.tried[latest] == NO_NODE or memory.size >= limit:
                return _CUT_SHORT if memory.size >= limit else NO_NODE
            node = memory.nodes[memory.tried[latest]]
            before, card = memory.states[node.parent], stepping_card(node.step)
            hashed = hash_after(before, node.step)
            if not _is_new(memory, hashed):
                continue
            overwrite(state, before)
            make_step(state, node.step, load_of(before, card))
            state.cost = node.cost
            memory.made[node.step] += 1
            _send_safe_cards(rules, costs, state, None)
            is_digging = destination(node.step) == FREE_CELL and state.hash == hashed
            focus = state.columns[before.column[card]] or only(GAP)
            focus = focus if is_digging and memory.restarts % 3 < 2 else -1
            is_new = state.hash == hashed or _is_new(memory, state.hash)
    return latest


@helper
def _write_line(memory: Record, goal: int, start: Position, line: Line) -> bool:
    """Write the moves to a winning state. Returns False if the line would be too long."""
    rules, costs, path, steps = (
        start.rules,
        as_named(FreeCellWeights, memory.costs),
        scratch(LINE),
        scratch(LINE),
    )
    state, position = scratch(STATE), copy_of(start)
    path.length = steps.length = 0
    while goal:
        append(path, memory.nodes[memory.tried[goal]].step)
        goal = memory.nodes[memory.tried[goal]].parent
    read_state(start, state)
    _send_safe_cards(rules, costs, state, steps)
    for index in range(path.length - 1, -1, -1):
        append(steps, path.moves[index])
        make_step(state, path.moves[index], load_of(state, stepping_card(path.moves[index])))
        _send_safe_cards(rules, costs, state, steps)
    for step in steps.moves[: steps.length]:
        if line.length > LONGEST_LINE // 2:
            return False
        if not take_step(position, step, line):  # the step moves a run, so shift it card by card
            path.length = 0
            shift_run(copy_of(position), step, path)
            for single in path.moves[: path.length]:
                take_step(position, single, line)
    return is_won(position)


@helper
def _find_win(memory: Record, game: Position, line: Line) -> tuple[int, int]:
    """Search for a win, restarting a long search, which likely erred early. Returns an ending and nodes."""
    spent, goal, memory.restarts = 0, _CUT_SHORT, 0
    while goal == _CUT_SHORT and spent < _MOST_NODES:
        goal = _search(memory, game, _FIRST_RUN + _LONGER * memory.restarts)
        for index in range(memory.marks_made):
            memory.marks[memory.marked[index]] = 0
        spent, memory.restarts = spent + memory.size, memory.restarts + 1
    if goal < 0 or not _write_line(memory, goal, game, line):
        return UNKNOWN, _MISSED
    if not memory.node_limit:
        return LOST, 0
    line.length *= spent <= memory.node_limit  # so a larger limit never gives a different win
    return UNKNOWN, min(spent, memory.node_limit)


@kernel
def _find_wins(memory: Box, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(_find_win, memory[0], games, attempts, patience)


class QuickSearch:
    """The quick search. A solver gives it a node limit; a fair player gives none, and counts no nodes."""

    def __init__(self, node_limit: int = 0) -> None:
        self.memory = np.zeros(1, _MEMORY)
        self.memory["costs"] = FreeCellWeights(**read_weights("freecell")["quick"])
        self.memory["node_limit"] = node_limit

    def play_first(
        self,
        play_all: Callable[[np.ndarray, np.ndarray, int], None],
        games: np.ndarray,
        attempts: np.ndarray,
        patience: int,
    ) -> None:
        """Search each game, and pass those it misses to `play_all`, whose nodes alone then count."""
        deadline = time.perf_counter_ns() + patience
        _find_wins(self.memory, games, attempts, patience)
        for index, nodes in enumerate(attempts["nodes"][: len(games)].tolist()):
            if nodes == _MISSED and attempts["ending"][index] != NOT_MADE:
                spent, attempts["ending"][index] = attempts["nanoseconds"][index], NOT_MADE
                if not index or time.perf_counter_ns() < deadline:
                    play_all(games[index : index + 1], attempts[index:], 0)
                    attempts["nanoseconds"][index] += spent
