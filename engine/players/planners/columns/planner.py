"""Fair play in Spider and its kin: take the plan whose position has the lowest cost."""

from typing import ClassVar

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.planners.columns.plans import SETTINGS, cost_of, search_plans, take_plan
from solistats.engine.players.planners.fair import look_through_stock, play_fairly
from solistats.engine.players.planners.planner import WORLDS_A_SAMPLE, Plan, Planner
from solistats.engine.players.planners.strategy import Number, Strategy, declared
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, LINE, Line
from solistats.engine.referee.position import Position, is_won
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.columns.costs import ColumnWeights
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, new_memory
from solistats.engine.solvers.common.key_set import key_count

_MOST_PLANS = 4  # in a race
_RACE_NODES, _PLAYOUT_NODES = 20_000, 60  # for a search: to choose the plans of a race, and to play one out
_RETRY = 10  # times as many nodes, for a second search if the first finds no plan
_CASUAL_NODES, _CASUAL_NOISE, _AMATEUR_NOISE = 200, 40, 1
_WIN = 200  # in a race, a win makes up for this much cost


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
def _play_out(memory: Memory, settings: Box, worlds: np.ndarray, points: np.ndarray) -> None:
    line = scratch(LINE)
    for index in range(len(worlds)):
        play_fairly(_plan, (memory, settings[0]), worlds[index], line)
        hide_unseen(worlds[index])
        points[index] = is_won(worlds[index]) - cost_of(memory, worlds[index], settings[0]) / _WIN


class ColumnPlanner(Planner):
    weights_mean = "What each thing costs in a position. It heads for the position that costs least."
    known_weights = declared(ColumnWeights, 0, 1000)
    known_settings: ClassVar = {
        "nodes": Number("positions for each of heuristic's searches", 2, _RACE_NODES, 4000),
        "training_nodes": Number("the most positions for a search while it trains", 2, _RACE_NODES, 300),
        "worlds_a_sample": WORLDS_A_SAMPLE,
    }

    def __init__(self, rules: Rules, noise_seed: int | None = None, strategy: Strategy | None = None) -> None:
        super().__init__(rules, noise_seed, strategy)
        self._memory = new_memory(_RETRY * _RACE_NODES)

    @property
    def nodes(self) -> int:
        return self.strategy.search["nodes"]

    def play(self, game: Moment) -> Attempt:
        line, seed = empty_line(), self.noise_seed
        settings = (
            self._settings(self.nodes) if seed is None else self._settings(_CASUAL_NODES, _CASUAL_NOISE, seed)
        )
        _play(self._memory, settings, game.box, line)
        return Attempt(moves_of(line))

    def look_ahead(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        line, settings = empty_line(), self._settings(min(self.nodes, positions // 2), _AMATEUR_NOISE, seed)
        settings["retry_nodes"] = positions
        going_on = _look_ahead(self._memory, settings, view.box, line)
        return moves_of(line), going_on

    def plans(self, view: Moment) -> list[Plan]:
        settings = self._settings(self.nodes // 2 if self.is_hurried else _RACE_NODES)
        # Where whole suits are removed, as in Spider, plans are not raced: a playout's short searches
        # cannot follow up a deep plan, so the best one would be dropped.
        is_raced = not self.is_hurried and self.rules.goal != "whole-suits"
        lines = np.empty(_MOST_PLANS if is_raced else 1, LINE)
        found = _list_plans(self._memory, settings, view.box, lines)
        self.states_searched += settings["searched"].item()
        return [Plan(moves_of(lines[place:]), head_start=place == 0) for place in range(found)]

    def play_out(self, view: Moment, worlds: np.ndarray) -> np.ndarray:
        """Play each world on for one stock card per column, then rate it by any win and by its cost."""
        settings, points = self._settings(_PLAYOUT_NODES), np.empty(len(worlds))
        settings["horizon"] = view.box["talon_size"] - view.box["waste"] - len(self.rules.columns)
        _play_out(self._memory, settings, worlds, points)
        self.states_searched += settings["searched"].item()
        return points

    def _settings(self, nodes: int, noise: int = 0, seed: int = 0) -> Box:
        settings = new_box(SETTINGS)
        settings[0] = self.weights, nodes, _RETRY * nodes, noise, seed, -1, 0
        return settings
