"""The loose game of pairs, in which any talon card can be had at any time. See docs/solvers/pairs.md."""

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest, scratch
from solistats.engine.rules.cards import KING, PACK
from solistats.engine.solvers.pairs.layout import QUEEN, Table, take
from solistats.engine.solvers.pairs.memo import UNSET, Memo, entry_for, spend_node

_LOOSE = -1 << PACK  # marks the loose game's keys in the memo
_DEEPEST = PACK // 2 + 1
_STACK = record_type(
    left=(np.int64, _DEEPEST),
    free=(np.int64, _DEEPEST),
    entry=(np.int64, _DEEPEST),
    cards=(np.int64, _DEEPEST),  # yet to be tried; the first is being tried
    partners=(np.int64, _DEEPEST),  # yet to be tried with that card
)


@helper
def fewest_left(table: Table, memo: Memo, left: int, free: int) -> int:
    """How few tableau cards the loose game can leave, or 0 if cut short. No real line leaves fewer."""
    stack, depth = scratch(_STACK), -1
    while True:
        left, free = _loosened(table, left, free)
        fewest = count(left & table.tableau)
        if fewest:
            entry = entry_for(memo, left | _LOOSE)
            if memo.values[entry] == UNSET and spend_node(memo):
                memo.values[entry] = fewest
                depth += 1
                stack.left[depth], stack.free[depth], stack.entry[depth] = left, free, entry
                stack.cards[depth], stack.partners[depth] = free, _partners(table, left, free)
            if memo.budget.is_cut_short:
                return 0
            fewest = memo.values[entry]
        while depth >= 0:
            fewest = memo.values[stack.entry[depth]] = min(fewest, memo.values[stack.entry[depth]])
            while stack.cards[depth] and not stack.partners[depth]:
                stack.cards[depth] &= stack.cards[depth] - 1
                stack.partners[depth] = _partners(table, stack.left[depth], stack.cards[depth])
            if fewest and stack.cards[depth]:
                break
            depth -= 1
        if depth < 0:
            return fewest
        cards, partner = stack.cards[depth], 1 << highest(stack.partners[depth])
        stack.partners[depth] ^= partner
        left, free = take(table, stack.left[depth], stack.free[depth], cards & -cards | partner, 0)


@inlined
def _partners(table: Table, left: int, cards: int) -> int:
    """The set of partners to try for the first of `cards`: those among the rest, and one from the talon."""
    if not cards:
        return 0
    partners = table.partners[lowest(cards)]
    spare = partners & left & table.talon
    return partners & cards | spare & -spare


@inlined
def _loosened(table: Table, left: int, free: int) -> tuple[int, int]:
    """Simplify a position: forget the talon's suits, and remove on sight the ranks that it can fully pair."""
    at_once, tableau, talon = table.ranks[KING], left & table.tableau, 0
    for rank in range(KING // 2):
        low, high = table.ranks[rank], table.ranks[QUEEN - rank]
        lows, highs = count(low & left & table.talon), count(high & left & table.talon)
        if count(low & tableau) <= highs and count(high & tableau) <= lows:
            at_once |= low | high
        else:
            talon |= table.firsts[rank, lows] | table.firsts[QUEEN - rank, highs]
    return take(table, tableau | talon | at_once & table.talon, free, 0, at_once)
