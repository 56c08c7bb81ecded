"""Turns the cards that a search of pairs takes, step by step, into moves."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import highest, lowest
from solistats.engine.referee.moves import DRAW, PAIR, RECYCLE, Line, append, move_to
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import PACK, suit_of
from solistats.engine.solvers.pairs.layout import Table, stock_of, take, waste_top

Plan: TypeAlias = Record

PLAN = record_type(
    length=np.int64,
    steps=(np.int64, PACK),  # each a pair or a king, which the stock is drawn for
    on_sight=(np.int64, PACK),  # by card: the pair or king that it is to leave as whenever it can, or 0
    last=np.int64,  # the cards that draws are to bring in sight after the last step
)


@helper
def clear_plan(plan: Plan, kings: int) -> None:
    """But for these kings, which are to leave on sight."""
    plan.length = plan.last = 0
    for card in range(PACK):
        plan.on_sight[card] = kings & 1 << card


@helper
def add_to_plan(plan: Plan, taken: int) -> None:
    plan.steps[plan.length] = taken
    plan.length += 1


@helper
def write_line(table: Table, plan: Plan, line: Line) -> None:
    left, free, time, step = table.talon | table.tableau, table.free, table.start, 0
    line.length = 0
    while left & table.to_clear:
        stock = stock_of(table, left, time)
        showing = free | waste_top(table, left, time) | stock & -stock
        taken = _on_sight(plan, showing)
        if not taken and step == plan.length and not left & plan.last:
            return
        if not taken and step < plan.length and plan.steps[step] & ~showing == 0:
            taken = plan.steps[step]
            step += 1
        if taken:
            left, free = take(table, left, free, taken, 0)
            one, other = table.faces[lowest(taken)], table.faces[highest(taken)]
            append(line, move_to(max(one, other), HOME if one == other else PAIR + suit_of(min(one, other))))
        else:
            time = lowest(stock) + 1 if stock else 0
            append(line, DRAW if stock else RECYCLE)


@helper
def _on_sight(plan: Plan, showing: int) -> int:
    cards = showing
    while cards:
        taken = plan.on_sight[lowest(cards)]
        if taken and taken & ~showing == 0:
            return taken
        cards &= cards - 1
    return 0
