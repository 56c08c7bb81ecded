"""The verdict on a position. The exact search takes turns with searches of easier games.

In an easier game only the first few talon cards keep their order, so a loss there is a loss. When one is
won, the next keeps more cards in order. Turns are measured in nodes and do not depend on the limit, so a
verdict reached under one limit is reached in the same way under any larger one.
"""

from solistats.engine.compiled import helper
from solistats.engine.game.position import Position, talon_is_free
from solistats.engine.solver.memory import Search
from solistats.engine.solver.search import UNKNOWN, UNWINNABLE, WON, advance, begin

_FIRST_TURN = 2000
_MORE_IN_ORDER = 3
_RELAXED_SHARE = 2  # the easier games get one node for every so many of the exact search's


def most_relaxed_nodes(node_limit: int) -> int:
    """Their share, and room for the last state that they expand."""
    return min(node_limit, node_limit // (_RELAXED_SHARE + 1) + 100_000)


@helper
def begin_exactly(search: Search, position: Position, unseen: int) -> None:
    begin(search, position, _exactly_ordered(position), unseen)


@helper
def _exactly_ordered(position: Position) -> int:
    return 0 if talon_is_free(position) else position.talon_size + 0


@helper
def solve(exact: Search, relaxed: Search, position: Position, node_limit: int) -> tuple[int, int]:
    """The verdict, and the nodes that it took. The exact search is left holding its best node."""
    begin_exactly(exact, position, 0)
    relaxed.tally.nodes = 0
    ordered, spent = 0, 0  # of the easier game in hand, and on those before it
    turn = _FIRST_TURN
    while True:
        exact.tally.room = node_limit - spent - relaxed.tally.nodes
        verdict = advance(exact, turn)
        if verdict != UNKNOWN or exact.tally.overflowed:
            return verdict, exact.tally.nodes + spent + relaxed.tally.nodes
        while ordered < _exactly_ordered(position) and spent + relaxed.tally.nodes < turn // _RELAXED_SHARE:
            room = min(node_limit - exact.tally.nodes - spent, len(relaxed.nodes))
            if room == 0:
                return UNKNOWN, node_limit
            if relaxed.tally.nodes == 0:
                begin(relaxed, position, ordered, 0)
            relaxed.tally.room = room
            verdict = advance(relaxed, turn // _RELAXED_SHARE - spent)
            if verdict == UNWINNABLE or relaxed.tally.overflowed:
                return verdict, exact.tally.nodes + spent + relaxed.tally.nodes
            if verdict == WON:
                ordered, spent = ordered + _MORE_IN_ORDER, spent + relaxed.tally.nodes
                relaxed.tally.nodes = 0
        turn += turn // 2
