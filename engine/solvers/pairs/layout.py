"""A game of pairs as sets of bits: the talon's cards in their order, and then the tableau's.

A *time* is PASS for each recycle since the search's start, plus the number of the stock's top card.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.referee.position import Position, recycles_left
from solistats.engine.rules.cards import KING, PACK, rank_of

Table: TypeAlias = Record

PASS = 64
QUEEN = KING - 1
TABLE = record_type(
    talon=np.int64,
    tableau=np.int64,
    to_clear=np.int64,  # the cards that must leave for a win
    face_down=np.int64,
    free=np.int64,  # of the tableau, at the start
    start=np.int64,  # a time
    end=np.int64,  # the first time that is too late
    ranks=(np.int64, KING + 1),
    firsts=(np.int64, (KING + 1, 5)),  # by rank and number: the first so many of it
    partners=(np.int64, PACK),  # by card, as are the rest
    over=(np.int64, PACK),  # the cards that lie right on it
    under=(np.int64, PACK),
    faces=(np.int8, PACK),
)


@helper
def lay_out(position: Position, table: Table) -> None:
    size = position.talon_size
    table.talon, table.start = (1 << size) - 1, position.waste
    table.end = PASS * (1 + min(recycles_left(position), PACK))
    table.face_down = table.free = 0
    for card in range(PACK):
        table.over[card] = table.under[card] = 0
    for card in range(size):
        table.faces[card] = position.talon[card]
    for column in range(position.rules.columns):
        for row in range(position.heights[column]):
            table.faces[size] = position.rows[row, column]
            table.face_down |= (row < position.face_down[column]) << size
            table.over[size] = _covers(position, column, row, size)
            size += 1
    table.tableau = (1 << size) - 1 & ~table.talon
    table.to_clear = table.tableau | table.talon * position.rules.clear_stock
    for rank in range(KING + 1):
        table.ranks[rank] = table.firsts[rank, 0] = 0
    for card in range(size):
        rank = rank_of(table.faces[card])
        table.ranks[rank] |= 1 << card
        table.firsts[rank, count(table.ranks[rank])] = table.ranks[rank]
    for card in range(size):
        rank, over = rank_of(table.faces[card]), table.over[card]
        table.partners[card] = 0 if rank == KING else table.ranks[QUEEN - rank]
        table.free |= (over == 0) << card & table.tableau
        while over:
            table.under[lowest(over)] |= 1 << card
            over &= over - 1


@helper
def _covers(position: Position, column: int, row: int, card: int) -> int:
    if row + 1 < position.heights[column]:
        return 2 << card
    cover = position.rules.covers[column]
    if cover == 0:
        return 0
    for between in range(column, cover):
        card += position.heights[between]
    return (1 << position.heights[cover] + position.heights[cover + 1]) - 1 << card


@inlined
def take(table: Table, left: int, free: int, taken: int, at_once: int) -> tuple[int, int]:
    """The cards left, and the tableau's free ones. Those of `at_once` leave as soon as they are free."""
    left &= ~taken
    taken = taken & table.tableau | free & at_once
    while taken:
        card = lowest(taken)
        left &= ~(1 << card)
        under = table.under[card] & left
        while under:
            free |= (table.over[lowest(under)] & left == 0) << lowest(under)
            under &= under - 1
        taken = taken & taken - 1 | free & left & at_once
    return left, free & left


@inlined
def waste_top(table: Table, left: int, time: int) -> int:
    """As a set, which may be empty."""
    waste = left & table.talon & (1 << (time & PASS - 1)) - 1
    return 1 << highest(waste) if waste else 0


@inlined
def stock_of(table: Table, left: int, time: int) -> int:
    return left & table.talon & -1 << (time & PASS - 1)


@inlined
def time_at(table: Table, left: int, time: int) -> int:
    """The same time, named after the first card that is still there, or else the talon's end."""
    return (time & -PASS) + lowest(stock_of(table, left, time) | table.talon + 1)
