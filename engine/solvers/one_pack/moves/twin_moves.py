"""Moves of the twin search, for Klondike and the rule sets like it.

A run can hop between twin parents for free, so only counts matter. Two twins form a *class*. A class is
*free* when more of its cards are face up in the columns than there are built children to cover them.
An empty column acts as a free class one rank above the kings.

The linked search's loose game has these moves too. There a gap takes any card, and cards may build in colour.
"""

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KINGS,
    Card,
    Cards,
    lower_in_suit,
    next_subset,
    one_higher,
    one_lower,
    only,
    recoloured,
    twins_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.moves.safe import harmless_at_home, safe_cards
from solistats.engine.solvers.one_pack.moves.stock import (
    Reach,
    nearest_cards,
    places_left,
    takes_harmless_cards,
)
from solistats.engine.solvers.one_pack.moves.stock_moves import expand_stock
from solistats.engine.solvers.one_pack.moves.worrying import playable_cards, worries_lazily, worth_coming_back
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, lifted
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    foundation_tops,
    home_cards,
    next_home,
    next_home_via,
    unmoved_cards,
    with_base,
    with_home,
)
from solistats.engine.solvers.one_pack.search.visited import visit

_ONE_A_CLASS = 0x5555555555555555
_GAPS = KINGS << 4


@helper
def class_sizes(cards: Cards) -> int:
    """How many of the cards are in each class, in two bits for each class."""
    return (cards & _ONE_A_CLASS) + (cards >> 1 & _ONE_A_CLASS)


@helper
def classes_of(cards: Cards) -> Cards:
    return cards | twins_of(cards)


@helper
def as_parents(rules: Record, cards: Cards) -> Cards:
    """This set of cards, with each changed to the colour of its parents, which is that of its children."""
    return recoloured(cards) if rules.build == OPPOSITE_COLOUR else cards


@helper
def _parent_classes(rules: Record, cards: Cards) -> Cards:
    return classes_of(one_higher(as_parents(rules, cards)))


@helper
def _children(rules: Record, classes: Cards) -> Cards:
    return as_parents(rules, one_lower(classes))


@helper
def outnumbering(cards: Cards, others: Cards) -> Cards:
    """The set of both twins of each class that has more members in `cards` than in `others`."""
    one, two = (cards | cards >> 1) & ~(others | others >> 1), cards & cards >> 1 & ~(others & others >> 1)
    return 3 * ((one | two) & _ONE_A_CLASS)


@helper
def _lacking_parents(rules: Record, built: Cards, tops: Cards) -> Cards:
    """A set with one card for each parent that is lacking. Its child needs a gap, as a king does."""
    needed, found = one_higher(as_parents(rules, built)), tops | built
    one, two = classes_of(needed) & ~classes_of(found), needed & twins_of(needed) & ~(found & twins_of(found))
    return one & _ONE_A_CLASS | two & ~_ONE_A_CLASS


@helper
def _spare_gaps(layout: Layout, state: State, tops: Cards) -> int:
    built = built_cards(state)
    in_gaps = _lacking_parents(layout.rules, built, tops) if layout.is_counted else built & KINGS
    return layout.rules.columns - count(unmoved_cards(state) & layout.bottoms) - count(in_gaps)


@inlined
def free_classes(layout: Layout, state: State, tops: Cards) -> Cards:
    built = built_cards(state)
    free = outnumbering(tops | built, one_higher(as_parents(layout.rules, built)))
    return free | (_GAPS if layout.rules.gap_takes and _spare_gaps(layout, state, tops) > 0 else 0)


@inlined
def _visit_with_room(
    search: Search, state: State, reach: Reach, wanted: Cards, free: Cards, reserve: Cards
) -> None:
    """Visit a state if the class `wanted` is free, or else once for each reserve chain that frees it."""
    chain = 0
    while not wanted & free:
        if not wanted & reserve:
            return
        chain |= wanted & reserve
        wanted = _parent_classes(search.layout.rules, wanted)
    choices = chain & twins_of(chain) & _ONE_A_CLASS  # classes with both twins in the reserve
    chosen = choices  # the classes among them whose second twin is laid down
    while True:
        kept_back = chosen | twins_of(choices & ~chosen)
        visit(search, with_base(state, chain & ~kept_back), reach)
        if not chosen:
            return
        chosen = next_subset(chosen, choices)


@helper
def expand_twins(search: Search, state: State, reach: Reach) -> None:
    layout, rules = search.layout, search.layout.rules
    unmoved, home, tops = unmoved_cards(state), home_cards(state), dealt_tops(layout, state)
    reserve, safe = unmoved & layout.reserve, safe_cards(rules, home)
    harmless = harmless_at_home(rules, home, safe) & unmoved if takes_harmless_cards(layout, reach) else 0
    if harmless & layout.ordered and harmless & nearest_cards(layout, places_left(layout, unmoved), reach):
        expand_stock(search, state, reach, harmless, 0, harmless, _seat_drawn_card, (0, 0))
        return
    face_up, free = tops | built_cards(state), free_classes(layout, state, tops)
    going_home = next_home_via(home, reserve)
    has_room = ALL_CARDS | _GAPS if free & _GAPS and rules.gap_takes == ALL_CARDS else free
    can_be_free = _freeable(rules, has_room, reserve)
    can_sit = _children(rules, can_be_free) & ~safe
    coming_back = can_sit & foundation_tops(home) if rules.worry_back else 0
    leaving_columns, leaving_stock = going_home & face_up & can_be_free, going_home
    if worries_lazily(layout):
        if coming_back:
            waiting = (tops | playable_cards(layout, state, reach)) & ~safe
            wanted = (_parent_classes(rules, waiting) | classes_of(going_home & face_up)) & ~free
            wanted |= classes_of(_lacking_parents(rules, built_cards(state), tops))
            coming_back &= worth_coming_back(layout, state, wanted, safe)
        can_sit &= ~(next_home(home) & (free | ~tops))
        idle = built_cards(state) & next_home(home) & free & ~KINGS
        if idle:
            seats = _freeable(rules, classes_of(idle) if count(classes_of(idle)) == 2 else 0, reserve)
            leaving_columns &= idle | seats
            can_sit &= _children(rules, seats)
            leaving_stock = 0

    while leaving_columns:
        card = lowest(leaving_columns)
        leaving_columns = without_lowest(leaving_columns)
        after = with_home(lifted(layout, state, card), only(card) | lower_in_suit(card))
        _visit_with_room(search, after, reach, classes_of(only(card)), has_room, reserve)

    movers = can_sit & tops | coming_back
    if layout.is_counted and rules.unit != rules.build:
        movers &= coming_back | _with_loads_in_suit(layout, state, tops, free, safe)
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        after = with_base(lifted(layout, state, card), only(card))
        _visit_with_room(search, after, reach, _parent_classes(rules, only(card)), has_room, reserve)

    expand_stock(
        search, state, reach, leaving_stock, can_sit, harmless, _seat_drawn_card, (has_room, reserve)
    )


@inlined
def _with_loads_in_suit(layout: Layout, state: State, tops: Cards, free: Cards, safe: Cards) -> Cards:
    """The set of cards that could move, in some seating that leaves only their own suit on them."""
    gaps, built = _spare_gaps(layout, state, tops), built_cards(state)
    if gaps > 1:
        return ALL_CARDS
    twin_could_return = twins_of(home_cards(state) & ~safe) if layout.rules.worry_back else 0
    found = heads = (tops | built) & (free | twin_could_return)
    while found:
        found = one_higher(found & built) & ~heads
        heads |= found
    return heads | (_children(layout.rules, free) & ~KINGS if gaps else 0)


@inlined
def _seat_drawn_card(
    search: Search, state: State, reach: Reach, card: Card, seats: tuple[Cards, Cards]
) -> None:
    rules, (free, reserve) = search.layout.rules, seats
    _visit_with_room(
        search, with_base(state, only(card)), reach, _parent_classes(rules, only(card)), free, reserve
    )


@helper
def _freeable(rules: Record, free: Cards, reserve: Cards) -> Cards:
    """The set of cards whose class is free, or could be freed by a chain of reserve cards."""
    found, stocked = free, classes_of(reserve)
    while free:
        free = _children(rules, free) & stocked & ~found
        found |= free
    return found


@helper
def seatable_twins(layout: Layout, state: State, tops: Cards) -> Cards:
    rules, reserve = layout.rules, unmoved_cards(state) & layout.reserve
    return _children(rules, _freeable(rules, free_classes(layout, state, tops), reserve))
