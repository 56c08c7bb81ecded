"""Which cards may yet leave together. See docs/solvers/pairs.md.

A *grid* has a bit for each of the 16 pairs of two ranks that add to 13, by the lower card's suit and the
higher's. A win picks one bit in each row and column of each grid.
"""

from itertools import permutations

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, scratch
from solistats.engine.rules.cards import KING, PACK, partner_of, rank_of, suit_of
from solistats.engine.solvers.pairs.layout import Table

GRIDS = KING // 2

_MATCHINGS = np.array(
    [sum(1 << 4 * low + high for low, high in enumerate(each)) for each in permutations(range(4))], np.int32
)
_CARDS = record_type(above=(np.int64, PACK), by_face=(np.int64, PACK))


@helper
def write_grids(table: Table, grids: np.ndarray, must_win: bool) -> None:
    """No card leaves with one that lies above it. Cards that are gone match only those that may stay."""
    cards = scratch(_CARDS)
    for face in range(PACK):
        cards.by_face[face] = 0
    for card in range(count(table.talon | table.tableau) - 1, -1, -1):
        face, over = table.faces[card], table.over[card]
        cards.by_face[face], above = 1 << card, over
        while over:
            above |= cards.above[table.faces[lowest(over)]]
            over &= over - 1
        cards.above[face] = above
    for grid in range(GRIDS):
        pairs = 0
        for bit in range(16):
            low = 4 * grid + bit // 4
            high = partner_of(low, bit % 4)
            both = cards.by_face[low] | cards.by_face[high]
            if count(both) == 2:
                pairs |= ((cards.above[low] | cards.above[high]) & both == 0) << bit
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
    """Neither card can have another partner."""
    return pairs & ~(0xF << (bit & 12) ^ 0x1111 << (bit & 3))


@inlined
def matchable(pairs: int) -> int:
    """Those of a grid's pairs that leave a partner for every other card."""
    kept = 0
    for matching in _MATCHINGS:
        kept |= matching if matching & ~pairs == 0 else 0
    return kept
