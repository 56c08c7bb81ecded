"""What the exhaustive player asks of a search."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from solistats.engine.game.moment import Moment
from solistats.engine.game.rules import Rules


class Found(NamedTuple):
    line: np.ndarray  # a win, or else the best that was met; the referee replays it
    is_unwinnable: bool  # proved by a complete search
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
