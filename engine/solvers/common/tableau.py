"""Which cards cover which, in a game that is won by clearing its tableau.

Each card has a number, and a set of cards is a bit mask of their numbers.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import lowest, scratch
from solistats.engine.limits import MOST_PILES
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import PACK, only, without_lowest

BY_CARD = -1  # for `read_tableau`: each card's number is the card itself, so all must be known
TABLEAU_FIELDS = {  # for a search to put in its own record
    "tableau": np.int64,  # all its cards
    "free": np.int64,  # those that no card covers
    "bottoms": np.int64,  # those that cover no card
    "face_down": np.int64,
    "faces": (np.int8, PACK),  # by number: the card
    "over": (np.int64, PACK),  # the cards that lie directly on it
    "under": (np.int64, PACK),  # the cards that it lies directly on
    "above": (np.int64, PACK),  # all the cards that must leave before it
    "beneath": (np.int64, PACK),  # all the cards that it must leave before
}
_PILES = record_type(overlapped=(np.int64, MOST_PILES))  # by pile: the cards that its bottom card lies on


@helper
def read_tableau(position: Position, first: int, layout: Record) -> None:
    """Fill in a record's TABLEAU_FIELDS. Cards are numbered from `first`, pile by pile and bottom up."""
    overlapped, covered = scratch(_PILES).overlapped, 0
    layout.tableau = layout.bottoms = layout.face_down = 0
    for number in range(PACK):
        layout.over[number] = layout.under[number] = layout.above[number] = layout.beneath[number] = 0
    for pile in range(MOST_PILES):
        overlapped[pile] = 0
    number = first - 1
    for pile in range(position.rules.columns):  # a pile comes after those that it overlaps
        under, cover = overlapped[pile], position.rules.covers[pile]
        for row in range(position.heights[pile]):
            number = position.rows[row, pile] if first == BY_CARD else number + 1
            layout.faces[number] = position.rows[row, pile]
            layout.face_down |= (row < position.face_down[pile]) << number
            _lay_on(layout, number, under)
            under, covered = only(number), covered | under
        if cover and position.heights[pile]:
            overlapped[cover] |= under
            overlapped[cover + 1] |= under
    layout.free = layout.tableau & ~covered


@inlined
def _lay_on(layout: Record, number: int, under: int) -> None:
    layout.tableau |= only(number)
    layout.bottoms |= (under == 0) << number
    beneath = layout.under[number] = under
    while under:
        layout.over[lowest(under)] |= only(number)
        beneath, under = beneath | layout.beneath[lowest(under)], without_lowest(under)
    layout.beneath[number] = beneath
    while beneath:
        layout.above[lowest(beneath)] |= only(number)
        beneath = without_lowest(beneath)


@inlined
def freed_by(layout: Record, number: int, left: int) -> int:
    """The set of cards that are uncovered when card `number` leaves. `left` is the set that remains."""
    freed, under = 0, layout.under[number]
    while under:
        freed |= (under & -under) * (layout.over[lowest(under)] & left == 0)
        under = without_lowest(under)
    return freed
