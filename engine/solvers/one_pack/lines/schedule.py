"""Reorders a line's steps to need few recycles, at draw 1 with unlimited passes.

Two steps may swap when they touch no card in common. So each pass through the stock plays every step
that nothing earlier holds up. A card that is wanted only later is *parked* on a column as it goes by,
if the rest of the steps still work.
"""

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import lowest, scratch
from solistats.engine.referee.moves import Line, move_to
from solistats.engine.referee.position import TALON, Position, waste_card
from solistats.engine.referee.rulebook import fills_gap, follows
from solistats.engine.referee.steps import (
    FOUNDATION,
    GAP,
    Step,
    destination,
    pile_for,
    record,
    seat_on,
    step_onto,
    stepping_card,
    take_step,
    turn_stock,
)
from solistats.engine.rules.cards import ALL_CARDS, Card, Cards, only
from solistats.engine.solvers.one_pack.lines.survey import NO_PARKING, TOUCHES, survey
from solistats.engine.solvers.one_pack.search.state import children_of


@helper
def schedule(position: Position, steps: Line, line: Line) -> None:
    """Play all the steps, and add their moves to the line. This empties `steps`."""
    touches = scratch(TOUCHES)
    if not survey(position, NO_PARKING, steps, steps.length, touches):
        raise RuntimeError("a step of the plan cannot be played")
    while steps.length:
        length = steps.length
        awaited = _play_ready_steps(position, steps, touches, line)
        if steps.length == length:
            _draw_until_of_use(position, awaited, steps, touches, line)


@helper
def _play_ready_steps(position: Position, steps: Line, touches: Record, line: Line) -> Cards:
    """Play each step that nothing holds up. Returns the set of talon cards that wait only to be drawn."""
    held_up, awaited, kept = 0, 0, 0
    for index in range(steps.length):
        step, touched = steps.moves[index], touches.by_step[index]
        if not touched & held_up:
            card = stepping_card(step)
            if position.pile[card] != TALON or card == waste_card(position):
                if touched:
                    record(position, move_to(card, pile_for(position, step)), line)
                continue
            awaited |= only(card)
        held_up |= touched
        steps.moves[kept], touches.by_step[kept], kept = step, touched, kept + 1
    steps.length = kept
    return awaited


@inlined
def _draw_until_of_use(position: Position, awaited: Cards, steps: Line, touches: Record, line: Line) -> None:
    """Draw until the waste's top card is one that is awaited, or can be parked."""
    seats = 0
    for column in range(position.rules.columns):
        seats |= only(seat_on(position, column))
    rules = position.rules
    parkable = children_of(seats & ALL_CARDS, rules.build) | (rules.gap_takes if seats & only(GAP) else 0)
    while True:
        card = only(waste_card(position)) if position.waste else 0
        if card & awaited or (
            card & parkable and _park_somewhere(position, lowest(card), steps, touches, line)
        ):
            return
        if not turn_stock(position, line):
            raise RuntimeError("the plan needs a pass that the rules do not allow")


@helper
def _park_somewhere(position: Position, card: Card, steps: Line, touches: Record, line: Line) -> bool:
    taken, affected = _seats_wanted_before(steps, card)
    for column in range(position.rules.columns):
        seat = seat_on(position, column)
        fits = fills_gap(position.rules, card) if seat == GAP else follows(card, seat, position.rules.build)
        if fits and not taken & only(seat):
            if _park(position, step_onto(card, seat), steps, affected, touches, line):
                return True
            taken |= only(seat)
    return False


@helper
def _park(position: Position, parking: Step, steps: Line, affected: int, touches: Record, line: Line) -> bool:
    """Put a talon card on a column early, if the next `affected` steps still work. Returns whether it did.

    The last of those steps moves this card, after which the position is as it would have been.
    """
    changed = scratch(TOUCHES)
    if not survey(position, parking, steps, affected, changed):
        return False
    for index in range(affected):
        touches.by_step[index] = changed.by_step[index]
    return take_step(position, parking, line)


@helper
def _seats_wanted_before(steps: Line, card: Card) -> tuple[Cards, int]:
    """The set of cards that must be bare before a card's first step, and that step's index plus 1.

    If the card has no step, returns the set of all cards, and 0.
    """
    wanted = 0
    for index in range(steps.length):
        step = steps.moves[index]
        if stepping_card(step) == card:
            return wanted & ~only(GAP), index + 1
        wanted |= only(stepping_card(step) if destination(step) == FOUNDATION else destination(step))
    return -1, 0
