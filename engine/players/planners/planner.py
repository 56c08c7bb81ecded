"""What the planning players ask of a family of games that is not Klondike's."""

from abc import ABC, abstractmethod

import numpy as np

from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules


class FamilyPlanner(ABC):
    """It is made for one set of rules. A *plan* is some moves, which end when a new card shows."""

    worlds_a_sample: float = 1  # in one race

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.states_searched = 0

    @abstractmethod
    def play(self, game: Moment) -> np.ndarray:
        """`heuristic`'s line, by way of `play_fairly`."""

    @abstractmethod
    def play_casually(self, game: Moment, seed: int) -> np.ndarray:
        """The same, with errors."""

    @abstractmethod
    def glance(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        """A plan from about so many positions, or the way that looked best; and whether play would go on.

        The seed chooses among plans that look much alike.
        """

    @abstractmethod
    def plans(self, view: Moment, is_hurried: bool) -> list[np.ndarray]:
        """The few worth a race, the likeliest first; in a hurry, one will do. None if it gives up."""

    @abstractmethod
    def play_out(self, view: Moment, plan: np.ndarray, seed: int, worlds: range) -> np.ndarray:
        """Points for the plan and then fair play, in each of the seed's guesses at the view. A win adds 1."""
