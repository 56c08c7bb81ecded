"""The searcher for Golf, TriPeaks, Black Hole and their kin: ever wider sweeps, until one settles it."""

import numpy as np

from solistats.engine.compiled import Box, kernel, new_box
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.errors import InputError
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.chain.layout import LAYOUT, lay_out
from solistats.engine.solvers.chain.search import NODE, SWEEP, run_sweep, slots_for, write_line
from solistats.engine.solvers.solver import Found, Improved, Searcher

_MOST_NODES = 25_000_000  # in one sweep, to stay within 1.5 GiB
_FIRST_WIDTH, _WIDENING = 8, 8


@kernel
def _search(
    sweeps: Box,
    nodes: np.ndarray,
    slots: np.ndarray,
    game: Box,
    draws: int,
    limit: int,
    wins_only: bool,
    line: Box,
) -> tuple[bool, bool, int]:
    """Whether it won, whether it was complete, and the nodes. It writes the line that clears most."""
    sweep, layout, deepest = sweeps[0], scratch(LAYOUT), -1
    lay_out(layout, game[0], min(draws, game[0].talon_size))
    sweep.spent, sweep.limit, sweep.wins_only = 0, limit, wins_only
    sweep.width = _FIRST_WIDTH
    while True:
        run_sweep(sweep, layout, nodes, slots)
        if sweep.depth >= deepest:
            deepest = sweep.depth
            write_line(sweep, layout, nodes, line[0])
        is_won = game[0].home + deepest == game[0].rules.to_win
        if is_won or sweep.is_complete or sweep.is_stopped:
            return is_won, sweep.is_complete, sweep.spent
        sweep.width *= _WIDENING


def _new_memory(node_limit: int) -> tuple[np.ndarray, np.ndarray]:
    nodes = min(node_limit, _MOST_NODES)
    return np.empty(nodes, NODE), np.empty(slots_for(nodes), np.int32)


class Chain(Searcher):
    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        self._sweep, self._memory, self._line = new_box(SWEEP), _new_memory(node_limit), empty_line()

    @staticmethod
    def serves(rules: Rules) -> bool:
        return rules.goal == "chain"

    @staticmethod
    def memory_needed(node_limit: int) -> int:
        nodes = min(node_limit, _MOST_NODES)
        return nodes * NODE.itemsize + 4 * slots_for(nodes)

    def solve(self, game: Moment) -> Found:
        line, is_won, is_complete, nodes = self._search(game, PACK, self.node_limit, wins_only=True)
        return Found(line, is_complete and not is_won, nodes)

    def _search(
        self, game: Moment, draws: int, limit: int, wins_only: bool
    ) -> tuple[np.ndarray, bool, bool, int]:
        ending = _search(self._sweep, *self._memory, game.box, draws, limit, wins_only, self._line)
        return moves_of(self._line).copy(), *ending

    def nodes_so_far(self) -> int:
        return int(self._sweep["spent"][0])

    @staticmethod
    def check_aim(rules: Rules, aim: str) -> None:
        points = rules.points_table
        if aim == "score" and points.move:
            raise InputError("the score is not optimised where every move has points; try --optimize moves")
        if aim == "score" and min(points.turn_over, points.home) < 0:
            raise InputError(
                "the score is not optimised where turning a card over, or playing one, loses points; "
                "try --optimize moves"
            )

    @staticmethod
    def memory_to_improve(effort: int) -> int:
        return Chain.memory_needed(effort)

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        if len(self._memory[0]) < min(effort, _MOST_NODES):
            self._memory = _new_memory(effort)
        if not game.after(line).won:
            return self._clear_most(game, line, effort)
        return self._draw_least(game, line, effort) if aim == "moves" else Improved(line, True, 0)

    def _clear_most(self, game: Moment, line: np.ndarray, effort: int) -> Improved:
        found, _, is_complete, nodes = self._search(game, PACK, effort, wins_only=False)
        best = max(found, line, key=lambda each: ((end := game.after(each)).cards_home, end.score))
        return Improved(best, is_complete, nodes)

    def _draw_least(self, game: Moment, line: np.ndarray, effort: int) -> Improved:
        spent = 0
        while draws := int(np.count_nonzero(line == DRAW)):
            found, is_won, is_complete, nodes = self._search(game, draws - 1, effort - spent, wins_only=True)
            spent += nodes
            if not is_won:
                return Improved(line, is_complete, spent)
            line = found
        return Improved(line, True, spent)
