"""Moves of the counted game, a relaxation for rules where groups move.

It forgets which parent holds a built card, and asks only that the built cards could be seated somehow.
"""

from solistats.engine.compiled import Record, helper
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.game.cards import ALL_CARDS, KINGS, Cards, one_higher, only, without_lowest
from solistats.engine.game.position import Position
from solistats.engine.game.rulebook import OTHER_SUIT, SAME_SUIT
from solistats.engine.search.layout import dealt_tops
from solistats.engine.search.linked_moves import uncovered_where_found
from solistats.engine.search.records import Search
from solistats.engine.search.safe import safe_cards
from solistats.engine.search.state import (
    State,
    built_cards,
    children_of,
    foundation_tops,
    home_cards,
    next_home,
    unmoved_cards,
    with_base,
    with_home,
)
from solistats.engine.search.visited import visit


@helper
def has_counted_game(position: Position) -> bool:
    rules = position.rules
    is_plain = not (rules.cells or position.talon_size or rules.gap_takes == ALL_CARDS)
    return rules.group and is_plain and rules.build != SAME_SUIT and rules.build != OTHER_SUIT


@helper
def expand_counted(search: Search, state: State) -> None:
    layout, rules = search.layout, search.layout.rules
    unmoved, home, built = unmoved_cards(state), home_cards(state), built_cards(state)
    bare = uncovered_where_found(layout, state)
    movers = unmoved & ~(layout.face_down & ~dealt_tops(layout, state))
    if rules.worry_back:
        movers |= foundation_tops(home) & ~safe_cards(rules, home)
    has_gap = rules.gap_takes != 0 and count(unmoved & layout.bottoms | built & KINGS) < rules.columns
    while movers:
        card = only(lowest(movers))
        movers = without_lowest(movers)
        if has_gap if card & KINGS else _spare_seats(rules, _parents_of(rules, card), bare, built) > 0:
            visit(search, with_base(state, card), 0)

    movers = next_home(home) & bare
    while movers:
        card = only(lowest(movers))
        movers = without_lowest(movers)
        alike = children_of(_parents_of(rules, card), rules.build)
        if _spare_seats(rules, alike, bare, built) > 0:
            visit(search, with_home(state, card), 0)


@helper
def _parents_of(rules: Record, cards: Cards) -> Cards:
    """Sets have room for two ranks above the kings, so this holds for queens and kings too."""
    return children_of(one_higher(one_higher(cards)), rules.build)


@helper
def _spare_seats(rules: Record, parents: Cards, bare: Cards, built: Cards) -> int:
    return count(parents & bare) - count(children_of(parents, rules.build) & built)
