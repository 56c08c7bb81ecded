"""The fast fair players. Each game is planned by a kit, or by its family's planner."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solistats.engine.players.planners.families import planner_of
from solistats.engine.players.planners.one_pack.planner import Kit, best_kit, plain_kit
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules

_CASUAL_NOISE = 150
_MOST_KITS = 8


@dataclass
class Heuristic(Player):
    name = "heuristic"
    version = "4"
    description = "Fair and fast. Plans over the cards it has seen, and takes the best way to turn a new one."

    @cached_property
    def _kits(self) -> dict[Rules, Kit]:
        """Nothing here may refer to the player: a cycle would hold the memory until a full collection."""
        return {}

    def _new_kit(self, rules: Rules) -> Kit:
        return best_kit(rules)

    def _family_line(self, game: Moment) -> np.ndarray:
        return planner_of(self, game.rules).play(game)

    def kernels_of(self, rules: Rules) -> Rules:
        return rules

    def kit_for(self, rules: Rules) -> Kit:
        if (kit := self._kits.get(rules)) is None:
            if len(self._kits) == _MOST_KITS:
                self._kits.popitem()
            kit = self._kits[rules] = self._new_kit(rules)
        return kit

    def play(self, game: Moment) -> Attempt:
        return (
            self.kit_for(game.rules).play(game) if game.rules.is_small else Attempt(self._family_line(game))
        )

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        if rules.is_small:
            self.kit_for(rules).play_all(games, attempts, patience)
        else:
            super().play_all(rules, games, attempts, patience)


@dataclass
class Casual(Heuristic):
    name = "casual"
    version = "1"  # people have exported its grades
    description = (
        "Fair and fallible. Plans as heuristic does by fixed weights, but errs at random, "
        "and looks one card deep in open deals."
    )

    seed: int = 0

    def _new_kit(self, rules: Rules) -> Kit:
        return plain_kit(rules)._replace(noise=_CASUAL_NOISE, seed=self.seed)

    def _family_line(self, game: Moment) -> np.ndarray:
        return planner_of(self, game.rules).play_casually(game, self.seed)
