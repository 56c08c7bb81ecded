"""The moves in view in a clearing game, up to the next draw.

A *sketch* gives each card in play a *spot*: the tableau's from the bottom up, then the talon's. A set of
spots is a bit mask. A *blank* is a spot whose card is not known; it can come free, but is never played.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import highest, lowest
from solistats.engine.limits import MOST_PILES
from solistats.engine.referee.moves import PAIR, Move, move_to
from solistats.engine.referee.position import HOME, UNSEEN, Position, chain_card
from solistats.engine.referee.rulebook import PAIRS
from solistats.engine.rules.cards import KING, NO_CARD, PACK, only, rank_of, suit_of, without_lowest

MOST_STEPS = 200
NO_RANK = KING + 1  # which no card has

STEP = record_type(
    left=np.int64,
    free=np.int64,  # in the tableau
    worth=np.int64,
    move=np.int32,
    before=np.int16,
    shows=np.int16,  # the first step on the way here that freed a blank, or 0
    moves=np.int8,
    top=np.int8,  # the chain's rank
)
SKETCH = record_type(
    tableau=np.int64,
    to_clear=np.int64,  # for a win
    waste=np.int64,
    stock=np.int64,
    blanks=np.int64,
    of_rank=(np.int64, NO_RANK + 1),
    mates=(np.int64, NO_RANK + 1),  # by rank: the spots that pair with it, or follow it on the chain
    covers=(np.int64, PACK),  # the spots that must be cleared before each
    buries=(np.int64, PACK),  # and those that wait for it
    cards=(np.int8, PACK),
    tops=(np.int8, MOST_PILES),
    unseen=(np.int8, NO_RANK + 1),  # how many of each rank
    pairs=np.bool_,
    wrap=np.bool_,
    size=np.int64,
    steps=(STEP, MOST_STEPS),  # the positions in reach, nearest first
)


@helper
def draw_sketch(view: Position, sketch: Record) -> None:
    """With the view as its only step."""
    sketch.pairs, sketch.wrap, sketch.blanks = view.rules.goal == PAIRS, view.rules.wrap, 0
    for rank in range(NO_RANK + 1):
        sketch.of_rank[rank] = sketch.unseen[rank] = sketch.mates[rank] = 0
    for card in range(PACK):
        sketch.unseen[rank_of(card)] += view.pile[card] == UNSEEN
    spots = 0
    for column in range(view.rules.columns):
        bottom, end = spots, spots + view.heights[column]
        for spot in range(bottom, end):
            _note_card(sketch, spot, view.rows[spot - bottom, column])
            sketch.covers[spot], sketch.buries[spot] = only(end) - only(spot + 1), only(spot) - only(bottom)
        sketch.tops[column], spots = end - 1, end
    _note_overlaps(view, sketch)
    for index in range(view.talon_size):
        _note_card(sketch, spots + index, view.talon[index])
    sketch.tableau, sketch.waste = only(spots) - 1, only(view.waste) - 1 << spots
    sketch.stock = only(spots + view.talon_size) - only(spots + view.waste)
    sketch.to_clear = sketch.tableau | (sketch.waste | sketch.stock) * view.rules.clear_stock
    for rank in range(KING + 1):
        below, above = neighbours(sketch, rank)
        sketch.mates[rank] = sketch.of_rank[below] | sketch.of_rank[above]
    start, sketch.size = sketch.steps[0], 1
    start.left, start.free = only(spots + view.talon_size) - 1, _freed(sketch, sketch.tableau, sketch.tableau)
    start.shows = start.moves = start.worth = 0
    start.top = NO_RANK if sketch.pairs or chain_card(view) == NO_CARD else rank_of(chain_card(view))


@helper
def neighbours(sketch: Record, rank: int) -> tuple[int, int]:
    """The ranks that go with this one. NO_RANK stands in for any that is missing."""
    if sketch.pairs:
        return KING - 1 - rank if rank < KING else NO_RANK, NO_RANK
    below = rank - 1 if rank else KING if sketch.wrap else NO_RANK
    return below, 0 if rank == KING and sketch.wrap else rank + 1


@helper
def _note_card(sketch: Record, spot: int, card: int) -> None:
    sketch.cards[spot] = card
    if card == NO_CARD:
        sketch.blanks |= only(spot)
    else:
        sketch.of_rank[rank_of(card)] |= only(spot)


@helper
def _note_overlaps(view: Position, sketch: Record) -> None:
    last = view.rules.columns - 1
    for place in range(last + 1):
        for downwards in range(2):
            under = place if downwards else last - place
            cover, spot = view.rules.covers[under], sketch.tops[under]
            for over in range(cover, cover + 2 if cover and view.heights[under] else 0):
                if view.heights[over] and downwards:
                    sketch.buries[sketch.tops[over]] |= sketch.buries[spot] | only(spot)
                elif view.heights[over]:
                    sketch.covers[spot] |= sketch.covers[sketch.tops[over]] | only(sketch.tops[over])


@helper
def _freed(sketch: Record, spots: int, left: int) -> int:
    free = 0
    while spots:
        free |= (sketch.covers[lowest(spots)] & left == 0) << lowest(spots)
        spots = without_lowest(spots)
    return free


@helper
def in_reach(sketch: Record, step: Record) -> int:
    """The free spots, with the tops of the waste and the stock where those may be played."""
    if not sketch.pairs:
        return step.free
    waste, stock = step.left & sketch.waste, step.left & sketch.stock
    return step.free | (only(highest(waste)) if waste else 0) | stock & -stock


@helper
def find_steps(sketch: Record, most: int) -> bool:
    """False if there was no room for them all."""
    index = 0
    while index < sketch.size:
        step = sketch.steps[index]
        free = in_reach(sketch, step) if step.left & sketch.to_clear else 0
        kings = free & sketch.of_rank[KING] if sketch.pairs else 0
        spots = (
            kings & -kings if kings else free & (~sketch.blanks if sketch.pairs else sketch.mates[step.top])
        )
        while spots:
            spot, spots = lowest(spots), without_lowest(spots)
            partners = (
                spots & sketch.mates[rank_of(sketch.cards[spot])]
                if sketch.pairs and not kings
                else only(spot)
            )
            while partners:
                if sketch.size == most:
                    return False
                _add_step(sketch, index, spot, lowest(partners))
                partners = without_lowest(partners)
        index += 1
    return True


@inlined
def _add_step(sketch: Record, before: int, spot: int, partner: int) -> None:
    """A card that leaves alone is its own partner."""
    last, step = sketch.steps[before], sketch.steps[sketch.size]
    step.left, step.moves = last.left & ~(only(spot) | only(partner)), last.moves + 1
    step.top = NO_RANK if sketch.pairs else rank_of(sketch.cards[spot])
    other = sketch.size - 1
    while sketch.steps[other].moves == step.moves:
        if sketch.steps[other].left == step.left and sketch.steps[other].top == step.top:
            return
        other -= 1
    buried = sketch.buries[spot] if only(spot) & sketch.tableau else 0
    buried |= sketch.buries[partner] if only(partner) & sketch.tableau else 0
    step.free = last.free & step.left | _freed(sketch, buried, step.left)
    is_news = in_reach(sketch, step) & ~in_reach(sketch, last) & sketch.blanks != 0
    step.before, step.shows = before, last.shows if last.shows or not is_news else sketch.size
    step.move = _move_of(sketch.cards[spot], sketch.cards[partner])
    sketch.size += 1


@helper
def _move_of(card: int, partner: int) -> Move:
    return move_to(max(card, partner), HOME if card == partner else PAIR + suit_of(min(card, partner)))
