"""Tests, by ranks alone, of whether the cards left could all join the chain. See docs/solvers/chain.md."""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.rules.cards import ALL_CARDS, KING, Cards
from solistats.engine.solvers.chain.layout import RANKS, of_rank

_ALL_RANKS = (1 << RANKS) - 1
_EVEN_RANKS = 0b1010101010101
_STEPS = record_type(used=(np.int64, RANKS), reached=(np.int64, RANKS))  # by step: sets of last ranks


@inlined
def could_clear(layout: Record, left: Cards, top: int, time: int) -> bool:
    if time == layout.draws:
        return _is_one_walk(tally(left), top, left if layout.cells else left & layout.bottoms, layout.wrap)
    seats = tally(left | layout.stock[time]) + (1 << 4 * top)
    return _each_has_a_seat(tally(left), seats, layout.wrap)


@helper
def tally(cards: Cards) -> int:
    """A *tally* of a set of cards: how many it has of each rank, packed in four bits for each rank."""
    pairs = cards - (cards >> 1 & 0x5555555555555)
    return (pairs & 0x3333333333333) + (pairs >> 2 & 0x3333333333333)


@helper
def number_of(tallied: int, rank: int) -> int:
    return tallied >> 4 * rank & 15


@inlined
def _each_has_a_seat(cards: int, seats: int, wrap: bool) -> bool:
    """Whether each card can follow a different card of a neighbouring rank. Both arguments are tallies."""
    above, spare, short = seats_above(seats, wrap), number_of(seats, KING) * wrap, 0
    for _ in range(1 + wrap):
        for rank in range(0, RANKS, 2):
            spare = number_of(above, rank) + min(0, spare - number_of(cards, rank))
            short |= spare
        spare = spare if wrap else number_of(seats, 0)
        for rank in range(1, RANKS, 2):
            spare = number_of(above, rank) + min(0, spare - number_of(cards, rank))
            short |= spare
    return short >= 0


@helper
def seats_above(seats: int, wrap: bool) -> int:
    return seats >> 4 | number_of(seats, 0) * wrap << 4 * KING


@helper
def seats_below(seats: int, wrap: bool) -> int:
    return seats << 4 & ALL_CARDS | number_of(seats, KING) * wrap


@inlined
def _is_one_walk(cards: int, top: int, last_cards: Cards, wrap: bool) -> bool:
    """Whether the ranks can all be played in turn with no draw. Step r joins rank r to the next rank."""
    steps, ends, twice, cards = scratch(_STEPS), 0, 0, 2 * cards + (1 << 4 * top)
    for rank in range(RANKS):
        ends |= (last_cards & of_rank(rank) != 0) << rank
        twice = number_of(cards, rank) - twice
    for step in range(RANKS):
        twice = 2 * number_of(cards, step) - twice  # the step is taken (twice ± 1) / 2 times
        more = (_EVEN_RANKS << step + 1 | _EVEN_RANKS >> KING - step) & _ALL_RANKS ^ _ALL_RANKS
        ends &= _ALL_RANKS if twice > 0 else more if twice == -1 else 0
        steps.used[step] = _ALL_RANKS if twice > 1 else more if twice == 1 else 0
    if not wrap:
        ends &= ~steps.used[KING]
    if not ends:
        return False
    upwards = downwards = ends
    step = top
    for _ in range(RANKS):
        upwards &= steps.used[step]
        steps.reached[step] = upwards
        step = step + 1 if step < KING else 0
    for _ in range(RANKS):
        step = step - 1 if step else KING
        downwards &= steps.used[step]
        ends &= downwards | steps.reached[step] | ~steps.used[step]
    return ends != 0
