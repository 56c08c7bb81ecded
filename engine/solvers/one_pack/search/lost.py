"""Telling that a state is lost before its moves are tried: by the loose game, or by a deadlock."""

from solistats.engine.compiled import helper, inlined
from solistats.engine.solvers.one_pack.moves.loose import is_known_lost, try_to_refute
from solistats.engine.solvers.one_pack.moves.stock import FIRST_VISIT, Reach
from solistats.engine.solvers.one_pack.search.deadlock import DEADLOCKED, can_deadlock, rounds_to_clear
from solistats.engine.solvers.one_pack.search.frontier import TRIED_LOOSE, counter_of, scrambled
from solistats.engine.solvers.one_pack.search.records import SMALL_COUNTERS, Search
from solistats.engine.solvers.one_pack.search.state import State
from solistats.engine.solvers.one_pack.search.visited import state_of

_WORTH_TESTING = 200  # nodes, before states are tested for deadlocks
# Most moves lead to a deadlock nearly always or nearly never. A move gains a point of trust when it does not,
# and loses three when it does. After a trusted move, only one state in eight is tested.
_TRUSTED, _MOST_TRUST, _LEAST_TRUST, _TRUST_LOST = 3, 4, -12, 3
_SPOT_CHECKS = 8


@inlined
def is_lost_loosely(search: Search, loose: Search, state: State, reach: Reach) -> bool:
    """Whether a state is known lost in the loose game, which is searched once many similar states are met."""
    lacks_reserve = (
        loose.layout.is_counted and search.layout.reserve
    )  # so it is no easier than this search's game
    if not loose.layout.worth_asking or lacks_reserve:
        return False
    counter = counter_of(search, state)
    if loose.layout.worth_asking * (not search.layout.is_eager) <= search.counters[counter] < TRIED_LOOSE:
        search.counters[counter] |= TRIED_LOOSE
        ask_loosely(search, loose, state, reach)
    return is_known_lost(loose, state, reach)


@helper
def ask_loosely(search: Search, loose: Search, state: State, reach: Reach) -> None:
    """Search the loose game from a state. The nodes that this takes count against the main search's limit."""
    spent = try_to_refute(loose, state, reach)
    loose.tally.spent += spent
    search.tally.room -= spent
    search.tally.overflowed |= search.tally.nodes > search.tally.room


@inlined
def rounds_if_tested(search: Search, state: State, reach: Reach) -> int:
    """The result of `rounds_to_clear` for the node being expanded, or 0 if the test is not worth its time."""
    layout, tally = search.layout, search.tally
    if not can_deadlock(layout.rules):
        return 0
    move = 0
    if not (layout.rules.group or layout.is_eager):
        if tally.nodes <= _WORTH_TESTING:
            return 0
        before = state_of(search.nodes[search.nodes[tally.expanding].parent])
        move = scrambled(
            scrambled(state.low ^ before.low) + (state.high ^ before.high) + (reach & FIRST_VISIT)
        )
        move = move >> 20 & SMALL_COUNTERS - 1
        if tally.trust[move] >= _TRUSTED and tally.expanding % _SPOT_CHECKS:
            return 0
    rounds = rounds_to_clear(layout, state, reach)
    trust = tally.trust[move] + (-_TRUST_LOST if rounds == DEADLOCKED else 1)
    tally.trust[move] = max(_LEAST_TRUST, min(trust, _MOST_TRUST))
    return rounds
