"""Many games played side by side in compiled code. A step takes one action in each."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from solistats.engine.compiled import Record, helper, kernel, record_type
from solistats.engine.env.actions import action_count, deck_size, mark_legal, move_for
from solistats.engine.env.observations import (
    FIRST_COLUMN,
    Observation,
    blank_observations,
    by_name,
    card_numbered,
    pile_count,
    write_observation,
)
from solistats.engine.errors import unknown_name
from solistats.engine.limits import MAX_SEED
from solistats.engine.positions.game import View
from solistats.engine.referee.legality import is_legal
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.playing import deal, play
from solistats.engine.referee.position import LARGE_POSITION, POSITION, has_copies, is_won
from solistats.engine.referee.rulebook import NO_LIMIT, rulebook
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.decks import shuffle_new_deck
from solistats.engine.rules.rules import Rules

STEP_LIMIT = 1000
REWARDS = ("score", "win")


@cache
def _episode_type(is_small: bool) -> np.dtype:
    return record_type(
        position=POSITION if is_small else LARGE_POSITION,
        deck=(np.int8, PACK if is_small else 2 * PACK),
        seed=np.int64,
        steps=np.int64,
        reward=np.float64,  # this and the rest are of the last step
        illegal=np.bool_,
        won=np.bool_,
        terminated=np.bool_,
        truncated=np.bool_,
    )


class Outcome(NamedTuple):
    """What Gymnasium's `step` returns. Each array has a row for each game, and is never written again."""

    observation: Observation
    reward: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    info: dict[str, np.ndarray]


def observation_space(rules: Rules) -> spaces.Space:
    """The bounds of an observation, in Gymnasium's terms."""
    cards, piles, widest = rules.deck_size, pile_count(rules), np.iinfo(np.int32)
    return spaces.Dict(
        place=spaces.Box(0, FIRST_COLUMN + piles - 1, (cards,), np.int8),
        under=spaces.Box(0, cards - 1, (cards,), np.int8),
        over=spaces.Box(0, cards - 1, (cards,), np.int8),
        heights=spaces.Box(0, cards, (piles,), np.int8),
        face_down=spaces.Box(0, cards - 1, (piles,), np.int8),
        foundations=spaces.Box(0, 13, (4 * rules.decks,), np.int8),
        stock=spaces.Box(0, cards, (1,), np.int8),
        waste=spaces.Box(0, cards, (1,), np.int8),
        recycles=spaces.Box(0, widest.max, (1,), np.int32),
        score=spaces.Box(widest.min, widest.max, (1,), np.int32),
    )


class Episodes:
    def __init__(self, rules: Rules, games: int, reward: str, step_limit: int = NO_LIMIT) -> None:
        if not isinstance(reward, str) or reward not in REWARDS:
            raise unknown_name("reward", reward, REWARDS)
        self.rules, self.action_count = rules, action_count(rules)
        self._have_begun = False
        self._as_seeded = ""
        self._for_score, self._step_limit = reward == "score", step_limit
        self._episodes = np.zeros(games, _episode_type(rules.is_small))
        self._episodes["position"]["rules"] = rulebook(rules)

    def reset(self, seeds: Sequence[int | None], rng: np.random.Generator) -> Outcome:
        """Deal every game.

        A game without a seed draws one from `rng`. But if `rng` is untouched since it was seeded, the game's
        next seed is worked out from its last, so that a game's deals do not depend on the other games.
        """
        given = [-1 if seed is None else seed for seed in seeds]
        if seeds[0] is not None:
            self._as_seeded = repr(rng.bit_generator.state)
        if None in seeds and not (self._have_begun and repr(rng.bit_generator.state) == self._as_seeded):
            self._episodes["seed"] = rng.integers(MAX_SEED, size=len(seeds))
        self._have_begun = True
        _begin_each(self._episodes, np.array(given, np.int64))
        return self._outcome()

    def step(self, actions: np.ndarray, *, autoreset: bool) -> Outcome:
        """Take one action in each game; all must be in range. `autoreset` redeals a game that ended."""
        self._check_begun()
        _step_each(self._episodes, actions, self._for_score, self._step_limit, autoreset)
        return self._outcome()

    @property
    def seeds(self) -> np.ndarray:
        self._check_begun()
        return self._episodes["seed"].copy()

    def as_text(self, game: int) -> str:
        """What has been seen of a game, as a typed board."""
        self._check_begun()
        return str(View(Moment(self.rules, self._episodes["position"][game : game + 1].copy()).as_seen()))

    def _check_begun(self) -> None:
        if not self._have_begun:
            raise ResetNeeded("no game has been dealt; call reset first")

    def _outcome(self) -> Outcome:
        episodes = self._episodes
        seen = blank_observations(len(episodes), self.rules)
        masks = np.zeros((len(episodes), self.action_count), np.int8)
        _look_at_each(episodes, seen, masks)
        return Outcome(
            by_name(seen, self.rules),
            episodes["reward"].copy(),
            episodes["terminated"].copy(),
            episodes["truncated"].copy(),
            {"action_mask": masks} | {name: episodes[name].copy() for name in ("won", "illegal")},
        )


@kernel
def _begin_each(episodes: np.ndarray, seeds: np.ndarray) -> None:
    for game in range(len(episodes)):
        _begin(episodes[game], seeds[game] if seeds[game] >= 0 else _seed_after(episodes[game].seed))


@kernel
def _step_each(
    episodes: np.ndarray, actions: np.ndarray, for_score: bool, step_limit: int, autoreset: bool
) -> None:
    for game in range(len(episodes)):
        episode = episodes[game]
        if autoreset and (episode.terminated or episode.truncated):
            _begin(episode, _seed_after(episode.seed))
        else:
            _act(episode, actions[game], for_score)
            episode.truncated = episode.steps >= step_limit


@kernel
def _look_at_each(episodes: np.ndarray, seen: np.ndarray, masks: np.ndarray) -> None:
    """Write the observations and masks. A deal with no move ends at its first step, as Gymnasium requires."""
    for game in range(len(episodes)):
        episode = episodes[game]
        write_observation(episode.position, seen[game])
        episode.terminated = mark_legal(episode.position, seen[game], masks[game]) == 0 and episode.steps > 0


@helper
def _seed_after(seed: int) -> int:
    return roll(seed, MAX_SEED)[1]


@helper
def _begin(episode: Record, seed: int) -> None:
    position, deck = episode.position, episode.deck[: deck_size(episode.position)]
    shuffle_new_deck(deck, seed)
    for index in range(len(deck) if has_copies(position) else 0):
        deck[index] = card_numbered(position, deck[index])
    deal(position, deck)
    episode.seed, episode.steps, episode.reward = seed, 0, 0
    episode.illegal = episode.won = episode.truncated = False


@helper
def _act(episode: Record, action: int, for_score: bool) -> None:
    position = episode.position
    move, score = move_for(position, action), position.score
    episode.steps, episode.reward = episode.steps + 1, 0
    episode.illegal = episode.won or not is_legal(position, move)
    if not episode.illegal:
        play(position, move)
        episode.won = is_won(position)
        episode.reward = position.score - score if for_score else int(episode.won)
