"""The solver for Pyramid, and every other game whose cards leave in pairs."""

import numpy as np

from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.memory import ArraySizes
from solistats.engine.solvers.pairs.best_line import (
    CLEARED,
    RICHEST_LOSS,
    RICHEST_WIN,
    SHORTEST_WIN,
    find_better,
)
from solistats.engine.solvers.pairs.memo import memo_sizes
from solistats.engine.solvers.pairs.search import clear_most
from solistats.engine.solvers.solver import COVERED_IN_CLEARING_GAMES, EITHER, Found, Improved, Solver

_MOST_KEYS = 50_000_000  # to stay within 1.5 GiB


class Pairs(Solver):
    covers = COVERED_IN_CLEARING_GAMES | {"goal": ["pairs"], "clear_stock": EITHER}

    @staticmethod
    def array_sizes(nodes: int) -> ArraySizes:
        return memo_sizes(min(nodes, _MOST_KEYS))

    @staticmethod
    def unsupported_points(rules: Rules) -> dict[str, bool]:
        points = rules.points_table
        return {
            "every move has points": points.move != 0,
            "a recycle has points": rules.passes != 1 and points.at_recycle(rules.draw) != 0,
            "turning a card over, or removing one, loses points": min(points.turn_over, points.home) < 0,
        }

    def solve(self, game: Moment) -> Found:
        line = empty_line()
        is_unwinnable = clear_most(self.memory, self.node_limit, game.box, True, line)
        return Found(moves_of(line), is_unwinnable, self.nodes_so_far())

    def nodes_so_far(self) -> int:
        return int(self.memory[-1]["nodes"][0])

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        self.make_room(effort)
        wanted, nodes = SHORTEST_WIN if aim == "moves" else RICHEST_WIN, 0
        if not game.after(line).won:  # the quicker search gives the other a good line to beat
            clear_most(self.memory, effort, game.box, False, found := empty_line())
            line = max(line, moves_of(found), key=lambda each: _merit(game, each))
            wanted, nodes = RICHEST_LOSS, self.nodes_so_far()
        merit, better = -len(line) if aim == "moves" else _merit(game, line), empty_line()
        is_proved = find_better(self.memory, effort - nodes, game.box, wanted, merit, better)
        line = moves_of(better) if len(moves_of(better)) else line
        return Improved(line, is_proved, nodes + self.nodes_so_far())


def _merit(game: Moment, line: np.ndarray) -> int:
    end = game.after(line)
    return CLEARED * (end.cards_home - game.cards_home) + end.score - game.score
