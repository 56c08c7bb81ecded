"""Listing, in a game of pairs or chains, every position that can be reached before the next draw.

Each card in play has a numbered *place*: the tableau's from the bottom up, the cells', then the talon's. A
set of places is a bit mask. A *blank* is a place whose card is not known; it can come free, but is never
played. A card keeps its place when it goes to a cell, which is tried only when no card can go on the chain.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.referee.moves import PAIR, Move, move_to
from solistats.engine.referee.position import CELL, HOME, UNSEEN, Position, chain_card
from solistats.engine.referee.rulebook import PAIRS
from solistats.engine.rules.cards import KING, NO_CARD, PACK, only, rank_of, suit_of, without_lowest
from solistats.engine.solvers.common.tableau import TABLEAU_FIELDS, freed_by, read_tableau

MOST_NODES = 200
NO_RANK = KING + 1  # which no card has

NODE = record_type(
    left=np.int64,  # the places that still hold a card
    free=np.int64,  # the tableau's places that nothing covers, and the cells'
    held=np.int64,  # the places whose cards are in cells
    worth=np.int64,
    move=np.int32,  # the one that led here
    before=np.int16,  # the node that it was made from
    shows=np.int16,  # the first node on the way here that freed a blank, or 0
    moves=np.int8,
    top=np.int8,  # the rank of the chain's top card
)
SEARCH = record_type(
    **TABLEAU_FIELDS,
    to_clear=np.int64,  # the places that must be cleared for a win
    waste=np.int64,
    stock=np.int64,
    blanks=np.int64,
    of_rank=(np.int64, NO_RANK + 1),
    matches=(np.int64, NO_RANK + 1),  # by rank: the places that pair with it, or follow it on the chain
    unseen=(np.int8, NO_RANK + 1),  # how many of each rank
    cells=np.int8,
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
    read_tableau(view, 0, search)
    places, search.cells, held = count(search.tableau), view.rules.cells, 0
    for card in view.cells:
        if card != NO_CARD:
            search.faces[places], held, places = card, held | only(places), places + 1
    search.tableau |= held
    for place in range(places):
        _note_card(search, place, search.faces[place])
    for index in range(view.talon_size):
        _note_card(search, places + index, view.talon[index])
    search.waste = only(view.waste) - 1 << places
    search.stock = only(places + view.talon_size) - only(places + view.waste)
    search.to_clear = search.tableau | (search.waste | search.stock) * view.rules.clear_stock
    for rank in range(KING + 1):
        below, above = neighbours(search, rank)
        search.matches[rank] = search.of_rank[below] | search.of_rank[above]
    start, search.size = search.nodes[0], 1
    start.left, start.free, start.held = only(places + view.talon_size) - 1, search.free | held, held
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
    search.faces[place] = card
    if card == NO_CARD:
        search.blanks |= only(place)
    else:
        search.of_rank[rank_of(card)] |= only(place)


@helper
def in_reach(search: Record, node: Record) -> int:
    """The set of uncovered places: the tableau's and, in a game of pairs, the waste's and stock's tops."""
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
        to_cell = not places and count(node.held) < search.cells
        if to_cell:
            places = free & ~(node.held | search.bottoms | search.blanks)
        while places:
            place, places = lowest(places), without_lowest(places)
            partners = (
                places & search.matches[rank_of(search.faces[place])]
                if search.pairs and not kings
                else only(place)
            )
            while partners:
                if search.size == most:
                    return False
                _add_node(search, index, place, lowest(partners), to_cell)
                partners = without_lowest(partners)
        index += 1
    return True


@inlined
def _add_node(search: Record, before: int, place: int, partner: int, to_cell: bool) -> None:
    """Add the position after a move, if it is new. A card that moves alone is its own partner."""
    last, node = search.nodes[before], search.nodes[search.size]
    node.left, node.moves = last.left & ~(only(place) | only(partner)), last.moves + 1
    node.top = NO_RANK if search.pairs else rank_of(search.faces[place])
    node.held = last.held & node.left
    if to_cell:
        node.left, node.top, node.held = last.left, last.top, last.held | only(place)
    index = search.size - 1
    while search.nodes[index].moves == node.moves:
        other = search.nodes[index]
        if other.left == node.left and other.top == node.top and other.held == node.held:
            return
        index -= 1
    lying = node.left & ~node.held
    node.free = (last.free | freed_by(search, place, lying) | freed_by(search, partner, lying)) & node.left
    shows_card = in_reach(search, node) & ~in_reach(search, last) & search.blanks != 0
    node.before, node.shows = before, last.shows if last.shows or not shows_card else search.size
    card = search.faces[place]
    node.move = move_to(card, CELL) if to_cell else _move_of(card, search.faces[partner])
    search.size += 1


@helper
def _move_of(card: int, partner: int) -> Move:
    return move_to(max(card, partner), HOME if card == partner else PAIR + suit_of(min(card, partner)))
