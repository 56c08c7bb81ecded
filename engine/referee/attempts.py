"""A player's attempt at a game: its line, and how it ended. Compiled code fills in many at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from solistats.engine.compiled import Box, inlined, record_type
from solistats.engine.compiled.intrinsics import nanoseconds
from solistats.engine.referee.moves import LINE

ENDINGS = ("lost", "unwinnable", "unknown", "won")  # only the referee may say that a line won
LOST, UNWINNABLE, UNKNOWN, WON = range(len(ENDINGS))
NOT_MADE = NOT_OPTIMISED = -1

ATTEMPT = record_type(
    ending=np.int64,
    nodes=np.int64,
    nanoseconds=np.int64,
    looped=np.int32,
    proved_best=np.int32,
    line=LINE,
)


class Attempt(NamedTuple):
    line: np.ndarray
    ending: str = "lost"  # the outcome, unless the line wins
    nodes: int = 0
    looped: bool = False  # the player was stopped for going round in circles
    proved_best: bool | None = None  # of a line that has been optimised


@inlined
def attempt_each(
    play: Callable[..., tuple[int, int]], tools: Any, games: np.ndarray, attempts: np.ndarray, patience: int
) -> None:
    """Play each game in turn, and start no more once `patience` nanoseconds have passed.

    `play(tools, game, line)` fills in the line, and returns the ending and the number of states searched.
    """
    now = first = nanoseconds()
    for index in range(len(games)):
        attempt, started = attempts[index], now
        attempt.line.length, attempt.looped, attempt.proved_best = 0, False, NOT_OPTIMISED
        attempt.ending, attempt.nodes = play(tools, games[index], attempt.line)
        now = nanoseconds()
        attempt.nanoseconds = now - started
        if now - first > patience:
            return


def one_attempt(attempt_all: Callable[[np.ndarray, np.ndarray, int], None], game: Box) -> Attempt:
    """Play one game through `attempt_all(games, attempts, patience)`, a function that plays many."""
    attempts = np.ndarray(1, ATTEMPT)
    attempt_all(game, attempts, 0)
    ending, nodes, _, _, length = attempts.view(np.int64)[:5].tolist()  # far quicker than by name
    return Attempt(attempts["line"]["moves"][0, :length], ENDINGS[ending], nodes)


def note_attempt(attempts: np.ndarray, index: int, attempt: Attempt, taken: int) -> None:
    noted, line = attempts[index], attempts["line"]
    line["moves"][index, : len(attempt.line)], line["length"][index] = attempt.line, len(attempt.line)
    noted["nodes"], noted["nanoseconds"], noted["looped"] = attempt.nodes, taken, attempt.looped
    noted["proved_best"] = NOT_OPTIMISED if attempt.proved_best is None else attempt.proved_best
    noted["ending"] = ENDINGS.index(attempt.ending)
