"""The sprint: a quick search for a win in FreeCell's kind of game. It may miss one, and proves nothing.

It is best-first, and knows positions only by a hash. A position is made in full only when its turn comes.
In two *laps* out of three, a card goes to a cell only to get at the card beneath.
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
from solistats.engine.rules.cards import ALL_CARDS, Cards, only, without_lowest
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.freecell.state import (
    COSTS,
    SPOT,
    Costs,
    cost_of_landing,
    cost_of_lifting,
    hash_after,
    load_of,
    make_step,
    parents_of,
    read_spot,
)
from solistats.engine.solvers.one_pack.lines.shifting import shift_run
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.search.state import next_home

_MARKS, _CROWDS, _PRIORITIES = 1 << 15, 1 << 11, 1 << 12
_FIRST_LAP, _LONGER, _MOST_NODES = 4500, 250, 30_000  # nodes
_ROOM = 8000  # for the longest lap, and the steps of one more spot
_NO_NODE, _CUT_SHORT = -1, -2
_MISSED = -1  # in place of an attempt's nodes

_NODE = record_type(parent=np.int16, step=np.int16, next=np.int16, cost=np.int16)  # `parent` is a spot
_TRACK = record_type(
    costs=(np.int64, len(Costs._fields)),
    node_limit=np.int64,
    lap=np.int64,
    size=np.int64,
    cheapest=np.int64,
    marks_made=np.int64,
    marks=(np.int32, _MARKS),  # each part of a hash; all 0 between searches
    crowds=(np.int16, _CROWDS),
    queues=(np.int16, _PRIORITIES),
    nodes=(_NODE, _ROOM),
    marked=(np.uint16, 2 * _ROOM),  # their slots
    tried=(np.int16, _ROOM),  # the nodes whose turn has come
    spots=(SPOT, _ROOM),  # and their positions
)


def suits_a_sprint(rules: Rules) -> bool:
    is_like = (rules.build, rules.unit, rules.gap, rules.deal) == ("opposite-colour", "single", "any", "open")
    return is_like and rules.is_small and rules.cells > 1 and not rules.cards_left_over


@inlined
def _send_safe_cards(rules: Record, costs: Costs, spot: Record, steps: Line | None) -> None:
    while True:
        at_hand = (spot.exposed | spot.celled) & next_home(spot.home)
        safe = at_hand & safe_cards(rules, spot.home) if at_hand else 0
        if not safe:
            return
        load, step = safe & -safe, step_onto(lowest(safe), FOUNDATION)
        spot.cost += cost_of_lifting(costs, spot, load) + cost_of_landing(costs, spot, load, FOUNDATION)
        make_step(spot, step, load)
        if steps is not None:
            append(steps, step)


@inlined
def _is_new(track: Record, hashed: int) -> bool:
    slot, mark = hashed >> 48 & _MARKS - 1, hashed >> 16 & 0x7FFFFFFF | 1
    if track.marks[slot] == mark:
        return False
    track.marks[slot], track.marked[track.marks_made] = mark, slot
    track.marks_made += 1
    return True


@inlined
def _visit(track: Record, costs: Costs, parent: int, lifted: tuple[Cards, int, int], onto: int) -> None:
    """`lifted` is the cards that move, and the cost and the room while they are in hand."""
    spot, (load, cost, room) = track.spots[parent], lifted
    step, index = step_onto(highest(load), onto), track.size
    if not _is_new(track, hash_after(spot, step)):
        return
    cost, room = cost + cost_of_landing(costs, spot, load, onto), room - (onto >= GAP and onto != FOUNDATION)
    home = spot.home | load * (onto == FOUNDATION)
    crowd = ((spot.unmoved & ~load) + 3 * home) * 0x2545F4914F6CDD1D >> 50 & _CROWDS - 1
    node, track.size = track.nodes[index], index + 1
    node.parent, node.step, node.cost = parent, step, cost
    track.crowds[crowd] += 1
    crowding = highest(track.crowds[crowd])
    cost += (costs.crowding + costs.crowding_squared * crowding) * crowding
    cost += costs.no_room * (room == 0) + costs.one_place * (room == 1)
    if track.lap:
        cost += costs.whim * (hash_after(spot, step) * (2 * track.lap + 1) >> 40 & 15) >> 2
        cost += costs.wariness * min(track.lap, 3) * max(0, 3 - room)
    cost = max(0, min(cost + 3 * _PRIORITIES // 2 >> 1, _PRIORITIES - 1))
    node.next, track.queues[cost], track.cheapest = track.queues[cost], index, min(track.cheapest, cost)


@helper
def _try_steps(track: Record, rules: Record, parent: int, focus: Cards) -> None:
    """Each must move a card of the focus, or land on one. Only as much of a run as can goes to a gap."""
    spot, costs = track.spots[parent], as_named(Costs, track.costs)
    by_cells, gaps, wanted = 1 + rules.cells - count(spot.celled), count(spot.gaps), next_home(spot.home)
    movers, to_gap = spot.exposed | spot.celled, by_cells << gaps >> 1 if gaps else 0
    while movers:
        card, load, movers = lowest(movers), 0, without_lowest(movers)
        while True:
            load |= only(card)
            length, under, is_built = count(load), spot.under[card], spot.built >> card & 1
            places = parents_of(card) & spot.exposed
            if length == 1:
                places |= (wanted >> card & 1) << FOUNDATION | (
                    (by_cells > 1) & (under != FREE_CELL)
                ) << FREE_CELL
            if length <= to_gap and under != GAP and (length == to_gap or not is_built):
                places |= only(GAP)
            places &= -1 if focus & load else focus
            if places:
                cost = spot.cost + costs.step + cost_of_lifting(costs, spot, load) + costs.split * is_built
                lifted = load, cost, by_cells - 1 + gaps + (under >= GAP)
                while places:
                    _visit(track, costs, parent, lifted, lowest(places))
                    places = without_lowest(places)
            if not is_built or length == by_cells << gaps:
                break
            card = under


@helper
def _search(track: Record, position: Position, limit: int) -> int:
    """The place in `spots` of a win; or _NO_NODE if it ran out of steps to try, or _CUT_SHORT."""
    rules, costs, latest, focus = position.rules, as_named(Costs, track.costs), 0, -1
    for index in range(_CROWDS):
        track.crowds[index] = 0
    for index in range(_PRIORITIES):
        track.queues[index] = _NO_NODE
    track.size, track.cheapest, track.marks_made, is_new = 1, _PRIORITIES, 0, True
    read_spot(position, track.spots[0])
    _send_safe_cards(rules, costs, track.spots[0], None)
    while track.spots[latest].home != ALL_CARDS:
        if is_new:
            _try_steps(track, rules, latest, focus)
            latest += 1
        while track.cheapest < _PRIORITIES and track.queues[track.cheapest] == _NO_NODE:
            track.cheapest += 1
        if track.cheapest == _PRIORITIES or track.size >= limit:
            return _CUT_SHORT if track.size >= limit else _NO_NODE
        track.tried[latest] = track.queues[track.cheapest]
        node, spot = track.nodes[track.tried[latest]], track.spots[latest]
        track.queues[track.cheapest] = node.next
        overwrite(spot, track.spots[node.parent])
        make_step(spot, node.step, load_of(spot, stepping_card(node.step)))
        spot.cost, hashed = node.cost, spot.hash
        _send_safe_cards(rules, costs, spot, None)
        is_digging = destination(node.step) == FREE_CELL and spot.hash == hashed and track.lap % 3 < 2
        focus = only(track.spots[node.parent].under[stepping_card(node.step)]) if is_digging else -1
        is_new = spot.hash == hashed or _is_new(track, spot.hash)
    return latest


@helper
def _write_line(track: Record, goal: int, start: Position, line: Line) -> bool:
    """False if it would be too long."""
    rules, costs, path, steps = start.rules, as_named(Costs, track.costs), scratch(LINE), scratch(LINE)
    spot, position = scratch(SPOT), copy_of(start)
    path.length = steps.length = 0
    while goal:
        append(path, track.nodes[track.tried[goal]].step)
        goal = track.nodes[track.tried[goal]].parent
    read_spot(start, spot)
    _send_safe_cards(rules, costs, spot, steps)
    for index in range(path.length - 1, -1, -1):
        append(steps, path.moves[index])
        make_step(spot, path.moves[index], load_of(spot, stepping_card(path.moves[index])))
        _send_safe_cards(rules, costs, spot, steps)
    for step in steps.moves[: steps.length]:
        if line.length > LONGEST_LINE // 2:
            return False
        if not take_step(position, step, line):  # it moves a run
            path.length = 0
            shift_run(copy_of(position), step, path)
            for single in path.moves[: path.length]:
                take_step(position, single, line)
    return is_won(position)


@helper
def _sprint(track: Record, game: Position, line: Line) -> tuple[int, int]:
    """A search that drags on has gone wrong early, so it takes another lap: longer, warier and less exact."""
    spent, goal, track.lap = 0, _CUT_SHORT, 0
    while goal == _CUT_SHORT and spent < _MOST_NODES:
        goal = _search(track, game, _FIRST_LAP + _LONGER * track.lap)
        for index in range(track.marks_made):
            track.marks[track.marked[index]] = 0
        spent, track.lap = spent + track.size, track.lap + 1
    if goal < 0 or not _write_line(track, goal, game, line):
        return UNKNOWN, _MISSED
    if not track.node_limit:
        return LOST, 0
    line.length *= spent <= track.node_limit  # so that a larger limit never gives another win
    return UNKNOWN, min(spent, track.node_limit)


@kernel
def _sprint_all(track: Box, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(_sprint, track[0], games, attempts, patience)


class Sprint:
    """The solver gives it a node limit. A fair player counts no nodes."""

    def __init__(self, node_limit: int = 0) -> None:
        self.track = np.zeros(1, _TRACK)
        self.track["costs"], self.track["node_limit"] = COSTS, node_limit

    def before(
        self,
        play_all: Callable[[np.ndarray, np.ndarray, int], None],
        games: np.ndarray,
        attempts: np.ndarray,
        patience: int,
    ) -> None:
        """`play_all` gets the games that this misses, and only its own nodes count for those."""
        deadline = time.perf_counter_ns() + patience
        _sprint_all(self.track, games, attempts, patience)
        for index, nodes in enumerate(attempts["nodes"][: len(games)].tolist()):
            if nodes == _MISSED and attempts["ending"][index] != NOT_MADE:
                spent, attempts["ending"][index] = attempts["nanoseconds"][index], NOT_MADE
                if not index or time.perf_counter_ns() < deadline:
                    play_all(games[index : index + 1], attempts[index:], 0)
                    attempts["nanoseconds"][index] += spent
