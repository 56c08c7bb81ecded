"""A state of the quick search, and what a step would do to its cost, worked out without making the step."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.limits import SMALL_COLUMNS
from solistats.engine.referee.position import CELL, HOME, Position
from solistats.engine.referee.steps import FOUNDATION, FREE_CELL, GAP, Step, destination, stepping_card
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KING,
    OTHER_COLOUR,
    PACK,
    Card,
    Cards,
    one_lower,
    only,
    rank_of,
    recoloured,
    twins_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.search.state import next_home


class FreeCellWeights(NamedTuple):
    """What a state costs. The values are in common/weights.toml."""

    card: int  # for each card that is not home
    # For each card in a column
    broken: int  # it does not lie on a parent
    blocker: int  # there is a lower card beneath it
    above_lowest: int  # for each rank that it is above the lowest card beneath it
    over_next: int  # for each card beneath it that goes home next
    # For the position
    cell: int  # for each cell in use
    low_cell: int  # for each rank that a card in a cell is below a king
    gap: int  # for each gap
    step: int  # for each step made
    split: int  # for each step that split a run
    no_room: int  # there is no free cell or gap
    # For the search
    similar: int  # for each doubling of the states searched with the same unmoved cards and foundations
    similar_squared: int
    repeated: int  # for each doubling of the times that the search has made the same step
    noise: int  # after a restart: a random cost, of up to nearly four times this
    caution: int  # for each restart, and each free cell or gap short of three


_NO_COLUMN = SMALL_COLUMNS  # the column of a card in a cell, which always stays empty
STATE = record_type(
    cost=np.int64,  # relative to the first state's, without `no_room`
    hash=np.int64,
    home=np.int64,
    celled=np.int64,
    unmoved=np.int64,
    exposed=np.int64,
    built=np.int64,  # on a parent
    movable=np.int64,  # in a cell, or in the run at the top of a column
    gaps=np.int64,
    columns=(np.int64, SMALL_COLUMNS + 1),
    under=(np.int8, PACK),  # a card, GAP or FREE_CELL
    column=(np.int8, PACK),
)


@helper
def read_state(position: Position, state: Record) -> None:
    state.cost = state.hash = state.home = state.celled = state.exposed = state.built = state.gaps = 0
    state.unmoved, state.movable, state.columns[_NO_COLUMN] = -1, 0, 0
    for column in range(position.rules.columns):
        state.columns[column], under = 0, GAP
        for card in position.rows[: position.heights[column], column]:
            state.under[card], state.column[card] = under, column
            state.columns[column] |= only(card)
            state.built |= only(card) & children_of(only(under))
            under = card
        _uncover(state, under)
        state.gaps |= (under == GAP) << column
    for card in range(PACK):
        if position.pile[card] == HOME:
            state.home, state.under[card] = state.home | only(card), FOUNDATION
        if position.pile[card] == CELL:
            state.celled |= only(card)
            state.under[card], state.column[card] = FREE_CELL, _NO_COLUMN
    state.movable |= state.celled


@inlined
def _uncover(state: Record, card: int) -> None:
    """Make a card the top of its column. It may also be GAP or FREE_CELL, which changes nothing."""
    state.exposed |= only(card) & ALL_CARDS
    while state.built & ~state.movable & only(card):
        state.movable, card = state.movable | only(card), state.under[card]
    state.movable |= only(card) & ALL_CARDS


@inlined
def parents_of_card(card: Card) -> Cards:
    """For a king, the result holds no real card."""
    return 3 << (card & ~1 ^ OTHER_COLOUR) + 4


@inlined
def children_of(cards: Cards) -> Cards:
    return one_lower(recoloured(cards | twins_of(cards)))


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
    return only(card) | state.columns[state.column[card]] & state.movable & only(card) - 1


@inlined
def _cost_on(costs: FreeCellWeights, state: Record, load: Cards, onto: int, beneath: Cards) -> int:
    """What a run costs where it lies on `onto`, with these cards beneath it."""
    rank, length = rank_of(highest(load)), count(load)
    above = max(0, rank - rank_of(lowest(beneath)))  # and one less for each later card of the run
    blockers = min(above, length)
    cost = length * (costs.card + costs.over_next * count(beneath & next_home(state.home)))
    cost += costs.blocker * blockers + costs.above_lowest * (blockers * (2 * above + 1 - blockers) >> 1)
    cost += (costs.cell + costs.low_cell * (KING - rank)) & -(onto == FREE_CELL)
    return cost - (costs.gap & -(onto == GAP))


@inlined
def cost_of_step(costs: FreeCellWeights, state: Record, load: Cards, onto: int) -> int:
    """How much a state's cost rises when the cards of `load` move."""
    card = highest(load)
    under, is_built = state.under[card], state.built >> card & 1
    cost = (costs.split + costs.broken) * is_built - costs.broken * (under < GAP)
    beneath = state.columns[state.column[card]] & ~load
    cost -= _cost_on(costs, state, load, under, beneath)
    if onto != FOUNDATION:
        beneath = state.columns[state.column[onto]] if onto < GAP else 0
        return cost + _cost_on(costs, state, load, onto, beneath)
    over, after = 0, card + 4
    if after < PACK and not state.celled & only(after):
        over = count(state.columns[state.column[after]] & ~load)
        while after != GAP:
            over, after = over - 1, state.under[after]
    return cost + costs.over_next * over


@helper
def make_step(state: Record, step: Step, load: Cards) -> None:
    """Update a state for a step that moves the cards of `load`. The caller updates the cost."""
    card, onto = stepping_card(step), destination(step)
    under, source, target = state.under[card], state.column[card], _NO_COLUMN
    state.hash = hash_after(state, step)
    state.unmoved, state.built = state.unmoved & ~load, state.built & ~only(card) | (onto < GAP) << card
    state.celled, state.under[card] = state.celled & ~load | load * (onto == FREE_CELL), onto
    state.home |= load * (onto == FOUNDATION)
    state.exposed, state.movable = state.exposed & ~(load | only(onto)), state.movable & ~state.home
    state.columns[source] &= ~load
    if onto <= GAP:
        target = lowest(state.gaps) if onto == GAP else state.column[onto]
        state.columns[target], state.gaps = state.columns[target] | load, state.gaps & ~only(target)
        state.exposed |= load & -load
    while load:
        state.column[lowest(load)], load = target, without_lowest(load)
    state.gaps |= (under == GAP) << source
    _uncover(state, under)
