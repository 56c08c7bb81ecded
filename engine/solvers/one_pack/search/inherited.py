"""The costs that a state passes on to those one move away.

They are counted only when a state leaves the queue and is not pruned, so they may take longer than others.
"""

from solistats.engine.compiled import Record, inlined
from solistats.engine.compiled.intrinsics import as_named, count, highest
from solistats.engine.rules.cards import KINGS, Cards, one_lower, twins_of
from solistats.engine.solvers.one_pack.moves.twin_moves import as_parents, free_classes
from solistats.engine.solvers.one_pack.search.costs import FIRST_FOR_THE_SOLVER, StateCosts
from solistats.engine.solvers.one_pack.search.frontier import scrambled
from solistats.engine.solvers.one_pack.search.layout import dealt_tops
from solistats.engine.solvers.one_pack.search.records import SMALL_COUNTERS, Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    home_cards,
    next_home,
    unmoved_cards,
)


@inlined
def inherited_cost(search: Search, state: State, rounds: int) -> int:
    layout, tally = search.layout, search.tally
    costs = as_named(StateCosts, layout.costs[layout.style])
    total = costs.round_to_clear * rounds
    if layout.style < FIRST_FOR_THE_SOLVER:
        return total
    dealt, talon = unmoved_cards(state) & layout.dealt, unmoved_cards(state) & ~layout.dealt
    tops, rivals = dealt_tops(layout, state), twins_of(built_cards(state))
    can_sit = as_parents(layout.rules, one_lower(free_classes(layout, state, tops)))
    wanted_home, displaced = next_home(home_cards(state)), rivals & ~can_sit & ~KINGS
    return (
        total
        + costs.column_card_displaced * count(dealt & displaced)
        + costs.talon_card_displaced * count(talon & displaced)
        + costs.card_with_a_seat * count(unmoved_cards(state) & can_sit)
        + costs.top_card_with_a_move * count(tops & (can_sit | wanted_home))
        + costs.next_home_not_dealt * count(wanted_home & ~dealt)
        + costs.same_column_cards * _count_part(tally, 0, dealt)
        + costs.same_talon * _count_part(tally, 1, talon)
        + costs.same_rivals * _count_part(tally, 2, rivals & dealt)
    )


@inlined
def _count_part(tally: Record, part: int, cards: Cards) -> int:
    """Count a state among those that share this part, and return the binary logarithm of their number."""
    counter = scrambled(scrambled(cards)) >> 20 & SMALL_COUNTERS - 1
    tally.parts[part, counter] += 1
    return highest(tally.parts[part, counter])
