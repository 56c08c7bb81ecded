"""The solver for Golf, TriPeaks, Black Hole and their kin: ever wider beam searches, until one is enough."""

from collections.abc import Callable
from functools import partial

import numpy as np

from solistats.engine.compiled import Record, inlined, kernel
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, attempt_each, one_attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import Line
from solistats.engine.referee.position import Position
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.chain.layout import LAYOUT, UNLIMITED, lay_out
from solistats.engine.solvers.chain.search import BEAM, NODE, run_beam, write_line
from solistats.engine.solvers.common.memory import ArraySizes
from solistats.engine.solvers.solver import COVERED_IN_CLEARING_GAMES, EITHER, Found, Improved, Solver

_MOST_NODES = 25_000_000  # in one beam, to stay within 1.5 GiB
_FIRST_WIDTH, _WIDENING = 8, 8
# With a stock, a deal that two beams miss in few nodes is likely lost, so the third should drop nothing.
_FEW_NODES, _LEAP = 7000, 256


@inlined
def _search(tools: tuple[Record, np.ndarray, np.ndarray, int], game: Position, line: Line) -> tuple[int, int]:
    """Write the line that clears most. The ending is UNWINNABLE if a beam dropped nothing and did not win."""
    beam, nodes, slots, spare = tools
    layout, deepest = scratch(LAYOUT), -1
    beam.spent, beam.width, beam.is_backwards = 0, _FIRST_WIDTH, False
    while True:
        lay_out(layout, game, spare, beam.is_backwards)
        run_beam(beam, layout, nodes, slots)
        is_won = game.home + beam.depth == game.rules.to_win
        if is_won or (beam.depth >= deepest and not beam.is_backwards):
            deepest = beam.depth
            write_line(beam, layout, nodes, line)
        if is_won or beam.is_complete or beam.is_stopped:
            return UNWINNABLE if beam.is_complete and not is_won else UNKNOWN, beam.spent
        beam.is_backwards = beam.wins_only and not (beam.is_backwards or layout.draws or layout.cells)
        if not beam.is_backwards:
            is_likely_lost = layout.draws and beam.width > _FIRST_WIDTH and beam.spent < _FEW_NODES
            beam.width *= _LEAP if is_likely_lost else _WIDENING


@kernel
def _search_all(
    memory: tuple[np.ndarray, ...], spare: int, games: np.ndarray, attempts: np.ndarray, patience: int
) -> None:
    beams, nodes, slots = memory
    attempt_each(_search, (beams[0], nodes, slots, spare), games, attempts, patience)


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
        return [(1, BEAM), (nodes + 1, NODE), (2 << nodes.bit_length(), np.int32)]

    @staticmethod
    def unsupported_points(rules: Rules) -> dict[str, bool]:
        points = rules.points_table
        return {
            "every move has points": points.move != 0,
            "turning a card over, or playing one, loses points": min(points.turn_over, points.home) < 0,
        }

    def solve(self, game: Moment) -> Found:
        return self._found(game, UNLIMITED, self.node_limit, True)

    def solve_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        """Solve many games in one compiled call. The last three arguments are those of `attempt_each`."""
        self._searcher(UNLIMITED, self.node_limit, True)(games, attempts, patience)

    def _searcher(self, spare: int, limit: int, wins_only: bool) -> Callable[..., None]:
        self.memory[0]["limit"], self.memory[0]["wins_only"] = limit, wins_only
        return partial(_search_all, self.memory, spare)

    def _found(self, game: Moment, spare: int, limit: int, wins_only: bool) -> Found:
        attempt = one_attempt(self._searcher(spare, limit, wins_only), game.box)
        return Found(attempt.line, attempt.ending == "unwinnable", attempt.nodes)

    def nodes_so_far(self) -> int:
        return int(self.memory[0]["spent"][0])

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        self.make_room(effort)
        if not game.after(line).won:
            furthest, is_complete, nodes = self._found(game, UNLIMITED, effort, False)
            best = max(furthest, line, key=lambda each: ((end := game.after(each)).cards_home, end.score))
            # The search never uses a cell just to turn a card over, which may score.
            may_turn_more = game.rules.cells and any(game.board.face_down)
            return Improved(best, is_complete and not may_turn_more, nodes)
        spent = 0  # all wins score the same, and the shortest has the fewest moves that clear no card
        while aim == "moves" and (spare := len(line) - game.rules.cards_to_win + game.cards_home):
            shorter, is_complete, nodes = self._found(game, spare - 1, effort - spent, True)
            spent += nodes
            if not game.after(shorter).won:
                return Improved(line, is_complete, spent)
            line = shorter
        return Improved(line, True, spent)
