"""Plans in Spider and its kin: the solver's own search, over the cards that have been seen."""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import highest, scratch
from solistats.engine.players.planners.fair import random_state_for
from solistats.engine.referee.moves import DRAW, Line, append
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import NO_CARD
from solistats.engine.rules.chance import roll
from solistats.engine.solvers.columns.costs import ColumnWeights
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, empty_search
from solistats.engine.solvers.columns.search import MOST_COUNTERS, Search, run_search, weigh
from solistats.engine.solvers.columns.stacks import GAP
from solistats.engine.solvers.columns.state import STATE, State, next_deal_is_known, read_key, read_start
from solistats.engine.solvers.common.key_set import key_count

SETTINGS = record_type(
    costs=(np.int64, len(ColumnWeights._fields)),
    nodes=np.int64,  # for a search
    retry_nodes=np.int64,  # for a second search, if the first finds no plan
    noise=np.int64,  # the most that is added to a plan's cost, at random
    seed=np.int64,
    horizon=np.int64,  # play stops rather than draw from a stock of so few cards
    searched=np.int64,
)
_NO_PLAN = 2**15 - 1  # a cost
_NO_END = -1
_ALIKE = 8  # plans that end in a draw count as one if their costs differ by at most this


@helper
def search_plans(memory: Memory, view: Position, settings: Record) -> Search:
    """Search the view for plans. `take_plan` then reads them from the search, best first."""
    for nodes in (settings.nodes, settings.retry_nodes):
        search = empty_search(memory, view, settings.costs, nodes)
        run_search(search, min(MOST_COUNTERS, 4 << highest(nodes)), False)
        settings.searched += key_count(search.known)
        has_plan = _mark_plans(search, settings)
        if has_plan or search.frontier.is_complete or settings.retry_nodes <= nodes:
            break
    return search


@helper
def _mark_plans(search: Search, settings: Record) -> bool:
    """Find and cost the plans of a finished search. Returns whether there are any.

    Each node's `next` becomes the first node on the way to it that shows a new card: a plan that heads for
    the node stops there. Its `cost` becomes that plan's, or _NO_PLAN if no new card shows and none can be
    drawn. Since every plan brings a new card, no player goes round in circles.
    """
    view, state, has_plan = search.stacks.start, scratch(STATE), False
    random_state = random_state_for(view, settings.seed) if settings.noise else 0
    for index in range(key_count(search.known)):
        node = search.nodes[index]
        read_key(view, search.known, index, state)
        node.next = search.nodes[node.parent].next if index else _NO_END
        if node.next == _NO_END and (_shows_new_card(search, state) or state.home == view.rules.to_win):
            node.next = index
        node.cost = _NO_PLAN
        if node.next != _NO_END or _draws_new_card(view, state):
            random_state, error = roll(random_state, settings.noise + 1)
            cost = weigh(search.stacks, state)[0] + (search.stacks.costs.step * node.depth >> 4) + error
            node.cost = -1 if state.home == view.rules.to_win else max(0, min(_NO_PLAN - 1, cost))
            has_plan = True
    return has_plan


@helper
def _shows_new_card(search: Search, state: State) -> bool:
    for pile in range(search.stacks.start.rules.piles):
        if state.piles[pile] != GAP and search.stacks.each[state.piles[pile]].top == NO_CARD:
            return True
    return False


@helper
def _draws_new_card(view: Position, state: State) -> bool:
    if not view.rules.deals_columns:
        return view.waste < view.talon_size and view.talon[view.talon_size - 1] == NO_CARD
    for column in range(0 if view.rules.deals_onto_gaps else view.rules.columns):
        if state.piles[column] == GAP:
            return False
    return not next_deal_is_known(view, state)


@helper
def take_plan(search: Search, line: Line) -> bool:
    """Write the best remaining plan into `line`, and strike it from the search. False if none is left."""
    best, size = 0, key_count(search.known)
    for index in range(size):
        best = index if search.nodes[index].cost < search.nodes[best].cost else best
    if search.nodes[best].cost == _NO_PLAN:
        return False
    end = search.nodes[best].next
    write_line(search, best if end == _NO_END else end, line)
    if end == _NO_END:
        append(line, DRAW)
    cost = search.nodes[best].cost
    for index in range(size):
        if search.nodes[index].next == end and (end != _NO_END or search.nodes[index].cost <= cost + _ALIKE):
            search.nodes[index].cost = _NO_PLAN
    return True


@helper
def cost_of(memory: Memory, view: Position, settings: Record) -> int:
    stacks, state = empty_search(memory, view, settings.costs, 1).stacks, scratch(STATE)
    read_start(stacks, state)
    return weigh(stacks, state)[0]
