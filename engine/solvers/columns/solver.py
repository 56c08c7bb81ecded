"""The searcher for Spider, and every game of columns that is not small. See docs/solvers/columns.md."""

import numpy as np

from solistats.engine.compiled import Box, kernel
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.columns.costs import COLUMN_STYLES, Costs, column_style
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, empty_search, memory_bytes, new_memory, nodes_in
from solistats.engine.solvers.columns.search import MOST_COUNTERS, run_search
from solistats.engine.solvers.columns.stacks import has_met_circle
from solistats.engine.solvers.solver import Found, Improved, Searcher

_STEP_COSTS = (24, 64, 128, 256, 512)  # for the tries at a better line


@kernel
def _search(memory: Memory, costs: np.ndarray, nodes: int, game: Box, line: Box) -> bool:
    """Whether the game is proved lost. It writes the line to the most cards home."""
    for splits_runs in (False, True):
        search = empty_search(memory, game[0], costs, nodes)
        run_search(search, MOST_COUNTERS, splits_runs)
        is_lost = search.frontier.is_complete and search.frontier.most_home < game[0].rules.to_win
        if not (is_lost and has_met_circle(search.stacks)):
            break
    write_line(search, search.frontier.best, line[0])
    return is_lost


class Columns(Searcher):
    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        self._memory = new_memory(node_limit)
        self.costs = {style: np.array(costs) for style, costs in COLUMN_STYLES.items()}

    @staticmethod
    def serves(rules: Rules) -> bool:
        return not (rules.is_small or rules.clears)

    @staticmethod
    def memory_needed(node_limit: int) -> int:
        return memory_bytes(node_limit)

    def solve(self, game: Moment) -> Found:
        line = empty_line()
        is_unwinnable = _search(
            self._memory, self.costs[column_style(game.rules)], self.node_limit, game.box, line
        )
        return Found(moves_of(line), is_unwinnable, self.nodes_so_far())

    def nodes_so_far(self) -> int:
        return nodes_in(self._memory)

    @staticmethod
    def check_aim(rules: Rules, aim: str) -> None:
        """It serves both."""

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        """The best of a few searches in which a step costs more and more. It proves nothing."""
        lines, spent = [line], 0
        for tries_left, step in zip(range(len(_STEP_COSTS), 0, -1), _STEP_COSTS, strict=True):
            costs, found = Costs(*self.costs[column_style(game.rules)])._replace(step=step), empty_line()
            _search(self._memory, np.array(costs), max(1, (effort - spent) // tries_left), game.box, found)
            lines, spent = [*lines, moves_of(found)], spent + self.nodes_so_far()

        def merit(line: np.ndarray) -> tuple[int, ...]:
            end = game.after(line)
            return end.won, end.score * (aim == "score"), -len(line)

        return Improved(max(lines, key=merit), False, spent)
