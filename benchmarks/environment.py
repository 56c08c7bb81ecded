"""Steps a second of the learning environment on one core, with observations, masks and new deals.

Random legal actions are chosen first, and then played again under the clock, so no policy is timed.
"""

import time
from typing import Any

import click
import gymnasium
import numpy as np

NAME = "solistats.engine.env:Solitaire-v0"
ROUNDS = 3
RULES: list[dict[str, Any]] = [
    {"variant": "klondike", "draw": 3},
    {"variant": "klondike", "draw": 1},
    {"variant": "vegas"},
    {"variant": "yukon"},
    {"variant": "freecell"},
]


def random_play(envs: gymnasium.vector.VectorEnv, steps: int) -> list[np.ndarray]:
    rng, played = np.random.default_rng(0), []
    _, info = envs.reset(seed=0)
    for _ in range(steps):
        games, legal = np.divmod(np.flatnonzero(info["action_mask"].view(bool)), info["action_mask"].shape[1])
        order, actions = rng.permutation(len(games)), np.zeros(envs.num_envs, np.int64)
        actions[games[order]] = legal[order]
        played.append(actions)
        info = envs.step(actions)[4]
    return played


def vector_seconds(envs: gymnasium.vector.VectorEnv, played: list[np.ndarray]) -> float:
    started = time.process_time()
    envs.reset(seed=0)
    for actions in played:
        envs.step(actions)
    return time.process_time() - started


def single_seconds(env: gymnasium.Env, actions: list[int]) -> float:
    started, has_ended = time.process_time(), False
    env.reset(seed=0)
    for action in actions:
        if has_ended:
            env.reset()
        has_ended = not has_ended and any(env.step(action)[2:4])
    return time.process_time() - started


@click.command(help=__doc__)
@click.option("--games", default=1024)
@click.option("--steps", default=1200)
def main(games: int, steps: int) -> None:
    print(f"{'steps a second':20}{f'{games} games':>12}{'one game':>12}")
    for rules in RULES:
        envs, env = gymnasium.make_vec(NAME, games, **rules), gymnasium.make(NAME, **rules)
        played = random_play(envs, steps)
        vector = np.median([vector_seconds(envs, played) for _ in range(ROUNDS)])
        single = np.median([single_seconds(env, [each[0] for each in played]) for _ in range(ROUNDS)])
        name = " draw ".join(map(str, rules.values()))
        print(f"{name:20}{games * steps / vector:12,.0f}{steps / single:12,.0f}")


if __name__ == "__main__":
    main()
