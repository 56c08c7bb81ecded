"""One best-first search, which can be paused and taken up again."""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import lowest
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, WON
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import Cards, only
from solistats.engine.solvers.one_pack.moves.counted_moves import expand_counted
from solistats.engine.solvers.one_pack.moves.linked_moves import expand_links, exposed_cards
from solistats.engine.solvers.one_pack.moves.loose import is_known_lost, try_to_refute
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import reach_from
from solistats.engine.solvers.one_pack.moves.suitless_moves import expand_suitless
from solistats.engine.solvers.one_pack.moves.twin_moves import expand_twins, free_classes
from solistats.engine.solvers.one_pack.search.deadlock import DEADLOCKED, can_deadlock, rounds_to_clear
from solistats.engine.solvers.one_pack.search.frontier import TRIED_LOOSE, clear_frontier, crowd_of, dequeue
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, lay_out, lifted
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    celled_cards,
    home_cards,
    unmoved_cards,
    with_home,
)
from solistats.engine.solvers.one_pack.search.visited import clear_visited, make_visits, state_of, visit

_WORTH_ASKING = 128
_WORTH_TESTING = 500


@helper
def begin(search: Search, position: Position, ordered: int, unseen: Cards) -> None:
    """Start afresh. The first `ordered` talon cards keep their order; play stops at an `unseen` card."""
    state = lay_out(search.layout, position, ordered, unseen)
    clear_visited(search)
    clear_frontier(search)
    search.tally.room = len(search.nodes)
    search.tally.expanding, search.tally.rounds = NO_NODE, 0
    visit(search, state, reach_from(search.layout, (1 << ordered) - 1, min(position.waste, ordered), 0))
    make_visits(search)


@helper
def advance(search: Search, pause: int, loose: Search | None) -> int:
    """Search on until there is a verdict, or else `pause` nodes, or no room.

    With a search of the loose game to consult, it skips the crowds that are lost there, and deadlocks.
    Then its best node need not have the most cards home.
    """
    layout, tally = search.layout, search.tally
    while not tally.overflowed:
        if tally.best_home == 52:
            return WON
        if tally.nodes >= pause:
            break
        tally.expanding = dequeue(search)
        if tally.expanding == NO_NODE:
            return UNWINNABLE
        node = search.nodes[tally.expanding]
        state, reach = state_of(node), node.reach
        if layout.unseen and dealt_tops(layout, state) & layout.unseen:
            continue
        if loose is not None:
            if layout.twin_search and _is_lost_loosely(search, loose, state):
                continue
            if (tally.nodes > _WORTH_TESTING or layout.rules.group or layout.is_eager) and can_deadlock(
                layout.rules
            ):
                tally.rounds = rounds_to_clear(layout, state, reach)
                if tally.rounds == DEADLOCKED:
                    continue
            if layout.is_counted or layout.is_suitless:
                _expand_easier(search, state)
                continue
        forced = _after_safe_moves(layout, state)
        if forced != state:
            visit(search, forced, reach)
        elif layout.twin_search:
            expand_twins(search, state, reach)
        else:
            expand_links(search, state, reach)
        make_visits(search)
    return UNKNOWN


@helper
def _expand_easier(search: Search, state: State) -> None:
    if search.layout.is_suitless:
        expand_suitless(search, state)
    else:
        forced = _after_safe_moves(search.layout, state)
        if forced != state:
            visit(search, forced, 0)
        else:
            expand_counted(search, state)
    make_visits(search)


@inlined
def _is_lost_loosely(search: Search, loose: Search, state: State) -> bool:
    """A crowd is put to the loose game only once it holds enough states to repay the question."""
    crowd = crowd_of(search, state)
    if _WORTH_ASKING * (not search.layout.is_eager) <= search.crowds[crowd] < TRIED_LOOSE:
        search.crowds[crowd] |= TRIED_LOOSE
        ask_loosely(search, loose, state)
    return is_known_lost(loose, state)


@helper
def ask_loosely(search: Search, loose: Search, state: State) -> None:
    """The nodes that it takes come out of the asking search's room."""
    spent = try_to_refute(loose, state)
    loose.tally.spent += spent
    search.tally.room -= spent
    search.tally.overflowed |= search.tally.nodes > search.tally.room


@inlined
def _after_safe_moves(layout: Layout, state: State) -> State:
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
