"""Rating the positions that can be reached before the next draw, in a game of pairs or chains."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.players.planners.clearing.plans import in_reach, neighbours
from solistats.engine.rules.cards import KING, PACK, without_lowest

_ONE = 64  # a feature's unit
_SHARE = _ONE // np.maximum(1, np.arange(2 * PACK))  # by count: one unit divided by it
_ALL_CLEAR = 1 << 40
_CLEARED_AT_THE_END = 1 << 24  # for each card cleared, once no card is unseen


class ClearingWeights(NamedTuple):
    """The points that a position earns for each thing counted below. weights.toml has the values.

    A card's *matches* are those still in play that it could leave with, or follow on the chain.
    """

    cleared: int = 0  # cards cleared from the tableau
    buried: int = 0  # pairs of cards of which one must be cleared before the other
    free: int = 0  # cards that nothing covers
    shown: int = 0  # unknown cards that have been uncovered
    shown_early: int = 0  # moves that can still be made after the first of those is uncovered
    odds: int = 0  # unseen cards that go with a free one, as a share of all
    free_ranks: int = 0
    free_matches: int = 0  # free ranks that go with another
    rank_counts_squared: int = 0  # the squares of the tableau's counts of each rank
    scarce: int = 0  # for each card, 1 divided by the number of its matches
    scarce_burying: int = 0  # the same, for each card that it buries
    scarce_buried: int = 0  # the same, for each card that buries it
    scarce_outside: int = 0  # `scarce`, counting only the matches that are unseen or in the talon
    short: int = 0  # cards beyond the number of their rank's matches
    short_outside: int = 0  # `short`, counting only the matches that are unseen or in the talon
    stranded: int = 0  # cards with no match
    on_match: int = 0  # cards that lie directly on a match, or in a game of pairs anywhere over one
    talon: int = 0  # cards left in the talon


@helper
def clearing_worth(weights: ClearingWeights, search: Record, node: Record) -> int:
    left = node.left & search.tableau
    if not node.left & search.to_clear:
        return _ALL_CLEAR
    whole = (
        -(weights.cleared if search.blanks else _CLEARED_AT_THE_END) * count(left)
        + weights.free * count(node.free)
        + weights.shown * count(in_reach(search, node) & search.blanks)
        + weights.shown_early * (node.moves - search.nodes[node.shows].moves if node.shows else 0)
        + weights.talon * count(node.left & ~left)
    )
    parts = unseen = useful = 0
    for rank in range(KING + 1):
        cards, matches = left & search.of_rank[rank], node.left & search.matches[rank]
        unseen += search.unseen[rank]
        useful += search.unseen[rank] * (node.free & matches != 0)
        if not cards or (search.pairs and rank == KING):
            continue
        below, above = neighbours(search, rank)
        outside = search.unseen[below] + search.unseen[above] + count(matches & ~left)
        many, matches = count(cards), matches & left
        if cards & node.free:
            whole += weights.free_ranks + weights.free_matches * (matches & node.free != 0)
        whole += weights.rank_counts_squared * many * many + weights.short_outside * max(0, many - outside)
        whole += weights.short * max(0, many - outside - count(matches))
        parts += weights.scarce_outside * many * _SHARE[outside + 1]
        while cards:
            place, cards = lowest(cards), without_lowest(cards)
            over, under = search.above[place] & left, search.beneath[place]
            usable = outside + count(matches & ~(under | over * search.pairs))
            lies_on = under if search.pairs else under & 1 << place >> 1
            whole += weights.stranded * (usable == 0) + weights.on_match * count(matches & lies_on)
            whole += weights.buried * count(over)
            parts += _SHARE[usable] * (
                weights.scarce + weights.scarce_burying * count(under) + weights.scarce_buried * count(over)
            )
    return _ONE * whole + parts + _ONE * weights.odds * useful // max(1, unseen)
