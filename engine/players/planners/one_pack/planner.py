"""Fair play in Klondike's kin: take the best-looking way to turn the next card."""

from functools import partial
from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box
from solistats.engine.compiled.intrinsics import as_named, copy_of, scratch
from solistats.engine.players.planners.fair import attempt_fairly, look_through_stock, luck_from
from solistats.engine.players.planners.one_pack.network import (
    NETWORK,
    NOT_TRAINING,
    best_by_network,
    network_for,
    network_name,
)
from solistats.engine.players.planners.one_pack.plans import search_plans, turned_card, worth, write_plan
from solistats.engine.players.planners.one_pack.weights import Weights, weights_for
from solistats.engine.referee.attempts import LOST, Attempt, attempt_each, one_attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import LINE, Line, append
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import Position
from solistats.engine.referee.rulebook import follows
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.freecell.search import QuickSearch, suits_quick_search
from solistats.engine.solvers.one_pack.lines.tidy import write_line
from solistats.engine.solvers.one_pack.search.best_first import advance
from solistats.engine.solvers.one_pack.search.memory import Memory, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.solve import begin_exactly

_USUAL_NODES = 200
_SHALLOW_WIN, _DEEP_WIN = 3000, 100_000  # the states searched for a win that is in plain view
_NO_NETWORK = new_box(NETWORK)


@helper
def plan_quickly(
    view: Position, tools: tuple[Search, Weights, Record, np.ndarray, int, int], line: Line
) -> bool:
    search, weights, network, weighed, noise, seed = tools
    if look_through_stock(view, line):
        return True
    if noise and not view.rules.face_down and view.rules.is_classic:
        _overlook_buried_cards(view)
    luck = luck_from(view, seed) if noise else 0
    unseen_in_stock = view.talon_size - view.talon_seen
    stock_unseen = search_plans(search, view, network.plan_nodes if network.is_used else _USUAL_NODES)
    if network.is_used:
        plan = best_by_network(network, search, unseen_in_stock, weighed) if search.layout.unseen else NO_NODE
        return write_plan(search, plan, view, stock_unseen, line)
    plan = _best_plan(search, weights, True, noise, luck) if search.layout.unseen else NO_NODE
    if plan == NO_NODE and stock_unseen:
        plan = _best_plan(search, weights, False, noise, luck)
    return write_plan(search, plan, view, stock_unseen, line)


@helper
def _best_plan(search: Search, weights: Weights, turning: bool, noise: int, luck: int) -> int:
    """The plan worth most among those that do, or do not, turn a card."""
    best, most = NO_NODE, 0
    for index in range(search.tally.nodes):
        plan = search.nodes[index]
        if (turned_card(search.layout, plan) != 0) == turning:
            luck, whim = roll(luck, noise + 1)
            value = worth(weights, search.layout, plan) + whim
            if best == NO_NODE or value > most:
                best, most = index, value
    return best


@helper
def _overlook_buried_cards(view: Position) -> None:
    """Treat all that lies under each column's top run as face down."""
    for column in range(view.rules.columns):
        cards, row = view.rows[:, column], max(0, view.heights[column] - 1)
        while row and follows(cards[row], cards[row - 1], view.rules.build):
            row -= 1
        view.face_down[column] = row
    hide_unseen(view)


@kernel
def _play(
    memory: Memory,
    weights: np.ndarray,
    network: Box,
    weighed: np.ndarray,
    noise: int,
    seed: int,
    games: np.ndarray,
    attempts: np.ndarray,
    patience: int,
) -> None:
    tools = search_in(memory), as_named(Weights, weights), network[0], weighed, noise, seed
    attempt_each(attempt_fairly, (plan_quickly, tools), games, attempts, patience)


@helper
def _play_with_all_seen(search: Search, game: Position, line: Line) -> tuple[int, int]:
    """One look through the stock shows every card, so there is one plan. This compiles far sooner."""
    view, plan = copy_of(game), scratch(LINE)
    look_through_stock(view, line)
    for move in line.moves[: line.length]:
        play(view, move)
    begin_exactly(search, view, 0)
    advance(search, len(search.nodes) + 1, None)
    plan.length = 0
    write_line(search, search.tally.best, view, plan, True)
    for move in plan.moves[: plan.length]:
        append(line, move)
    return LOST, 0


@kernel
def _play_openly(memory: Memory, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(_play_with_all_seen, search_in(memory), games, attempts, patience)


@kernel
def _glance(
    layout: Box,
    tally: Box,
    nodes: np.ndarray,
    slots: np.ndarray,
    crowds: np.ndarray,
    weights: np.ndarray,
    network: Box,
    weighed: np.ndarray,
    view: Box,
    line: Box,
) -> bool:
    """It takes no tuple, as Numba is slow to recognise one."""
    search = search_in((layout, tally, nodes, slots, crowds))
    if plan_quickly(view[0], (search, as_named(Weights, weights), network[0], weighed, 0, 0), line[0]):
        return True
    is_cut_short = search.tally.overflowed and search.tally.best_home < PACK
    if is_cut_short:
        write_plan(search, search.tally.expanding or search.tally.nodes - 1, view[0], False, line[0])
    return is_cut_short


class Kit(NamedTuple):
    """What a game is played with."""

    memory: Memory
    weights: np.ndarray
    network: Box = _NO_NETWORK
    weighed: np.ndarray = NOT_TRAINING
    noise: int = 0
    seed: int = 0
    is_open: bool = False  # every card can be seen, once the stock has been looked through
    quick_search: QuickSearch | None = None  # which goes first

    def play(self, game: Moment) -> Attempt:
        return one_attempt(self.play_all, game.box)

    def play_all(self, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        planned = partial(_play, *self[:6])
        if self.is_open:
            _play_openly(self.memory, games, attempts, patience)
        elif self.quick_search:
            self.quick_search.play_first(planned, games, attempts, patience)
        else:
            planned(games, attempts, patience)

    def glance(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        """As a FamilyPlanner's, but it has no use for the seed."""
        (layout, tally, nodes, slots, crowds), line = self.memory, empty_line()
        going_on = _glance(layout, tally, nodes[:positions], slots, crowds, *self[1:4], view.box, line)
        return moves_of(line), going_on


def plain_kit(rules: Rules) -> Kit:
    """With the fixed weights."""
    return Kit(
        new_memory(_SHALLOW_WIN if rules.is_classic else _DEEP_WIN, False), np.array(weights_for(rules))
    )


def best_kit(rules: Rules) -> Kit:
    kit = plain_kit(rules)
    if network_name(rules):
        return kit._replace(
            memory=new_memory(10_000) if rules.is_classic else kit.memory, network=network_for(rules)
        )
    if rules.is_classic and rules.deal == "open" and rules.passes is None:
        return kit._replace(
            memory=new_memory(_SHALLOW_WIN if rules.draw == 1 else _DEEP_WIN, True), is_open=True
        )
    return kit._replace(quick_search=QuickSearch()) if suits_quick_search(rules) else kit
