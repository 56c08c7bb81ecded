"""Training a network, in Klondike and its kin, by policy gradient.

Each deal is played several times, with plans drawn at random by the network's softmax. The choices of the
games that went better than the others are then made more likely.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box, record_type
from solistats.engine.players.planners.fair import look_through_stock, play_fairly
from solistats.engine.players.planners.one_pack.features import FEATURES, features_of
from solistats.engine.players.planners.one_pack.network import (
    HIDDEN,
    LARGEST,
    NETWORK,
    SCALE,
    features_for,
    network_output,
    new_network,
)
from solistats.engine.players.planners.one_pack.plans import search_plans, turned_card, write_plan
from solistats.engine.players.planners.strategy import Strategy
from solistats.engine.referee.moment import Moment, empty_line
from solistats.engine.referee.moves import Line
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.one_pack.search.memory import Memory, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.training.trials import Reward, Trials, endings_of, hurried, in_parts

_TRIES = 4  # games of each deal
_FEWEST_DEALS, _MOST_ROUNDS = 64, 1500  # a round has more deals if there would be more rounds than this
_PART = 8  # deals that a worker plays at a time
_ROOM = 3000  # positions in one search
_RATE, _RATE_IF_TRAINED, _ENTROPY_BONUS = 0.012, 0.004, 0.001
# A new network starts from the fixed weights. These say how much they grow, and what else changes with them.
_GROWTH, _TURNS_A_CARD, _HEAD_START = SCALE // 25, 4 * SCALE, 0.333

Parts = dict[str, np.ndarray]  # a network's arrays, named as in NETWORK

# A plan that was weighed. `part` is 1 for the first plan of a choice, plus 2 for the one that was taken.
_WEIGHED = record_type(features=(np.int8, FEATURES), part=np.int8)
_TRAINEE = record_type(
    network=NETWORK,
    nodes=np.int64,
    random_state=np.int64,
    listed=np.int64,  # how many plans have been weighed
)


@helper
def _plan_and_list(view: Position, tools: tuple[Search, Record, np.ndarray], line: Line) -> bool:
    """Plan as `heuristic` does, but draw the plan from the softmax, and list all that were weighed."""
    search, trainee, weighed = tools
    if look_through_stock(view, line):
        return True
    undrawn = search_plans(search, view, trainee.nodes)
    best, most, first, taken = NO_NODE, 0.0, trainee.listed, trainee.listed
    for index in range(search.tally.nodes if search.layout.unseen else 0):
        if undrawn or turned_card(search.layout, search.nodes[index]):
            features, entry = (
                features_of(search.layout, search.nodes[index], undrawn),
                weighed[trainee.listed],
            )
            for place in range(FEATURES):
                entry.features[place] = features[place]
            trainee.random_state, chance = roll(trainee.random_state, 1 << 30)
            gumbel_noise = -np.log(-np.log((chance + 0.5) / (1 << 30)))
            value = network_output(trainee.network, features) + gumbel_noise
            if best == NO_NODE or value > most:
                best, most, taken = index, value, trainee.listed
            trainee.listed, entry.part = trainee.listed + 1, 0
    if trainee.listed > first + 1:
        weighed[first].part += 1
        weighed[taken].part += 2
    else:  # there was no choice to learn from
        trainee.listed = first
    return write_plan(search, best, view, undrawn, line)


@kernel
def _play(memory: Memory, trainee: Box, weighed: np.ndarray, game: Box, line: Box) -> None:
    play_fairly(_plan_and_list, (search_in(memory), trainee[0], weighed), game[0], line[0])


def _weighed_plans(rules: Rules, reward: Reward, trainee: Box, seeds: range) -> tuple[np.ndarray, np.ndarray]:
    """The plans weighed in these deals, and how much better than its deal's mean each one's game went."""
    memory, weighed, line = new_memory(_ROOM), np.empty(_TRIES * PACK * _ROOM, _WEIGHED), empty_line()
    plans, advantages, trainee = [], [], trainee.copy()
    for seed in seeds:
        games, ends = Moment.dealt(rules, seeded_deck(seed)).box.repeat(_TRIES), [0]
        trainee["listed"], trainee["random_state"] = 0, seed
        for index in range(_TRIES):
            _play(memory, trainee, weighed, games[index:], line)
            ends.append(trainee["listed"].item())
        rewards = reward.of(endings_of(rules, games))
        plans.append(weighed[: ends[-1]].copy())
        advantages.append(np.repeat(rewards - rewards.mean(), np.diff(ends)))
    return np.concatenate(plans), np.concatenate(advantages).astype(np.float32)


def _slopes(
    parts: Parts, inputs: np.ndarray, part: np.ndarray, advantage: np.ndarray, entropy_bonus: float
) -> Parts:
    """The policy gradient, with a reward for entropy, lest the choices harden before they are learned."""
    hidden = np.maximum(inputs @ parts["inner"] + parts["bias"], 0)
    worth = inputs @ parts["direct"] + hidden @ parts["outer"]
    firsts, choice = np.flatnonzero(part & 1), np.cumsum(part & 1) - 1
    worth = np.maximum(worth - np.maximum.reduceat(worth, firsts)[choice], -30)
    chance = np.exp(worth) / np.add.reduceat(np.exp(worth), firsts)[choice]
    surprise = np.add.reduceat(chance * worth, firsts)[choice] - worth
    pull = advantage * ((part >> 1) - chance) + entropy_bonus * chance * surprise
    inward = pull[:, None] * parts["outer"] * (hidden > 0)
    return {
        "direct": pull @ inputs,
        "outer": pull @ hidden,
        "inner": inputs.T @ inward,
        "bias": inward.sum(axis=0),
    }


def _slopes_in(
    rules: Rules,
    reward: Reward,
    trainee: Box,
    parts: Parts,
    scale: np.ndarray,
    entropy_bonus: float,
    seeds: range,
) -> Parts:
    plans, advantage = _weighed_plans(rules, reward, trainee, seeds)
    plans, advantage = plans[advantage != 0], advantage[advantage != 0]
    return _slopes(parts, (plans["features"] - scale[0]) / scale[1], plans["part"], advantage, entropy_bonus)


class SelfPlay:
    """It trains on features less their means and divided by their spreads, and takes its steps by Adam."""

    def __init__(self, trials: Trials, reward: Reward, start: Strategy, games: int) -> None:
        self._trials, self._reward, self._rounds = trials, reward, 0
        self._rate = _RATE_IF_TRAINED if start.network else _RATE
        self._deals = max(_FEWEST_DEALS, games // (_TRIES * _MOST_ROUNDS))
        self._start, self._trainee = start, new_box(_TRAINEE)
        if is_new := not start.network:
            weights = {name: _GROWTH * each for name, each in start.weights.items()} | {
                "turns_a_card": _TURNS_A_CARD
            }
            self._start = replace(start, weights=weights, search=start.search | {"head_start": _HEAD_START})
        network = self._trainee["network"] = new_network(self._start, trials.rules)
        self._trainee["nodes"] = hurried(start).search["nodes"]
        sample = trials.map(
            partial(_weighed_plans, trials.rules, reward, self._trainee),
            in_parts(trials.fresh_seeds(_FEWEST_DEALS), _PART),
        )
        features = np.concatenate(
            [np.zeros((1, FEATURES), np.float32), *(plans["features"] for plans, _ in sample)]
        )
        mean, spread = self._scale = np.stack([features.mean(axis=0), features.std(axis=0).clip(0.7, 2.5)])
        direct, inner, bias, outer = (network[key][0] / SCALE for key in ("direct", "inner", "bias", "outer"))
        parts = {
            "direct": direct * spread,
            "inner": inner * spread[:, None],
            "bias": bias + mean @ inner,
            "outer": outer,
        }
        if is_new:
            parts["inner"] = np.random.default_rng(0).normal(0, 0.15, (FEATURES, HIDDEN))
        self._parts = {key: values.astype(np.float32) for key, values in parts.items()}
        self._speed, self._size = dict.fromkeys(parts, 0.0), dict.fromkeys(parts, 0.0)

    @property
    def strategy(self) -> Strategy:
        names, parts = (
            features_for(self._trials.rules),
            {key: each.tolist() for key, each in self._on_counts().items()},
        )
        network = {"bias": parts["bias"], "output": parts["outer"]} | dict(
            zip(names, parts["inner"], strict=True)
        )
        weights = dict(zip(names, parts["direct"], strict=True))
        return Strategy.of(replace(self._start, weights=weights, network=network).data)

    def play_round(self, progress: float) -> int:
        """Learn from some fresh deals, by smaller steps as `progress` nears 1. Returns the games played."""
        for key, values in self._on_counts().items():
            self._trainee["network"][key] = values
        decay, self._rounds = min(1, 2.05 - 2 * progress), self._rounds + 1
        work = partial(
            _slopes_in,
            self._trials.rules,
            self._reward,
            self._trainee,
            self._parts,
            self._scale,
            _ENTROPY_BONUS * decay,
        )
        slopes = self._trials.map(work, in_parts(self._trials.fresh_seeds(self._deals), _PART))
        for key, values in self._parts.items():
            slope = sum(each[key] for each in slopes)
            speed = self._speed[key] = 0.9 * self._speed[key] + 0.1 * slope
            size = self._size[key] = 0.99 * self._size[key] + 0.01 * slope**2
            step = speed / (1 - 0.9**self._rounds) / (np.sqrt(size / (1 - 0.99**self._rounds)) + 1e-6)
            values += self._rate * (3 if key == "direct" else 1) * decay * step
        return _TRIES * self._deals

    def _on_counts(self) -> Parts:
        """The same network on the plain counts, in whole numbers."""
        (mean, spread), parts = self._scale, self._parts
        inner = parts["inner"] / spread[:, None]
        raw = parts | {
            "direct": parts["direct"] / spread,
            "inner": inner,
            "bias": parts["bias"] - mean @ inner,
        }
        return {
            key: np.rint(SCALE * values).clip(-LARGEST, LARGEST).astype(int) for key, values in raw.items()
        }
