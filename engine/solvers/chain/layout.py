"""A position of a chain game, as its search reads it. A *time* is how many cards have been drawn since."""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.position import Position, chain_card
from solistats.engine.rules.cards import ACES, KING, PACK, Card, Cards, only, rank_of, without_lowest

RANKS = KING + 1
NEVER = PACK  # a time
LOAD_BITS = 6
LAYOUT = record_type(
    cards=np.int64,  # of the tableau
    free=np.int64,
    face_down=np.int64,
    bottoms=np.int64,  # the cards that cover none
    top=np.int64,  # the chain's rank
    draws=np.int64,  # that may be made
    wrap=np.bool_,
    over=(np.int64, PACK),  # by card, those that lie directly on it
    under=(np.int64, PACK),
    loads=(np.int64, LOAD_BITS),  # by bit, the cards for which it is set in the number that they bury
    down=(np.int8, RANKS),  # by rank, its neighbours, which are the same if it has only one
    up=(np.int8, RANKS),
    takes=(np.int64, RANKS),  # the cards that go on a rank
    stock=(np.int64, PACK),  # by time, the cards yet to be drawn
    stock_takes=(np.int64, PACK),  # the cards that go on one of those
    wait=(np.int8, (PACK, RANKS)),  # by time and rank, the next time that a draw gives it a neighbour
)


@helper
def of_rank(rank: int) -> Cards:
    return ACES << 4 * rank


@helper
def lay_out(layout: Record, position: Position, draws: int) -> None:
    """With only the first so many cards of the stock."""
    wrap = position.rules.wrap
    layout.top, layout.draws, layout.wrap = rank_of(chain_card(position)), draws, wrap
    for rank in range(RANKS):
        layout.down[rank] = rank - 1 if rank > 0 else KING if wrap else 1
        layout.up[rank] = rank + 1 if rank < KING else 0 if wrap else KING - 1
        layout.takes[rank] = of_rank(layout.down[rank]) | of_rank(layout.up[rank])
    _read_stock(layout, position)
    _read_tableau(layout, position)
    _weigh(layout)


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
def _read_tableau(layout: Record, position: Position) -> None:
    layout.cards = layout.free = layout.face_down = 0
    for card in range(PACK):
        layout.over[card] = layout.under[card] = 0
    for pile in range(position.rules.columns):
        cover = position.rules.covers[pile]
        for row in range(position.heights[pile]):
            card = position.rows[row, pile]
            if row + 1 < position.heights[pile]:
                _cover(layout, card, position.rows[row + 1, pile])
            for other in range(cover, cover + 2):
                if cover and position.heights[other]:
                    _cover(layout, card, position.rows[0, other])
            layout.cards |= only(card)
            layout.free |= only(card) * (layout.over[card] == 0)
            layout.face_down |= only(card) * (row < position.face_down[pile])


@helper
def _cover(layout: Record, card: Card, cover: Card) -> None:
    layout.over[card] |= only(cover)
    layout.under[cover] |= only(card)


@helper
def _weigh(layout: Record) -> None:
    layout.bottoms = 0
    for bit in range(LOAD_BITS):
        layout.loads[bit] = 0
    for card in range(PACK):
        buried = pending = layout.under[card]
        while pending:
            more = layout.under[lowest(pending)] & ~buried
            buried, pending = buried | more, without_lowest(pending) | more
        layout.bottoms |= only(card) * (buried == 0)
        for bit in range(LOAD_BITS):
            layout.loads[bit] |= only(card) * (count(buried) >> bit & 1)
