"""Shifting a run where cards move singly: by way of the free cells, and of gaps that take any card."""

import numpy as np

from solistats.engine.compiled import helper, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.moves import Line, append
from solistats.engine.referee.position import Position, free_cells, is_column
from solistats.engine.referee.steps import (
    FREE_CELL,
    GAP,
    Step,
    destination,
    rehearse,
    step_onto,
    stepping_card,
)

_WAITING = record_type(steps=(np.int64, 64))


@helper
def shift_run(position: Position, step: Step, steps: Line) -> bool:
    """Play and add the single steps that move a card with the run on it. False if there is no room."""
    waiting, size = scratch(_WAITING).steps, 1
    waiting[0] = step
    while size:
        size -= 1
        step = waiting[size]
        column, row = position.pile[stepping_card(step)], position.row[stepping_card(step)]
        length = position.heights[column] - row if is_column(column) else 1
        if length == 1:
            if not rehearse(position, step):
                return False
            append(steps, step)
            continue
        # The upper part waits elsewhere: its top card in a cell, or else as few cards as will do in a gap.
        by_cells, gaps = free_cells(position) + 1, _gaps(position) - (destination(step) == GAP)
        if length <= by_cells:
            upper, rest = 1, FREE_CELL
        elif gaps > 0:
            upper, rest = max(min(by_cells, length - 1), length - (by_cells << gaps - 1)), GAP
        else:
            return False
        card = position.rows[row + length - upper, column]
        waiting[size] = step_onto(card, position.rows[row + length - upper - 1, column])
        waiting[size + 1], waiting[size + 2] = step, step_onto(card, rest)
        size += 3
    return True


@helper
def _gaps(position: Position) -> int:
    gaps = 0
    for column in range(position.rules.columns):
        gaps += position.heights[column] == 0
    return gaps
