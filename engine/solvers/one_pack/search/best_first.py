"""One best-first search, which can be paused and taken up again."""

from solistats.engine.compiled import helper
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, WON
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import Cards
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop
from solistats.engine.solvers.one_pack.moves.counted_moves import expand_counted
from solistats.engine.solvers.one_pack.moves.forced import after_safe_moves
from solistats.engine.solvers.one_pack.moves.linked_moves import expand_links
from solistats.engine.solvers.one_pack.moves.stock import reach_from
from solistats.engine.solvers.one_pack.moves.suitless_moves import expand_suitless
from solistats.engine.solvers.one_pack.moves.twin_moves import expand_twins
from solistats.engine.solvers.one_pack.search.deadlock import (
    DEADLOCKED,
)
from solistats.engine.solvers.one_pack.search.inherited import inherited_cost
from solistats.engine.solvers.one_pack.search.layout import dealt_tops, lay_out
from solistats.engine.solvers.one_pack.search.lost import is_lost_loosely, rounds_if_tested
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.visited import clear_visited, make_visits, state_of, visit


@helper
def begin(search: Search, position: Position, ordered: int, unseen: Cards) -> None:
    """Start a search. The first `ordered` talon cards keep their order; lines end at an `unseen` card."""
    state = lay_out(search.layout, position, ordered, unseen)
    clear_visited(search)
    clear_queue(search.tally.queue)
    search.tally.room = len(search.nodes)
    search.tally.expanding, search.tally.inherited = NO_NODE, 0
    visit(search, state, reach_from(search.layout, (1 << ordered) - 1, min(position.waste, ordered), 0))
    make_visits(search)


@helper
def advance(search: Search, pause: int, loose: Search | None, close: bool | None = None) -> int:
    """Search on, and return a verdict; or UNKNOWN once there are `pause` nodes, or no room.

    Given a search of the loose game, it skips deadlocks and the states that are lost in that game. Its best
    node then need not be the one that gets most cards home. If `close` is None, the search is of neither the
    counted game nor the suitless one, and their moves are not compiled.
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
        if close is not None and layout.is_suitless:
            expand_suitless(search, state)
            make_visits(search)
            continue
        forced = after_safe_moves(layout, state)
        if loose is not None:
            tally.inherited = 0
            if forced == state or layout.rules.group:
                if is_lost_loosely(search, loose, state, reach):
                    continue
                rounds = rounds_if_tested(search, state, reach)
                if rounds == DEADLOCKED:
                    continue
                tally.inherited = inherited_cost(search, state, rounds)
        if forced != state:
            visit(search, forced, reach)
        elif close is not None and layout.is_counted:
            expand_counted(search, state)
        elif layout.twin_search:
            expand_twins(search, state, reach)
        else:
            expand_links(search, state, reach)
        make_visits(search)
    return UNKNOWN
