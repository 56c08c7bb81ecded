"""Steps: card moves with the draws and the column numbers left out.

A step is `64 * card + onto`, where `onto` is the parent card, GAP, FOUNDATION or FREE_CELL. Plans are made of
steps because a step keeps its meaning when the steps before it are dropped or reordered.
"""

from typing import TypeAlias

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.referee.legality import LEGAL, can_land, can_lift, recycle_fault
from solistats.engine.referee.moves import DRAW, LINE, RECYCLE, Line, Move, append, move_to
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import (
    CELL,
    HOME,
    TALON,
    Position,
    first_gap,
    is_column,
    talon_is_free,
    top_card,
    waste_card,
)
from solistats.engine.rules.cards import NO_CARD, Card, Cards, only

Step: TypeAlias = int

GAP, FOUNDATION, STOCK, FREE_CELL = 52, 53, 54, 55  # what a card can lie on, besides another card


@helper
def step_onto(card: Card, onto: int) -> Step:
    return 64 * card + onto


@helper
def stepping_card(step: Step) -> Card:
    return step >> 6


@helper
def destination(step: Step) -> int:
    return step & 63


@helper
def beneath(position: Position, card: Card) -> int:
    """The card that this one lies on, or else GAP, FOUNDATION, FREE_CELL or STOCK."""
    pile, row = position.pile[card], position.row[card]
    if not is_column(pile):
        return FOUNDATION if pile == HOME else FREE_CELL if pile == CELL else STOCK
    return position.rows[row - 1, pile] if row else GAP


@helper
def is_idle(position: Position, step: Step) -> bool:
    """Whether the card is already where the step would put it. Lying on a face-down card does not count."""
    card = stepping_card(step)
    if beneath(position, card) != destination(step):
        return False
    return destination(step) >= GAP or position.row[card] > position.face_down[position.pile[card]]


@helper
def seat_on(position: Position, column: int) -> int:
    """A column's top card, or GAP if it is empty."""
    return top_card(position, column) if position.heights[column] else GAP


@inlined
def pile_for(position: Position, step: Step) -> int:
    """The pile that a step would put its card on, or -1 if it needs an empty column and there is none."""
    onto = destination(step)
    if onto < GAP:
        return position.pile[onto]
    return HOME if onto == FOUNDATION else CELL if onto == FREE_CELL else first_gap(position)


@inlined
def landing_pile(position: Position, step: Step) -> int:
    """Where a step would put its card, or -1 if the card may not go there."""
    onto, pile = destination(step), pile_for(position, step)
    if onto < GAP and (not is_column(pile) or top_card(position, pile) != onto):
        return -1
    return pile if pile >= 0 and can_land(position, stepping_card(step), pile) else -1


@helper
def record(position: Position, move: Move, line: Line) -> None:
    play(position, move)
    append(line, move)


@helper
def turn_stock(position: Position, line: Line) -> bool:
    """Draw, or else recycle. False if neither is legal."""
    can_draw = position.waste < position.talon_size
    if not can_draw and recycle_fault(position) != LEGAL:
        return False
    record(position, DRAW if can_draw else RECYCLE, line)
    return True


@inlined
def take_step(position: Position, step: Step, line: Line) -> bool:
    """Play a step and any draws that it needs, adding the moves to a line. False if it cannot be played.

    A step that fails changes nothing, with one exception: if drawing never brings its card to the top of the
    waste, those draws stay made.
    """
    card = stepping_card(step)
    pile = landing_pile(position, step)
    if pile < 0:
        return False
    if position.pile[card] == TALON and not position.rules.reserve:
        recycles = position.recycles
        while waste_card(position) != card:
            if not turn_stock(position, line) or position.recycles > recycles + 1:
                return False
    elif not can_lift(position, card):
        return False
    record(position, move_to(card, pile), line)
    return True


@helper
def rehearse(position: Position, step: Step) -> bool:
    """Play a step quickly, only to see whether it can be played.

    The score, and the order of a talon whose cards can all be had at any time, are left wrong.
    """
    if position.pile[stepping_card(step)] == TALON and talon_is_free(position) and not position.rules.reserve:
        position.waste = position.talon_size
        position.talon[position.waste - 1] = stepping_card(step)
    unwanted = scratch(LINE)
    unwanted.length = 0
    return take_step(position, step, unwanted)


@helper
def list_steps(position: Position, worry_back: bool, steps: Line) -> None:
    """List every possible step, using only the first empty column.

    Steps of stock and waste cards that need a draw are listed only once the whole talon is known.
    """
    steps.length = 0
    in_reach = _talon_in_reach(position)
    for card in range(52):
        if in_reach & only(card) or (
            can_lift(position, card) and (worry_back or position.pile[card] != HOME)
        ):
            if can_land(position, card, HOME):
                append(steps, step_onto(card, FOUNDATION))
            tried_gap = False
            for column in range(position.rules.columns):
                seat = seat_on(position, column)
                if can_land(position, card, column) and not (seat == GAP and tried_gap):
                    tried_gap |= seat == GAP
                    append(steps, step_onto(card, seat))
            if can_land(position, card, CELL):
                append(steps, step_onto(card, FREE_CELL))


@helper
def _talon_in_reach(start: Position) -> Cards:
    position, unwanted = copy_of(start), scratch(LINE)
    cards = unwanted.length = 0
    while _is_talon_known(start) and turn_stock(position, unwanted):
        if position.recycles > start.recycles + 1:
            break
        if waste_card(position) != NO_CARD:
            cards |= only(waste_card(position))
    return cards


@helper
def _is_talon_known(position: Position) -> bool:
    return position.talon_size == 0 or position.talon[position.talon_size - 1] != NO_CARD
