"""Every *stack* of cards that a search has met in a column, stored once, as a card on a shorter stack."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, scratch
from solistats.engine.game.cards import KING, NO_CARD, Card, lower_in_suit, only, rank_of
from solistats.engine.game.position import Position, goes_on
from solistats.engine.searchers.column_costs import Costs
from solistats.engine.searchers.key_set import KeySet, clear_keys, key_count, number_for

GAP = 0  # the stack of no cards
STACK = record_type(
    cards=np.int64,  # as a set
    under=np.int32,  # the stack without its top card
    outline=np.int32,  # a hash of the ranks that start its runs
    cost=np.int32,
    top=np.int8,
    height=np.int8,
    lifts=np.int8,  # how many cards can be lifted together
    suited=np.int8,  # how many at the top are a run of one suit
)
_KEY = record_type(words=(np.int64, 1))


class Stacks(NamedTuple):
    known: KeySet
    each: np.ndarray
    start: Position  # for its rules
    costs: Costs


@helper
def clear_stacks(stacks: Stacks) -> None:
    key, gap = scratch(_KEY), stacks.each[GAP]
    clear_keys(stacks.known, 1, len(stacks.each))
    key.words[0] = -1
    number_for(stacks.known, key.words)
    gap.cards = gap.under = gap.outline = gap.cost = gap.height = gap.lifts = gap.suited = 0
    gap.top = NO_CARD


@helper
def room_for_stacks(stacks: Stacks) -> int:
    return len(stacks.each) - key_count(stacks.known)


@inlined
def put_on(stacks: Stacks, under: int, card: Card, on_face_down: bool) -> int:
    """The caller sees to it that there is room."""
    key, size = scratch(_KEY), key_count(stacks.known)
    key.words[0] = under << 8 | on_face_down << 7 | card
    number = number_for(stacks.known, key.words)
    if number == size:
        _describe(stacks, stacks.each[number], under, card, on_face_down)
    return number


@helper
def _describe(stacks: Stacks, stack: Record, under: int, card: Card, on_face_down: bool) -> None:
    below, rules, costs = stacks.each[under], stacks.start.rules, stacks.costs
    is_built, is_unit = (
        goes_on(stacks.start, card, below.top, rules.build),
        goes_on(stacks.start, card, below.top, rules.unit),
    )
    stack.cards, stack.under, stack.top, stack.height = (
        below.cards | only(card),
        under,
        card,
        below.height + 1,
    )
    stack.lifts = 1 + below.lifts * ((is_unit or rules.group) and not on_face_down)
    stack.suited = 1 + below.suited * (below.top == card + 4 and not on_face_down)
    stack.outline = below.outline
    if on_face_down or not is_built:
        stack.outline = (below.outline + 2 * rank_of(card) + on_face_down + 1) * 0x2545F4914F6CDD1D >> 32
    cost = costs.card + costs.face_down * on_face_down
    if under == GAP:
        cost += costs.column + costs.base * (rank_of(card) != KING)
    elif is_built:
        cost += costs.loose * (not is_unit)
    else:
        cost += costs.broken + costs.inverted * (rank_of(below.top) < rank_of(card))
    cost += costs.buries * count(_from_base(stacks, below.cards) & lower_in_suit(_rebased(stacks, card)))
    cost += costs.buries_any * (_from_base(stacks, below.cards) & only(_rebased(stacks, card) & ~3) - 1 != 0)
    stack.cost = below.cost + cost


@helper
def _rebased(stacks: Stacks, card: Card) -> Card:
    """As if the foundations started from the aces."""
    return (card - 4 * stacks.start.base) % 52


@helper
def _from_base(stacks: Stacks, cards: int) -> int:
    return cards >> 4 * stacks.start.base | cards << 52 - 4 * stacks.start.base
