"""The verdict on a position. The exact search takes turns with searches of easier games.

In an easier game only the first few talon cards keep their order, so a loss there is a real loss. When one
is won, the next keeps more cards in order. With no talon, the easier game may be the counted or
the suitless one. Turns are measured in nodes and do not depend on the limit, so a verdict reached under one
limit is reached in the same way under any larger one.
"""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import count
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, WON
from solistats.engine.referee.position import Position, has_few_passes, recycles_left, talon_is_free
from solistats.engine.rules.cards import ALL_CARDS
from solistats.engine.solvers.one_pack.moves.counted_moves import has_counted_game
from solistats.engine.solvers.one_pack.moves.loose import counts_seats_loosely
from solistats.engine.solvers.one_pack.moves.suitless_moves import has_suitless_game
from solistats.engine.solvers.one_pack.search.best_first import advance, begin
from solistats.engine.solvers.one_pack.search.costs import solver_style
from solistats.engine.solvers.one_pack.search.deadlock import can_deadlock
from solistats.engine.solvers.one_pack.search.lost import ask_loosely
from solistats.engine.solvers.one_pack.search.records import NO_NODE, SMALL_COUNTERS, Search
from solistats.engine.solvers.one_pack.search.state import unmoved_cards
from solistats.engine.solvers.one_pack.search.visited import forget_since, state_of

_FIRST_TURN = 2000
_MORE_IN_ORDER, _MOST_IN_ORDER = 3, 12
# The counted and suitless games are close to the real one: when they can be won, it nearly always can too.
_CLOSE_SHARE, _CLOSE_NODES = 6, 6_000_000  # so they get 6 nodes for each of the exact search's, up to a limit
# How many similar states are met before the loose game is searched from them, in each kind of search.
_WORTH_ASKING_FOR_TWINS, _WORTH_ASKING_FOR_LINKS = 128, 12


def most_relaxed_nodes(node_limit: int) -> int:
    """The most nodes that an easier game can get: its share, and room for the last state that it expands."""
    return min(node_limit, max(_CLOSE_NODES, node_limit // 2) + 100_000)


@helper
def begin_exactly(search: Search, position: Position, unseen: int) -> None:
    begin(search, position, _exactly_ordered(position), unseen)


@helper
def _exactly_ordered(position: Position) -> int:
    return 0 if talon_is_free(position) else position.talon_size


@helper
def _begin_solving(search: Search, position: Position, ordered: int, is_guided: bool) -> None:
    layout, tally = search.layout, search.tally
    begin(search, position, ordered, 0)
    if not talon_is_free(position):  # those games are so easy that the players' quicker costs do as well
        layout.style = solver_style(layout.style, has_few_passes(position))
    layout.guided = ALL_CARDS * is_guided
    for counter in range(SMALL_COUNTERS):
        tally.parts[0, counter] = tally.parts[1, counter] = tally.parts[2, counter] = tally.trust[counter] = 0


@helper
def begin_loosely(loose: Search, position: Position) -> None:
    layout = loose.layout
    layout.is_counted = counts_seats_loosely(position)
    begin(loose, position, position.talon_size * layout.is_counted, 0)
    forget_since(loose, 0)
    loose.tally.spent = layout.worth_asking = 0
    if layout.is_counted:
        layout.style, layout.worth_asking = solver_style(layout.style, True), _WORTH_ASKING_FOR_LINKS
    elif layout.twin_search and not has_few_passes(position):
        layout.worth_asking = _WORTH_ASKING_FOR_TWINS


@helper
def _note_guide(search: Search, won: Search) -> None:
    """Note the way to an easier game's win, so that a search can first try the states most like it."""
    guide, index, size = search.layout.guide, won.tally.best, 0
    while index != NO_NODE:
        unmoved, index = unmoved_cards(state_of(won.nodes[index])), won.nodes[index].parent
        while size <= count(unmoved & won.layout.dealt):
            guide[size], size = unmoved, size + 1


@inlined
def solve(
    exact: Search, relaxed: Search, loose: Search, position: Position, limit: int, close: bool | None
) -> tuple[int, int]:
    """The verdict, and the nodes that it took. The exact search is left holding its best node.

    With `close` as None, the counted and suitless games are not tried, and so are not compiled.
    """
    _begin_solving(exact, position, _exactly_ordered(position), False)
    begin_loosely(loose, position)
    if loose.layout.is_counted:
        exact.layout.compared |= exact.layout.ordered  # so that similar states are one loose position
    relaxed.tally.nodes = 0
    ordered, earlier = 0, 0  # the cards that the easier game keeps in order; the nodes of earlier games
    relaxed.layout.is_counted = close is not None and has_counted_game(position)
    relaxed.layout.is_suitless = close is not None and has_suitless_game(position)
    is_close = relaxed.layout.is_counted or relaxed.layout.is_suitless
    most_ordered = 1 if is_close else min(_exactly_ordered(position), _MOST_IN_ORDER + 1)
    if has_few_passes(position) and can_deadlock(position.rules):
        most_ordered = min(1, recycles_left(position))  # the test for deadlocks sees the order as well
    turn = first_turn = 2 if exact.layout.is_eager else _FIRST_TURN
    while True:
        share = max(turn, is_close * min(_CLOSE_SHARE * turn, _CLOSE_NODES)) - earlier
        is_exact = exact.tally.nodes < turn
        if not is_exact and (ordered >= most_ordered or relaxed.tally.nodes >= share):
            if turn == first_turn and exact.layout.twin_search and loose.layout.worth_asking:
                ask_loosely(exact, loose, state_of(exact.nodes[0]), 0)
            turn += turn // 2
            continue
        search = exact if is_exact else relaxed
        if search.tally.nodes == 0:
            _begin_solving(relaxed, position, ordered, ordered > 0)
        others = exact.tally.nodes + relaxed.tally.nodes + earlier + loose.tally.spent - search.tally.nodes
        search.tally.room = min(limit - others, len(search.nodes))
        verdict = advance(search, turn if is_exact else share, loose, close)
        nodes = exact.tally.nodes + relaxed.tally.nodes + earlier + loose.tally.spent
        if search.tally.overflowed or nodes > limit:
            return UNKNOWN, limit
        if verdict == UNWINNABLE or (verdict == WON and is_exact):
            return verdict, nodes
        if verdict == WON:
            _note_guide(exact if relaxed.layout.is_counted else relaxed, relaxed)
            if relaxed.layout.is_counted:
                earlier += exact.tally.nodes
                _begin_solving(exact, position, 0, True)
            ordered, earlier = ordered + _MORE_IN_ORDER, earlier + relaxed.tally.nodes
            relaxed.tally.nodes = 0
