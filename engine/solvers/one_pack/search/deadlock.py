"""Deadlocks: positions in which some cards could not move, even if no move ever spoiled another.

The test grows the set of all that could happen, in rounds. See "Deadlocks" in docs/solvers/klondike.md.
"""

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR, builds_by_colour
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KINGS,
    Cards,
    one_higher,
    one_lower,
    recoloured,
    without_lowest,
)
from solistats.engine.solvers.one_pack.moves.linked_moves import uncovered_where_found
from solistats.engine.solvers.one_pack.moves.stock import (
    PLACES,
    Places,
    Reach,
    cards_at,
    places_left,
    recycles_in,
)
from solistats.engine.solvers.one_pack.moves.twin_moves import class_sizes, classes_of
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, found_under
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    built_cards,
    home_cards,
    next_home,
    unmoved_cards,
)

DEADLOCKED = -1


@helper
def can_deadlock(rules: Record) -> bool:
    return builds_by_colour(rules) and not rules.cells


@inlined
def rounds_to_clear(layout: Layout, state: State, reach: Reach) -> int:
    """Test for a deadlock. Returns DEADLOCKED, or the rounds that it took to show every card could move."""
    rules, unmoved = layout.rules, unmoved_cards(state)
    dealt, home, bases = unmoved & layout.dealt, home_cards(state), base_cards(state)
    if layout.twin_search or layout.is_counted:
        bases &= KINGS
    seated, tops = built_cards(state) & ~bases, dealt_tops(layout, state)
    buried = _buried_in_waste(layout, unmoved, reach)
    face_up, at_hand = tops | built_cards(state), unmoved & ~dealt & ~cards_at(layout, buried)
    if rules.group:  # `face_up` then leaves out what an unmoved card covers, and `tops` is all that may move
        face_up, tops = uncovered_where_found(layout, state), tops | dealt & ~layout.face_down
    waste_top, rounds = layout.talon[lowest(reach)] if buried else 0, 0
    while dealt or buried:
        has_gap = count(dealt & layout.bottoms | bases) < rules.columns
        if has_gap and rules.gap_takes == ALL_CARDS:
            break
        rounds += 1
        free = _outnumbering(face_up, one_higher(_as_parents(rules, seated & ~home)))
        can_sit = _as_parents(rules, one_lower(free)) | (rules.gap_takes if has_gap else 0)
        going_home = next_home(home) & (face_up & free | at_hand)
        laid = can_sit & (at_hand | (home if rules.worry_back else 0)) & ~face_up
        leaving = (tops | bases | waste_top) & (can_sit | going_home) & ~(bases & KINGS & ~going_home)
        if not going_home | laid | leaving:
            return DEADLOCKED
        home, face_up, bases = home | going_home, face_up | laid, bases & ~leaving
        if leaving & waste_top:
            waste_top = layout.talon[highest(buried)] if buried else 0
            at_hand, buried = at_hand | waste_top, buried & ~(1 << highest(buried | 1))
        leaving &= tops
        dealt &= ~leaving
        if rules.group:
            face_up |= found_under(layout, leaving)
            tops = dealt & (tops | face_up)
        elif leaving:
            while leaving:
                dealt &= ~layout.settles[lowest(leaving), 0]
                face_up |= layout.settles[lowest(leaving), 0]
                leaving = without_lowest(leaving)
            tops = dealt_tops(layout, State(0, 0, dealt))
            face_up |= tops
    return rounds


@inlined
def _as_parents(rules: Record, cards: Cards) -> Cards:
    """This set of cards, with each changed to the colour of its parents."""
    return recoloured(cards) if rules.build == OPPOSITE_COLOUR else cards


@inlined
def _outnumbering(cards: Cards, others: Cards) -> Cards:
    """The set of both twins of each pair that has more members in `cards` than in `others`."""
    return classes_of(class_sizes(cards) - class_sizes(others))


@inlined
def _buried_in_waste(layout: Layout, unmoved: Cards, reach: Reach) -> Places:
    """The set of talon places beneath the first card in reach. It is empty except in the last pass."""
    if recycles_in(reach) < layout.recycles_left or not reach & PLACES:
        return 0
    return places_left(layout, unmoved) & (1 << lowest(reach)) - 1
