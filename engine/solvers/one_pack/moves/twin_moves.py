"""Moves of the twin search, for Klondike and the rule sets like it.

A run can hop between twin parents for free, so only counts matter. Two twins form a *class*. A class is
*free* when more of its cards are face up in the columns than there are built children to cover them.
An empty column acts as a free class one rank above the kings.
"""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.rules.cards import (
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
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import Reach, takes_harmless_cards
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
def _parent_classes(cards: Cards) -> Cards:
    return classes_of(one_higher(recoloured(cards)))


@helper
def _children(classes: Cards) -> Cards:
    return recoloured(one_lower(classes))


@inlined
def free_classes(layout: Layout, state: State, tops: Cards) -> Cards:
    built = built_cards(state)
    uncovered = class_sizes(tops | built) - class_sizes(one_higher(recoloured(built & ~KINGS)))
    in_use = count(unmoved_cards(state) & layout.bottoms | built & KINGS)
    return classes_of(uncovered) | (_GAPS if layout.rules.gap_takes and in_use < layout.rules.columns else 0)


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
        wanted = _parent_classes(wanted)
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
    layout = search.layout
    unmoved, home, tops = unmoved_cards(state), home_cards(state), dealt_tops(layout, state)
    reserve, safe = unmoved & layout.reserve, safe_cards(layout.rules, home)
    face_up, free = tops | built_cards(state), free_classes(layout, state, tops)
    going_home = next_home_via(home, reserve)
    can_be_free = _freeable(free, reserve)
    can_sit = _children(can_be_free) & ~safe
    coming_back = can_sit & foundation_tops(home) if layout.rules.worry_back else 0
    leaving_columns, leaving_stock = going_home & face_up & can_be_free, going_home
    if worries_lazily(layout):
        if coming_back:
            waiting = (tops | playable_cards(layout, state, reach)) & ~safe
            wanted = (_parent_classes(waiting) | classes_of(going_home & face_up)) & ~free
            coming_back &= worth_coming_back(layout, state, wanted, safe)
        can_sit &= ~(next_home(home) & (free | ~tops))
        idle = built_cards(state) & next_home(home) & free & ~KINGS
        if idle:
            seats = _freeable(classes_of(idle) if count(classes_of(idle)) == 2 else 0, reserve)
            leaving_columns &= idle | seats
            can_sit &= _children(seats)
            leaving_stock = 0

    while leaving_columns:
        card = lowest(leaving_columns)
        leaving_columns = without_lowest(leaving_columns)
        after = with_home(lifted(layout, state, card), only(card) | lower_in_suit(card))
        _visit_with_room(search, after, reach, classes_of(only(card)), free, reserve)

    movers = can_sit & tops | coming_back
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        after = with_base(lifted(layout, state, card), only(card))
        _visit_with_room(search, after, reach, _parent_classes(only(card)), free, reserve)

    harmless = safe if takes_harmless_cards(layout, reach) else 0
    expand_stock(search, state, reach, leaving_stock, can_sit, harmless, _seat_drawn_card, (free, reserve))


@inlined
def _seat_drawn_card(
    search: Search, state: State, reach: Reach, card: Card, seats: tuple[Cards, Cards]
) -> None:
    free, reserve = seats
    _visit_with_room(search, with_base(state, only(card)), reach, _parent_classes(only(card)), free, reserve)


@helper
def _freeable(free: Cards, reserve: Cards) -> Cards:
    """The set of cards whose class is free, or could be freed by a chain of reserve cards."""
    found, stocked = free, classes_of(reserve)
    while free:
        free = _children(free) & stocked & ~found
        found |= free
    return found


@helper
def seatable_twins(layout: Layout, state: State, tops: Cards) -> Cards:
    return _children(_freeable(free_classes(layout, state, tops), unmoved_cards(state) & layout.reserve))
