"""Listing, in a game of pairs or chains, every position that can be reached before the next draw.

Each card in play has a numbered *place*: the tableau's from the bottom up, then the talon's. A set of places
is a bit mask. A *blank* is a place whose card is not known; it can come free, but is never played.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import highest, lowest
from solistats.engine.limits import MOST_PILES
from solistats.engine.referee.moves import PAIR, Move, move_to
from solistats.engine.referee.position import HOME, UNSEEN, Position, chain_card
from solistats.engine.referee.rulebook import PAIRS
from solistats.engine.rules.cards import KING, NO_CARD, PACK, only, rank_of, suit_of, without_lowest

MOST_NODES = 200
NO_RANK = KING + 1  # which no card has

NODE = record_type(
    left=np.int64,  # the places that still hold a card
    free=np.int64,  # the tableau's places that nothing covers
    worth=np.int64,
    move=np.int32,  # the one that led here
    before=np.int16,  # the node that it was made from
    shows=np.int16,  # the first node on the way here that freed a blank, or 0
    moves=np.int8,
    top=np.int8,  # the rank of the chain's top card
)
SEARCH = record_type(
    tableau=np.int64,
    to_clear=np.int64,  # the places that must be cleared for a win
    waste=np.int64,
    stock=np.int64,
    blanks=np.int64,
    of_rank=(np.int64, NO_RANK + 1),
    matches=(np.int64, NO_RANK + 1),  # by rank: the places that pair with it, or follow it on the chain
    covers=(np.int64, PACK),  # the places that must be cleared before each
    buries=(np.int64, PACK),  # the places that cannot be cleared until each is
    cards=(np.int8, PACK),
    tops=(np.int8, MOST_PILES),
    unseen=(np.int8, NO_RANK + 1),  # how many of each rank
    pairs=np.bool_,
    wrap=np.bool_,
    size=np.int64,
    nodes=(NODE, MOST_NODES),  # the positions in reach, nearest first
)


@helper
def begin_search(view: Position, search: Record) -> None:
    """Give the view's cards their places, and make the view the search's first node."""
    search.pairs, search.wrap, search.blanks = view.rules.goal == PAIRS, view.rules.wrap, 0
    for rank in range(NO_RANK + 1):
        search.of_rank[rank] = search.unseen[rank] = search.matches[rank] = 0
    for card in range(PACK):
        search.unseen[rank_of(card)] += view.pile[card] == UNSEEN
    places = 0
    for column in range(view.rules.columns):
        bottom, end = places, places + view.heights[column]
        for place in range(bottom, end):
            _note_card(search, place, view.rows[place - bottom, column])
            search.covers[place], search.buries[place] = (
                only(end) - only(place + 1),
                only(place) - only(bottom),
            )
        search.tops[column], places = end - 1, end
    _note_overlaps(view, search)
    for index in range(view.talon_size):
        _note_card(search, places + index, view.talon[index])
    search.tableau, search.waste = only(places) - 1, only(view.waste) - 1 << places
    search.stock = only(places + view.talon_size) - only(places + view.waste)
    search.to_clear = search.tableau | (search.waste | search.stock) * view.rules.clear_stock
    for rank in range(KING + 1):
        below, above = neighbours(search, rank)
        search.matches[rank] = search.of_rank[below] | search.of_rank[above]
    start, search.size = search.nodes[0], 1
    start.left, start.free = (
        only(places + view.talon_size) - 1,
        _freed(search, search.tableau, search.tableau),
    )
    start.shows = start.moves = start.worth = 0
    start.top = NO_RANK if search.pairs or chain_card(view) == NO_CARD else rank_of(chain_card(view))


@helper
def neighbours(search: Record, rank: int) -> tuple[int, int]:
    """The two ranks that can pair with this one, or follow it on the chain. NO_RANK for a missing one."""
    if search.pairs:
        return KING - 1 - rank if rank < KING else NO_RANK, NO_RANK
    below = rank - 1 if rank else KING if search.wrap else NO_RANK
    return below, 0 if rank == KING and search.wrap else rank + 1


@helper
def _note_card(search: Record, place: int, card: int) -> None:
    search.cards[place] = card
    if card == NO_CARD:
        search.blanks |= only(place)
    else:
        search.of_rank[rank_of(card)] |= only(place)


@helper
def _note_overlaps(view: Position, search: Record) -> None:
    """In a pyramid or peaks, note which places cover which, directly or through others."""
    last = view.rules.columns - 1
    for turn in range(last + 1):
        for downwards in range(2):
            under = turn if downwards else last - turn
            cover, place = view.rules.covers[under], search.tops[under]
            for over in range(cover, cover + 2 if cover and view.heights[under] else 0):
                if view.heights[over] and downwards:
                    search.buries[search.tops[over]] |= search.buries[place] | only(place)
                elif view.heights[over]:
                    search.covers[place] |= search.covers[search.tops[over]] | only(search.tops[over])


@helper
def _freed(search: Record, places: int, left: int) -> int:
    free = 0
    while places:
        free |= (search.covers[lowest(places)] & left == 0) << lowest(places)
        places = without_lowest(places)
    return free


@helper
def in_reach(search: Record, node: Record) -> int:
    """The free places, with the tops of the waste and the stock where those may be played."""
    if not search.pairs:
        return node.free
    waste, stock = node.left & search.waste, node.left & search.stock
    return node.free | (only(highest(waste)) if waste else 0) | stock & -stock


@helper
def find_nodes(search: Record, most: int) -> bool:
    """Add the positions in reach, breadth first, up to `most` nodes. False if some did not fit."""
    index = 0
    while index < search.size:
        node = search.nodes[index]
        free = in_reach(search, node) if node.left & search.to_clear else 0
        kings = free & search.of_rank[KING] if search.pairs else 0
        places = (
            kings & -kings if kings else free & (~search.blanks if search.pairs else search.matches[node.top])
        )
        while places:
            place, places = lowest(places), without_lowest(places)
            partners = (
                places & search.matches[rank_of(search.cards[place])]
                if search.pairs and not kings
                else only(place)
            )
            while partners:
                if search.size == most:
                    return False
                _add_node(search, index, place, lowest(partners))
                partners = without_lowest(partners)
        index += 1
    return True


@inlined
def _add_node(search: Record, before: int, place: int, partner: int) -> None:
    """Add the position after a pair leaves, if it is new. A card that leaves alone is its own partner."""
    last, node = search.nodes[before], search.nodes[search.size]
    node.left, node.moves = last.left & ~(only(place) | only(partner)), last.moves + 1
    node.top = NO_RANK if search.pairs else rank_of(search.cards[place])
    other = search.size - 1
    while search.nodes[other].moves == node.moves:
        if search.nodes[other].left == node.left and search.nodes[other].top == node.top:
            return
        other -= 1
    buried = search.buries[place] if only(place) & search.tableau else 0
    buried |= search.buries[partner] if only(partner) & search.tableau else 0
    node.free = last.free & node.left | _freed(search, buried, node.left)
    shows_card = in_reach(search, node) & ~in_reach(search, last) & search.blanks != 0
    node.before, node.shows = before, last.shows if last.shows or not shows_card else search.size
    node.move = _move_of(search.cards[place], search.cards[partner])
    search.size += 1


@helper
def _move_of(card: int, partner: int) -> Move:
    return move_to(max(card, partner), HOME if card == partner else PAIR + suit_of(min(card, partner)))
