"""What a position of a clearing game is worth, beside the others that can be had before the next draw."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.players.planners.clearing.plans import in_reach, neighbours
from solistats.engine.rules.cards import KING, PACK, without_lowest
from solistats.engine.rules.rules import Rules

_ONE = 64  # a feature's unit
_SHARE = _ONE // np.maximum(1, np.arange(2 * PACK))  # one over a count
_ALL_CLEAR = 1 << 40
_KEEN = 1 << 24  # for each card cleared, once there is nothing to wait for


class ClearingWeights(NamedTuple):
    """A card's *mates* are those still in play that it could leave with, or follow."""

    cleared: int = 0  # from the tableau
    buried: int = 0  # pairs of cards of which one waits for the other
    free: int = 0
    shown: int = 0  # blanks that have come free
    shown_early: int = 0  # moves in hand after the first of those
    odds: int = 0  # unseen cards that go with a free one, as a share of all
    free_ranks: int = 0
    free_mates: int = 0  # free ranks that go with another
    crowded: int = 0  # the squares of the tableau's counts of each rank
    scarce: int = 0  # one over each card's mates
    scarce_burying: int = 0  # the same, for each card that it buries
    scarce_buried: int = 0  # or that buries it
    scarce_outside: int = 0  # one over its mates that are unseen or in the talon
    short: int = 0  # cards beyond the number of their rank's mates
    short_outside: int = 0
    stranded: int = 0  # cards with no mate
    on_mate: int = 0  # cards that lie just on a mate, or in a game of pairs anywhere over one
    talon: int = 0  # cards left there


# From benchmarks/tune_weights.py, in the order of the fields.
_TUNED = {
    "pairs": "4 56 10 6 2 27 8 1 20 -155 -26 -25 -8 -56 -13 -884 -11 16",
    "pairs, one pass": "137 -22 12 38 15 32 12 28 -4 -57 -16 11 -10 -97 -39 -578 -23 -44",
    "chain, open": "5 -4 90 0 0 225 -11 295 5 -1559 -1953 30 -82 -1004 -398 -409 5 0",
    "chain, face-down": "182 -31 127 -12 -20 78 72 89 -7 -140 -579 -32 -90 -204 -133 -202 -79 0",
}


def clearing_weights(rules: Rules) -> np.ndarray:
    """With passes to come, a pair can wait until the whole stock has been seen."""
    kind = f"chain, {rules.deal}" if rules.goal == "chain" else "pairs" + ", one pass" * (rules.passes == 1)
    return np.array(_TUNED[kind].split(), np.int64)


@helper
def clearing_worth(weights: ClearingWeights, sketch: Record, step: Record) -> int:
    left = step.left & sketch.tableau
    if not step.left & sketch.to_clear:
        return _ALL_CLEAR
    whole = (
        -(weights.cleared if sketch.blanks else _KEEN) * count(left)
        + weights.free * count(step.free)
        + weights.shown * count(in_reach(sketch, step) & sketch.blanks)
        + weights.shown_early * (step.moves - sketch.steps[step.shows].moves if step.shows else 0)
        + weights.talon * count(step.left & ~left)
    )
    parts = unseen = useful = 0
    for rank in range(KING + 1):
        cards, mates = left & sketch.of_rank[rank], step.left & sketch.mates[rank]
        unseen += sketch.unseen[rank]
        useful += sketch.unseen[rank] * (step.free & mates != 0)
        if not cards or (sketch.pairs and rank == KING):
            continue
        below, above = neighbours(sketch, rank)
        outside = sketch.unseen[below] + sketch.unseen[above] + count(mates & ~left)
        many, mates = count(cards), mates & left
        if cards & step.free:
            whole += weights.free_ranks + weights.free_mates * (mates & step.free != 0)
        whole += weights.crowded * many * many + weights.short_outside * max(0, many - outside)
        whole += weights.short * max(0, many - outside - count(mates))
        parts += weights.scarce_outside * many * _SHARE[outside + 1]
        while cards:
            spot, cards = lowest(cards), without_lowest(cards)
            over, under = sketch.covers[spot] & left, sketch.buries[spot]
            usable = outside + count(mates & ~(under | over * sketch.pairs))
            lies_on = under if sketch.pairs else under & 1 << spot >> 1
            whole += weights.stranded * (usable == 0) + weights.on_mate * count(mates & lies_on)
            whole += weights.buried * count(over)
            parts += _SHARE[usable] * (
                weights.scarce + weights.scarce_burying * count(under) + weights.scarce_buried * count(over)
            )
    return _ONE * whole + parts + _ONE * weights.odds * useful // max(1, unseen)
