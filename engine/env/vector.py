"""The environment of many games. It behaves like Gymnasium's `SyncVectorEnv` over single-game ones."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from solistats.engine.env.checks import (
    RENDER_MODES,
    chosen_actions,
    chosen_render_mode,
    chosen_seed,
    refuse_options,
)
from solistats.engine.env.episodes import STEP_LIMIT, Episodes, Outcome, observation_space
from solistats.engine.env.observations import Observation
from solistats.engine.errors import InputError
from solistats.engine.options import whole
from solistats.engine.referee.rulebook import NO_LIMIT
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.variants import Passes, Variant, choose_rules

_MOST_GAMES = 1_000_000


class VectorSolitaire(VectorEnv[Observation, np.ndarray, np.ndarray]):
    def __init__(
        self,
        num_envs: int,
        *,
        variant: Variant | None = None,
        draw: int | None = None,
        passes: Passes | None = None,
        worry_back: bool | None = None,
        set: AnySettings | None = None,
        reward: str = "score",
        render_mode: str | None = None,
        max_episode_steps: int | None = STEP_LIMIT,
    ) -> None:
        rules = choose_rules(variant, draw, passes, worry_back, set)
        self.num_envs = whole("num_envs", num_envs, 1, _MOST_GAMES)
        self._episodes = Episodes(rules, self.num_envs, reward, _step_limit(max_episode_steps))
        self.metadata = {
            "render_modes": RENDER_MODES,
            "render_fps": 4,
            "autoreset_mode": AutoresetMode.NEXT_STEP,
        }
        self.render_mode = chosen_render_mode(render_mode)
        self.single_observation_space = observation_space(rules)
        self.single_action_space = Discrete(self._episodes.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Iterable[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        refuse_options(options)
        seeds = self._seeds(seed)
        super().reset(seed=seeds[0])
        outcome = self._episodes.reset(seeds, self.np_random)
        return outcome.observation, self._info(outcome)

    def step(
        self, actions: np.ndarray
    ) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        actions = chosen_actions(actions, self.num_envs, self._episodes.action_count)
        outcome = self._episodes.step(actions, autoreset=True)
        return outcome.observation, outcome.reward, outcome.terminated, outcome.truncated, self._info(outcome)

    @property
    def deal_seeds(self) -> np.ndarray:
        """Each game's seed. It gives away the hidden cards, so `info` has it only when the game is over."""
        return self._episodes.seeds

    def render(self) -> Any:
        return tuple(map(self._episodes.as_text, range(self.num_envs))) if self.render_mode else None

    def _seeds(self, seed: int | Iterable[int | None] | None) -> list[int | None]:
        if not isinstance(seed, Iterable) or getattr(seed, "shape", None) == ():
            first = chosen_seed(seed)
            seed = [None if first is None else first + game for game in range(self.num_envs)]
        seeds = list(map(chosen_seed, seed))
        if len(seeds) != self.num_envs:
            raise InputError(
                f"give one seed, or one for each of the {self.num_envs:,} games, not {len(seeds):,}"
            )
        return seeds

    def _info(self, outcome: Outcome) -> dict[str, Any]:
        """The `info` of all games. By Gymnasium's convention, `_key` says which games have `key`."""
        info = outcome.info | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in outcome.info}
        if outcome.terminated.any():
            info |= {"seed": self.deal_seeds * outcome.terminated, "_seed": outcome.terminated.copy()}
        return info


def _step_limit(given: int | None) -> int:
    """Read `max_episode_steps` as `gymnasium.make` does: None is the usual limit, and -1 is no limit."""
    if given is None:
        return STEP_LIMIT
    return NO_LIMIT if np.array_equal(given, -1) else whole("max_episode_steps", given, 1, NO_LIMIT)
