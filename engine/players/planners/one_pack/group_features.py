"""The network's inputs where groups move, as in Yukon. They take the place of those for the talon.

A card is *loose* if it is face up and has not been built, and a *key* if it lies on a face-down one. A card's
*seats* are the cards that it could still be built on.
"""

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, scratch
from solistats.engine.rules.cards import KINGS, PACK, Cards, lower_in_suit, only, parent_of, without_lowest
from solistats.engine.solvers.one_pack.moves.linked_moves import exposed_cards
from solistats.engine.solvers.one_pack.search.layout import Layout, found_under
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    children_of,
    holders,
    home_cards,
    link_of,
    next_home,
    parents_of,
    unmoved_cards,
)

_PLACES = record_type(above=(np.int64, PACK), column=(np.int64, PACK))  # by card
_ROUNDS = 6


@helper
def group_features(layout: Layout, state: State, keys: Cards, gaps: int) -> tuple[int, ...]:
    unmoved, bare = unmoved_cards(state), exposed_cards(layout, state, 0)
    reserve, loose = unmoved & layout.reserve, unmoved & layout.dealt & ~layout.unseen
    kings = count(KINGS & (keys | reserve))
    return (
        _of_blocking(layout, state, keys, loose, bare)
        + _of_prospects(layout, state, keys, loose, bare & ~layout.unseen, gaps)
        + (
            min(gaps, kings),
            count(KINGS & keys),
            count(KINGS & loose),
            count(reserve & parents_of(loose, layout.rules.build)),
        )
    )


@inlined
def _of_blocking(layout: Layout, state: State, keys: Cards, loose: Cards, bare: Cards) -> tuple[int, ...]:
    """Counts of the cards that lie over lower ones of their suit, and of those with few places to go."""
    places, build, unseen, home = scratch(_PLACES), layout.rules.build, layout.unseen, home_cards(state)
    seen = on_face_down = 0
    while bare:
        card, column = lowest(bare), 0
        while card >= 0:
            places.above[card], column = column, column | only(card)
            if state.linked & only(card):
                card = parent_of(card, link_of(state, card))
            else:
                under = layout.dealt_on[card] * (unmoved_cards(state) >> card & 1)
                card = lowest(under) if under else -1
        cards = column
        while cards:
            places.column[lowest(cards)], cards = column, without_lowest(cards)
        seen, bare = seen | column & ~unseen, without_lowest(bare)
        on_face_down += count(column & ~unseen) * (column & unseen != 0)
    taken = home | holders(state, state.linked, build)
    blockers = built_blockers = few_seats = no_seat = stuck = stuck_keys = digging = over_next = 0
    cards = seen
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        beneath = places.column[card] & ~places.above[card] & ~unseen
        blocks = beneath & lower_in_suit(card) != 0
        over_next += min(3, count(places.above[card] & loose)) * (next_home(home) >> card & 1)
        if not loose & ~KINGS & only(card):
            built_blockers += blocks
            continue
        seats = parents_of(only(card), build) & ~taken & ~(places.column[card] & ~unseen)
        blockers, few_seats, no_seat = (
            blockers + blocks,
            few_seats + (count(seats) == 1),
            no_seat + (not seats),
        )
        stuck, stuck_keys = stuck + (blocks and not seats), stuck_keys + (keys >> card & 1 and not seats)
        seats, nearest = seats & seen * (keys >> card & 1), 4
        while seats:
            nearest, seats = min(nearest, count(places.above[lowest(seats)] & loose)), without_lowest(seats)
        digging += 4 - nearest
    return on_face_down, blockers, built_blockers, few_seats, no_seat, stuck, stuck_keys, digging, over_next


@inlined
def _of_prospects(
    layout: Layout, state: State, keys: Cards, loose: Cards, bare: Cards, gaps: int
) -> tuple[int, ...]:
    """Optimistic counts of what the seen cards could do in a few rounds, if no move spoiled another."""
    build, unmoved, home = layout.rules.build, unmoved_cards(state), home_cards(state)
    reserve, unseen, taken = (
        unmoved & layout.reserve,
        unmoved & layout.unseen,
        holders(state, state.linked, build),
    )
    gone = can_sit = at_once = soon = seats_at_once = 0
    for turn in range(_ROUNDS):
        can_sit = children_of(bare, build) | layout.rules.gap_takes * (
            gaps > 0 or gone & base_cards(state) != 0
        )
        going_home = next_home(home) & (bare | reserve)
        gone |= going_home | can_sit & (loose | reserve | base_cards(state) & ~KINGS)
        if turn == 0:
            at_once, seats_at_once = gone, can_sit
        soon = gone if turn <= 1 else soon
        home |= going_home
        bare |= (
            found_under(layout, gone & loose) & ~unseen & ~taken
            | can_sit & reserve
            | holders(state, going_home, build)
        )
    under_keys = 0
    for column in range(layout.rules.columns):
        under_keys += count(layout.columns[column] & unseen) * (layout.columns[column] & keys & gone != 0)
    wanted = parents_of(loose & ~gone, build)
    return (
        count(at_once & loose),
        count(soon & loose),
        count(gone & loose),
        count(soon & keys),
        count(gone & keys),
        under_keys,
        count(home & ~home_cards(state)),
        count(gone & base_cards(state)),
        count(gone & reserve),
        count(unseen & (can_sit | next_home(home))),
        count(unseen & wanted),
        count(unseen & parents_of(keys & ~gone, build)),
        count(seats_at_once & (unseen | reserve)),
    )
