"""Ordering steps to need few recycles, when draws are single and passes unlimited.

Two steps may swap when they touch no card in common. So each pass through the stock plays every step
that nothing earlier holds up. A card that is wanted only later is *parked* on a column as it goes by,
if the rest of the steps still work.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.game.cards import NO_CARD, Card, only
from solistats.engine.game.moves import LONGEST_LINE, Line, can_land
from solistats.engine.game.position import COLUMNS, TALON, Position, waste_card
from solistats.engine.game.steps import (
    FOUNDATION,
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
from solistats.engine.intrinsics import copy_of, scratch

_TOUCHES = record_type(by_step=(np.int64, LONGEST_LINE))


@helper
def schedule(position: Position, steps: Line, line: Line) -> None:
    """Play all the steps, which are used up, and add the moves to the line."""
    touches, spare = scratch(_TOUCHES), scratch(_TOUCHES)
    if not _survey(copy_of(position), steps, touches):
        raise RuntimeError("a step of the plan cannot be played")
    while steps.length:
        if _play_ready_steps(position, steps, touches, line):
            continue
        if _park(position, steps, spare, line):
            touches, spare = spare, touches
        elif not turn_stock(position, line):
            raise RuntimeError("the plan needs a pass that the rules do not allow")


@helper
def _play_ready_steps(position: Position, steps: Line, touches: Record, line: Line) -> bool:
    held_up, length = 0, steps.length
    steps.length = 0
    for index in range(length):
        step, touched = steps.moves[index] + 0, touches.by_step[index]
        card = stepping_card(step)
        if touched & held_up or (position.pile[card] == TALON and card != waste_card(position)):
            held_up |= touched
            steps.moves[steps.length], touches.by_step[steps.length] = step, touched
            steps.length += 1
        elif touched and not take_step(position, step, line):
            raise RuntimeError("a reordered step cannot be played")
    return steps.length < length


@helper
def _park(position: Position, steps: Line, touches: Record, line: Line) -> bool:
    card = waste_card(position)
    if card == NO_CARD:
        return False
    taken = _seats_wanted_before(steps, card)
    for column in range(COLUMNS):
        seat = seat_on(position, column)
        if not taken & only(seat) and can_land(position, card, column):
            taken |= only(seat)
            trial = copy_of(position)
            rehearse(trial, step_onto(card, seat))
            if _survey(trial, steps, touches):
                return take_step(position, step_onto(card, seat), line)
    return False


@helper
def _seats_wanted_before(steps: Line, card: Card) -> int:
    """The cards that must be bare at some time before a card's first step; every seat, if it has none."""
    wanted = 0
    for index in range(steps.length):
        step = steps.moves[index] + 0
        if stepping_card(step) == card:
            return wanted & ~only(GAP)
        wanted |= only(stepping_card(step) if destination(step) == FOUNDATION else destination(step))
    return -1


@helper
def _survey(position: Position, steps: Line, touches: Record) -> bool:
    """Play the steps in order, noting what each touches: nothing, if its card is there already."""
    for index in range(steps.length):
        step = steps.moves[index] + 0
        touches.by_step[index] = 0
        if not is_idle(position, step):
            touches.by_step[index] = _touched_by(position, step)
            if not rehearse(position, step):
                return False
    return True


@helper
def _touched_by(position: Position, step: Step) -> int:
    """The cards that move, and the cards (or gaps, which count as one) that they leave and land on."""
    card = stepping_card(step)
    touched, column = only(card), position.pile[card]
    if column < COLUMNS:
        for row in range(position.row[card] + 1, position.heights[column]):
            touched |= only(position.columns[column, row] + 0)
    for place in (beneath(position, card), destination(step)):
        if place <= GAP:
            touched |= only(place)
        elif place == FOUNDATION:
            touched |= only(card) >> 4
    return touched
