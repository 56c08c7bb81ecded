"""The solver for Golf, TriPeaks, Black Hole and their kin: ever wider beam searches, until one is enough."""

import numpy as np

from solistats.engine.compiled import Box, kernel
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.moment import Moment, moves_of
from solistats.engine.referee.moves import LINE
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.chain.layout import LAYOUT, UNLIMITED, lay_out
from solistats.engine.solvers.chain.search import BEAM, NODE, run_beam, write_line
from solistats.engine.solvers.common.memory import ArraySizes
from solistats.engine.solvers.solver import COVERED_IN_CLEARING_GAMES, EITHER, Found, Improved, Solver

_MOST_NODES = 25_000_000  # in one beam, to stay within 1.5 GiB
_FIRST_WIDTH, _WIDENING = 8, 8


@kernel
def _search(
    memory: tuple[np.ndarray, ...], game: Box, spare: int, limit: int, wins_only: bool
) -> tuple[bool, bool, int]:
    """Write the line that clears most. Returns whether it won, whether nothing was dropped, and the nodes."""
    beams, nodes, slots, line = memory
    beam, layout, deepest = beams[0], scratch(LAYOUT), -1
    lay_out(layout, game[0], spare)
    beam.spent, beam.limit, beam.wins_only = 0, limit, wins_only
    beam.width = _FIRST_WIDTH
    while True:
        run_beam(beam, layout, nodes, slots)
        if beam.depth >= deepest:
            deepest = beam.depth
            write_line(beam, layout, nodes, line[0])
        is_won = game[0].home + deepest == game[0].rules.to_win
        if is_won or beam.is_complete or beam.is_stopped:
            return is_won, beam.is_complete, beam.spent
        beam.width *= _WIDENING


class Chain(Solver):
    covers = COVERED_IN_CLEARING_GAMES | {
        "goal": ["chain"],
        "wrap": EITHER,
        "chain_start": ["next", "AS"],
        "cells": range(9),
    }

    @staticmethod
    def array_sizes(nodes: int) -> ArraySizes:
        nodes = min(nodes, _MOST_NODES)
        return [(1, BEAM), (nodes, NODE), (2 << nodes.bit_length(), np.int32), (1, LINE)]

    @staticmethod
    def unsupported_points(rules: Rules) -> dict[str, bool]:
        points = rules.points_table
        return {
            "every move has points": points.move != 0,
            "turning a card over, or playing one, loses points": min(points.turn_over, points.home) < 0,
        }

    def solve(self, game: Moment) -> Found:
        is_won, is_complete, nodes = _search(self.memory, game.box, UNLIMITED, self.node_limit, True)
        return Found(self._line(), is_complete and not is_won, nodes)

    def nodes_so_far(self) -> int:
        return int(self.memory[0]["spent"][0])

    def _line(self) -> np.ndarray:
        return moves_of(self.memory[-1]).copy()

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        self.make_room(effort)
        if not game.after(line).won:
            _, is_complete, nodes = _search(self.memory, game.box, UNLIMITED, effort, False)
            best = max(self._line(), line, key=lambda each: ((end := game.after(each)).cards_home, end.score))
            # The search never uses a cell just to turn a card over, which may score.
            may_turn_more = game.rules.cells and any(game.board.face_down)
            return Improved(best, is_complete and not may_turn_more, nodes)
        spent = 0  # all wins score the same, and the shortest has the fewest moves that clear no card
        while aim == "moves" and (spare := len(line) - game.rules.cards_to_win + game.cards_home):
            is_won, is_complete, nodes = _search(self.memory, game.box, spare - 1, effort - spent, True)
            spent += nodes
            if not is_won:
                return Improved(line, is_complete, spent)
            line = self._line()
        return Improved(line, True, spent)
