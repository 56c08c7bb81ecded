"""Deadlocks: positions in which some cards could not move, even if no move ever spoiled another.

The test grows the set of all that could happen, in rounds. See docs/solvers/deadlocks.md.
"""

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.referee.rulebook import NO_LIMIT, OPPOSITE_COLOUR, builds_by_colour
from solistats.engine.rules.cards import (
    ALL_CARDS,
    CLUBS,
    KINGS,
    Cards,
    recoloured,
    twins_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.moves.linked_moves import uncovered_where_found
from solistats.engine.solvers.one_pack.moves.stock import (
    FIRST_VISIT,
    PLACES,
    Places,
    Reach,
    cards_at,
    drawn_from,
    places_left,
    recycles_in,
)
from solistats.engine.solvers.one_pack.moves.twin_moves import outnumbering
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    built_cards,
    home_cards,
    next_home,
    unmoved_cards,
)

DEADLOCKED = -1
_RED = recoloured(CLUBS | twins_of(CLUBS))


@helper
def can_deadlock(rules: Record) -> bool:
    return builds_by_colour(rules) and not rules.cells


@helper
def rounds_to_clear(layout: Layout, state: State, reach: Reach) -> int:
    """Test for a deadlock. Returns DEADLOCKED, or the rounds that it took to show every card could move."""
    rules, unmoved = layout.rules, unmoved_cards(state)
    dealt, home, bases = unmoved & layout.dealt & ~layout.settling, home_cards(state), base_cards(state)
    if layout.twin_search or layout.is_counted:
        bases &= KINGS
    seated, bottoms = built_cards(state) & ~bases, unmoved & layout.bottoms | bases
    movable, at_hand = dealt_tops(layout, state) | bases, unmoved & layout.reserve
    face_up = movable | seated
    if rules.group:  # `face_up` then leaves out what an unmoved card covers
        face_up, movable = uncovered_where_found(layout, state), movable | dealt & ~layout.face_down
    may_come_back = ALL_CARDS if rules.worry_back else 0

    left = whole_talon = places_left(layout, unmoved)
    stops, waste, waste_top = _stops_in_this_pass(layout, left, reach), 0, 0
    recycles, is_limited = layout.recycles_left - recycles_in(reach), layout.recycles_left != NO_LIMIT
    left_at_recycle = -1 if reach & FIRST_VISIT else left  # a later visit plays a card before it recycles
    if not is_limited:
        at_hand |= cards_at(layout, reach & PLACES)

    # How far to shift a card of each colour, to change it to a child. This is quicker than `as_parents`.
    black_shift, red_shift = (2, 6) if rules.build == OPPOSITE_COLOUR else (4, 4)
    # Cards that lie above no lower card can go home in order of rank, so only the rest need be cleared.
    to_clear, in_order = ALL_CARDS if rules.group else layout.blockers, PLACES if is_limited else 0
    rounds, fits_gap = 0, rules.gap_takes if count(bottoms) < rules.columns else 0
    while dealt & to_clear | left & in_order and fits_gap != ALL_CARDS:
        rounds += 1
        children = seated & ~home
        free = outnumbering(face_up, (children & _RED) << black_shift | (children & ~_RED) << red_shift)
        can_sit = (free & ~_RED) >> black_shift | (free & _RED) >> red_shift | fits_gap
        wanted_home, on_table = next_home(home), movable | face_up
        going_home = wanted_home & (face_up & free | at_hand | waste_top)
        laid = can_sit & (at_hand | waste_top | home & may_come_back) & ~face_up
        leaving, played = on_table & (can_sit | going_home), waste_top & (can_sit | going_home)
        opens_gap = leaving & bottoms
        leaving &= dealt
        if going_home | laid | leaving | played | opens_gap:
            home, dealt = home | going_home, dealt ^ leaving
            face_up |= laid | _uncovered_by(layout, leaving)
            place = (played != 0) << highest(waste | 1)
            at_hand, left, waste = at_hand | played, left ^ place, waste ^ place
            if opens_gap:
                fits_gap, bottoms = rules.gap_takes, 0
        elif is_limited:  # draw on, to the next card that could be played
            playable = places_left(layout, can_sit | wanted_home)
            while not stops & playable:
                if not recycles or left == left_at_recycle:
                    return DEADLOCKED
                recycles, left_at_recycle = recycles - 1, left
                stops = _lowered(_stops_after_recycle(layout, whole_talon, left), left)
            drawn = (2 << lowest(stops & playable)) - 1
            waste, stops = left & drawn, stops & ~drawn
        else:  # put at hand what the cards played so far could bring up
            left = whole_talon & ~places_left(layout, at_hand & (face_up | home))
            stops = _lowered(stops | _stops_after_recycle(layout, whole_talon, left), left)
            brought_up = cards_at(layout, stops) & ~at_hand
            if left == whole_talon or not brought_up:
                return DEADLOCKED
            at_hand |= brought_up
        waste_top = layout.talon[highest(waste | 1)] & -(waste != 0)
    return rounds


@inlined
def _uncovered_by(layout: Layout, cards: Cards) -> Cards:
    """The set of cards that are face up once these have left. The first two take no branch, for speed."""
    second = without_lowest(cards)
    found, cards = layout.uncovers[lowest(cards)] | layout.uncovers[lowest(second)], without_lowest(second)
    while cards:
        found |= layout.uncovers[lowest(cards)]
        cards = without_lowest(cards)
    return found


@inlined
def _stops_in_this_pass(layout: Layout, left: Places, reach: Reach) -> Places:
    """The set of places at which a draw could stop: those in reach, and those that draws reach from them."""
    stops = 0
    while reach & PLACES & ~stops:
        first = lowest(reach & ~stops)
        stops |= 1 << first | drawn_from(left & -2 << first, layout.rules.draw)
    return stops


@inlined
def _stops_after_recycle(layout: Layout, whole_talon: Places, left: Places) -> Places:
    """The set of places at which a draw could stop, if any of those not in `left` may have been played."""
    stock, played = whole_talon, whole_talon & ~left
    stops = drawn_from(stock, layout.rules.draw)
    for _ in range(min(layout.rules.draw - 1, count(played))):
        stock, played = stock ^ played & -played, without_lowest(played)
        stops |= drawn_from(stock, layout.rules.draw)
    return stops


@inlined
def _lowered(stops: Places, left: Places) -> Places:
    """The set `stops`, with each place whose card has been played changed to the next beneath it."""
    empty = ~left
    for doubling in range(6):
        stops |= (stops & empty) >> (1 << doubling)
        empty &= empty << (1 << doubling)
    return stops & left
