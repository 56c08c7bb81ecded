"""Shares out the effort for improving one line among beams and the proof."""

import numpy as np

from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import LONGEST_LINE
from solistats.engine.solvers.one_pack.lines.beam_weights import beam_weights
from solistats.engine.solvers.one_pack.lines.optimize import WIDEST, Workspace, improve

_FIRST_WIDTH = 40
_STATES_A_WIDTH = 700  # a beam weighs about so many positions for each unit of its width


class Polish:
    """One line, made better by wider and wider beams, and at last by a search of all that could beat it."""

    def __init__(self, space: Workspace, game: Moment, line: np.ndarray, aim: str) -> None:
        self.space, self.game, self.line, self.spent = space, game, line, 0
        self.for_score, self.weights = aim == "score", beam_weights(game.rules, aim)
        space.aim["for_score"], space.aim["needs_win"] = self.for_score, game.after(line).won

    def run(self, effort: int) -> bool:
        """Improve `self.line`, and return whether it is proved best."""
        if self.search(0, 0, min(effort, 2000)):
            return True
        for_beams = min(effort * 9 // 10, WIDEST * _STATES_A_WIDTH)
        width, has_own_line = _FIRST_WIDTH, False
        while 2 * width * _STATES_A_WIDTH < for_beams - self.spent:
            before = self.line
            self.search(0, width, for_beams - self.spent)
            has_own_line |= self.line is not before
            # A beam that has found nothing starts again from further along the known line.
            for share in () if has_own_line else (8, 4, 2):
                self.search(len(self.line) // share, width, (for_beams - self.spent) // 2)
                if self.line is not before:
                    break
            width *= 4
        width = max(1, (for_beams - self.spent) // _STATES_A_WIDTH)
        self.search(0 if has_own_line else len(self.line) // 12, min(width, WIDEST), effort - self.spent)
        return self.search(0, 0, effort - self.spent)

    def search(self, kept: int, width: int, effort: int) -> bool:
        """Try to better the line after its first `kept` moves. Returns whether that part is proved best."""
        start, found = self.game.after(self.line[:kept]), empty_line()
        cost = -self.game.after(self.line).score if self.for_score else len(self.line) - kept
        is_found, is_proved, weighed = improve(
            self.space, self.weights, start.box, width, effort, cost, found
        )
        self.spent += weighed
        if is_found and kept + len(moves_of(found)) <= LONGEST_LINE:
            self.line = np.concatenate([self.line[:kept], moves_of(found)])
        return is_proved
