"""What the exhaustive player asks of a search."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules


class Found(NamedTuple):
    line: np.ndarray  # a win, or else the best that was met; the referee replays it
    is_unwinnable: bool  # proved by a complete search
    nodes: int


class Improved(NamedTuple):
    line: np.ndarray
    is_proved: bool  # to be the best
    nodes: int


class Searcher(ABC):
    """It sets its memory aside when it is made, and uses it for deal after deal."""

    def __init__(self, node_limit: int) -> None:
        self.node_limit = node_limit

    @staticmethod
    @abstractmethod
    def serves(rules: Rules) -> bool: ...

    @staticmethod
    @abstractmethod
    def memory_needed(node_limit: int) -> int:
        """The most bytes that one deal can take."""

    @abstractmethod
    def solve(self, game: Moment) -> Found:
        """From any position whose cards are all known."""

    @abstractmethod
    def nodes_so_far(self) -> int:
        """Another thread may ask."""

    @staticmethod
    @abstractmethod
    def check_aim(rules: Rules, aim: str) -> None:
        """Refuse to optimise "moves" or "score" where `improve` cannot."""

    @staticmethod
    def memory_to_improve(effort: int) -> int:
        return 0

    @abstractmethod
    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        """A line that is no worse, and wins if this one does. A lost one is given only if no line wins."""
