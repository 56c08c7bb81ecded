"""Which cards are worth taking back from home. See "Lazy worrying back" in docs/solvers/klondike.md."""

from solistats.engine.compiled import helper, inlined
from solistats.engine.rules.cards import Cards, one_higher
from solistats.engine.solvers.one_pack.moves.stock import Reach, cards_at, places_left, playable_places
from solistats.engine.solvers.one_pack.search.layout import Layout
from solistats.engine.solvers.one_pack.search.state import State, home_cards, parents_of, unmoved_cards


@helper
def worries_lazily(layout: Layout) -> bool:
    rules = layout.rules
    return layout.is_solver and rules.worry_back and not (rules.cells or rules.group or rules.whole_run)


@helper
def playable_cards(layout: Layout, state: State, reach: Reach) -> Cards:
    """The set of talon cards that draws can bring up, with a recycle where `playable_places` allows one."""
    return cards_at(layout, playable_places(layout, places_left(layout, unmoved_cards(state)), reach))


@inlined
def worth_coming_back(layout: Layout, state: State, wanted: Cards, safe: Cards) -> Cards:
    """The set of home or reserve cards that are `wanted` on a column, or could help to put one there."""
    spare, reserve = home_cards(state) & ~safe, unmoved_cards(state) & layout.reserve
    useful, found = 0, wanted & (spare | reserve)
    while found:
        useful |= found
        found = (
            parents_of(found, layout.rules.build) & (spare | reserve) | one_higher(found & spare) & spare
        ) & ~useful
    return useful
