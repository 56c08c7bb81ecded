"""Moves of the suitless game, an easier game for rules where cards move singly onto any suit.

It forgets which of a rank's built cards lies where, so any of them may go home from the place of another.
A state hands out their suits in a fixed order. See docs/solvers/relaxations.md.
"""

from solistats.engine.compiled import helper
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.position import Position
from solistats.engine.referee.rulebook import ANY_SUIT
from solistats.engine.rules.cards import (
    ACES,
    Card,
    Cards,
    kinship_of,
    one_higher,
    only,
    rank_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.moves.linked_moves import exposed_cards, gap_takers
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.search.layout import dealt_tops, lifted
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    built_cards,
    held_by,
    home_cards,
    next_home,
    unmoved_cards,
    with_base,
    with_home,
    with_link,
)
from solistats.engine.solvers.one_pack.search.visited import visit


@helper
def has_suitless_game(position: Position) -> bool:
    rules = position.rules
    return rules.build == ANY_SUIT and not (
        rules.unit or rules.cells or rules.worry_back or position.talon_size
    )


@helper
def expand_suitless(search: Search, state: State) -> None:
    layout, home, built = search.layout, home_cards(state), built_cards(state)
    exposed = exposed_cards(layout, state, dealt_tops(layout, state))
    going_home, forced = next_home(home) & (exposed | built), safe_cards(layout.rules, home) & ~home
    while forced:
        card, forced = lowest(forced), without_lowest(forced)
        if not _places_of(card, built) & ~exposed:
            _visit_home(search, state, card, exposed)
            return
    while going_home:
        _visit_home(search, state, lowest(going_home), exposed)
        going_home = without_lowest(going_home)
    movers, fits_gap = exposed, gap_takers(layout, state) & ~base_cards(state)
    while movers:
        card, movers = lowest(movers), without_lowest(movers)
        after, parents = lifted(layout, state, card), exposed & one_higher(_of_rank(card))
        if fits_gap & only(card):
            _visit(search, with_base(after, only(card)), 0, 0)
        while parents:
            _visit(search, with_link(after, only(card), kinship_of(card, lowest(parents))), 0, 0)
            parents = without_lowest(parents)


@helper
def _of_rank(card: Card) -> Cards:
    return ACES << 4 * rank_of(card)


@helper
def _places_of(card: Card, built: Cards) -> Cards:
    """The set of cards in whose place this one might lie: if built, all built of its rank; else itself."""
    return built & _of_rank(card) if built & only(card) else only(card)


@helper
def _visit_home(search: Search, state: State, card: Card, exposed: Cards) -> None:
    places = _places_of(card, built_cards(state)) & exposed
    while places:
        place, places = lowest(places), without_lowest(places)
        _visit(search, with_home(lifted(search.layout, state, place), only(place)), only(place), only(card))


@helper
def _visit(search: Search, runs: State, taken: Cards, really_home: Cards) -> None:
    """Visit a state after reassigning its built cards' suits, so that equivalent states become one.

    Runs on unmoved cards get their suits first, from the left. The other runs follow, by rank and length.
    """
    layout, unmoved = search.layout, unmoved_cards(runs)
    state = State(0, home_cards(runs) ^ taken ^ really_home, unmoved)
    unnamed, bases = built_cards(state), base_cards(runs)
    for column in range(layout.rules.columns):
        top = layout.top_at[count(unmoved & layout.columns[column]), column]
        state, unnamed = _with_run(state, unnamed, lowest(top), _cards_on(runs, top))
    while bases:
        rivals, longest, most = bases & _of_rank(lowest(bases)), 0, -1
        while rivals:
            length = _cards_on(runs, rivals & -rivals)
            longest, most = (rivals & -rivals, length) if length > most else (longest, most)
            rivals = without_lowest(rivals)
        base, bases = lowest(unnamed & _of_rank(lowest(bases))), bases ^ longest
        state, unnamed = _with_run(state, unnamed ^ only(base), base, most)
    visit(search, state, 0)


@helper
def _cards_on(state: State, card: Cards) -> int:
    length, card = 0, held_by(state, card, ANY_SUIT)
    while card:
        length, card = length + 1, held_by(state, card, ANY_SUIT)
    return length


@helper
def _with_run(state: State, unnamed: Cards, parent: Card, length: int) -> tuple[State, Cards]:
    for _ in range(length):
        card = lowest(unnamed & _of_rank(parent - 4))
        state = with_link(state, only(card), kinship_of(card, parent))
        unnamed, parent = unnamed ^ only(card), card
    return state, unnamed
