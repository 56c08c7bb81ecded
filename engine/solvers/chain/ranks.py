"""Tests, by ranks alone, of whether the cards left could all join the chain. See docs/solvers/chain.md."""

from solistats.engine.compiled import helper, inlined
from solistats.engine.rules.cards import ALL_CARDS, CLUBS, KING, PACK, Cards, only, without_lowest
from solistats.engine.solvers.chain.layout import RANKS


@helper
def ranks_in(cards: Cards) -> Cards:
    """The ranks in a set of cards, each given as its club. That is also a tally with one of each."""
    return (cards | cards >> 1 | cards >> 2 | cards >> 3) & CLUBS


@helper
def tally(cards: Cards) -> int:
    """A *tally* of a set of cards: how many it has of each rank, packed in four bits for each rank."""
    pairs = cards - (cards >> 1 & 0x5555555555555)
    return (pairs & 0x3333333333333) + (pairs >> 2 & 0x3333333333333)


@helper
def number_of(tallied: int, rank: int) -> int:
    return tallied >> 4 * rank & 15


@inlined
def each_has_a_seat(cards: int, seats: int, wrap: bool) -> bool:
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
def is_one_walk(cards: int, top: int, ends: Cards, wrap: bool) -> bool:
    """Whether a tally's cards can all be played in turn with no draw, from rank `top` to one of `ends`.

    The ends are given as clubs. Step r joins rank r to the next rank, and `steps` is a tally of how often
    each is taken. "Counting the steps" in the manual explains the arithmetic.
    """
    while ends:
        touching, ends = 2 * cards + only(4 * top) - (ends & -ends), without_lowest(ends)
        steps = (touching + 9 * touching % 17 * ALL_CARDS) // 17
        eights, others = steps >> 3 & CLUBS, ranks_in(steps & 7 * CLUBS)
        unused = 15 * (CLUBS ^ (eights | others))
        from_top = unused >> 4 * top | unused << PACK - 4 * top & ALL_CARDS
        apart = from_top + (from_top & -from_top) & from_top  # the unused steps after their first stretch
        if not (eights & others | apart | (0 if wrap else number_of(~unused, KING))):
            return True
    return False
