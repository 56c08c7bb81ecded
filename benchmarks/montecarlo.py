"""Measures how many more games `montecarlo` wins than `heuristic`, in points of a hundred.

Most of the difference between two whole games is luck. So this follows `montecarlo`'s game and, wherever
`heuristic` would play otherwise, has `heuristic` finish the game after either choice, in many fresh guesses
at the unseen cards. The gains of one game's choices add up to an unbiased estimate of the lead (Kakade and
Langford, ICML 2002). Where `heuristic` is slow, `--guesses 0` compares whole games on the same deals instead.
At Vegas, which is played for money, the lead is in the share of the cards that go home.
"""

import argparse
import time
from typing import Any

import numpy as np

from solistats.engine.players.heuristic import Heuristic
from solistats.engine.players.montecarlo import MonteCarlo
from solistats.engine.players.planners.race import guess_worlds
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import MOVE
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import choose_rules

HEURISTIC = Heuristic()
GUESSES_SEED = 1  # `montecarlo` makes its own guesses with 0


def result(game: Moment, line: Any) -> float:
    end = game.after(line)
    return end.cards_home / game.rules.deck_size if game.rules.scoring == "vegas" else end.won


def prospect(view: Moment, plan: list[int], guesses: int) -> float:
    """The mean result if `heuristic` plays on after the plan."""
    worlds = np.ndarray(guesses, view.box.dtype)
    guess_worlds(view.box, np.array(plan, MOVE), GUESSES_SEED, 0, worlds)
    games = [Moment(view.rules, worlds[index : index + 1]) for index in range(guesses)]
    return float(np.mean([result(game, HEURISTIC.play(game).line) for game in games]))


def lead(game: Moment, player: MonteCarlo, guesses: int) -> tuple[float, float]:
    """The estimate from one game, and the seconds that the player took over it."""
    start, gain, seconds = game, 0.0, 0.0
    while not game.won:
        view, started = game.as_seen(), time.process_time()
        plan = player.plan(view)
        seconds += time.process_time() - started
        if not plan:
            break
        if guesses and game.after(HEURISTIC.play(game).line[: len(plan)]).board != game.after(plan).board:
            gain += prospect(view, plan, guesses) - prospect(view, [], guesses)
        game = game.after(plan)
    last = game if guesses else start
    return gain + result(game, []) - result(last, HEURISTIC.play(last).line), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--draw", type=int)
    parser.add_argument("--passes", type=int)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seed", type=int, default=3_000_000, help="the first deal's")
    parser.add_argument("--samples", type=int, action="append", help="may be repeated; 120 by default")
    parser.add_argument("--guesses", type=int, default=50)
    given = parser.parse_args()
    for variant in given.variants:
        rules = choose_rules(variant, given.draw, given.passes, None)
        for samples in given.samples or [MonteCarlo.samples]:
            player, seeds = MonteCarlo(samples=samples), range(given.seed, given.seed + given.deals)
            player.get_ready(rules)
            games = (Moment.dealt(rules, seeded_deck(seed, rules)) for seed in seeds)
            leads, seconds = np.transpose([lead(game, player, given.guesses) for game in games])
            print(
                f"{rules}, {samples} samples: {100 * leads.mean():+.2f} ± "
                f"{196 * leads.std() / len(leads) ** 0.5:.2f} points over {len(leads):,} deals, "
                f"{1000 * seconds.mean():.0f} ms a game",
                flush=True,
            )


if __name__ == "__main__":
    main()
