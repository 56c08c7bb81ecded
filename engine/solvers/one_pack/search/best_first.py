"""One best-first search, which can be paused and taken up again."""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import lowest
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, WON
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import Cards, only
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop
from solistats.engine.solvers.one_pack.moves.counted_moves import expand_counted
from solistats.engine.solvers.one_pack.moves.linked_moves import expand_links, exposed_cards
from solistats.engine.solvers.one_pack.moves.loose import is_known_lost, try_to_refute
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import reach_from
from solistats.engine.solvers.one_pack.moves.suitless_moves import expand_suitless
from solistats.engine.solvers.one_pack.moves.twin_moves import expand_twins, free_classes
from solistats.engine.solvers.one_pack.search.deadlock import DEADLOCKED, can_deadlock, rounds_to_clear
from solistats.engine.solvers.one_pack.search.frontier import TRIED_LOOSE, counter_of
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, lay_out, lifted
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    built_cards,
    celled_cards,
    home_cards,
    unmoved_cards,
    with_home,
)
from solistats.engine.solvers.one_pack.search.visited import clear_visited, make_visits, state_of, visit

_WORTH_ASKING = 128  # similar states, before the loose game is searched from them
_WORTH_TESTING = 500  # nodes, before states are tested for deadlocks


@helper
def begin(search: Search, position: Position, ordered: int, unseen: Cards) -> None:
    """Start a search. The first `ordered` talon cards keep their order; lines end at an `unseen` card."""
    state = lay_out(search.layout, position, ordered, unseen)
    clear_visited(search)
    clear_queue(search.tally.queue)
    search.tally.room = len(search.nodes)
    search.tally.expanding, search.tally.rounds = NO_NODE, 0
    visit(search, state, reach_from(search.layout, (1 << ordered) - 1, min(position.waste, ordered), 0))
    make_visits(search)


@helper
def advance(search: Search, pause: int, loose: Search | None) -> int:
    """Search on, and return a verdict; or UNKNOWN once there are `pause` nodes, or no room.

    Given a search of the loose game, it skips deadlocks and the states that are lost in that game. Its best
    node then need not be the one that gets most cards home.
    """
    layout, tally = search.layout, search.tally
    while not tally.overflowed:
        if tally.best_home == 52:
            return WON
        if tally.nodes >= pause:
            break
        tally.expanding = pop(tally.queue, search.nodes)
        if tally.expanding == NO_NODE:
            return UNWINNABLE
        node = search.nodes[tally.expanding]
        state, reach = state_of(node), node.reach
        if layout.unseen and dealt_tops(layout, state) & layout.unseen:
            continue
        if loose is not None:
            if layout.twin_search and _is_lost_loosely(search, loose, state):
                continue
            is_worth_testing = tally.nodes > _WORTH_TESTING or layout.rules.group or layout.is_eager
            if is_worth_testing and can_deadlock(layout.rules):
                tally.rounds = rounds_to_clear(layout, state, reach)
                if tally.rounds == DEADLOCKED:
                    continue
            if layout.is_suitless:
                expand_suitless(search, state)
                make_visits(search)
                continue
        forced = _after_safe_moves(layout, state)
        if forced != state:
            visit(search, forced, reach)
        elif loose is not None and layout.is_counted:
            expand_counted(search, state)
        elif layout.twin_search:
            expand_twins(search, state, reach)
        else:
            expand_links(search, state, reach)
        make_visits(search)
    return UNKNOWN


@inlined
def _is_lost_loosely(search: Search, loose: Search, state: State) -> bool:
    """Whether a state is known lost in the loose game, which is searched once many similar states are met."""
    counter = counter_of(search, state)
    if _WORTH_ASKING * (not search.layout.is_eager) <= search.counters[counter] < TRIED_LOOSE:
        search.counters[counter] |= TRIED_LOOSE
        ask_loosely(search, loose, state)
    return is_known_lost(loose, state)


@helper
def ask_loosely(search: Search, loose: Search, state: State) -> None:
    """Search the loose game from a state. The nodes that this takes count against the main search's limit."""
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
