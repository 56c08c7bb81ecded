"""The searcher for Pyramid, and every other game whose cards leave in pairs."""

import numpy as np

from solistats.engine.errors import InputError
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.pairs.best_line import CLEARED, RICHEST_LOSS, RICHEST_WIN, SHORTEST_WIN, beat
from solistats.engine.solvers.pairs.memo import memo_bytes, new_memo, nodes_in
from solistats.engine.solvers.pairs.search import clear_most
from solistats.engine.solvers.solver import Found, Improved, Searcher

_MOST_KEYS = 50_000_000  # to stay within 1.5 GiB


class Pairs(Searcher):
    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        self._room = min(node_limit, _MOST_KEYS)
        self._memo, self._line = new_memo(self._room), empty_line()

    @staticmethod
    def serves(rules: Rules) -> bool:
        return rules.goal == "pairs"

    @staticmethod
    def memory_needed(node_limit: int) -> int:
        return memo_bytes(min(node_limit, _MOST_KEYS))

    def solve(self, game: Moment) -> Found:
        is_complete = clear_most(self._memo, self.node_limit, game.box, True, self._line)
        line = moves_of(self._line).copy()
        return Found(line, is_complete and not game.after(line).won, nodes_in(self._memo))

    def nodes_so_far(self) -> int:
        return nodes_in(self._memo)

    @staticmethod
    def check_aim(rules: Rules, aim: str) -> None:
        points = rules.points_table
        if aim != "score":
            return
        if points.move or (rules.passes != 1 and points.at_recycle(rules.draw)):
            raise InputError(
                "the score of pairs is not optimised where every move or a recycle has points; "
                "try --optimize moves"
            )
        if min(points.turn_over, points.home) < 0:
            raise InputError(
                "the score is not optimised where turning a card over, or removing one, loses points; "
                "try --optimize moves"
            )

    @staticmethod
    def memory_to_improve(effort: int) -> int:
        return Pairs.memory_needed(effort)

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        if self._room < min(effort, _MOST_KEYS):
            self._room = min(effort, _MOST_KEYS)
            self._memo = new_memo(self._room)
        wanted, nodes = SHORTEST_WIN if aim == "moves" else RICHEST_WIN, 0
        if not game.after(line).won:
            if aim == "moves":
                return Improved(line, False, 0)
            clear_most(self._memo, effort, game.box, False, self._line)
            line = max(line, moves_of(self._line).copy(), key=lambda each: _merit(game, each))
            wanted, nodes = RICHEST_LOSS, self.nodes_so_far()
        self._line["length"] = 0
        merit = -len(line) if aim == "moves" else _merit(game, line)
        is_proved = beat(self._memo, effort - nodes, game.box, wanted, merit, self._line)
        better = moves_of(self._line).copy()
        return Improved(better if len(better) else line, is_proved, nodes + self.nodes_so_far())


def _merit(game: Moment, line: np.ndarray) -> int:
    end = game.after(line)
    return CLEARED * (end.cards_home - game.cards_home) + end.score - game.score
