"""Moves of the linked search, which knows what every card lies on. It serves any rule set.

A *seat* is a place where a card can be put: an exposed parent, a gap or a free cell. A *chain* is some
reserve cards that are laid down, one on another, only to make a seat for the card that moves.
"""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, scratch
from solistats.engine.referee.rulebook import OTHER_SUIT, SAME_SUIT
from solistats.engine.rules.cards import (
    ALL_CARDS,
    NO_CARD,
    Card,
    Cards,
    lower_in_suit,
    one_lower,
    only,
    parent_of,
    suit_of,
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
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, found_under, lifted
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    built_cards,
    celled_cards,
    children_of,
    foundation_tops,
    held_by,
    holders,
    home_cards,
    kin_of,
    link_of,
    next_home,
    next_home_via,
    parents_of,
    unmoved_cards,
    with_base,
    with_cell,
    with_home,
    with_link,
)
from solistats.engine.solvers.one_pack.search.visited import visit

# Chains being built: the card that still needs a seat, and the state so far. At most four wait at a rank.
_CHAINS = record_type(waiting=(np.int64, (52, 4)))


class _Seats(NamedTuple):
    exposed: Cards
    fits_gap: Cards
    fits_cell: Cards
    helpers: Cards  # reserve cards that can be laid down to make a seat


@inlined
def exposed_cards(layout: Layout, state: State, tops: Cards) -> Cards:
    """The set of column cards with nothing on them."""
    unbuilt = uncovered_where_found(layout, state) if layout.rules.group else tops | built_cards(state)
    return unbuilt & ~holders(state, state.linked, layout.rules.build)


@helper
def uncovered_where_found(layout: Layout, state: State) -> Cards:
    """The set of column cards that are bare, or lie directly under a card that is built on them."""
    unmoved = unmoved_cards(state) & layout.dealt
    return (unmoved | built_cards(state)) & ~found_under(layout, unmoved)


@helper
def run_heads(layout: Layout, state: State, exposed: Cards) -> Cards:
    """The set of column cards that may move to another column, each with the run on it."""
    heads = 0
    while exposed:
        heads |= exposed
        exposed = holders(state, exposed, layout.rules.unit)
    if layout.rules.whole_run:
        return heads & ~state.linked
    return heads


@helper
def runs_need_not_split(rules: Record) -> bool:
    """Whether a run need only be split to send home the card beneath.

    See "Part runs" in docs/solvers/klondike.md.
    """
    return rules.unit == rules.build != OTHER_SUIT and not (rules.cells or rules.group)


@helper
def _harmless_cards(layout: Layout, home: Cards, safe: Cards, exposed: Cards) -> Cards:
    """The set of stock and waste cards that can be played without ever losing a win."""
    rules, harmless = layout.rules, harmless_at_home(layout.rules, home, safe)
    if rules.build == rules.unit == SAME_SUIT and not rules.cells:
        harmless |= one_lower(exposed)
    return harmless & layout.ordered


@helper
def _gaps(layout: Layout, state: State) -> int:
    return layout.rules.columns - count(unmoved_cards(state) & layout.bottoms | base_cards(state))


@helper
def gap_takers(layout: Layout, state: State) -> Cards:
    return layout.rules.gap_takes if _gaps(layout, state) else 0


@helper
def seatable_links(layout: Layout, state: State, exposed: Cards) -> Cards:
    """The set of cards that fit a gap, an exposed parent, or a reserve parent that is in this set too."""
    seatable, reserve = gap_takers(layout, state), unmoved_cards(state) & layout.reserve
    parents = exposed | seatable & reserve
    while parents:
        found = children_of(parents, layout.rules.build) & ~seatable
        seatable |= found
        parents = found & reserve
    return seatable


@inlined
def _chain_starts(layout: Layout, fits_gap: Cards) -> Cards:
    """The set that may start a chain in a gap. See "No chain in a gap" in docs/solvers/klondike.md."""
    return 0 if fits_gap == ALL_CARDS and layout.is_solver else fits_gap


@inlined
def _seats_of(layout: Layout, exposed: Cards, fits_gap: Cards, fits_cell: Cards, reserve: Cards) -> _Seats:
    """The seats on offer. Of the reserve, only the cards that can lead to a seat are kept as helpers."""
    helpers = reserve & _chain_starts(layout, fits_gap)
    parents = exposed | helpers if reserve else 0
    while parents:
        parents = children_of(parents, layout.rules.build) & reserve & ~helpers
        helpers |= parents
    return _Seats(exposed, fits_gap, fits_cell, helpers)


@helper
def _visit_each_seat(search: Search, state: State, reach: Reach, mover: Card, seats: _Seats) -> None:
    """Visit each state in which `mover` has taken a seat, including seats made by a chain of helpers."""
    exposed, fits_gap, fits_cell, helpers = seats
    pointless = base_cards(state) & only(mover) | helpers & ~_chain_starts(search.layout, fits_gap)
    if fits_cell & only(mover):
        visit(search, with_cell(state, only(mover)), reach)
        fits_gap &= ~only(mover)  # it can go on from the cell
    build = search.layout.rules.build
    waiting = scratch(_CHAINS).waiting
    size, card = 0, mover
    while True:
        if fits_gap & only(card) & ~pointless:
            visit(search, with_base(state, only(card)), reach)
        kinships = build & kin_of((exposed | helpers) >> (card & ~3) + 4, suit_of(card))
        while kinships:
            kinship, kinships = lowest(kinships), without_lowest(kinships)
            parent, after = parent_of(card, kinship), with_link(state, only(card), kinship)
            if only(parent) & exposed:
                visit(search, after, reach)
            else:
                waiting[size, 0] = parent
                waiting[size, 1], waiting[size, 2], waiting[size, 3] = after
                size += 1
        if not size:
            return
        size -= 1
        card, state = waiting[size, 0], State(waiting[size, 1], waiting[size, 2], waiting[size, 3])


@helper
def expand_links(search: Search, state: State, reach: Reach) -> None:
    """Visit each state that is one move away, but for those that the pruning rules leave out."""
    layout, rules = search.layout, search.layout.rules
    unmoved, home, celled = unmoved_cards(state), home_cards(state), celled_cards(state)
    reserve, safe = unmoved & layout.reserve, safe_cards(rules, home)
    tops = dealt_tops(layout, state)
    exposed = exposed_cards(layout, state, tops)
    going_home = next_home_via(home, reserve)
    has_seat = seatable_links(layout, state, exposed)
    fits_cell = 0
    if count(celled) < rules.cells:
        fits_cell = (exposed & ~(state.linked if rules.whole_run else 0) | unmoved & layout.ordered) & ~safe
    can_sit = has_seat & ~safe | fits_cell
    seats = _seats_of(layout, exposed, gap_takers(layout, state), fits_cell, reserve & can_sit)

    harmless = (
        _harmless_cards(layout, home, safe, exposed) & unmoved if takes_harmless_cards(layout, reach) else 0
    )
    if harmless and harmless & nearest_cards(layout, places_left(layout, unmoved), reach):
        expand_stock(
            search, state, reach, going_home & harmless, can_sit & harmless, harmless, _visit_each_seat, seats
        )
        return

    movers, coming_back = celled, foundation_tops(home) & can_sit if rules.worry_back else 0
    if rules.group:
        _visit_each_group(search, state, reach, has_seat & ~(unmoved & layout.face_down & ~tops), seats)
    elif runs_need_not_split(rules):
        movers |= run_heads(layout, state, exposed) & (
            ~state.linked | held_by(state, going_home, rules.build)
        )
    else:
        movers |= run_heads(layout, state, exposed)
    if worries_lazily(layout):
        idle = exposed & next_home(home) & (state.linked | base_cards(state) & rules.gap_takes)
        if coming_back:
            waiting = (movers & ~idle | playable_cards(layout, state, reach)) & ~safe
            coming_back &= worth_coming_back(layout, state, parents_of(waiting, rules.build), safe)
        if idle:
            _visit_each_mover(search, state, reach, coming_back, seats)
            coming_back, movers, going_home = 0, movers & ~idle, idle
            seats = _seats_of(layout, 0 if without_lowest(idle) else idle, 0, 0, seats.helpers)
    _visit_each_mover(search, state, reach, (movers | coming_back) & can_sit, seats)
    if not rules.unit:
        _visit_each_shift(search, state, reach, has_seat & ~safe, seats)

    movers = going_home & (exposed | celled)
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        visit(search, with_home(lifted(layout, state, card), only(card) | lower_in_suit(card)), reach)

    expand_stock(search, state, reach, going_home, can_sit, harmless, _visit_each_seat, seats)


@inlined
def _visit_each_mover(search: Search, state: State, reach: Reach, movers: Cards, seats: _Seats) -> None:
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        _visit_each_seat(search, lifted(search.layout, state, card), reach, card, seats)


@helper
def _visit_each_group(search: Search, state: State, reach: Reach, movers: Cards, seats: _Seats) -> None:
    """Where groups move: put any face-up card, with all that lies on it, on a seat in another column."""
    layout, tops = search.layout, seats.exposed
    while tops:
        top = lowest(tops)
        tops = without_lowest(tops)
        column = column_under(layout, state, top)
        others = _Seats(seats.exposed & ~only(top), seats.fits_gap, seats.fits_cell, seats.helpers)
        _visit_each_mover(search, state, reach, column & (movers | seats.fits_cell), others)


@helper
def column_under(layout: Layout, state: State, card: Card) -> Cards:
    """The set of a card and all the cards beneath it in its column."""
    column = 0
    while card != NO_CARD:
        column |= only(card)
        card = _lying_under(layout, state, card)
    return column


@inlined
def _lying_under(layout: Layout, state: State, card: Card) -> Card:
    if state.linked & only(card):
        return parent_of(card, link_of(state, card))
    return lowest(layout.dealt_on[card]) if state.low & only(card) and layout.dealt_on[card] else NO_CARD


@helper
def _visit_each_shift(search: Search, state: State, reach: Reach, movers: Cards, seats: _Seats) -> None:
    """Where cards move singly, shift a whole run by way of the free cells and gaps, as one step."""
    rules = search.layout.rules
    spare_gaps = _gaps(search.layout, state) if rules.gap_takes == ALL_CARDS else 0
    by_cells = 1 + rules.cells - count(celled_cards(state))
    heads = seats.exposed
    for length in range(2, (by_cells << spare_gaps) + 1):
        heads = holders(state, heads, rules.build)
        if not heads:
            return
        fits_gap = seats.fits_gap if length <= by_cells << max(0, spare_gaps - 1) else 0
        _visit_each_mover(search, state, reach, heads & movers, _Seats(seats.exposed, fits_gap, 0, 0))
