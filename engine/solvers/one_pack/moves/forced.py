"""Sending home the safe cards, before any other move is tried."""

from solistats.engine.compiled import inlined
from solistats.engine.compiled.intrinsics import lowest
from solistats.engine.rules.cards import only
from solistats.engine.solvers.one_pack.moves.linked_moves import exposed_cards
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.twin_moves import free_classes
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, lifted
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    celled_cards,
    home_cards,
    unmoved_cards,
    with_home,
)


@inlined
def after_safe_moves(layout: Layout, state: State) -> State:
    while True:
        home = home_cards(state)
        safe = safe_cards(layout.rules, home) & ~home
        tops = dealt_tops(layout, state)
        if layout.twin_search:
            at_hand = (tops | built_cards(state)) & free_classes(layout, state, tops)
        else:
            at_hand = exposed_cards(layout, state, tops) | celled_cards(state)
        forced = safe & (at_hand | unmoved_cards(state) & layout.reserve)
        if not forced or tops & layout.unseen:
            return state
        card = lowest(forced)
        state = with_home(lifted(layout, state, card), only(card))
