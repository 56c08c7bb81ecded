"""A state of the quick search, and what a step would do to its cost, worked out without making the step."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.limits import SMALL_COLUMNS
from solistats.engine.referee.position import CELL, HOME, Position
from solistats.engine.referee.steps import FOUNDATION, FREE_CELL, GAP, Step, destination, stepping_card
from solistats.engine.rules.cards import (
    KING,
    OTHER_COLOUR,
    PACK,
    Card,
    Cards,
    only,
    rank_of,
    twin_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.search.state import next_home


class FreeCellWeights(NamedTuple):
    """What a state costs. The values are in common/weights.toml."""

    # For each card in a column
    card: int
    broken: int  # it does not lie on a parent
    blocker: int  # there is a lower card beneath it
    above_lowest: int  # for each rank that it is above the lowest card beneath it
    over_next: int  # for each card beneath it that goes home next
    low_base: int  # if it was put in a gap, for each rank that it is below a king
    # For the position
    cell: int  # for each cell in use
    low_cell: int  # for each rank that a card in a cell is below a king
    gap: int  # for each gap
    step: int  # for each step made
    split: int  # for each step that split a run
    no_room: int  # there is no free cell or gap
    one_place: int  # there is just one
    # For the search
    similar: int  # for each doubling of the states met with the same unmoved cards and foundations
    similar_squared: int
    noise: int  # after a restart: a random cost, of up to nearly four times this
    caution: int  # for each restart, and each free cell or gap short of three


STATE = record_type(
    cost=np.int64,  # relative to the first state's, without `no_room` and `one_place`
    hash=np.int64,
    home=np.int64,
    celled=np.int64,
    unmoved=np.int64,
    exposed=np.int64,
    built=np.int64,  # on a parent
    gaps=np.int64,
    columns=(np.int64, SMALL_COLUMNS),
    under=(np.int8, PACK),  # a card, GAP or FREE_CELL
    column=(np.int8, PACK),
)


@helper
def read_state(position: Position, state: Record) -> None:
    state.cost = state.hash = state.home = state.celled = state.exposed = state.built = state.gaps = 0
    for column in range(position.rules.columns):
        state.columns[column], under = 0, GAP
        for card in position.rows[: position.heights[column], column]:
            state.under[card], state.column[card] = under, column
            state.columns[column] |= only(card)
            state.built |= only(card) if parents_of_card(card) & only(under) else 0
            under = card
        state.exposed |= 0 if under == GAP else only(under)
        state.gaps |= (under == GAP) << column
    for card in range(PACK):
        if position.pile[card] == HOME:
            state.home, state.under[card] = state.home | only(card), FOUNDATION
        if position.pile[card] == CELL:
            state.celled, state.under[card], state.column[card] = state.celled | only(card), FREE_CELL, 0
    state.unmoved = -1


@inlined
def parents_of_card(card: Card) -> Cards:
    return 3 << (card & ~1 ^ OTHER_COLOUR) + 4 if rank_of(card) < KING else 0


@inlined
def hash_after(state: Record, step: Step) -> int:
    card = stepping_card(step)
    return state.hash + _mark(step) - _mark(64 * card + state.under[card])


@inlined
def _mark(step: Step) -> int:
    mixed = (step + 1) * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 31) * 0x2545F4914F6CDD1D


@inlined
def load_of(state: Record, card: Card) -> Cards:
    """The set of cards that move when this one does: itself, and the run on it."""
    load = only(card)
    while not load & (state.exposed | state.celled):
        child = (lowest(load) ^ OTHER_COLOUR) - 4
        load |= only(child if state.under[child] == lowest(load) else twin_of(child))
    return load


@inlined
def _cost_on(costs: FreeCellWeights, load: Cards, beneath: Cards, wanted: Cards) -> int:
    cost = count(load) * (costs.card + costs.over_next * count(beneath & wanted))
    least = rank_of(lowest(beneath))
    while load:
        card, load = lowest(load), without_lowest(load)
        above = max(0, rank_of(card) - least)
        cost += costs.blocker * (above > 0) + costs.above_lowest * above
    return cost


@inlined
def cost_of_lifting(costs: FreeCellWeights, state: Record, load: Cards) -> int:
    card = highest(load)
    short = KING - rank_of(card)
    if state.celled & load:
        return -costs.cell - costs.low_cell * short
    beneath = state.columns[state.column[card]] ^ load
    cost = -_cost_on(costs, load, beneath, next_home(state.home))
    if beneath:
        return cost - costs.broken * (state.built >> card & 1 == 0)
    return cost + costs.gap - costs.low_base * short


@inlined
def cost_of_landing(costs: FreeCellWeights, state: Record, load: Cards, onto: int) -> int:
    card = highest(load)
    if onto == FREE_CELL:
        return costs.cell + costs.low_cell * (KING - rank_of(card))
    if onto == GAP:
        return costs.card * count(load) + costs.low_base * (KING - rank_of(card)) - costs.gap
    if onto != FOUNDATION:
        return _cost_on(costs, load, state.columns[state.column[onto]], next_home(state.home))
    over, after = 0, card + 4
    if after < PACK and not state.celled & only(after):
        column = state.columns[state.column[after]] & ~load
        over = count(column)
        while after != GAP:
            over, after = over - 1, state.under[after]
    return costs.over_next * over


@inlined
def make_step(state: Record, step: Step, load: Cards) -> None:
    """Update a state for a step that moves the cards of `load`. The caller updates the cost."""
    card, onto = stepping_card(step), destination(step)
    under, source = state.under[card], state.column[card]
    state.hash = hash_after(state, step)
    state.unmoved, state.built = state.unmoved & ~load, state.built & ~only(card)
    state.celled, state.under[card] = state.celled & ~load | load * (onto == FREE_CELL), onto
    state.home |= load * (onto == FOUNDATION)
    if onto <= GAP:
        target = lowest(state.gaps) if onto == GAP else state.column[onto]
        state.columns[target], state.gaps = state.columns[target] | load, state.gaps & ~only(target)
        state.exposed = state.exposed & ~only(onto) | load & -load
        state.built |= (onto < GAP) << card
        moved = load
        while moved:
            state.column[lowest(moved)], moved = target, without_lowest(moved)
    else:
        state.exposed &= ~load
    if under != FREE_CELL:
        state.columns[source] ^= load
        state.exposed |= (under < GAP) << under
        state.gaps |= (under == GAP) << source
