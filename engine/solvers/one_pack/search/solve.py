"""The verdict on a position. The exact search takes turns with searches of easier games.

In an easier game only the first few talon cards keep their order, so a loss there is a real loss. When one
is won, the next keeps more cards in order. With no talon, the easier game may be the counted or
the suitless one. Turns are measured in nodes and do not depend on the limit, so a verdict reached under one
limit is reached in the same way under any larger one.
"""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import count
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, WON
from solistats.engine.referee.position import Position, talon_is_free
from solistats.engine.solvers.one_pack.moves.counted_moves import has_counted_game
from solistats.engine.solvers.one_pack.moves.suitless_moves import has_suitless_game
from solistats.engine.solvers.one_pack.search.best_first import advance, ask_loosely, begin
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.state import unmoved_cards
from solistats.engine.solvers.one_pack.search.visited import forget_since, state_of

_FIRST_TURN = 2000
_MORE_IN_ORDER = 3
_PULL = 60  # the cost of each card that differs from the way to the counted game's win
_RELAXED_SHARE = 2  # the easier games get one node for every so many of the exact search's
# The counted and suitless games are close to the real one: when they can be won, it nearly always can too.
_CLOSE_SHARE, _CLOSE_NODES = 6, 6_000_000  # so they get 6 nodes for each of the exact search's, up to a limit


def most_relaxed_nodes(node_limit: int) -> int:
    """The most nodes that an easier game can get: its share, and room for the last state that it expands."""
    return min(node_limit, max(_CLOSE_NODES, node_limit // (_RELAXED_SHARE + 1)) + 100_000)


@helper
def begin_exactly(search: Search, position: Position, unseen: int) -> None:
    begin(search, position, _exactly_ordered(position), unseen)


@helper
def _exactly_ordered(position: Position) -> int:
    return 0 if talon_is_free(position) else position.talon_size


@helper
def _follow(exact: Search, won: Search) -> None:
    """Make the exact search try first the states most like those on the way to an easier game's win."""
    guide, index, size = exact.layout.guide, won.tally.best, 0
    exact.layout.pull = _PULL
    while index != NO_NODE:
        unmoved, index = unmoved_cards(state_of(won.nodes[index])), won.nodes[index].parent
        while size <= count(unmoved):
            guide[size], size = unmoved, size + 1


@inlined
def solve(exact: Search, relaxed: Search, loose: Search, position: Position, limit: int) -> tuple[int, int]:
    """The verdict, and the nodes that it took. The exact search is left holding its best node."""
    begin_exactly(exact, position, 0)
    begin(loose, position, 0, 0)
    forget_since(loose, 0)
    loose.tally.spent = relaxed.tally.nodes = 0
    ordered, earlier = 0, 0  # the cards that the easier game keeps in order; the nodes of earlier games
    relaxed.layout.is_counted = has_counted_game(position)
    relaxed.layout.is_suitless = has_suitless_game(position)
    is_close = relaxed.layout.is_counted or relaxed.layout.is_suitless
    most_ordered = 1 if is_close else _exactly_ordered(position)
    turn = first_turn = 2 if exact.layout.is_eager else _FIRST_TURN
    while True:
        share = max(turn // _RELAXED_SHARE, is_close * min(_CLOSE_SHARE * turn, _CLOSE_NODES)) - earlier
        is_exact = exact.tally.nodes < turn
        if not is_exact and (ordered >= most_ordered or relaxed.tally.nodes >= share):
            if turn == first_turn and exact.layout.twin_search:
                ask_loosely(exact, loose, state_of(exact.nodes[0]))
            turn += turn // 2
            continue
        search = exact if is_exact else relaxed
        if search.tally.nodes == 0:
            begin(relaxed, position, ordered, 0)
        others = exact.tally.nodes + relaxed.tally.nodes + earlier + loose.tally.spent - search.tally.nodes
        search.tally.room = min(limit - others, len(search.nodes))
        verdict = advance(search, turn if is_exact else share, loose)
        nodes = exact.tally.nodes + relaxed.tally.nodes + earlier + loose.tally.spent
        if search.tally.overflowed or nodes > limit:
            return UNKNOWN, limit
        if verdict == UNWINNABLE or (verdict == WON and is_exact):
            return verdict, nodes
        if verdict == WON and relaxed.layout.is_counted:
            earlier += exact.tally.nodes
            begin_exactly(exact, position, 0)
            _follow(exact, relaxed)
        if verdict == WON:
            ordered, earlier = ordered + _MORE_IN_ORDER, earlier + relaxed.tally.nodes
            relaxed.tally.nodes = 0
