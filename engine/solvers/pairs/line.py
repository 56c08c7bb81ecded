"""Turns the cards that a search of pairs takes, step by step, into moves."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import highest, lowest
from solistats.engine.referee.moves import DRAW, PAIR, RECYCLE, Line, append, move_to
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import PACK, suit_of
from solistats.engine.solvers.pairs.layout import Table, stock_of, take, waste_top

Removals: TypeAlias = Record

REMOVALS = record_type(
    length=np.int64,
    steps=(np.int64, PACK),  # each a pair or a king; the line draws until its cards show
    on_sight=(np.int64, PACK),  # by card: a pair or king to remove as soon as it shows, or 0
    last=np.int64,  # after the last step, the line draws on until these cards have left
)


@helper
def clear_removals(removals: Removals, kings: int) -> None:
    """Empty the list, except that these kings are to leave on sight."""
    removals.length = removals.last = 0
    for card in range(PACK):
        removals.on_sight[card] = kings & 1 << card


@helper
def add_removal(removals: Removals, taken: int) -> None:
    removals.steps[removals.length] = taken
    removals.length += 1


@helper
def write_line(table: Table, removals: Removals, line: Line) -> None:
    left, free, time, step = table.talon | table.tableau, table.free, table.start, 0
    line.length = 0
    while left & table.to_clear:
        stock = stock_of(table, left, time)
        showing = free | waste_top(table, left, time) | stock & -stock
        taken = _on_sight(removals, showing)
        if not taken and step == removals.length and not left & removals.last:
            return
        if not taken and step < removals.length and removals.steps[step] & ~showing == 0:
            taken = removals.steps[step]
            step += 1
        if taken:
            left, free = take(table, left, free, taken, 0)
            one, other = table.faces[lowest(taken)], table.faces[highest(taken)]
            append(line, move_to(max(one, other), HOME if one == other else PAIR + suit_of(min(one, other))))
        else:
            time = lowest(stock) + 1 if stock else 0
            append(line, DRAW if stock else RECYCLE)


@helper
def _on_sight(removals: Removals, showing: int) -> int:
    cards = showing
    while cards:
        taken = removals.on_sight[lowest(cards)]
        if taken and taken & ~showing == 0:
            return taken
        cards &= cards - 1
    return 0
