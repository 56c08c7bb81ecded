"""The environment of one game. Gymnasium's own wrapper gives it its step limit."""

from typing import Any

import gymnasium
import numpy as np

from solistats.engine.env.checks import (
    RENDER_MODES,
    chosen_action,
    chosen_render_mode,
    chosen_seed,
    refuse_options,
)
from solistats.engine.env.episodes import Episodes, Outcome, observation_space
from solistats.engine.env.observations import Observation, first_game
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.variants import Passes, Variant, choose_rules


class Solitaire(gymnasium.Env[Observation, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(
        self,
        *,
        variant: Variant | None = None,
        draw: int | None = None,
        passes: Passes | None = None,
        worry_back: bool | None = None,
        set: AnySettings | None = None,
        reward: str = "score",
        render_mode: str | None = None,
    ) -> None:
        rules = choose_rules(variant, draw, passes, worry_back, set)
        self._episodes = Episodes(rules, 1, reward)
        self.render_mode = chosen_render_mode(render_mode)
        self.observation_space = observation_space(rules)
        self.action_space = gymnasium.spaces.Discrete(self._episodes.action_count)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        refuse_options(options)
        seed = chosen_seed(seed)
        super().reset(seed=seed)
        outcome = self._episodes.reset([seed], self.np_random)
        return first_game(outcome.observation), _info(outcome)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        actions = np.array([chosen_action(action, self._episodes.action_count)], np.int64)
        outcome = self._episodes.step(actions, autoreset=False)
        observation = first_game(outcome.observation)
        has_ended = outcome.terminated.item()
        info = _info(outcome) | ({"seed": self.deal_seed} if has_ended else {})
        return observation, outcome.reward.item(), has_ended, False, info

    @property
    def deal_seed(self) -> int:
        """The game's seed. It gives away the hidden cards, so `info` has it only when the game is over."""
        return self._episodes.seeds.item()

    def render(self) -> Any:
        return self._episodes.as_text(0) if self.render_mode else None


def _info(outcome: Outcome) -> dict[str, Any]:
    return {name: rows[0] if rows.ndim > 1 else rows.item() for name, rows in outcome.info.items()}
