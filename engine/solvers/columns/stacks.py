"""The *stacks* of cards that a search has met in its columns. Each is stored once, as a card on a shorter
one.

In a fair player's view a card may be NO_CARD, which neither moves nor takes another.
"""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count
from solistats.engine.referee.position import Position, goes_on
from solistats.engine.rules.cards import KING, NO_CARD, PACK, Card, lower_in_suit, only, rank_of
from solistats.engine.solvers.columns.costs import ColumnWeights
from solistats.engine.solvers.common.key_set import KeySet, clear_keys, key_count, number_for_word

GAP = 0  # the stack of no cards
STACK = record_type(
    cards=np.int64,  # a set, with ranks counted from the foundations' base
    under=np.int32,  # the stack without its top card
    run_start=np.int32,  # the stack whose top card is the deepest that can be lifted
    outline=np.int32,  # a hash of the ranks that start its runs
    cost=np.int32,
    top=np.int8,
    height=np.int8,
    lifts=np.int8,  # how many cards can be lifted together
    suited=np.int8,  # how many at the top are a run of one suit
    runs=np.int8,  # how many parts it would be moved in; each face-down card is one
    has_face_down=np.bool_,
)


class Stacks(NamedTuple):
    known: KeySet
    each: np.ndarray  # the STACK records, by number
    start: Position  # where the search began
    costs: ColumnWeights


@helper
def clear_stacks(stacks: Stacks) -> None:
    gap = stacks.each[GAP]
    clear_keys(stacks.known, 1, len(stacks.each))
    number_for_word(stacks.known, -1)
    gap.cards = gap.under = gap.outline = gap.cost = gap.height = gap.lifts = gap.suited = 0
    gap.top, gap.runs, gap.has_face_down = NO_CARD, 0, False


@helper
def room_for_stacks(stacks: Stacks) -> int:
    return len(stacks.each) - key_count(stacks.known)


@helper
def has_met_circle(stacks: Stacks) -> bool:
    """Whether the search met a 13-card run under `wrap`. The "Part runs" rule may then have lost a win."""
    for number in range(key_count(stacks.known) * stacks.start.rules.wrap):
        if stacks.each[number].lifts > KING:
            return True
    return False


@inlined
def put_on(stacks: Stacks, under: int, card: Card, on_face_down: bool) -> int:
    """The number of the stack made by putting `card` on the stack `under`. The caller checks for room."""
    size = key_count(stacks.known)
    number = number_for_word(stacks.known, under << 8 | on_face_down << 7 | card & 127)
    if number == size:
        _describe(stacks, number, under, card, on_face_down)
    return number


@helper
def _describe(stacks: Stacks, number: int, under: int, card: Card, on_face_down: bool) -> None:
    start, stack, below, costs = stacks.start, stacks.each[number], stacks.each[under], stacks.costs
    is_built = goes_on(start, card, below.top, start.rules.build)
    is_unit = goes_on(start, card, below.top, start.rules.unit)
    stack.cards, stack.under, stack.top, stack.height = below.cards, under, card, below.height + 1
    stack.lifts = (card != NO_CARD) + below.lifts * ((is_unit or start.rules.group) and not on_face_down)
    stack.run_start = below.run_start if stack.lifts > 1 else number
    stack.suited = 1 + below.suited * (below.top == card + 4 and not on_face_down)
    stack.runs, stack.has_face_down = below.runs + (stack.lifts <= 1), below.has_face_down or on_face_down
    stack.outline = below.outline
    if on_face_down or not is_built:
        stack.outline = (below.outline + 2 * rank_of(card) + on_face_down + 3) * 0x2545F4914F6CDD1D >> 32
    cost = costs.card + costs.face_down * on_face_down + costs.shut * (on_face_down and below.height == 1)
    cost += costs.short * (13 - stack.suited) // 4
    if under == GAP:
        cost += costs.column + costs.base * (rank_of(card) != KING)
    elif is_built:
        cost += costs.loose * (not is_unit)
    else:
        cost += costs.broken + costs.inverted * (0 <= rank_of(below.top) < rank_of(card))
        cost += costs.king * (rank_of(card) == KING)
    if stack.lifts <= 1 and (costs.covers or costs.blocks):
        cost += costs.covers * (below.has_face_down and not on_face_down) + costs.blocks // stack.runs
    if card != NO_CARD:
        card = (card - 4 * start.base) % PACK
        stack.cards |= only(card)
        cost += costs.buries * count(below.cards & lower_in_suit(card))
        cost += costs.buries_any * (below.cards & only(card & ~3) - 1 != 0)
    stack.cost = below.cost + cost
