"""Improving a line. A beam finds good ones, and a search of all that could beat the best is its proof."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, kernel, new_box, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.referee.moves import LINE, LONGEST_LINE, Line, append
from solistats.engine.referee.position import Position, unlaid_cards
from solistats.engine.referee.steps import (
    FOUNDATION,
    beneath,
    step_onto,
    stepping_card,
    take_step,
    turn_stock,
)
from solistats.engine.rules.cards import ALL_CARDS
from solistats.engine.solvers.one_pack.lines.bounds import AIM, survey_blocks
from solistats.engine.solvers.one_pack.lines.next_steps import (
    CHOICE,
    MOST_CHOICES,
    RECYCLING,
    THEN_HOME,
    Listing,
    Stage,
    list_choices,
    packed,
)
from solistats.engine.solvers.one_pack.lines.promise import Promise
from solistats.engine.solvers.one_pack.search.frontier import clear_frontier, crowd_of, dequeue, push
from solistats.engine.solvers.one_pack.search.layout import lay_out
from solistats.engine.solvers.one_pack.search.memory import Memory, bytes_for, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.state import State, home_cards
from solistats.engine.solvers.one_pack.search.visited import (
    clear_visited,
    is_replaced,
    node_of,
    prefetch_slot,
    replace_node,
    state_of,
)

WIDEST = 10_000
_CHOICES_A_STATE = 24  # on average, at most
_MOST_LAYERS = 400
_RANKS, _CROWDS = 2048, 4096
_FAR = 1 << 30

_WAY = record_type(
    step=np.int32, cost=np.int32, bound=np.int32
)  # to a node: its last step, and the cost of all
_LAYER = record_type(filled=(np.int64, 1), by_rank=(np.int32, _RANKS), crowds=(np.int16, _CROWDS))


class Workspace(NamedTuple):
    memory: Memory
    aim: Box
    ways: np.ndarray
    choices: np.ndarray


def new_workspace(nodes: int) -> Workspace:
    memory = new_memory(nodes)
    memory[0]["is_plain"] = True
    return Workspace(memory, new_box(AIM), np.empty(nodes, _WAY), np.empty(WIDEST * _CHOICES_A_STATE, CHOICE))


def workspace_bytes(nodes: int) -> int:
    return bytes_for(nodes) + nodes * _WAY.itemsize + WIDEST * _CHOICES_A_STATE * CHOICE.itemsize


@kernel
def improve(
    space: Workspace, promise: Promise, game: Box, width: int, effort: int, cost_to_beat: int, line: Box
) -> tuple[bool, bool, int]:
    """Look for a line that costs less: with a beam so wide, or at width 0 through all positions.

    Returns whether it wrote one, whether there can be no better, and the positions that it weighed.
    """
    search, aim, start, layer = search_in(space.memory), space.aim[0], game[0], scratch(_LAYER)
    aim.is_exact = width == 0
    _begin(search, aim, space.ways, start)
    stops_at_once = _is_better(search, space.ways, aim, 0, cost_to_beat)  # every way on may lose points
    if stops_at_once:
        cost_to_beat = space.ways[0].cost
    listing = Listing(search.layout, aim, promise, space.choices, layer.filled, cost_to_beat)
    if width:
        best, is_proved, weighed = _beam(search, space.ways, listing, layer, width, effort)
    else:
        best, is_proved, weighed = _prove(search, space.ways, listing, effort)
    if best == NO_NODE and stops_at_once:
        best = 0
    if best != NO_NODE and not _write(search, space.ways, best, copy_of(start), line[0]):
        return False, False, weighed
    return best != NO_NODE, is_proved, weighed


@helper
def _begin(search: Search, aim: Record, ways: np.ndarray, start: Position) -> None:
    ordered = 0 if start.rules.reserve else start.talon_size
    state = lay_out(search.layout, start, ordered, 0)
    survey_blocks(aim, start)
    clear_visited(search)
    search.tally.room = len(search.nodes)
    replace_node(
        search,
        packed(state, Stage(min(start.waste, ordered), 0, unlaid_cards(start) if aim.for_score else 0, 0)),
    )
    search.nodes[0].parent, ways[0].cost = NO_NODE, -start.score if aim.for_score else 0


@inlined
def _admit(search: Search, ways: np.ndarray, choice: Record) -> int:
    """A node for a choice, or NO_NODE if its position has been reached as cheaply, or there is no room."""
    key = State(choice.linked, choice.high, choice.low)
    earlier = node_of(search, key)
    if earlier != NO_NODE and ways[earlier].cost <= choice.cost:
        return NO_NODE
    index = replace_node(search, key)
    if index != NO_NODE:
        search.nodes[index].parent, ways[index].step, ways[index].cost = (
            choice.parent,
            choice.step,
            choice.cost,
        )
    return index


@inlined
def _is_won(node: Record) -> bool:
    return home_cards(state_of(node)) & ALL_CARDS == ALL_CARDS


@inlined
def _expand(search: Search, ways: np.ndarray, listing: Listing, index: int, cost_to_beat: int) -> int:
    layout, aim, promise, choices, filled, _ = listing
    first, node = filled[0], search.nodes[index]
    if _is_won(node):
        return 0
    weighed = list_choices(
        Listing(layout, aim, promise, choices, filled, cost_to_beat), state_of(node), ways[index].cost
    )
    for choice in choices[first : filled[0]]:
        choice.parent = index
    return weighed


@inlined
def _is_better(search: Search, ways: np.ndarray, aim: Record, index: int, cost_to_beat: int) -> bool:
    return ways[index].cost < cost_to_beat and (_is_won(search.nodes[index]) or not aim.needs_win)


@helper
def _beam(
    search: Search, ways: np.ndarray, listing: Listing, layer: Record, width: int, effort: int
) -> tuple[int, bool, int]:
    """Each layer is one step further on, and keeps its most promising positions, but not too many alike."""
    tally, choices, cost_to_beat = search.tally, listing.choices, listing.cost_to_beat
    best, first, weighed = NO_NODE, 0, 0
    for _ in range(_MOST_LAYERS):
        layer.filled[0] = 0
        for index in range(first, tally.nodes):
            if layer.filled[0] + MOST_CHOICES <= len(choices) and weighed < effort:
                weighed += _expand(search, ways, listing, index, cost_to_beat)
        first = tally.nodes
        if not layer.filled[0]:
            break
        _sort_by_rank(layer, choices[: layer.filled[0]])
        for rank in range(_RANKS):
            place = layer.by_rank[rank]
            while place != NO_NODE and tally.nodes - first < width:
                choice = choices[place]
                place, crowd = (
                    choice.next,
                    crowd_of(search, State(choice.linked, choice.high, choice.low)) % _CROWDS,
                )
                index = _admit(search, ways, choice) if 8 * layer.crowds[crowd] < width + 16 else NO_NODE
                if index != NO_NODE:
                    layer.crowds[crowd] += 1
                    if _is_better(search, ways, listing.aim, index, cost_to_beat):
                        best, cost_to_beat = index, choice.cost
            if tally.nodes - first == width:
                break
    return best, False, weighed


@helper
def _sort_by_rank(layer: Record, choices: np.ndarray) -> None:
    for rank in range(_RANKS):
        layer.by_rank[rank] = NO_NODE
    for crowd in range(_CROWDS):
        layer.crowds[crowd] = 0
    least = choices[0].rank
    for choice in choices:
        least = min(least, choice.rank)
    for place in range(len(choices) - 1, -1, -1):
        rank = min(choices[place].rank - least, _RANKS - 1)
        choices[place].next, layer.by_rank[rank] = layer.by_rank[rank], place


@helper
def _prove(search: Search, ways: np.ndarray, listing: Listing, effort: int) -> tuple[int, bool, int]:
    """Best bound first, until no position is left whose bound could beat the best line."""
    cost_to_beat, best, weighed, least = listing.cost_to_beat, NO_NODE, 0, _FAR
    clear_frontier(search)
    push(search, 0, 0)
    ways[0].bound = -_FAR
    while weighed < effort and not search.tally.overflowed:
        index = dequeue(search)
        if index == NO_NODE:
            return best, True, weighed
        if is_replaced(search, index) or ways[index].bound >= cost_to_beat:
            continue
        listing.filled[0] = 0
        weighed += _expand(search, ways, listing, index, cost_to_beat)
        choices = listing.choices[: listing.filled[0]]
        for choice in choices:
            prefetch_slot(search, State(choice.linked, choice.high, choice.low))
            least = min(least, choice.bound) if index == 0 else least
        for choice in choices:
            child = _admit(search, ways, choice)
            if child != NO_NODE:
                ways[child].bound = choice.bound
                push(search, child, max(0, choice.bound - least))
                if _is_better(search, ways, listing.aim, child, cost_to_beat):
                    best, cost_to_beat = child, choice.cost
    return best, False, weighed


@helper
def _write(search: Search, ways: np.ndarray, index: int, position: Position, line: Line) -> bool:
    """False if the line would be too long."""
    backwards = scratch(LINE)
    backwards.length = line.length = 0
    while index:
        append(backwards, ways[index].step)
        index = search.nodes[index].parent
    if backwards.length == LONGEST_LINE:
        return False
    for place in range(backwards.length - 1, -1, -1):
        step, recycles = backwards.moves[place], position.recycles
        while step == RECYCLING and position.recycles == recycles and turn_stock(position, line):
            pass
        if step != RECYCLING:
            uncovered = beneath(position, stepping_card(step % THEN_HOME))
            is_played = take_step(position, step % THEN_HOME, line)
            if not is_played or (
                step & THEN_HOME and not take_step(position, step_onto(uncovered, FOUNDATION), line)
            ):
                raise RuntimeError("the optimiser took a step that the plain rules do not allow")
    return line.length < LONGEST_LINE
