"""Ordering steps to need few recycles, when draws are single and passes unlimited.

Two steps may swap when they touch no card in common. So each pass through the stock plays every step
that nothing earlier holds up. A card that is wanted only later is *parked* on a column as it goes by,
if the rest of the steps still work.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.game.cards import NO_CARD, Card, Cards, one_lower, only
from solistats.engine.game.legality import can_land
from solistats.engine.game.moves import LONGEST_LINE, Line
from solistats.engine.game.position import TALON, Position, is_column, waste_card
from solistats.engine.game.steps import (
    FOUNDATION,
    FREE_CELL,
    GAP,
    Step,
    beneath,
    destination,
    is_idle,
    rehearse,
    seat_on,
    step_onto,
    stepping_card,
    take_step,
    turn_stock,
)

_TOUCHES = record_type(by_step=(np.int64, LONGEST_LINE))


@helper
def schedule(position: Position, steps: Line, line: Line) -> None:
    """Play all the steps, which are used up, and add the moves to the line."""
    touches = scratch(_TOUCHES)
    if not _survey(copy_of(position), steps, steps.length, touches):
        raise RuntimeError("a step of the plan cannot be played")
    while steps.length:
        length = steps.length
        awaited = _play_ready_steps(position, steps, touches, line)
        while steps.length == length and not _use_waste(position, awaited, steps, touches, line):
            if not turn_stock(position, line):
                raise RuntimeError("the plan needs a pass that the rules do not allow")


@helper
def _play_ready_steps(position: Position, steps: Line, touches: Record, line: Line) -> Cards:
    """Returns the talon cards whose steps wait for nothing but the draws."""
    held_up, awaited, length = 0, 0, steps.length
    steps.length = 0
    for index in range(length):
        step, touched = steps.moves[index], touches.by_step[index]
        card = stepping_card(step)
        if not touched & held_up:
            if position.pile[card] != TALON or card == waste_card(position):
                if touched and not take_step(position, step, line):
                    raise RuntimeError("a reordered step cannot be played")
                continue
            awaited |= only(card)
        held_up |= touched
        steps.moves[steps.length], touches.by_step[steps.length] = step, touched
        steps.length += 1
    return awaited


@helper
def _use_waste(position: Position, awaited: Cards, steps: Line, touches: Record, line: Line) -> bool:
    """Whether the waste's card is awaited, or else has been parked."""
    card = waste_card(position)
    if card == NO_CARD:
        return False
    if awaited & only(card):
        return True
    taken, affected = 0, -1
    for column in range(position.rules.columns):
        if can_land(position, card, column):
            if affected < 0:
                taken, affected = _seats_wanted_before(steps, card)
            seat = seat_on(position, column)
            if not taken & only(seat) and _park(
                position, step_onto(card, seat), steps, affected, touches, line
            ):
                return True
            taken |= only(seat)
    return False


@helper
def _park(position: Position, parking: Step, steps: Line, affected: int, touches: Record, line: Line) -> bool:
    """Park a card if the steps up to its own still work. After that, all lies as it would have."""
    trial, changed = copy_of(position), scratch(_TOUCHES)
    rehearse(trial, parking)
    if not _survey(trial, steps, affected, changed):
        return False
    for index in range(affected):
        touches.by_step[index] = changed.by_step[index]
    return take_step(position, parking, line)


@helper
def _seats_wanted_before(steps: Line, card: Card) -> tuple[Cards, int]:
    """The cards that must be bare before a card's first step (all, if it has none), and that step's count."""
    wanted = 0
    for index in range(steps.length):
        step = steps.moves[index]
        if stepping_card(step) == card:
            return wanted & ~only(GAP), index + 1
        wanted |= only(stepping_card(step) if destination(step) == FOUNDATION else destination(step))
    return -1, 0


@helper
def _survey(position: Position, steps: Line, length: int, touches: Record) -> bool:
    """Play the first steps in order, noting what each touches: nothing, if its card is there already."""
    for index in range(length):
        step = steps.moves[index]
        touches.by_step[index] = 0
        if not is_idle(position, step):
            touches.by_step[index] = _touched_by(position, step)
            if not rehearse(position, step):
                return False
    return True


@helper
def _touched_by(position: Position, step: Step) -> int:
    """The cards that move, and the cards (or gaps, or cells, as one) that they leave and land on."""
    card = stepping_card(step)
    touched, column = only(card), position.pile[card]
    if is_column(column):
        for row in range(position.row[card] + 1, position.heights[column]):
            touched |= only(position.rows[row, column])
    for place in (beneath(position, card), destination(step)):
        if place <= GAP or place == FREE_CELL:
            touched |= only(place)
        elif place == FOUNDATION:
            touched |= one_lower(only(card))
    return touched
