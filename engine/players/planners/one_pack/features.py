"""The network's inputs: counts of things in the position that a plan leads to.

features.toml has their names and meanings, in the same order.
"""

from solistats.engine.compiled import Record, inlined
from solistats.engine.compiled.intrinsics import count, highest, lowest
from solistats.engine.players.planners.one_pack.group_features import group_features
from solistats.engine.players.planners.one_pack.plans import Summary, basic_counts, summary_of
from solistats.engine.referee.rulebook import NO_LIMIT
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KING,
    KINGS,
    Cards,
    lower_in_suit,
    one_higher,
    rank_of,
    twins_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.moves.stock import (
    PLACES,
    Reach,
    cards_at,
    drawn_from,
    places_left,
    recycles_in,
)
from solistats.engine.solvers.one_pack.search.layout import Layout
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    children_of,
    held_by,
    home_cards,
    linked_by,
    next_home,
    parents_of,
    unmoved_cards,
)
from solistats.engine.solvers.one_pack.search.visited import state_of

FEATURES = 58

_LOW, _HIGH = (1 << 16) - 1, ALL_CARDS & -(1 << 36)  # aces to fours, and tens to kings


@inlined
def features_of(layout: Layout, plan: Record, undrawn: int) -> tuple[int, ...]:
    """The features, starting with the basic counts. `undrawn` is how many stock cards have not been seen."""
    state, summary = state_of(plan), summary_of(layout, plan)
    if layout.rules.group:
        more = group_features(layout, state, summary.tops, summary.gaps)
    else:
        more = _of_talon(layout, state, plan.reach, summary, undrawn) + _of_talon_order(
            layout, state, summary
        )
    return (
        basic_counts(layout, plan, summary)[:]
        + _of_columns(layout, state, summary)
        + more
        + _of_digging(layout, state)
    )


@inlined
def _of_columns(layout: Layout, state: State, summary: Summary) -> tuple[int, ...]:
    unmoved, home, built, build = (
        unmoved_cards(state),
        home_cards(state),
        built_cards(state),
        layout.rules.build,
    )
    unseen, going_home = unmoved & layout.unseen, next_home(home)
    in_view = 0 if layout.rules.face_down else unmoved & ~layout.unseen
    return (
        int(summary.turned_column > 0),
        count(unseen & layout.dealt),
        count(unseen & going_home),
        count((built | unmoved & layout.dealt & ~unseen) & going_home),
        count(unmoved & ~KINGS & ~summary.safe & ~children_of(ALL_CARDS & ~home, build)),  # no parent is left
        count(summary.tops & children_of(unseen, build)),
        count(summary.tops & twins_of(built)),
        count(unseen & twins_of(built)),
        count(in_view & layout.blockers),
        count(in_view & layout.suit_blockers),
        count(state.linked & ~linked_by(state, 0)),
        count(built & _LOW),
        count(summary.bases & _HIGH),
        (highest(going_home | 1) >> 2) - (lowest(going_home | KINGS) >> 2),  # how uneven the foundations are
        count(summary.tops & ~summary.playable & _LOW),
    )


@inlined
def _of_talon(layout: Layout, state: State, reach: Reach, summary: Summary, undrawn: int) -> tuple[int, ...]:
    unmoved, going_home, rules = unmoved_cards(state), next_home(home_cards(state)), layout.rules
    talon: Cards = unmoved & (layout.ordered | layout.reserve)
    at_hand, left, places = (
        summary.in_reach | unmoved & layout.reserve,
        places_left(layout, unmoved),
        reach & PLACES,
    )
    next_pass = cards_at(layout, drawn_from(left, rules.draw))
    parents_wanted = parents_of(summary.tops & ~summary.playable, rules.build)
    kings = count(KINGS & (summary.tops | talon))
    return (
        0 if layout.recycles_left == NO_LIMIT else min(3, layout.recycles_left - recycles_in(reach)),
        undrawn,
        count(left >> lowest(places)) if places else 0,  # left in this pass
        (count(left) + undrawn) % rules.draw,
        count(next_pass & summary.playable),
        count(talon & summary.playable & ~at_hand),
        count(
            (at_hand | summary.tops)
            & ~summary.playable
            & children_of(at_hand & summary.playable, rules.build)
        ),
        count(talon & _LOW),
        count(talon & _HIGH),
        count(at_hand & _LOW),
        count(at_hand & KINGS),
        min(summary.gaps, kings),
        max(0, summary.gaps - kings),
        count(talon & (going_home | one_higher(going_home))),
        count(at_hand & going_home),
        count(talon & parents_wanted),
        count((at_hand | next_pass) & parents_wanted),
        count(next_pass & (going_home | one_higher(going_home))),
        count(talon & twins_of(built_cards(state))),
    )


@inlined
def _of_talon_order(layout: Layout, state: State, summary: Summary) -> tuple[int, ...]:
    """Counts of how the talon's cards would block one another if all were in the waste."""
    home = home_cards(state)
    beneath = blockers = stuck = over_next = lowness = top = 0
    for place in range(layout.talon_size):
        if layout.talon[place] & unmoved_cards(state):
            top = layout.talon[place]
            if beneath & lower_in_suit(lowest(top)):
                blockers += 1
                stuck += not top & KINGS and not parents_of(top, layout.rules.build) & ~(beneath | home)
            over_next += beneath & next_home(home) != 0
            lowness += KING - rank_of(lowest(top))
            beneath |= top
    return (
        blockers,
        stuck,
        over_next,
        lowness // 4,
        rank_of(lowest(top | 1 << 51)),
        count(top & summary.playable),
        count(top & children_of(unmoved_cards(state) & layout.unseen, layout.rules.build)),
    )


@inlined
def _of_digging(layout: Layout, state: State) -> tuple[int, ...]:
    """Count the dealt cards over those that go home next, and the cards built on ones still as dealt."""
    dealt = unmoved_cards(state) & layout.dealt
    over_next, wanted = 0, next_home(home_cards(state)) & dealt & ~layout.unseen
    while wanted:
        over_next |= dealt & layout.dealt_over[lowest(wanted)]
        wanted = without_lowest(wanted)
    on_dealt, cards = 0, 0 if layout.twin_search else dealt
    while cards:
        cards = held_by(state, cards, layout.rules.build)
        on_dealt |= cards
    return count(over_next), count(on_dealt), count(on_dealt & ~linked_by(state, 0))
