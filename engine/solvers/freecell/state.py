"""A position of the sprint, called a *spot*; and what a step would do to its cost, without making it."""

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


class Costs(NamedTuple):
    # For each card in a column
    card: int
    broken: int  # it does not lie on a parent
    blocker: int  # there is a lower card beneath it
    above_lowest: int  # for each rank that it is above the lowest there
    over_next: int  # for each card beneath it that goes home next
    low_base: int  # in a gap, for each rank that it is short of a king
    # For each
    cell: int  # in use
    low_cell: int  # rank that a card in one is short of a king
    gap: int
    step: int
    split: int  # of a run
    crowding: int  # doubling of the spots met with the same unmoved cards and foundations
    crowding_squared: int
    # With so little room, in free cells and gaps
    no_room: int
    one_place: int
    # After the first lap
    whim: int  # at random, up to nearly four times this
    wariness: int  # for each lap, and each place short of three


COSTS = Costs(36, 18, 16, 15, 26, 5, 198, -14, -20, 4, 8, 6, 15, 26, 26, 38, 14)  # benchmarks/tune_search.py

SPOT = record_type(
    cost=np.int64,  # over the first spot's, but for its room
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
def read_spot(position: Position, spot: Record) -> None:
    spot.cost = spot.hash = spot.home = spot.celled = spot.exposed = spot.built = spot.gaps = 0
    for column in range(position.rules.columns):
        spot.columns[column], under = 0, GAP
        for card in position.rows[: position.heights[column], column]:
            spot.under[card], spot.column[card] = under, column
            spot.columns[column] |= only(card)
            spot.built |= only(card) if parents_of(card) & only(under) else 0
            under = card
        spot.exposed |= 0 if under == GAP else only(under)
        spot.gaps |= (under == GAP) << column
    for card in range(PACK):
        if position.pile[card] == HOME:
            spot.home, spot.under[card] = spot.home | only(card), FOUNDATION
        if position.pile[card] == CELL:
            spot.celled, spot.under[card], spot.column[card] = spot.celled | only(card), FREE_CELL, 0
    spot.unmoved = -1


@inlined
def parents_of(card: Card) -> Cards:
    return 3 << (card & ~1 ^ OTHER_COLOUR) + 4 if rank_of(card) < KING else 0


@inlined
def hash_after(spot: Record, step: Step) -> int:
    card = stepping_card(step)
    return spot.hash + _mark(step) - _mark(64 * card + spot.under[card])


@inlined
def _mark(step: Step) -> int:
    mixed = (step + 1) * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 31) * 0x2545F4914F6CDD1D


@inlined
def load_of(spot: Record, card: Card) -> Cards:
    """A card that can move, and the run on it."""
    load = only(card)
    while not load & (spot.exposed | spot.celled):
        child = (lowest(load) ^ OTHER_COLOUR) - 4
        load |= only(child if spot.under[child] == lowest(load) else twin_of(child))
    return load


@inlined
def _cost_on(costs: Costs, load: Cards, beneath: Cards, wanted: Cards) -> int:
    cost = count(load) * (costs.card + costs.over_next * count(beneath & wanted))
    least = rank_of(lowest(beneath))
    while load:
        card, load = lowest(load), without_lowest(load)
        above = max(0, rank_of(card) - least)
        cost += costs.blocker * (above > 0) + costs.above_lowest * above
    return cost


@inlined
def cost_of_lifting(costs: Costs, spot: Record, load: Cards) -> int:
    card = highest(load)
    short = KING - rank_of(card)
    if spot.celled & load:
        return -costs.cell - costs.low_cell * short
    beneath = spot.columns[spot.column[card]] ^ load
    cost = -_cost_on(costs, load, beneath, next_home(spot.home))
    if beneath:
        return cost - costs.broken * (spot.built >> card & 1 == 0)
    return cost + costs.gap - costs.low_base * short


@inlined
def cost_of_landing(costs: Costs, spot: Record, load: Cards, onto: int) -> int:
    card = highest(load)
    if onto == FREE_CELL:
        return costs.cell + costs.low_cell * (KING - rank_of(card))
    if onto == GAP:
        return costs.card * count(load) + costs.low_base * (KING - rank_of(card)) - costs.gap
    if onto != FOUNDATION:
        return _cost_on(costs, load, spot.columns[spot.column[onto]], next_home(spot.home))
    over, after = 0, card + 4
    if after < PACK and not spot.celled & only(after):
        column = spot.columns[spot.column[after]] & ~load
        over = count(column)
        while after != GAP:
            over, after = over - 1, spot.under[after]
    return costs.over_next * over


@inlined
def make_step(spot: Record, step: Step, load: Cards) -> None:
    """All but its cost."""
    card, onto = stepping_card(step), destination(step)
    under, source = spot.under[card], spot.column[card]
    spot.hash, spot.unmoved, spot.built = (
        hash_after(spot, step),
        spot.unmoved & ~load,
        spot.built & ~only(card),
    )
    spot.celled, spot.under[card] = spot.celled & ~load | load * (onto == FREE_CELL), onto
    spot.home |= load * (onto == FOUNDATION)
    if onto <= GAP:
        target = lowest(spot.gaps) if onto == GAP else spot.column[onto]
        spot.columns[target], spot.gaps = spot.columns[target] | load, spot.gaps & ~only(target)
        spot.exposed, spot.built = (
            spot.exposed & ~only(onto) | load & -load,
            spot.built | (onto < GAP) << card,
        )
        moved = load
        while moved:
            spot.column[lowest(moved)], moved = target, without_lowest(moved)
    else:
        spot.exposed &= ~load
    if under != FREE_CELL:
        spot.columns[source] ^= load
        spot.exposed, spot.gaps = spot.exposed | (under < GAP) << under, spot.gaps | (under == GAP) << source
