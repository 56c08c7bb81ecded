"""Testing one deal for an order, cheapest test first. Workers run this, so no pandas or pyarrow here."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from solistats.engine.batch.worker import ready
from solistats.engine.errors import InputError
from solistats.engine.judging.grading import grade_of, solver_for_many
from solistats.engine.judging.orders.conditions import Condition
from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.notation.move_text import line_text, parse_move
from solistats.engine.players.registry import find_player
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.referee.moves import MOVE
from solistats.engine.results.player_names import BUILT_IN_NAMES
from solistats.engine.results.reviews import GRADES, TRIALS
from solistats.engine.rules.decks import deck_text, parse_deck, seeded_deck
from solistats.engine.rules.rules import Rules

FAILED = "failed"  # in an answer, the key that names the test that the deal failed
PARS = ("par_moves", "par_score")
PAR_EFFORT = 800_000  # see docs/packs.md for what more would gain


class StoredWin(NamedTuple):
    """What stored results say of a deal that was won. They may lack any of these columns."""

    player: str | None = None
    line: str | None = None
    nodes: int | None = None


class Candidate(NamedTuple):
    place: int  # among the deals that it was chosen from, from 0
    deck: str
    win: StoredWin | None = None

    @classmethod
    def of_seed(cls, seed: int, rules: Rules) -> Self:
        return cls(seed, deck_text(seeded_deck(seed, rules)))

    def __str__(self) -> str:
        return f"deal {self.place + 1:,} ({self.deck[:12]}...)"


@dataclass
class DealTests:
    """Call it on a deal to get the deal's columns, with `FAILED` among them if it fails a test."""

    rules: Rules
    grader: str | None  # None leaves deals ungraded
    node_limit: int | None = None
    pars: tuple[str, ...] = ()  # none of `PARS`, the first, or both
    effort: int = PAR_EFFORT
    conditions: tuple[Condition, ...] = ()  # on `fair_win_rate` and the pars
    trials: int = TRIALS
    grades: tuple[str, ...] = tuple(GRADES)  # still wanted; the order drops each when it has enough of it

    def __call__(self, candidate: Candidate) -> dict[str, Any]:
        game, line = Moment.dealt(self.rules, parse_deck(candidate.deck, self.rules)), None
        if candidate.win is None:
            attempt = solver_for_many(self.rules, self.node_limit).play(game)
            if not game.after(line := attempt.line).won:
                return {FAILED: attempt.ending}
        row = grade_of(game, self.grader, self.trials, self.grades) if self.grader else {"grade": None}
        if not row:
            return {FAILED: "grade"}
        if failure := self._failure(row, "fair_win_rate"):
            return row | failure
        if self.pars and candidate.win is not None:
            line = self._winning_line(game, candidate.win)
        if line is None:
            return row
        for par in self.pars:  # the search for a score begins from the shortest line, so it is no worse
            line = self._improved(game, line, par.removeprefix("par_"))
            value = len(line) if par == "par_moves" else game.after(line).score
            row |= {par: value, f"{par}_line": line_text(line)}
            if failure := self._failure(row, par):
                return row | failure
        return row

    def _failure(self, row: dict[str, Any], column: str) -> dict[str, str] | None:
        unmet = (each for each in self.conditions if each.column == column and not each.holds(row[column]))
        return next(({FAILED: str(each)} for each in unmet), None)

    def _improved(self, game: Moment, line: np.ndarray, aim: str) -> np.ndarray:
        """A winning line that is at least as good, as the referee confirms."""
        solver = solver_for_many(self.rules, self.node_limit).solver(self.rules)
        with suppress(InputError):  # under some tables of points, the score cannot be optimised
            solver.check_aim(self.rules, aim)
            better = solver.improve(game, line, aim, self.effort).line
            return better if game.after(better).won else line
        return line

    def _winning_line(self, game: Moment, win: StoredWin) -> np.ndarray | None:
        """The solver's line, or else the winner's: stored, or found by playing again. No plug-in is run."""
        line = solver_for_many(self.rules, self.node_limit).play(game).line
        if not game.after(line).won:
            if win.line:
                line = np.array(list(map(parse_move, win.line.split())), MOVE)
            elif win.player and win.player.partition("(")[0] in BUILT_IN_NAMES:
                with suppress(InputError):  # a trained player's file may be gone
                    player = find_player(win.player, max(DEFAULT_NODE_LIMIT, int(win.nodes or 0)))
                    line = ready(player, self.rules).play(game).line
        with suppress(IllegalMove):  # a stored line may have been edited
            return line if game.after(line).won else None
        return None
