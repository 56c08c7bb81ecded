"""Works out which cards each step touches, and whether the steps still work with one more card on a column.

The steps are known to be legal without that card, and every talon card can be reached. So it is enough to
follow what lies on what, which is far quicker than asking the referee.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.moves import LONGEST_LINE, Line
from solistats.engine.referee.position import CELL, HOME, Position
from solistats.engine.referee.rulebook import follows
from solistats.engine.referee.steps import FOUNDATION, FREE_CELL, GAP, STOCK, Step, destination, stepping_card
from solistats.engine.rules.cards import PACK, Card, one_lower, only

TOUCHES = record_type(by_step=(np.int64, LONGEST_LINE))
NO_PARKING, _BLOCKED, _BARE = -1, -1, 63

_STACKING = record_type(
    face_down=np.int64,
    gaps=np.int64,
    under=(np.int8, PACK),
    over=(np.int8, 64),  # by card: what lies on it; the entries past 51 only absorb writes
)
_PLACES = only(GAP + 1) - 1 | only(FREE_CELL)


@helper
def survey(position: Position, parking: Step, steps: Line, length: int, touches: Record) -> bool:
    """Fill in `touches` for the first `length` steps, after any `parking` step. False if one is blocked."""
    stacking = scratch(_STACKING)
    _read(position, stacking)
    if parking != NO_PARKING:
        _take(position.rules, stacking, parking)
    for index in range(length):
        touches.by_step[index] = _take(position.rules, stacking, steps.moves[index])
        if touches.by_step[index] == _BLOCKED:
            return False
    return True


@inlined
def _read(position: Position, stacking: Record) -> None:
    stacking.face_down = stacking.gaps = 0
    for card in range(PACK):
        pile = position.pile[card]
        stacking.under[card] = FOUNDATION if pile == HOME else FREE_CELL if pile == CELL else STOCK
        stacking.over[card] = _BARE
    for column in range(position.rules.columns):
        under = GAP
        for row in range(position.heights[column]):
            card = position.rows[row, column]
            stacking.under[card], stacking.over[under], under = under, card, card
            stacking.face_down |= (row < position.face_down[column]) << card
        stacking.gaps += under == GAP


@inlined
def _take(rules: Record, stacking: Record, step: Step) -> int:
    """Make a step, and return what it *touches*: the cards that move, and what they leave and land on.

    All gaps count as one thing, as do all cells. A step whose card is there already touches nothing. A step
    that cannot be made returns _BLOCKED.
    """
    card, onto = stepping_card(step), destination(step)
    under, load, top = stacking.under[card], only(card), card
    is_on_face_up = stacking.face_down >> under & 1 == 0
    if under == onto and is_on_face_up:
        return 0
    while stacking.over[top] != _BARE:
        if onto > GAP or not (rules.group or follows(stacking.over[top], top, rules.unit)):
            return _BLOCKED
        top = stacking.over[top]
        load |= only(top)
    stacking.gaps -= onto == GAP
    if (onto < GAP) & ((stacking.over[onto] != _BARE) | (top == onto)) | (stacking.gaps < 0):
        return _BLOCKED
    if rules.whole_run and onto != FOUNDATION and is_on_face_up and _is_parent(rules, card, under):
        return _BLOCKED
    stacking.gaps += under == GAP
    stacking.face_down &= ~only(under)
    stacking.over[under], stacking.over[onto], stacking.under[card] = _BARE, card, onto
    ends = only(under) | only(onto)
    return load | ends & _PLACES | one_lower(only(card)) * (ends >> FOUNDATION & 1)


@helper
def _is_parent(rules: Record, card: Card, under: int) -> bool:
    return under < GAP and follows(card, under, rules.build)
