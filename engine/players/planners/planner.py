"""What the fair players ask of a family of games, so that no player needs to know which family it plays.

A *view* is a position with its unseen cards erased. A *plan* is some moves that end when a new card shows.
A *world* is a view with a guess at the unseen cards. A *race* compares plans by playing out many worlds.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from solistats.engine.errors import InputError
from solistats.engine.players.planners.strategy import Number, Strategy, built_in_strategy
from solistats.engine.referee.attempts import Attempt, note_attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules

NO_BUDGET = 2**62
WORLDS_A_SAMPLE = Number(
    "guesses at the unseen cards in a race, for each of montecarlo's samples", 0.01, 100, 1.0
)


class Plan(NamedTuple):
    moves: np.ndarray
    head_start: float = 0  # bonus points in a race, for a plan that looks better than the others


class Planner(ABC):
    """Plans for one set of rules, and holds the search memory. With a `noise_seed`, `play` errs at random."""

    # What its strategies may hold.
    known_weights: ClassVar[dict[str, Number]]
    known_settings: ClassVar[dict[str, Number]]
    weights_mean: ClassVar[str]  # the line that stands over the weights in a strategy's file

    needs_known_waste: ClassVar[bool] = False  # it cannot plan on a typed board with ?? in the waste

    # How its plans are raced. See race.py.
    lap: ClassVar[int] = 12  # no plan is dropped before so many worlds
    least_variance: float = 1  # added to a lead's variance, so a few worlds never seem certain
    least_gain: float = 0  # a plan is dropped unless it might beat the leader by this much a world

    def __init__(self, rules: Rules, noise_seed: int | None = None, strategy: Strategy | None = None) -> None:
        self.rules, self.noise_seed = rules, noise_seed
        self.strategy = strategy or built_in_strategy(rules, is_general=noise_seed is not None)
        self.weights = np.array([self.strategy.weights.get(name, 0) for name in self.weights_for(rules)])
        self.worlds_a_sample: float = self.strategy.search["worlds_a_sample"]
        self.states_searched = 0  # by `plans` and `play_out`
        self.most_states = NO_BUDGET
        self.effort = 1.0  # `montecarlo`'s samples, as a share of its default

    @classmethod
    def weights_for(cls, rules: Rules, has_network: bool = True) -> dict[str, Number]:
        """The weights that it uses under these rules, in the order of `weights`."""
        return cls.known_weights

    @classmethod
    def check_network(cls, strategy: Strategy) -> None:
        """Raise an InputError unless the strategy's network, or its lack of one, suits this planner."""
        if strategy.network:
            raise InputError(f"the planner {strategy.planner} takes no network")

    @property
    def is_hurried(self) -> bool:
        """Whether the budget of states is spent. From then on, `plans` may give just one."""
        return self.states_searched >= self.most_states

    @abstractmethod
    def play(self, game: Moment) -> Attempt:
        """Play a whole game fairly, taking the plan that looks best each time."""

    def play_all(self, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        """`play` the games in order, for up to `patience` nanoseconds. A planner may compile this loop."""
        play_each(self.play, self.rules, games, attempts, patience)

    @abstractmethod
    def look_ahead(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        """`amateur`'s search, of about `positions` states. Returns moves, and whether to play on after them.

        The moves are the best plan or, if the search was too short to find one, the most promising start.
        The seed may choose among plans that look much alike.
        """

    @abstractmethod
    def plans(self, view: Moment) -> list[Plan]:
        """The best few plans, to be raced. If no new card can be reached: the game's last moves, if any."""

    @abstractmethod
    def play_out(self, view: Moment, worlds: np.ndarray) -> np.ndarray:
        """Play on in each world, and return its points; a win is worth about 1. This may change the worlds.

        Each world is a guess at the view in which one of the plans has already been played.
        """


def play_each(
    play: Callable[[Moment], Attempt], rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int
) -> None:
    """`attempt_each` for Python code: fill in an attempt at each game, for up to `patience` nanoseconds."""
    now = first = time.perf_counter_ns()
    for index in range(len(games)):
        attempt, started = play(Moment(rules, games[index : index + 1].copy())), now
        now = time.perf_counter_ns()
        note_attempt(attempts, index, attempt, now - started)
        if now - first > patience:
            return
