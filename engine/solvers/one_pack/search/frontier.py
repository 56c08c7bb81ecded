"""The order of the search: states that look near a win first, but not too many that look alike.

The order never changes a verdict, only how soon a win is found. States with the same unmoved column cards
and foundations share a *crowd*. A crowd's *crowding* is the binary logarithm of its number of states.
"""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import as_named, count, highest, lowest
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR, SAME_SUIT
from solistats.engine.rules.cards import ALL_CARDS, KING, Cards, rank_of, without_lowest
from solistats.engine.solvers.common.bucket_queue import push
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import PLACES, Reach, recycles_in
from solistats.engine.solvers.one_pack.search.costs import (
    LINKED_COSTS,
    SAME_SUIT_RUN_COSTS,
    STYLES,
    TWIN_COSTS,
    Costs,
)
from solistats.engine.solvers.one_pack.search.layout import Layout
from solistats.engine.solvers.one_pack.search.records import MOST_CROWDS, Search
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

TRIED_LOOSE = 1 << 30  # a flag beside a crowd's count: the loose game has been searched from it
_KINGS_AND_SUITS = list(STYLES).index("runs in suit, gaps for kings")


@helper
def scrambled(bits: int) -> int:
    bits *= 0x2545F4914F6CDD1D
    return bits ^ bits >> 29


@inlined
def crowd_of(search: Search, state: State) -> int:
    """Crowds that hash alike share a number, and so a count."""
    crowd = scrambled(scrambled(unmoved_cards(state) & search.layout.dealt) + home_cards(state))
    return crowd >> 16 & min(search.tally.slots, MOST_CROWDS) - 1


@inlined
def join_crowd(search: Search, state: State) -> int:
    """Count a state into its crowd, and return the crowding."""
    crowd = crowd_of(search, state)
    search.crowds[crowd] += 1
    return highest(search.crowds[crowd] & ~TRIED_LOOSE)


@inlined
def _priority(costs: Costs, layout: Layout, state: State, reach: Reach, crowding: int) -> int:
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
        + (costs.crowding + costs.crowding_squared * crowding) * crowding
    )


@inlined
def _priority_in_style(layout: Layout, state: State, reach: Reach, crowding: int, rounds: int) -> int:
    costs, rules = as_named(Costs, layout.costs[layout.style]), layout.rules
    unmoved, home, bases = unmoved_cards(state), home_cards(state), base_cards(state)
    in_cells, in_use = count(celled_cards(state)), count(unmoved & layout.bottoms | bases)
    over_next, wanted = 0, next_home(home) & layout.dealt & unmoved
    while wanted:
        over_next += count(unmoved & layout.dealt_over[lowest(wanted)])
        wanted = without_lowest(wanted)
    if rules.build == OPPOSITE_COLOUR:  # the commonest, and a constant is far quicker
        on_dealt, on_blockers = _built_on(layout, state, OPPOSITE_COLOUR)
    else:
        on_dealt, on_blockers = _built_on(layout, state, rules.build)
    total = (
        _priority(costs, layout, state, reach, crowding)
        + costs.cell_in_use * in_cells
        + costs.card_built_on_dealt * on_dealt
        + costs.card_built_on_blocker * on_blockers
        + costs.card_over_next_home * over_next
        + costs.low_base * _ranks_short(bases) // 4
        + costs.unsafe_card_home * count(home & ~safe_cards(rules, home))
        + costs.card_face_down * count(unmoved & layout.face_down)
        + costs.no_room * (in_cells == rules.cells and in_use == rules.columns)
        + costs.round_to_clear * rounds
        + layout.pull * count(unmoved ^ layout.guide[count(unmoved)])
    )
    return max(0, total // 3 + 50)  # finer costs than the classic ones, and some are below 0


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
    short = 0
    while cards:
        short += KING - rank_of(lowest(cards))
        cards = without_lowest(cards)
    return short


@inlined
def enqueue(search: Search, index: int, state: State, reach: Reach) -> None:
    layout = search.layout
    crowding = join_crowd(search, state)
    if layout.twin_search:
        priority = _priority(TWIN_COSTS, layout, state, reach, crowding)
    elif not layout.rules.is_classic or (layout.is_solver and layout.style == _KINGS_AND_SUITS):
        priority = _priority_in_style(layout, state, reach, crowding, search.tally.rounds)
    elif layout.rules.unit == SAME_SUIT:
        priority = _priority(SAME_SUIT_RUN_COSTS, layout, state, reach, crowding)
    else:
        priority = _priority(LINKED_COSTS, layout, state, reach, crowding)
    push(search.tally.queue, search.nodes, index, priority)
