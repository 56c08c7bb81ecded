"""Which ordered talon cards the draws can bring to the top of the waste.

A *reach* is a set of places in the layout's talon, with two more fields above it:

    bits  53-58                 52           0-51
          recycles used so far  FIRST_VISIT  places in reach without a counted recycle

Recycles are counted only under a pass limit.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import helper
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.referee.rulebook import NO_LIMIT, SAME_SUIT
from solistats.engine.rules.cards import Cards, without_lowest
from solistats.engine.solvers.one_pack.search.layout import Layout

Places: TypeAlias = int
Reach: TypeAlias = int

FIRST_VISIT = 1 << 52
PLACES = FIRST_VISIT - 1
ONE_RECYCLE = 1 << 53

# The places that draws of three bring up among a set of eight, by the cards before it and then by the set.
_IS_IN_SET = np.arange(256)[:, None] >> np.arange(8) & 1
_IS_THIRD = (np.arange(52)[:, None, None] + _IS_IN_SET.cumsum(axis=1)) % 3 == 0
_EVERY_THIRD = ((_IS_IN_SET & _IS_THIRD) << np.arange(8)).sum(axis=2).astype(np.uint8)


@helper
def recycles_in(reach: Reach) -> int:
    return reach // ONE_RECYCLE


@helper
def places_left(layout: Layout, unmoved: Cards) -> Places:
    """The set of places whose cards are still in the talon."""
    left = 0
    for place in range(layout.talon_size):
        left |= (unmoved & layout.talon[place] != 0) << place
    return left


@helper
def cards_at(layout: Layout, places: Places) -> Cards:
    cards = 0
    for place in range(layout.talon_size):
        cards |= layout.talon[place] & -(places >> place & 1)
    return cards


@helper
def drawn_from(stock: Places, draw: int) -> Places:
    """The set of places whose cards come to the top of the waste as `stock` is drawn to its end."""
    if draw == 1:
        return stock
    tops = 1 << highest(stock) if stock else 0
    if draw == 3:  # the commonest, and far quicker by table
        for first in range(0, highest(stock | 1) + 1, 8):
            tops |= np.int64(_EVERY_THIRD[count(stock & (1 << first) - 1), stock >> first & 255]) << first
        return tops
    while stock:
        for _ in range(draw - 1):
            stock = without_lowest(stock)
        tops |= stock & -stock
        stock = without_lowest(stock)
    return tops


@helper
def reach_from(layout: Layout, left: Places, boundary: int, recycles: int) -> Reach:
    """The reach when the places below `boundary` are the waste."""
    waste = left & (1 << boundary) - 1
    places = drawn_from(left ^ waste, layout.rules.draw)
    if waste:
        places |= 1 << highest(waste)
    if layout.recycles_left == NO_LIMIT:
        return places | drawn_from(left, layout.rules.draw)
    return places | recycles * ONE_RECYCLE


@helper
def playable_places(layout: Layout, left: Places, reach: Reach) -> Places:
    """The set of places in reach and, on a state's first visit, those that one more recycle brings up."""
    if reach & FIRST_VISIT and recycles_in(reach) < layout.recycles_left < NO_LIMIT:
        return reach & PLACES | drawn_from(left, layout.rules.draw)
    return reach & PLACES


@helper
def reach_after(layout: Layout, left: Places, reach: Reach, place: int) -> Reach:
    """The reach once the card at a playable place has been played."""
    recycles = recycles_in(reach) + (reach >> place & 1 == 0)
    return reach_from(layout, left ^ 1 << place, place, recycles)


@helper
def takes_harmless_cards(layout: Layout, reach: Reach) -> bool:
    """Whether to play a harmless card at once. See "Harmless talon cards" in docs/solvers/klondike.md.

    A fair player wants a choice of plans, so it does this only on the last pass, and only where cards build
    in suit, as so many cards are harmless there.
    """
    if layout.rules.draw != 1:
        return False
    is_last_pass = recycles_in(reach) >= layout.recycles_left
    return layout.is_solver or (is_last_pass and layout.rules.build == SAME_SUIT)


@helper
def up_to_first(layout: Layout, places: Places, cards: Cards) -> Places:
    """The set `places`, cut off after the first that holds one of `cards`."""
    kept = 0
    while places:
        kept |= 1 << lowest(places)
        if layout.talon[lowest(places)] & cards:
            break
        places = without_lowest(places)
    return kept


@helper
def nearest_cards(layout: Layout, left: Places, reach: Reach) -> Cards:
    """At draw 1, the set of the waste's top card and the stock's next, if in reach. These skip no card."""
    if not reach & PLACES:
        return 0
    onward = left & ~((1 << lowest(reach)) - 1)
    return cards_at(layout, onward & ~without_lowest(without_lowest(onward)) & reach)
