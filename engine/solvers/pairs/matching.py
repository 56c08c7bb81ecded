"""Which cards may still leave together. See "Every card needs a partner" in docs/solvers/pairs.md.

Each two ranks that add to 13 have a *grid* of 4 by 4 bits: a row for each suit of the lower rank, and a
column for each suit of the higher. A set bit is a possible pair. A win uses one in each row and column.
"""

from itertools import permutations

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest, scratch
from solistats.engine.rules.cards import KING, PACK, partner_of, rank_of, suit_of
from solistats.engine.solvers.pairs.layout import Table

GRIDS = KING // 2

_MATCHINGS = np.array(
    [sum(1 << 4 * low + high for low, high in enumerate(each)) for each in permutations(range(4))], np.int32
)
_CARDS = record_type(by_face=(np.int64, PACK))


@helper
def write_grids(table: Table, grids: np.ndarray, must_win: bool) -> None:
    """Fill in the grids with the pairs that are possible at the start of a search.

    A card cannot pair with one that must leave before it, nor a tableau card with one already removed.
    """
    by_face = scratch(_CARDS).by_face
    for face in range(PACK):
        by_face[face] = 0
    for card in range(count(table.talon | table.tableau)):
        by_face[table.faces[card]] = 1 << card
    for grid in range(GRIDS):
        pairs = 0
        for bit in range(16):
            low = 4 * grid + bit // 4
            both = by_face[low] | by_face[partner_of(low, bit % 4)]
            if count(both) == 2:
                pairs |= ((table.above[lowest(both)] | table.above[highest(both)]) & both == 0) << bit
            else:
                pairs |= (both & table.tableau == 0) << bit
        grids[grid] = matchable(pairs) if must_win else pairs


@inlined
def place_in_grids(table: Table, card: int, partner: int) -> tuple[int, int]:
    """A pair's grid, and its bit there."""
    low, high = min(table.faces[card], table.faces[partner]), max(table.faces[card], table.faces[partner])
    return rank_of(low), 4 * suit_of(low) + suit_of(high)


@inlined
def once_paired(pairs: int, bit: int) -> int:
    """The grid after a pair is made, when neither of its cards can have another partner."""
    return pairs & ~(0xF << (bit & 12) ^ 0x1111 << (bit & 3))


@inlined
def matchable(pairs: int) -> int:
    """Keep only the pairs of a grid that leave a partner for every other card."""
    kept = 0
    for matching in _MATCHINGS:
        kept |= matching if matching & ~pairs == 0 else 0
    return kept
