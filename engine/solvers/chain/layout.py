"""What stays fixed in a search of a chain game. A *time* is the number of draws since the search's start.

A card goes to a cell only when one beneath it is about to be played. So the cards that are left tell which of
them are in cells, and `tableau` and `free` include those that start there.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.position import Position, chain_card
from solistats.engine.rules.cards import (
    ACES,
    CLUBS,
    KING,
    NO_CARD,
    PACK,
    Cards,
    only,
    rank_of,
    without_lowest,
)
from solistats.engine.solvers.common.tableau import BY_CARD, TABLEAU_FIELDS, read_tableau

RANKS = KING + 1
NEVER = PACK  # a time
UNLIMITED = 2 * PACK
LOAD_BITS = 6
LAYOUT = record_type(
    **TABLEAU_FIELDS,
    draws=np.int64,  # how many may be made
    spare=np.int64,  # the most draws and moves to cells that may be made in all, or UNLIMITED
    cells=np.int64,
    held=np.int64,  # the cards that start in cells
    wrap=np.bool_,
    tops=np.int64,  # the ranks that may be on top of the chain at the start, each given as its club
    last_cards=np.int64,  # those that may end a win
    unlinked=np.int64,  # the cards that lie on none of a neighbouring rank
    loads=(np.int64, LOAD_BITS),  # entry b: the cards whose count of cards beneath has bit b set
    down=(np.int8, RANKS),  # by rank: the ranks below and above; at an end, its one neighbour twice
    up=(np.int8, RANKS),
    takes=(np.int64, RANKS),  # the cards that go on a rank
    stock=(np.int64, PACK),  # by time, the cards yet to be drawn
    stock_takes=(np.int64, PACK),  # the cards that go on one of those
    wait=(np.int8, (PACK, RANKS)),  # by time and rank: when a draw next lets that rank be played
)


@helper
def of_rank(rank: int) -> Cards:
    return ACES << 4 * rank


@helper
def lay_out(layout: Record, position: Position, spare: int, is_backwards: bool) -> None:
    """Fill in the layout of a position, for lines with at most `spare` moves that clear no card."""
    wrap, top = position.rules.wrap, rank_of(chain_card(position))
    layout.wrap, layout.cells = wrap, position.rules.cells
    layout.spare, layout.draws = spare, min(spare, position.talon_size)
    for rank in range(RANKS):
        layout.down[rank] = rank - 1 if rank > 0 else KING if wrap else 1
        layout.up[rank] = rank + 1 if rank < KING else 0 if wrap else KING - 1
        layout.takes[rank] = of_rank(layout.down[rank]) | of_rank(layout.up[rank])
    _read_stock(layout, position)
    read_tableau(position, BY_CARD, layout)
    layout.held = layout.unlinked = 0
    for card in position.cells:
        layout.held |= 0 if card == NO_CARD else only(card)
    layout.tableau, layout.free = layout.tableau | layout.held, layout.free | layout.held
    layout.tops, layout.last_cards = only(4 * top), layout.tableau if layout.cells else layout.bottoms
    if is_backwards:  # the tableau is turned upside down
        layout.tops, layout.last_cards = CLUBS, layout.free & layout.takes[top]
        layout.free, layout.bottoms = layout.bottoms, layout.free
        for card in range(PACK):
            layout.over[card], layout.under[card] = layout.under[card], layout.over[card]
            layout.above[card], layout.beneath[card] = layout.beneath[card], layout.above[card]
    for card in range(PACK):
        layout.unlinked |= (layout.under[card] & layout.takes[rank_of(card)] == 0) << card
    for bit in range(LOAD_BITS):
        layout.loads[bit] = 0
        for card in range(PACK):
            layout.loads[bit] |= (count(layout.beneath[card]) >> bit & 1) << card


@helper
def _read_stock(layout: Record, position: Position) -> None:
    layout.stock[layout.draws] = layout.stock_takes[layout.draws] = 0
    for rank in range(RANKS):
        layout.wait[layout.draws, rank] = NEVER
    for time in range(layout.draws - 1, -1, -1):
        card = position.talon[time]
        takes = layout.takes[rank_of(card)]
        layout.stock[time] = layout.stock[time + 1] | only(card)
        layout.stock_takes[time] = layout.stock_takes[time + 1] | takes
        for rank in range(RANKS):
            layout.wait[time, rank] = time + 1 if takes & of_rank(rank) else layout.wait[time + 1, rank]


@helper
def in_cells(layout: Record, left: Cards) -> Cards:
    """Of the cards left, those that started in cells or lay over a card that has been played."""
    held, gone = layout.held, layout.tableau & ~left
    while gone:
        held, gone = held | layout.above[lowest(gone)], without_lowest(gone)
    return held & left


@helper
def within_reach(layout: Record, left: Cards, held: Cards, lifts: int) -> Cards:
    """The cards left that could be played after at most `lifts` more moves to cells."""
    reached, cards = held, left & ~held
    while cards:
        reached |= (cards & -cards) * (count(layout.above[lowest(cards)] & left & ~held) <= lifts)
        cards = without_lowest(cards)
    return reached
