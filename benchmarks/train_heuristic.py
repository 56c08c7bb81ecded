"""Trains one of `heuristic`'s networks by self-play, and writes it into planners/one_pack/networks.json.

Each deal is played several times with the plans drawn from the network's softmax, and the choices of the
games that went better than the others are made more likely. It starts from the fixed weights, is seeded, and
uses seeds from a billion up, which no published figure uses.
"""

import json
from pathlib import Path

import click
import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box, record_type
from solistats.engine.compiled.intrinsics import copy_of
from solistats.engine.players.planners.fair import look_through_stock, play_fairly
from solistats.engine.players.planners.one_pack.features import FEATURES, features_of
from solistats.engine.players.planners.one_pack.network import (
    HIDDEN,
    NETWORK,
    NETWORKS_FILE,
    SCALE,
    network_output,
)
from solistats.engine.players.planners.one_pack.planner import OnePackPlanner
from solistats.engine.players.planners.one_pack.plans import search_plans, turned_card, write_plan
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import Line
from solistats.engine.referee.position import Position
from solistats.engine.rules.chance import roll
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import choose_rules
from solistats.engine.solvers.one_pack.search.memory import Memory, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search

# The rules, the states searched for each choice of plan while training, and the rounds of training.
GAMES = {
    "klondike-draw1": (choose_rules("klondike", 1, None, None), 200, 400),
    "klondike-draw3": (choose_rules("klondike", 3, None, None), 200, 1200),
    "vegas-draw1": (choose_rules("vegas", 1, None, None), 200, 2000),
    "vegas-draw3": (choose_rules("vegas", 3, None, None), 200, 1600),
    "whitehead-one-pass": (choose_rules("whitehead", 1, 1, None), 100, 800),
    "yukon": (choose_rules("yukon", None, None, None), 200, 600),
    "northwest-territory": (choose_rules("northwest-territory", None, None, None), 200, 600),
}
FIRST_SEED, DEALS, TRIES = 10**9, 64, 4  # DEALS a round, each played TRIES times
FIRST_TEMPERATURE, RATE, ENTROPY_BONUS = 25, 0.012, 0.001

Parts = dict[str, np.ndarray]


# A plan that was weighed. `part` is 1 for the first plan of a choice, plus 2 for the one that was taken.
WEIGHED = record_type(features=(np.int8, FEATURES), part=np.int8)
TRAINEE = record_type(
    network=NETWORK,
    plan_nodes=np.int64,
    random_state=np.int64,
    listed=np.int64,  # how many plans have been weighed
)


@helper
def plan_and_list(view: Position, tools: tuple[Search, Record, np.ndarray], line: Line) -> bool:
    """Plan as `heuristic` does, but draw the plan from the softmax, and list all that were weighed."""
    search, trainee, weighed = tools
    if look_through_stock(view, line):
        return True
    undrawn = search_plans(search, view, trainee.plan_nodes)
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
def play(memory: Memory, trainee: Box, weighed: np.ndarray, game: Box, line: Box) -> None:
    play_fairly(plan_and_list, (search_in(memory), trainee[0], weighed), copy_of(game[0]), line[0])


def self_play(rules: Rules, trainee: Box, seeds: range) -> tuple[np.ndarray, np.ndarray, float]:
    """The plans weighed, how much better than its deal's mean each one's game went, and the mean reward."""
    memory, weighed, line = new_memory(3000), np.zeros(2_000_000, WEIGHED), empty_line()
    kept, advantages, rewards = [weighed[:0]], [np.zeros(0)], []
    for seed in seeds:
        game, ends, trainee["listed"] = Moment.dealt(rules, seeded_deck(seed)), [0], 0
        for _ in range(TRIES):
            play(memory, trainee, weighed, game.box, line)
            end = game.after(moves_of(line))
            rewards.append(end.cards_home / 52 if rules.scoring == "vegas" else float(end.won))
            ends.append(trainee["listed"].item())
        advantage = np.array(rewards[-TRIES:]) - np.mean(rewards[-TRIES:])
        if advantage.any():
            kept.append(weighed[: ends[-1]].copy())
            advantages.append(np.repeat(advantage, np.diff(ends)))
    return np.concatenate(kept), np.concatenate(advantages).astype(np.float32), float(np.mean(rewards))


def slopes(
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


def on_counts(parts: Parts, mean: np.ndarray, spread: np.ndarray) -> Parts:
    """Training standardises the inputs. This is the same network on the plain counts, in whole numbers."""
    inner = parts["inner"] / spread[:, None]
    raw = parts | {"direct": parts["direct"] / spread, "inner": inner, "bias": parts["bias"] - mean @ inner}
    return {key: np.rint(SCALE * values).astype(int) for key, values in raw.items()}


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(GAMES)))
@click.option("--rounds", default=0, help="In place of the game's usual number.")
@click.option(
    "--out", default=NETWORKS_FILE, type=click.Path(path_type=Path), help="By default the package's own file."
)
def main(name: str, rounds: int, out: Path) -> None:
    (rules, plan_nodes, usual_rounds), rng = GAMES[name], np.random.default_rng(0)
    rounds = rounds or usual_rounds
    trainee, fixed = new_box(TRAINEE), OnePackPlanner(rules, uses_network=False).weights
    network, trainee["plan_nodes"] = trainee["network"], plan_nodes
    start = np.pad([*fixed / FIRST_TEMPERATURE, 4], (0, FEATURES - len(fixed) - 1))  # 4 for turning a card
    network["direct"] = SCALE * start
    sample = self_play(rules, trainee, range(FIRST_SEED - 200, FIRST_SEED))[0]["features"]
    mean, spread = (
        sample.mean(axis=0, dtype=np.float32),
        np.clip(sample.std(axis=0, dtype=np.float32), 0.7, 2.5),
    )
    parts = {
        "direct": start * spread,
        "inner": rng.normal(0, 0.15, (FEATURES, HIDDEN)),
        "bias": np.zeros(HIDDEN),
        "outer": np.zeros(HIDDEN),
    }
    parts = {key: values.astype(np.float32) for key, values in parts.items()}
    speed, size = ({key: np.zeros_like(values) for key, values in parts.items()} for _ in range(2))
    rewards = []
    for number in range(1, rounds + 1):
        for key, values in on_counts(parts, mean, spread).items():
            network[key] = values
        seeds = range(FIRST_SEED + number * DEALS, FIRST_SEED + (number + 1) * DEALS)
        plans, advantage, reward = self_play(rules, trainee, seeds)
        inputs, decay = (plans["features"] - mean) / spread, min(1, 2.05 - 2 * number / rounds)
        for key, slope in slopes(parts, inputs, plans["part"], advantage, ENTROPY_BONUS * decay).items():
            speed[key], size[key] = 0.9 * speed[key] + 0.1 * slope, 0.99 * size[key] + 0.01 * slope**2  # Adam
            step = speed[key] / (1 - 0.9**number) / (np.sqrt(size[key] / (1 - 0.99**number)) + 1e-6)
            parts[key] += RATE * (3 if key == "direct" else 1) * decay * step
        rewards.append(reward)
        if number % 100 == 0 or number == rounds:
            click.echo(f"round {number}: mean reward {np.mean(rewards[-100:]):.4f}")
    trained = {key: values.tolist() for key, values in on_counts(parts, mean, spread).items()}
    networks = json.loads(NETWORKS_FILE.read_text()) | {name: trained}
    lines = (
        f"{json.dumps(key)}: {json.dumps(networks[key], separators=(',', ':'))}" for key in sorted(networks)
    )
    out.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
