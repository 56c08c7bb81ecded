"""Fair play in Spider and its kin. It takes the plan that leads to the cheapest position."""

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.players.planners.columns.plans import MANNER, cost_of, look, take_plan
from solistats.engine.players.planners.fair import look_through_stock, play_fairly
from solistats.engine.players.planners.planner import FamilyPlanner
from solistats.engine.players.planners.rollouts import play_in_world
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, Line
from solistats.engine.referee.position import LARGE_POSITION, Position, is_won
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.columns.costs import ColumnWeights, column_style
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, new_memory
from solistats.engine.solvers.common.key_set import key_count

_ENTRANTS = 4
_RACE_NODES, _HURRIED_NODES = 20_000, 60  # for a look: to choose a race's entrants, and to play one out
_STUCK = 10  # times as many, for another if it finds no plan
_CASUAL_NODES, _CASUAL_NOISE, _GLANCE_NOISE = 200, 40, 1
_WIN = 200  # what one is worth in a race, as a cost

# For the solver's styles and one more. benchmarks/tune_weights.py tunes these.
_FAIR_COSTS = {
    "one suit": ColumnWeights(1, 11, 0, 0, 79, 12, 7, 3, 0, 0, 18, 19, 0, 0, 0, 0, 1, 32, 0, 264),
    "whole suits": ColumnWeights(6, 13, 0, 44, 79, 11, 10, 4, 0, 0, 2, 20, 0, 0, 0, 0, 4, 23, 0, 269),
    "large runs": ColumnWeights(7, 14, 1, 8, 32, 1, 1, 0, 0, 0, 6, 71, 6, 5, 2, 14, 4, 4, 5, 50),
    "large singles": ColumnWeights(9, 21, 3, 1, 4, 0, 1, 1, 10, 2, 115, 12, 38, 16, 10, 22, 5, 27, 20, 54),
}


@helper
def _plan(view: Position, tools: tuple[Memory, Record], line: Line) -> bool:
    memory, manner = tools
    if not view.rules.deals_columns and look_through_stock(view, line):
        return True
    search = look(memory, view, manner)
    if not take_plan(search, line):
        write_line(search, search.frontier.best, line)
        return False
    is_far_enough = line.moves[line.length - 1] == DRAW and view.talon_size - view.waste <= manner.horizon
    line.length -= is_far_enough
    return not is_far_enough


@kernel
def _play(memory: Memory, manner: Box, game: Box, line: Box) -> None:
    play_fairly(_plan, (memory, manner[0]), game[0], line[0])


@kernel
def _glance(memory: Memory, manner: Box, view: Box, line: Box) -> bool:
    if not view[0].rules.deals_columns and look_through_stock(view[0], line[0]):
        return True
    search = look(memory, view[0], manner[0])
    if take_plan(search, line[0]):
        return True
    last, is_cut_short = key_count(search.known) - 1, not search.frontier.is_complete
    write_line(search, search.nodes[last].parent or last if is_cut_short else search.frontier.best, line[0])
    return is_cut_short


@kernel
def _list_plans(memory: Memory, manner: Box, view: Box, lines: np.ndarray) -> int:
    lines[0].length = 0
    if not view[0].rules.deals_columns and look_through_stock(view[0], lines[0]):
        return 1
    search, found = look(memory, view[0], manner[0]), 0
    while found < len(lines) and take_plan(search, lines[found]):
        found += 1
    if not found:
        write_line(search, search.frontier.best, lines[0])
    return found or int(lines[0].length > 0)


@kernel
def _play_out(
    memory: Memory, manner: Box, view: Box, plan: np.ndarray, seed: int, first: int, points: np.ndarray
) -> None:
    end = scratch(LARGE_POSITION)
    for index in range(len(points)):
        play_in_world(_plan, (memory, manner[0]), view[0], plan, seed, first + index, end)
        hide_unseen(end)
        points[index] = is_won(end) - cost_of(memory, end, manner[0]) / _WIN


class ColumnPlanner(FamilyPlanner):
    worlds_a_sample = 0.2
    nodes = 4000  # for one of `heuristic`'s looks

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        style = "one suit" if (rules.goal, rules.suits) == ("whole-suits", 1) else column_style(rules)
        self.weights, self._memory = np.array(_FAIR_COSTS[style]), new_memory(_STUCK * _RACE_NODES)

    def play(self, game: Moment) -> np.ndarray:
        return self._play(game, self._manner(self.nodes))

    def play_casually(self, game: Moment, seed: int) -> np.ndarray:
        return self._play(game, self._manner(_CASUAL_NODES, _CASUAL_NOISE, seed))

    def glance(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        line, manner = empty_line(), self._manner(min(self.nodes, positions // 2), _GLANCE_NOISE, seed)
        manner["stuck_nodes"] = positions
        going_on = _glance(self._memory, manner, view.box, line)
        return moves_of(line), going_on

    def plans(self, view: Moment, is_hurried: bool) -> list[np.ndarray]:
        manner = self._manner(self.nodes // 2 if is_hurried else _RACE_NODES)
        # With whole suits, a hurried player cannot follow up a deep plan, so a race would drop the best.
        is_raced = not is_hurried and self.rules.goal != "whole-suits"
        lines = np.empty(_ENTRANTS if is_raced else 1, empty_line().dtype)
        found = _list_plans(self._memory, manner, view.box, lines)
        self.states_searched += manner["searched"].item()
        return [moves_of(lines[index:]) for index in range(found)]

    def play_out(self, view: Moment, plan: np.ndarray, seed: int, worlds: range) -> np.ndarray:
        """Only until as many more cards have been drawn as there are columns, and been made the most of."""
        manner, points = self._manner(_HURRIED_NODES), np.empty(len(worlds))
        manner["horizon"] = view.box["talon_size"] - view.box["waste"] - len(self.rules.columns)
        _play_out(self._memory, manner, view.box, plan, seed, worlds.start, points)
        self.states_searched += manner["searched"].item()
        return points

    def _manner(self, nodes: int, noise: int = 0, seed: int = 0) -> Box:
        manner = new_box(MANNER)
        manner[0] = self.weights, nodes, _STUCK * nodes, noise, seed, -1, 0
        return manner

    def _play(self, game: Moment, manner: Box) -> np.ndarray:
        line = empty_line()
        _play(self._memory, manner, game.box, line)
        return moves_of(line)
