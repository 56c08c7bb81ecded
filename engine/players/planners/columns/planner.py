"""Fair play in Spider and its kin: take the plan whose position has the lowest cost."""

from typing import ClassVar

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.planners.columns.plans import (
    FOR_WIN,
    SETTINGS,
    PlanWeights,
    cost_of,
    search_plans,
    take_plan,
)
from solistats.engine.players.planners.fair import look_through_stock, play_fairly
from solistats.engine.players.planners.planner import WORLDS_A_SAMPLE, Plan, Planner
from solistats.engine.players.planners.strategy import Number, Strategy, built_in_strategy, declared
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, LINE, Line
from solistats.engine.referee.position import Position
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.columns.costs import ColumnWeights, column_style
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, new_memory
from solistats.engine.solvers.common.key_set import key_count
from solistats.engine.solvers.common.weights import read_weights

_MOST_PLANS = 4  # in a race
_LONG_SEARCH = 20_000  # nodes, for `montecarlo` with its default samples
_RETRY = 10  # times as many nodes, for a second search if the first finds no plan
_MOST_NODES = 4_000_000
_CASUAL_NODES, _CASUAL_NOISE, _AMATEUR_NODES, _AMATEUR_NOISE = 200, 40, 4000, 1
_WIN = 200  # where playouts stop before the end of the game, a win makes up for this much cost
_FINAL_WIN = 0.4  # a win's points where playouts go to the end; the cheapest plan has a head start of 1


@helper
def _plan(view: Position, tools: tuple[Memory, Record], line: Line) -> bool:
    memory, settings = tools
    if look_through_stock(view, line):
        return True
    search = search_plans(memory, view, settings)
    if not take_plan(search, line):
        write_line(search, search.frontier.best, line)
        return False
    is_far_enough = line.moves[line.length - 1] == DRAW and view.talon_size - view.waste <= settings.horizon
    line.length -= is_far_enough
    return not is_far_enough


@kernel
def _play(memory: Memory, settings: Box, game: Box, line: Box) -> None:
    play_fairly(_plan, (memory, settings[0]), copy_of(game[0]), line[0])


@kernel
def _look_ahead(memory: Memory, settings: Box, view: Box, line: Box) -> bool:
    if look_through_stock(view[0], line[0]):
        return True
    search = search_plans(memory, view[0], settings[0])
    if take_plan(search, line[0]):
        return True
    last, is_cut_short = key_count(search.known) - 1, not search.frontier.is_complete
    write_line(search, search.nodes[last].parent or last if is_cut_short else search.frontier.best, line[0])
    return is_cut_short


@kernel
def _list_plans(memory: Memory, settings: Box, view: Box, lines: np.ndarray) -> int:
    """Fill in the best few plans, the best first, and return how many there are."""
    lines[0].length = 0
    if look_through_stock(view[0], lines[0]):
        return 1
    search, found = search_plans(memory, view[0], settings[0]), 0
    while found < len(lines) and take_plan(search, lines[found]):
        found += 1
    if not found:
        write_line(search, search.frontier.best, lines[0])
    return found or int(lines[0].length > 0)


@kernel
def _play_out(memory: Memory, settings: Box, worlds: np.ndarray, costs: np.ndarray) -> None:
    line = scratch(LINE)
    for index in range(len(worlds)):
        play_fairly(_plan, (memory, settings[0]), worlds[index], line)
        hide_unseen(worlds[index])
        costs[index] = cost_of(memory, worlds[index], settings[0])


class ColumnPlanner(Planner):
    weights_mean = "What each thing costs in a position. It heads for the position that costs least."
    known_weights = declared(ColumnWeights, 0, 1000) | declared(PlanWeights, 0, 1000)
    known_settings: ClassVar = {
        "nodes": Number("positions for each of heuristic's searches", 2, _LONG_SEARCH, 4000),
        "training_nodes": Number("the most positions for a search while it trains", 2, _LONG_SEARCH, 300),
        "before_draw": Number("times as many, for a second search before it draws; 0 for none", 0, 100),
        "retry": Number("times as many, for a second search if it finds no plan", 1, 100, _RETRY),
        "win_nodes": Number("once all is seen, positions for the solver instead; 0 for none", 0, _MOST_NODES),
        "open_nodes": Number("the same, in a game that never hides a card", 0, _MOST_NODES, 1_000_000),
        "worlds_a_sample": WORLDS_A_SAMPLE,
        "playout_nodes": Number("positions for a search as a guess is played out; 0 for no race", 0, 2000),
        "playout_draws": Number("stock cards after which a playout is judged by its cost; 0 for all", 0, 104),
    }

    def __init__(self, rules: Rules, noise_seed: int | None = None, strategy: Strategy | None = None) -> None:
        super().__init__(rules, noise_seed, strategy)
        self._careful = _with_costs(self.strategy, rules)
        # Training the built-in strategies must not change `casual`, or the grades that `amateur` gives.
        self._plain = _with_costs(strategy or built_in_strategy(rules, is_general=True), rules)
        self._solvers_costs = ColumnWeights(**read_weights("columns")[column_style(rules)])
        self._memory = new_memory(max(self.win_nodes, _RETRY * _LONG_SEARCH))

    @property
    def nodes(self) -> int:
        return self.strategy.search["nodes"]

    @property
    def win_nodes(self) -> int:
        rules = self.rules
        has_unseen_stock = rules.cards_left_over and rules.rest != "reserve"
        hides_cards = any(rules.dealt_face_down) or rules.heel or has_unseen_stock
        return self.strategy.search["win_nodes" if hides_cards else "open_nodes"]

    def play(self, game: Moment) -> Attempt:
        if self.noise_seed is None:
            settings = self._settings(self.nodes, self.nodes * self.strategy.search["retry"], self.win_nodes)
        else:
            settings = self._fallible(_CASUAL_NODES, _RETRY * _CASUAL_NODES, _CASUAL_NOISE, self.noise_seed)
        _play(self._memory, settings, game.box, line := empty_line())
        return Attempt(moves_of(line))

    def look_ahead(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        settings = self._fallible(min(_AMATEUR_NODES, positions // 2), positions, _AMATEUR_NOISE, seed)
        going_on = _look_ahead(self._memory, settings, view.box, line := empty_line())
        return moves_of(line), going_on

    def plans(self, view: Moment) -> list[Plan]:
        # Where a deep search pays, as in Spider, plans are not raced: a playout's short searches cannot
        # follow up a deep plan, so the best one would be dropped. There the samples buy a longer search.
        is_raced = self.strategy.search["playout_nodes"] > 0
        nodes = self.nodes if is_raced else max(self.nodes, round(_LONG_SEARCH * self.effort))
        nodes = self.nodes // 2 if self.is_hurried else nodes
        settings = self._settings(
            nodes, _RETRY * nodes, 0 if self.is_hurried else min(self.win_nodes, self.most_states)
        )
        lines = np.empty(_MOST_PLANS if is_raced and not self.is_hurried else 1, LINE)
        found = _list_plans(self._memory, settings, view.box, lines)
        self.states_searched += settings["searched"].item()
        return [Plan(moves_of(lines[place:]), head_start=place == 0) for place in range(found)]

    def play_out(self, view: Moment, worlds: np.ndarray) -> np.ndarray:
        nodes, cards = self.strategy.search["playout_nodes"], self.strategy.search["playout_draws"]
        settings, costs = self._settings(nodes, 2 * nodes), np.empty(len(worlds))
        if cards:
            settings["horizon"] = view.box["talon_size"] - view.box["waste"] - cards
        _play_out(self._memory, settings, worlds, costs)
        self.states_searched += settings["searched"].item()
        won = worlds["home"] == self.rules.cards_to_win
        return won - costs / _WIN if cards else _FINAL_WIN * won

    def _settings(self, nodes: int, retry_nodes: int, win_nodes: int = 0) -> Box:
        settings, draw_nodes = self._careful.copy(), nodes * self.strategy.search["before_draw"]
        settings["nodes"] = nodes, draw_nodes, retry_nodes, max(retry_nodes, win_nodes)
        if win_nodes:
            settings["costs"][0, FOR_WIN] = self._solvers_costs
        return settings

    def _fallible(self, nodes: int, retry_nodes: int, noise: int, seed: int) -> Box:
        """Settings for `casual` and `amateur`, who take no extra care before a draw or a win."""
        settings = self._plain.copy()
        settings["nodes"], settings["noise"], settings["seed"] = (
            (nodes, 0, retry_nodes, retry_nodes),
            noise,
            seed,
        )
        return settings


def _with_costs(strategy: Strategy, rules: Rules) -> Box:
    """Settings that have the costs for each kind of search, but no limits yet."""
    settings, weights = new_box(SETTINGS), strategy.weights
    usual = ColumnWeights(*(weights.get(name, 0) for name in ColumnWeights._fields))
    plan = PlanWeights(*(weights.get(name, 0) for name in PlanWeights._fields))
    at_draw = usual._replace(
        broken=usual.broken + plan.broken_at_draw, blocks=usual.blocks + plan.blocks_at_draw
    )
    settings["costs"], settings["plan_costs"] = (usual, at_draw, usual, usual), plan
    settings["horizon"] = -1
    return settings
