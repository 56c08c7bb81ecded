"""The queue of states to search: those that look near a win first, but not too many that look alike.

The order never changes a verdict, only how soon a win is found. States with the same unmoved column cards
and foundations count as *similar*. Each doubling of their number makes the next one cost more.
"""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import as_named, count, highest, lowest
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR
from solistats.engine.rules.cards import ALL_CARDS, KING, Cards, rank_of, without_lowest
from solistats.engine.solvers.common.bucket_queue import push
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import PLACES, Reach, recycles_in
from solistats.engine.solvers.one_pack.search.costs import (
    FIRST_FOR_THE_SOLVER,
    RUNS_IN_OTHER_SUITS,
    RUNS_IN_OTHER_SUITS_COSTS,
    RUNS_IN_SUIT,
    RUNS_IN_SUIT_COSTS,
    TWIN_COSTS,
    TWINS,
    StateCosts,
)
from solistats.engine.solvers.one_pack.search.layout import Layout
from solistats.engine.solvers.one_pack.search.records import SIMILAR_COUNTERS, Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    celled_cards,
    held_by,
    home_cards,
    linked_by,
    next_home,
    unmoved_cards,
)

TRIED_LOOSE = 1 << 30  # a flag in a counter: the loose game has been searched from one of its states


@helper
def scrambled(bits: int) -> int:
    bits *= 0x2545F4914F6CDD1D
    return bits ^ bits >> 29


@inlined
def counter_of(search: Search, state: State) -> int:
    """The index of the counter for states similar to this one. Other states may share it by chance."""
    counter = scrambled(scrambled(unmoved_cards(state) & search.layout.compared) + home_cards(state))
    return counter >> 16 & min(search.tally.slots, SIMILAR_COUNTERS) - 1


@inlined
def count_similar(search: Search, state: State) -> int:
    """Count a state among those similar to it, and return the binary logarithm of their number."""
    counter = counter_of(search, state)
    search.counters[counter] += 1
    return highest(search.counters[counter] & ~TRIED_LOOSE)


@inlined
def _basic_cost(costs: StateCosts, layout: Layout, state: State, reach: Reach, doublings: int) -> int:
    unmoved = unmoved_cards(state)
    return (
        costs.card_not_home * count(ALL_CARDS & ~home_cards(state))
        + costs.unmoved_column_card * count(unmoved & layout.dealt)
        + costs.blocker * count(unmoved & layout.blockers)
        + costs.suit_blocker * count(unmoved & layout.suit_blockers)
        + costs.link_to_another_suit * count(state.linked & ~linked_by(state, 0))
        + costs.column_in_use * count(unmoved & layout.bottoms | base_cards(state))
        + costs.reserve_card_spent * count(layout.reserve & ~unmoved)
        + costs.talon_card_out_of_reach * (count(unmoved & layout.ordered) - count(reach & PLACES))
        + costs.recycle * recycles_in(reach)
        + (costs.similar_states + costs.similar_states_squared * doublings) * doublings
    )


@inlined
def _whole_cost(search: Search, state: State, reach: Reach, doublings: int) -> int:
    layout, unmoved = search.layout, unmoved_cards(state)
    costs, guide = (
        as_named(StateCosts, layout.costs[layout.style]),
        layout.guide[count(unmoved & layout.dealt)],
    )
    total = (
        _basic_cost(costs, layout, state, reach, doublings)
        + costs.talon_card * count(unmoved & ~layout.dealt)
        + costs.card_off_the_guide * count((unmoved ^ guide) & layout.guided)
        + search.tally.inherited
    )
    if layout.style < FIRST_FOR_THE_SOLVER:
        total += _detailed_cost(costs, layout, state)
    return max(0, total // 3 + 50)  # these costs are in thirds, and the total may be below 0


@inlined
def _detailed_cost(costs: StateCosts, layout: Layout, state: State) -> int:
    rules = layout.rules
    unmoved, home, bases = unmoved_cards(state), home_cards(state), base_cards(state)
    in_cells, in_use = count(celled_cards(state)), count(unmoved & layout.bottoms | bases)
    over_next, wanted = 0, next_home(home) & layout.dealt & unmoved
    while wanted:
        over_next += count(unmoved & layout.dealt_over[lowest(wanted)])
        wanted = without_lowest(wanted)
    if rules.build == OPPOSITE_COLOUR:  # the commonest rule, and the code is far quicker with a constant
        on_dealt, on_blockers = _built_on(layout, state, OPPOSITE_COLOUR)
    else:
        on_dealt, on_blockers = _built_on(layout, state, rules.build)
    return (
        costs.cell_in_use * in_cells
        + costs.card_built_on_dealt * on_dealt
        + costs.card_built_on_blocker * on_blockers
        + costs.card_over_next_home * over_next
        + costs.low_base * _ranks_short(bases) // 4
        + costs.unsafe_card_home * count(home & ~safe_cards(rules, home))
        + costs.card_face_down * count(unmoved & layout.face_down)
        + costs.no_room * (in_cells == rules.cells and in_use == rules.columns)
    )


@inlined
def _built_on(layout: Layout, state: State, kinships: int) -> tuple[int, int]:
    """How many cards are in runs that lie on unmoved cards, and how many of those on blockers."""
    cards, above_blockers = unmoved_cards(state) & layout.dealt, unmoved_cards(state) & layout.blockers
    on_dealt = on_blockers = 0
    while cards:
        cards, above_blockers = held_by(state, cards, kinships), held_by(state, above_blockers, kinships)
        on_dealt, on_blockers = on_dealt | cards, on_blockers | above_blockers
    return count(on_dealt), count(on_blockers)


@helper
def _ranks_short(cards: Cards) -> int:
    """How far these cards' ranks are below a king's, in all."""
    short = 0
    while cards:
        short += KING - rank_of(lowest(cards))
        cards = without_lowest(cards)
    return short


@inlined
def enqueue(search: Search, index: int, state: State, reach: Reach) -> None:
    layout = search.layout
    doublings = count_similar(search, state)
    if layout.style == TWINS:
        priority = _basic_cost(TWIN_COSTS, layout, state, reach, doublings)
    elif layout.style == RUNS_IN_SUIT:
        priority = _basic_cost(RUNS_IN_SUIT_COSTS, layout, state, reach, doublings)
    elif layout.style == RUNS_IN_OTHER_SUITS:
        priority = _basic_cost(RUNS_IN_OTHER_SUITS_COSTS, layout, state, reach, doublings)
    else:
        priority = _whole_cost(search, state, reach, doublings)
    push(search.tally.queue, search.nodes, index, priority)
