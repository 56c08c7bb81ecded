"""Plans in Spider and its kin: the solver's own search, over the cards that have been seen."""

from typing import Annotated, NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import as_named, count, highest, scratch
from solistats.engine.players.planners.fair import cards_unseen, random_state_for
from solistats.engine.referee.moves import DRAW, Line, append
from solistats.engine.referee.position import Position
from solistats.engine.referee.unseen import UNSEEN_CARDS, list_unseen
from solistats.engine.rules.cards import NO_CARD, Cards
from solistats.engine.rules.chance import roll
from solistats.engine.solvers.columns.costs import ColumnWeights
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, empty_search
from solistats.engine.solvers.columns.search import MOST_COUNTERS, Search, run_search, weigh
from solistats.engine.solvers.columns.stacks import GAP
from solistats.engine.solvers.columns.state import (
    STATE,
    State,
    next_deal_is_known,
    read_key,
    read_start,
    shows_new_card,
)
from solistats.engine.solvers.columns.steps import STEPS, Steps, note_targets
from solistats.engine.solvers.common.key_set import key_count


class PlanWeights(NamedTuple):
    stuck: Annotated[int, "times the chance that the next new card has no parent and cannot go home"] = 0
    no_gap: Annotated[int, "a new card that shows while no column is empty"] = 0
    delay: Annotated[int, "in quarters, each step before the next new card shows"] = 0
    broken_at_draw: Annotated[int, "added to broken, in the search before a draw"] = 0
    blocks_at_draw: Annotated[int, "added to blocks, in the search before a draw"] = 0


# The searches for one plan. The second is made if the first one's best plan is to draw, and the third if
# there is no plan; the fourth takes its place once every card is seen. Each has its own limit and costs.
FIRST, BEFORE_DRAW, RETRY, FOR_WIN = range(4)
SETTINGS = record_type(
    costs=(np.int64, (4, len(ColumnWeights._fields))),
    nodes=(np.int64, 4),
    plan_costs=(np.int64, len(PlanWeights._fields)),
    noise=np.int64,  # the most that is added to a plan's cost, at random
    seed=np.int64,
    horizon=np.int64,  # play stops rather than draw from a stock of so few cards
    searched=np.int64,
)
_NO_PLAN = 2**15 - 1  # a cost
_HIGHEST_COST = 6000  # at the start of a search; this leaves room in its queues for worse positions
_NO_END = -1
_ALIKE = 8  # plans that end in a draw count as one if their costs differ by at most this


@helper
def search_plans(memory: Memory, view: Position, settings: Record) -> Search:
    """Search the view for plans. `take_plan` then reads them from the search, best first."""
    kind, steps = FIRST, scratch(STEPS)
    steps.splits_runs = False
    while True:
        nodes = settings.nodes[kind]
        search = empty_search(memory, view, settings.costs[kind], nodes)
        run_search(search, steps, min(MOST_COUNTERS, 4 << highest(nodes)), _HIGHEST_COST)
        settings.searched += key_count(search.known)
        _mark_plans(search, steps, settings)
        best = _cheapest(search)
        if search.nodes[best].cost == _NO_PLAN:
            if kind >= RETRY or search.frontier.is_complete or settings.nodes[RETRY] <= nodes:
                return search
            kind = RETRY if cards_unseen(view) else FOR_WIN
        elif kind == FIRST and search.nodes[best].next == _NO_END and settings.nodes[BEFORE_DRAW]:
            kind = BEFORE_DRAW
        else:
            return search


@helper
def _mark_plans(search: Search, steps: Steps, settings: Record) -> None:
    """Find and cost the plans of a finished search.

    Each node's `next` becomes the first node on the way to it that shows a new card: a plan that heads for
    the node stops there, and `branch` becomes the cost of stopping there. The node's `cost` becomes that
    plan's, or _NO_PLAN if no new card shows and none can be drawn. Since every plan brings a new card, no
    player goes round in circles.
    """
    view, state = search.stacks.start, scratch(STATE)
    unseen = list_unseen(view, scratch(UNSEEN_CARDS))
    random_state = random_state_for(view, settings.seed) if settings.noise else 0
    for index in range(key_count(search.known)):
        node, parent = search.nodes[index], search.nodes[max(0, search.nodes[index].parent)]
        node.next, node.branch, node.cost = parent.next if index else _NO_END, parent.branch, _NO_PLAN
        if not unseen and index != search.frontier.best:
            continue
        read_key(view, search.known, index, state)
        if node.next == _NO_END:
            if shows_new_card(search.stacks, state) or state.home == view.rules.to_win:
                node.next = index
            elif not _draws_new_card(view, state):
                continue
            node.branch = _cost_of_stopping(search, state, steps, node, unseen, settings)
        if _is_stranded(view, state):
            continue
        random_state, error = roll(random_state, settings.noise + 1) if settings.noise else (0, 0)
        cost = weigh(search.stacks, state)[0] + (search.stacks.costs.step * node.depth >> 4) + node.branch
        node.cost = -1 if state.home == view.rules.to_win else max(0, min(_NO_PLAN - 1, cost + error))


@helper
def _cost_of_stopping(
    search: Search, state: State, steps: Steps, node: Record, unseen: Cards, settings: Record
) -> int:
    """What it costs to meet the next new card in this position. A deal onto the columns costs nothing."""
    costs = as_named(PlanWeights, settings.plan_costs)
    if node.next == _NO_END and search.stacks.start.rules.deals_columns:
        return 0
    note_targets(search.stacks, state, steps)
    stuck = costs.stuck * count(unseen & ~(steps.taken | steps.next_home)) // max(1, count(unseen))
    return stuck + costs.no_gap * (not steps.gaps) + costs.delay * node.depth // 4


@helper
def _is_stranded(view: Position, state: State) -> bool:
    """Whether gaps bar the next deal, and too few cards are left to fill them."""
    is_short = view.rules.to_win - state.home - state.talon < view.rules.columns
    return is_short and state.talon > 0 and not view.rules.deals_onto_gaps


@helper
def _draws_new_card(view: Position, state: State) -> bool:
    if not view.rules.deals_columns:
        return view.waste < view.talon_size and view.talon[view.talon_size - 1] == NO_CARD
    for column in range(0 if view.rules.deals_onto_gaps else view.rules.columns):
        if state.piles[column] == GAP:
            return False
    return not next_deal_is_known(view, state)


@helper
def _cheapest(search: Search) -> int:
    best = 0
    for index in range(key_count(search.known)):
        best = index if search.nodes[index].cost < search.nodes[best].cost else best
    return best


@helper
def take_plan(search: Search, line: Line) -> bool:
    """Write the best remaining plan into `line`, and strike it from the search. False if none is left."""
    best, size = _cheapest(search), key_count(search.known)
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
    stacks, state = empty_search(memory, view, settings.costs[FIRST], 1).stacks, scratch(STATE)
    read_start(stacks, state)
    return weigh(stacks, state)[0]
