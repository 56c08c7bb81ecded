"""What stays fixed in a search of pairs. Cards are numbered: first the talon's in order, then the tableau's.

A set of cards is a bit mask of their numbers. A *time* says how far play has got through the stock: it is
PASS for each recycle since the search's start, plus the number of the stock's top card.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.referee.position import Position, recycles_left
from solistats.engine.rules.cards import KING, PACK, rank_of
from solistats.engine.solvers.common.tableau import TABLEAU_FIELDS, freed_by, read_tableau

Table: TypeAlias = Record

PASS = 64
QUEEN = KING - 1
TABLE = record_type(
    **TABLEAU_FIELDS,
    talon=np.int64,
    to_clear=np.int64,  # the cards that must leave for a win
    start=np.int64,  # a time
    end=np.int64,  # the first time that is too late
    ranks=(np.int64, KING + 1),
    firsts=(np.int64, (KING + 1, 5)),  # by rank and n: the first n cards of that rank
    partners=(np.int64, PACK),  # by card: those that add to 13 with it
)


@helper
def lay_out(position: Position, table: Table) -> None:
    table.talon, table.start = (1 << position.talon_size) - 1, position.waste
    table.end = PASS * (1 + min(recycles_left(position), PACK))
    for card in range(position.talon_size):
        table.faces[card] = position.talon[card]
    read_tableau(position, position.talon_size, table)
    table.to_clear = table.tableau | table.talon * position.rules.clear_stock
    for rank in range(KING + 1):
        table.ranks[rank] = table.firsts[rank, 0] = 0
    for card in range(count(table.talon | table.tableau)):
        rank = rank_of(table.faces[card])
        table.ranks[rank] |= 1 << card
        table.firsts[rank, count(table.ranks[rank])] = table.ranks[rank]
    for card in range(count(table.talon | table.tableau)):
        rank = rank_of(table.faces[card])
        table.partners[card] = 0 if rank == KING else table.ranks[QUEEN - rank]


@inlined
def take(table: Table, left: int, free: int, taken: int, at_once: int) -> tuple[int, int]:
    """Remove some cards, and any of `at_once` that are or come free. Returns the new `left` and `free`."""
    left &= ~taken
    taken = taken & table.tableau | free & at_once
    while taken:
        card = lowest(taken)
        left &= ~(1 << card)
        free |= freed_by(table, card, left)
        taken = taken & taken - 1 | free & left & at_once
    return left, free & left


@inlined
def waste_top(table: Table, left: int, time: int) -> int:
    """The waste's top card as a set, which is empty if the waste is."""
    waste = left & table.talon & (1 << (time & PASS - 1)) - 1
    return 1 << highest(waste) if waste else 0


@inlined
def stock_of(table: Table, left: int, time: int) -> int:
    return left & table.talon & -1 << (time & PASS - 1)


@inlined
def time_at(table: Table, left: int, time: int) -> int:
    """Normalise a time, by moving it on past cards that have gone, to the next card or the talon's end."""
    return (time & -PASS) + lowest(stock_of(table, left, time) | table.talon + 1)
