"""Playing a talon card that draws must bring up. The twin search and the linked search share this."""

from collections.abc import Callable
from typing import Any

from solistats.engine.compiled import inlined
from solistats.engine.compiled.intrinsics import lowest
from solistats.engine.rules.cards import Card, Cards, lower_in_suit, only, without_lowest
from solistats.engine.solvers.one_pack.moves.stock import (
    PLACES,
    Reach,
    cards_at,
    places_left,
    playable_places,
    reach_after,
    up_to_first,
)
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import State, unmoved_cards, with_home
from solistats.engine.solvers.one_pack.search.visited import visit


@inlined
def expand_stock(
    search: Search,
    state: State,
    reach: Reach,
    going_home: Cards,
    can_sit: Cards,
    harmless: Cards,
    visit_seats: Callable[[Search, State, Reach, Card, Any], None],
    seats: Any,
) -> None:
    """Visit the states after each talon card in reach goes home or, by `visit_seats`, to one of `seats`."""
    layout, unmoved = search.layout, unmoved_cards(state)
    if unmoved & layout.ordered & (going_home | can_sit):
        left = places_left(layout, unmoved)
        places = playable_places(layout, left, reach)
        if harmless and harmless & cards_at(layout, reach & PLACES):
            places = up_to_first(layout, reach & PLACES, harmless)
        while places:
            place = lowest(places)
            places = without_lowest(places)
            drawn = layout.talon[place]
            if drawn & (going_home | can_sit):
                then = reach_after(layout, left, reach, place)
                # Among equals the last state queued is searched first, and each search has its better order.
                if drawn & going_home and layout.twin_search:
                    _visit_home(search, state, then, lowest(drawn))
                if drawn & can_sit:
                    visit_seats(search, state, then, lowest(drawn), seats)
                if drawn & going_home and not layout.twin_search:
                    _visit_home(search, state, then, lowest(drawn))


@inlined
def _visit_home(search: Search, state: State, reach: Reach, card: Card) -> None:
    visit(search, with_home(state, only(card) | lower_in_suit(card)), reach)
