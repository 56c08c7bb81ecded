"""Moves of the counted game, an easier game for rules where groups move. See docs/solvers/relaxations.md.

It forgets which parent holds a built card, and asks only that the built cards could be seated somehow. An
*action* is a card's move to a seat, or its going home. Without worry-back each happens at most once, and only
a *stubborn set* of them is tried (Valmari's method).
"""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, scratch
from solistats.engine.referee.position import Position
from solistats.engine.referee.rulebook import ANY_SUIT, OTHER_SUIT, SAME_SUIT
from solistats.engine.rules.cards import (
    ACES,
    ALL_CARDS,
    KINGS,
    PACK,
    Card,
    Cards,
    lower_in_suit,
    only,
    rank_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.moves.linked_moves import uncovered_where_found
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.twin_moves import classes_of
from solistats.engine.solvers.one_pack.search.layout import Layout, found_on
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    children_of,
    foundation_tops,
    home_cards,
    next_home,
    parents_of,
    unmoved_cards,
    with_base,
    with_home,
)
from solistats.engine.solvers.one_pack.search.visited import visit


class _Actions(NamedTuple):
    moving: Cards
    going_home: Cards


# Each action's *ties*. If it is possible now, they are the actions that it could spoil or be spoiled by.
# If not, they are actions of which at least one must come first.
_TIES = record_type(of_moving=(np.int64, (PACK, 2)), of_going_home=(np.int64, (PACK, 2)))


@helper
def has_counted_game(position: Position) -> bool:
    rules = position.rules
    is_plain = not (rules.cells or position.talon_size or rules.gap_takes == ALL_CARDS)
    return rules.group and is_plain and rules.build != SAME_SUIT and rules.build != OTHER_SUIT


@helper
def expand_counted(search: Search, state: State) -> None:
    layout, rules, ties = search.layout, search.layout.rules, scratch(_TIES)
    unmoved, home, bare = unmoved_cards(state), home_cards(state), uncovered_where_found(layout, state)
    coming_back = foundation_tops(home) & ~safe_cards(rules, home) if rules.worry_back else 0
    movers, moving, going_home = unmoved | coming_back, 0, 0
    while movers:
        card, movers = lowest(movers), without_lowest(movers)
        can_move, ties.of_moving[card, 0], ties.of_moving[card, 1] = _moving(layout, state, bare, card)
        moving |= can_move << card
    movers = next_home(home)
    while movers:
        card, movers = lowest(movers), without_lowest(movers)
        can_go, ties.of_going_home[card, 0], ties.of_going_home[card, 1] = _going_home(
            layout, state, bare, card
        )
        going_home |= can_go << card
    if not rules.worry_back:
        moving, going_home = _fewest_stubborn(ties, _Actions(moving, going_home), state)
    while moving:
        visit(search, with_base(state, moving & -moving), 0)
        moving = without_lowest(moving)
    while going_home:
        visit(search, with_home(state, going_home & -going_home), 0)
        going_home = without_lowest(going_home)


@inlined
def _moving(layout: Layout, state: State, bare: Cards, card: Card) -> tuple[bool, Cards, Cards]:
    """Whether the card can move to a seat now; then that action's ties, as sets moving and going home."""
    rules, unmoved, built = layout.rules, unmoved_cards(state), built_cards(state)
    if only(card) & layout.face_down & unmoved & ~bare:
        cover = found_on(layout, only(card))
        return False, cover, cover
    if only(card) & KINGS:
        in_use = unmoved & layout.bottoms | built & KINGS
        if rules.gap_takes and count(in_use) < rules.columns:
            return True, KINGS, only(card)
        return False, unmoved & layout.bottoms, in_use
    parents = parents_of(only(card), rules.build)
    rivals, covers = children_of(parents, rules.build), found_on(layout, parents & ~bare & ~home_cards(state))
    if count(parents & bare) <= count(rivals & built):
        return False, covers, covers | rivals & built
    load = _unmoved_load(layout, unmoved, card)
    if parents & bare & ~load:
        return True, rivals, parents | only(card)
    return False, covers | load, covers | load


@inlined
def _going_home(layout: Layout, state: State, bare: Cards, card: Card) -> tuple[bool, Cards, Cards]:
    """Whether a card that its foundation takes next can go there now, and that action's ties."""
    if not only(card) & bare:
        cover = found_on(layout, only(card))
        return False, cover, cover
    build, built = layout.rules.build, built_cards(state)
    alike = (
        ACES << 4 * rank_of(card) if build == ANY_SUIT else classes_of(only(card))
    )  # take the same children
    children = children_of(alike, build)
    if count(alike & bare) > count(children & built):
        return True, children | only(card), alike
    covers = found_on(layout, alike & ~bare & ~home_cards(state))
    return False, covers, covers | children & built


@helper
def _fewest_stubborn(ties: Record, possible: _Actions, state: State) -> tuple[Cards, Cards]:
    """Grow a stubborn set from each possible action, and return the possible actions of the smallest."""
    unmoved, home = unmoved_cards(state), home_cards(state)
    best, tried = possible, _Actions(0, 0)
    while _size(best) > 1 and tried != possible:
        moving, going_home = possible.moving & ~tried.moving, possible.going_home & ~tried.going_home
        first = _Actions(moving & -moving, 0 if moving else going_home & -going_home)
        (moving, going_home), done = first, _Actions(0, 0)
        while (moving, going_home) != done[:] and not (
            moving & tried.moving or going_home & tried.going_home
        ):
            if moving != done.moving:
                card = lowest(moving & ~done.moving)
                done, more = _Actions(done.moving | only(card), done.going_home), ties.of_moving[card]
            else:
                card = lowest(going_home & ~done.going_home)
                done = _Actions(done.moving, done.going_home | only(card))
                waits_for = lower_in_suit(card) & ~home
                if waits_for:
                    going_home |= waits_for & -waits_for
                    continue
                more = ties.of_going_home[card]
            moving, going_home = moving | more[0] & unmoved, going_home | more[1] & ALL_CARDS & ~home
        found = _Actions(moving & possible.moving, going_home & possible.going_home)
        if (moving, going_home) == done[:] and _size(found) < _size(best):
            best = found
        tried = _Actions(tried.moving | first.moving, tried.going_home | first.going_home)
    return best.moving, best.going_home


@helper
def _size(actions: _Actions) -> int:
    return count(actions.moving) + count(actions.going_home)


@helper
def _unmoved_load(layout: Layout, unmoved: Cards, card: Card) -> Cards:
    """The set of cards still stacked on a card as they were found. It carries them, so cannot go on them."""
    load, cover = 0, layout.dealt_next[card] if unmoved & only(card) else 0
    while cover & unmoved:
        load, cover = load | cover, layout.dealt_next[lowest(cover)]
    return load
