"""Rating the positions that can be reached before the next draw, in a game of pairs or chains."""

from typing import Annotated, NamedTuple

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
    """The points that a position earns for each thing counted below.

    A card's *matches* are those still in play that it could leave with, or follow on the chain.
    """

    cleared: Annotated[int, "cards cleared from the tableau"] = 0
    buried: Annotated[int, "pairs of cards of which one must be cleared before the other"] = 0
    free: Annotated[int, "cards that nothing covers"] = 0
    shown: Annotated[int, "unknown cards that have been uncovered"] = 0
    shown_early: Annotated[int, "moves that can still be made after the first of those is uncovered"] = 0
    odds: Annotated[int, "unseen cards that go with a free one, as a share of all"] = 0
    free_ranks: Annotated[int, "different ranks among the free cards"] = 0
    free_matches: Annotated[int, "free ranks that go with another"] = 0
    rank_counts_squared: Annotated[int, "the squares of the tableau's counts of each rank"] = 0
    scarce: Annotated[int, "for each card, 1 divided by the number of cards left that go with it"] = 0
    scarce_burying: Annotated[int, "the same, for each card that it buries"] = 0
    scarce_buried: Annotated[int, "the same, for each card that buries it"] = 0
    scarce_outside: Annotated[int, "`scarce`, counting only matches that are unseen or in the talon"] = 0
    short: Annotated[int, "cards beyond the number of their rank's matches"] = 0
    short_outside: Annotated[int, "`short`, counting only matches that are unseen or in the talon"] = 0
    stranded: Annotated[int, "cards with no match"] = 0
    on_match: Annotated[int, "cards directly on a match, or in a game of pairs anywhere over one"] = 0
    talon: Annotated[int, "cards left in the stock and the waste"] = 0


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
            over = search.above[place] & left & ~node.held
            under = 0 if node.held >> place & 1 else search.beneath[place]
            usable = outside + count(matches & ~(under | over * search.pairs))
            lies_on = under if search.pairs else under & 1 << place >> 1
            whole += weights.stranded * (usable == 0) + weights.on_match * count(matches & lies_on)
            whole += weights.buried * count(over)
            parts += _SHARE[usable] * (
                weights.scarce + weights.scarce_burying * count(under) + weights.scarce_buried * count(over)
            )
    return _ONE * whole + parts + _ONE * weights.odds * useful // max(1, unseen)
