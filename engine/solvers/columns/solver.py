"""The solver for Spider and the other column games that one_pack cannot take. See docs/solvers/columns.md."""

import numpy as np

from solistats.engine.compiled import Box, kernel
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.solvers.columns.costs import ColumnWeights, column_style
from solistats.engine.solvers.columns.line import write_line
from solistats.engine.solvers.columns.memory import Memory, empty_search, search_sizes
from solistats.engine.solvers.columns.search import MOST_COUNTERS, run_search
from solistats.engine.solvers.columns.stacks import has_met_circle
from solistats.engine.solvers.columns.steps import STEPS
from solistats.engine.solvers.common.key_set import KeySet, key_count
from solistats.engine.solvers.common.weights import read_weights
from solistats.engine.solvers.solver import ANY, COVERED_BY_ALL, EITHER, Found, Improved, Solver

_STEP_COSTS = (24, 64, 128, 256, 512)  # for the tries at a better line
_ANY_COST = 2**62


@kernel
def _search(memory: Memory, costs: np.ndarray, nodes: int, game: Box, line: Box) -> bool:
    """Write the line that gets most cards home, and return whether the game is proved lost."""
    steps = scratch(STEPS)
    for splits_runs in (False, True):
        search = empty_search(memory, game[0], costs, nodes)
        steps.splits_runs = splits_runs
        run_search(search, steps, MOST_COUNTERS, _ANY_COST)
        is_lost = search.frontier.is_complete and search.frontier.most_home < game[0].rules.to_win
        if not (is_lost and has_met_circle(search.stacks)):
            break
    write_line(search, search.frontier.best, line[0])
    return is_lost


class Columns(Solver):
    covers = COVERED_BY_ALL | {
        **dict.fromkeys(["columns", "draw", "cells", "heel"], ANY),
        **dict.fromkeys(["worry_back", "aces_home", "wrap", "deal_onto_gaps"], EITHER),
        "goal": ["foundations", "whole-suits"],
        "build": ["opposite-colour", "same-colour", "same-suit", "other-suit", "any-suit", "none"],
        "unit": ["run", "same-suit", "single", "whole-run", "top-or-column", "group"],
        "gap": ["king", "any", "nothing"],
        "rest": ["stock", "reserve", "columns"],
        "base": ["ace", "dealt"],
        "decks": [1, 2],
        "suits": [4, 2, 1],
    }
    array_sizes = staticmethod(search_sizes)

    @classmethod
    def memory_to_improve(cls, effort: int) -> int:
        return 0

    def solve(self, game: Moment) -> Found:
        return self.search(game, self.node_limit)

    def search(self, game: Moment, nodes: int, **changed_weights: int) -> Found:
        weights = ColumnWeights(**read_weights("columns")[column_style(game.rules)] | changed_weights)
        is_unwinnable = _search(self.memory, np.array(weights), nodes, game.box, line := empty_line())
        return Found(moves_of(line), is_unwinnable, self.nodes_so_far())

    def nodes_so_far(self) -> int:
        return int(key_count(KeySet(*self.memory[:3])))

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        """Keep the best of a few searches in which a step costs more and more. This proves nothing."""
        lines, spent = [line], 0
        for done, step in enumerate(_STEP_COSTS):
            found = self.search(game, max(1, (effort - spent) // (len(_STEP_COSTS) - done)), step=step)
            lines, spent = [*lines, found.line], spent + found.nodes

        def merit(line: np.ndarray) -> tuple[int, ...]:
            end = game.after(line)
            return end.won, end.score * (aim == "score"), -len(line)

        return Improved(max(lines, key=merit), False, spent)
