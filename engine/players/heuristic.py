"""`heuristic` and `casual`, the fast fair players. Each takes whichever plan its planner likes best."""

from dataclasses import dataclass

import numpy as np

from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules


@dataclass
class Heuristic(Player):
    name = "heuristic"
    version = "8"
    takes_strategy = True
    description = "Fair and fast. Plans over the cards it has seen, and takes the best way to turn a new one."

    @property
    def noise_seed(self) -> int | None:
        return None

    def play(self, game: Moment) -> Attempt:
        return self.planner(game.rules, self.noise_seed).play(game)

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        self.planner(rules, self.noise_seed).play_all(games, attempts, patience)


@dataclass
class Casual(Heuristic):
    name = "casual"
    version = "5"
    takes_strategy = False
    description = "Fair and fallible. Plans as heuristic does, but judges each plan with some random error."

    seed: int = 0

    @property
    def noise_seed(self) -> int:
        return self.seed
