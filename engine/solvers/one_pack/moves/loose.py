"""The loose game: an easier game that is searched from a state, to show that the state is lost.

Every real line is a loose line, so if a position is lost here, so is every real state that it stands for.
Between searches, the table holds only lost positions. The game forgets what a search has most variants of:

- For the twin search, which talon cards are played. Any may be had at any time, and goes back once nothing
  lies on it. A position is then little more than the unmoved column cards and the foundations.
- For the linked search, which parent or gap holds each built card. The twin search's moves then serve.
"""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.position import Position, has_few_passes
from solistats.engine.referee.rulebook import builds_by_colour
from solistats.engine.rules.cards import ALL_CARDS, Cards, lower_in_suit, only, without_lowest
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop
from solistats.engine.solvers.one_pack.moves.forced import after_safe_moves
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import Reach
from solistats.engine.solvers.one_pack.moves.twin_moves import class_sizes, expand_twins
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, lifted
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    foundation_tops,
    home_cards,
    next_home_via,
    unmoved_cards,
    with_base,
    with_home,
)
from solistats.engine.solvers.one_pack.search.visited import (
    forget_since,
    make_visits,
    state_of,
    visit,
    was_visited,
)

LOOSE_NODES = 500_000
_QUESTION_NODES = 100_000  # for one search


@helper
def counts_seats_loosely(position: Position) -> bool:
    """Whether the linked search has a loose game, in which seats are only counted."""
    rules = position.rules
    is_plain = builds_by_colour(rules) and rules.gap_takes == ALL_CARDS and not (rules.cells or rules.group)
    return is_plain and has_few_passes(position)


@inlined
def _loose_visit(layout: Layout, state: State, reach: Reach) -> tuple[State, Reach]:
    if layout.is_counted:
        return State(0, home_cards(state), unmoved_cards(state)), reach
    return _loosened(layout, state), 0


@inlined
def _loosened(layout: Layout, state: State) -> State:
    """Convert a twin search's state to a loose position, by returning played talon cards to the reserve.

    A talon card stays home if a card from the columns lies over it there. Safe talon cards are sent home.
    """
    home = home_cards(state)
    while foundation_tops(home) & layout.reserve:
        home &= ~(foundation_tops(home) & layout.reserve)
    while safe_cards(layout.rules, home) & ~home & layout.reserve:
        home |= safe_cards(layout.rules, home) & layout.reserve
    return State(0, home, (unmoved_cards(state) | layout.reserve) & ~home)


@helper
def is_known_lost(loose: Search, state: State, reach: Reach) -> bool:
    return loose.tally.nodes > 0 and was_visited(loose, *_loose_visit(loose.layout, state, reach))


@helper
def try_to_refute(loose: Search, state: State, reach: Reach) -> int:
    """Search the loose game from a state, and keep the positions met if it is lost. Returns nodes spent."""
    tally = loose.tally
    lost = tally.nodes
    tally.room, tally.best_home = min(lost + _QUESTION_NODES, len(loose.nodes)), 0
    clear_queue(tally.queue)
    visit(loose, *_loose_visit(loose.layout, state, reach))
    make_visits(loose)
    while not tally.overflowed and tally.best_home < 52:
        tally.expanding = pop(tally.queue, loose.nodes)
        if tally.expanding == NO_NODE:
            return tally.nodes - lost
        node = loose.nodes[tally.expanding]
        if loose.layout.is_counted:
            _expand_counting(loose, state_of(node), node.reach)
        else:
            _expand_borrowing(loose, state_of(node))
        make_visits(loose)
    spent = tally.nodes - lost
    forget_since(loose, lost)
    return spent


@inlined
def _expand_counting(loose: Search, state: State, reach: Reach) -> None:
    forced = after_safe_moves(loose.layout, state)
    if forced != state:
        visit(loose, forced, reach)
    else:
        expand_twins(loose, state, reach)


@helper
def _expand_borrowing(loose: Search, state: State) -> None:
    layout = loose.layout
    unmoved, home, built = unmoved_cards(state), home_cards(state), built_cards(state)
    tops, spare = dealt_tops(layout, state), unmoved & layout.reserve
    safe, gaps = safe_cards(layout.rules, home), layout.rules.columns - count(unmoved & layout.bottoms)
    if not unmoved & layout.dealt:  # all that is left is built or at hand
        visit(loose, State(0, ALL_CARDS, 0), 0)
        return

    movers = next_home_via(home, spare) & (tops | built)
    if movers & safe:  # no seats are counted, as whatever lies on a safe card is safe and follows it
        card = lowest(movers & safe)
        visit(loose, _loosened(layout, with_home(lifted(layout, state, card), only(card))), 0)
        return
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        gone = only(card) | lower_in_suit(card)
        if _all_have_seats(tops & ~gone, built & ~gone, spare & ~gone, gaps):
            visit(loose, _loosened(layout, with_home(lifted(layout, state, card), gone)), 0)

    movers = tops
    if layout.rules.worry_back:
        movers |= foundation_tops(home) & ~safe & ~layout.reserve
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        if _all_have_seats(tops & ~only(card), built | only(card), spare, gaps):
            visit(loose, _loosened(layout, with_base(lifted(layout, state, card), only(card))), 0)


@helper
def _all_have_seats(tops: Cards, built: Cards, spare: Cards, gaps: int) -> bool:
    """Whether every built card can have a parent or a gap, borrowing `spare` talon cards as parents."""
    face_up, seated, to_borrow = class_sizes(tops | built), class_sizes(built), class_sizes(spare)
    for aces in (0, 2):  # black aces go on red twos, and those on black threes; and the other way about
        children = 0
        for rank in range(13):
            field = 4 * rank + (aces + 2 * rank) % 4
            borrowed = max(0, children - (face_up >> field & 3))
            if borrowed > to_borrow >> field & 3:
                return False
            children = (seated >> field & 3) + borrowed
        gaps -= children
    return gaps >= 0
