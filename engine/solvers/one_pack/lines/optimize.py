"""Improving a line. A beam search finds better lines, and an exhaustive one, the *proof*, shows the best."""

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
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop, push, queue_type
from solistats.engine.solvers.one_pack.lines.beam_weights import BeamWeights
from solistats.engine.solvers.one_pack.lines.bounds import AIM, survey_blocks
from solistats.engine.solvers.one_pack.lines.next_steps import (
    CHOICE,
    MOST_CHOICES,
    PROGRESS,
    RECYCLING,
    THEN_HOME,
    Extras,
    Listing,
    list_choices,
    packed,
)
from solistats.engine.solvers.one_pack.search.frontier import counter_of
from solistats.engine.solvers.one_pack.search.layout import lay_out
from solistats.engine.solvers.one_pack.search.memory import Memory, bytes_for, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import home_cards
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
_RANKS, _COUNTERS = 2048, 4096
_FAR = 1 << 30

_WAY = record_type(
    step=np.int32, cost=np.int32, bound=np.int32
)  # to a node: its last step, and its whole cost
_LAYER = record_type(queue=queue_type(_RANKS), similar=(np.int16, _COUNTERS))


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
    space: Workspace, weights: BeamWeights, game: Box, width: int, effort: int, cost_to_beat: int, line: Box
) -> tuple[bool, bool, int]:
    """Look for a line that costs less: by a beam search of this `width`, or exhaustively if that is 0.

    Returns whether it wrote one, whether there can be no better, and the positions that it weighed.
    """
    search, aim, progress = search_in(space.memory), space.aim[0], scratch(PROGRESS)
    listing, is_proved = Listing(search.layout, aim, weights, space.choices, progress), False
    aim.is_exact, progress.cost_to_beat, progress.best, progress.weighed = (
        width == 0,
        cost_to_beat,
        NO_NODE,
        0,
    )
    _begin(search, aim, space.ways, game[0])
    _keep_if_best(search, space.ways, listing, 0)  # making no move at all may be best
    if width:
        _beam(search, space.ways, listing, width, effort)
    else:
        is_proved = _prove(search, space.ways, listing, effort)
    if progress.best != NO_NODE and not _write(search, space.ways, progress.best, copy_of(game[0]), line[0]):
        return False, False, progress.weighed
    return progress.best != NO_NODE, is_proved, progress.weighed


@helper
def _begin(search: Search, aim: Record, ways: np.ndarray, start: Position) -> None:
    ordered = 0 if start.rules.reserve else start.talon_size
    state = lay_out(search.layout, start, ordered, 0)
    survey_blocks(aim, start)
    clear_visited(search)
    search.tally.room = len(search.nodes)
    unlaid = unlaid_cards(start) if aim.for_score else 0
    replace_node(search, packed(state, Extras(min(start.waste, ordered), 0, unlaid, 0)))
    search.nodes[0].parent, ways[0].cost = NO_NODE, -start.score if aim.for_score else 0


@inlined
def _admit(search: Search, ways: np.ndarray, listing: Listing, choice: Record) -> int:
    """Make a node for a choice. NO_NODE if its position has been reached as cheaply, or there is no room."""
    earlier = node_of(search, state_of(choice))
    if earlier != NO_NODE and ways[earlier].cost <= choice.cost:
        return NO_NODE
    index = replace_node(search, state_of(choice))
    if index != NO_NODE:
        search.nodes[index].parent = choice.parent
        ways[index].step, ways[index].cost, ways[index].bound = choice.step, choice.cost, choice.bound
        _keep_if_best(search, ways, listing, index)
    return index


@inlined
def _is_won(node: Record) -> bool:
    return home_cards(state_of(node)) & ALL_CARDS == ALL_CARDS


@inlined
def _expand(search: Search, ways: np.ndarray, listing: Listing, index: int) -> None:
    if not _is_won(search.nodes[index]):
        listing.progress.parent = index
        list_choices(listing, state_of(search.nodes[index]), ways[index].cost)


@inlined
def _keep_if_best(search: Search, ways: np.ndarray, listing: Listing, index: int) -> None:
    progress, cost = listing.progress, ways[index].cost
    if cost < progress.cost_to_beat and (_is_won(search.nodes[index]) or not listing.aim.needs_win):
        progress.best, progress.cost_to_beat = index, cost


@helper
def _beam(search: Search, ways: np.ndarray, listing: Listing, width: int, effort: int) -> None:
    """Beam search for a better line. Each step keeps the `width` best positions, with few similar ones."""
    tally, choices, progress, layer, first = (
        search.tally,
        listing.choices,
        listing.progress,
        scratch(_LAYER),
        0,
    )
    for _ in range(_MOST_LAYERS):
        progress.filled = 0
        for index in range(first, tally.nodes):
            if progress.filled + MOST_CHOICES <= len(choices) and progress.weighed < effort:
                _expand(search, ways, listing, index)
        first = tally.nodes
        if not progress.filled:
            return
        _queue_by_rank(layer, choices[: progress.filled])
        while tally.nodes - first < width:
            place = pop(layer.queue, choices)
            if place == NO_NODE:
                break
            counter = counter_of(search, state_of(choices[place])) % _COUNTERS
            if 8 * layer.similar[counter] < width + 16:
                layer.similar[counter] += _admit(search, ways, listing, choices[place]) != NO_NODE


@helper
def _queue_by_rank(layer: Record, choices: np.ndarray) -> None:
    clear_queue(layer.queue)
    for counter in range(_COUNTERS):
        layer.similar[counter] = 0
    least = choices[0].rank
    for choice in choices:
        least = min(least, choice.rank)
    for place in range(len(choices) - 1, -1, -1):
        push(layer.queue, choices, place, choices[place].rank - least)


@helper
def _prove(search: Search, ways: np.ndarray, listing: Listing, effort: int) -> bool:
    """Try every position that could beat the best line, best bound first. Returns whether it finished."""
    progress, queue, least = listing.progress, search.tally.queue, _FAR
    clear_queue(queue)
    push(queue, search.nodes, 0, 0)
    ways[0].bound = -_FAR
    while progress.weighed < effort and not search.tally.overflowed:
        index = pop(queue, search.nodes)
        if index == NO_NODE:
            return True
        if is_replaced(search, index) or ways[index].bound >= progress.cost_to_beat:
            continue
        progress.filled = 0
        _expand(search, ways, listing, index)
        for choice in listing.choices[: progress.filled]:
            prefetch_slot(search, state_of(choice))
            least = min(least, choice.bound) if index == 0 else least
        for choice in listing.choices[: progress.filled]:
            child = _admit(search, ways, listing, choice)
            if child != NO_NODE:
                push(queue, search.nodes, child, max(0, choice.bound - least))
    return False


@helper
def _write(search: Search, ways: np.ndarray, index: int, position: Position, line: Line) -> bool:
    """Write the moves that lead to a node. Returns False if the line would be too long."""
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
            if is_played and step & THEN_HOME:
                is_played = take_step(position, step_onto(uncovered, FOUNDATION), line)
            if not is_played:
                raise RuntimeError("the optimiser took a step that the plain rules do not allow")
    return line.length < LONGEST_LINE
