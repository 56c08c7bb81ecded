"""Training a strategy's weights by CMA-ES, which moves a cloud of candidates towards those that play best."""

from dataclasses import replace

import numpy as np

from solistats.engine.families import planner_class
from solistats.engine.players.planners.strategy import Strategy
from solistats.engine.training.trials import FEWEST_DEALS, Reward, Trials, hurried

# A game is mostly luck, which averages out better over many candidates than over many rounds.
_FEWEST_CANDIDATES, _MOST_CANDIDATES, _FIRST_SPREAD = 16, 96, 0.6
_ROUNDS = 16  # unless that would give a candidate too few deals, or more than _MOST_DEALS
_MOST_DEALS = 2000


class Evolution:
    """It works on the weights' inverse hyperbolic sines, so a large weight changes by a share of its size.

    Unlike a logarithm, that also lets a small weight reach 0, or change its sign.
    """

    def __init__(self, trials: Trials, reward: Reward, start: Strategy, games: int) -> None:
        from cmaes import CMA  # slow to import, where SciPy is installed

        self._trials, self._reward, self._start = trials, reward, start
        self._known = planner_class(trials.rules).weights_for(trials.rules)
        candidates = int(np.clip(games // (_ROUNDS * FEWEST_DEALS), _FEWEST_CANDIDATES, _MOST_CANDIDATES))
        self._deals = int(np.clip(games // (_ROUNDS * candidates), FEWEST_DEALS, _MOST_DEALS))
        self._unit = max(2, np.median(np.abs([*start.weights.values()] or [0])) / 2)
        weights = np.array([start.weights.get(name, 0) for name in self._known])
        self._optimiser = CMA(
            np.arcsinh(weights / self._unit), _FIRST_SPREAD, seed=0, population_size=candidates
        )
        self._centres = [self._optimiser.mean.copy()]

    @property
    def strategy(self) -> Strategy:
        """The cloud's centre, averaged over the later half of the rounds, as luck moves it about."""
        return self._at(np.mean(self._centres[len(self._centres) // 2 :], axis=0))

    def play_round(self, progress: float) -> int:
        """Try each candidate on the same fresh deals. Returns how many games that took."""
        points = [self._optimiser.ask() for _ in range(self._optimiser.population_size)]
        candidates = [hurried(self._at(point)) for point in points]
        endings = self._trials.play(candidates, self._trials.fresh_seeds(self._deals))
        self._optimiser.tell(list(zip(points, -self._reward.of(endings).mean(axis=1), strict=True)))
        self._centres.append(self._optimiser.mean.copy())
        return endings.size

    def _at(self, point: np.ndarray) -> Strategy:
        values = zip(self._known.items(), self._unit * np.sinh(point.clip(-20, 20)), strict=True)
        weights = {name: round(np.clip(value, each.least, each.most)) for (name, each), value in values}
        return Strategy.of(replace(self._start, weights=weights).data)
