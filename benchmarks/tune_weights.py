"""Tunes a planner's weights by an evolution strategy, and prints them after each round.

The last round's go into the family's weights.toml, under engine/players/planners.
It uses seeds from a billion up, which no published figure uses.
"""

import click
import numpy as np

from solistats.engine.players.planners.clearing.planner import ClearingPlanner
from solistats.engine.players.planners.clearing.weights import ClearingWeights
from solistats.engine.players.planners.columns.planner import ColumnPlanner
from solistats.engine.players.planners.one_pack.planner import OnePackPlanner
from solistats.engine.players.planners.one_pack.plans import Counts
from solistats.engine.players.planners.planner import Planner
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.columns.costs import ColumnWeights

KLONDIKE, WHITEHEAD = find_variant("klondike"), find_variant("whitehead")
SHARES = {
    "unlimited": {KLONDIKE: 0.6, KLONDIKE.adjusted(draw=1): 0.4},
    "limited": {KLONDIKE.adjusted(3, 3): 0.5, KLONDIKE.adjusted(1, 1): 0.4, WHITEHEAD.adjusted(1, 1): 0.1},
    **{name: {find_variant(name): 1.0} for name in ("pyramid", "tripeaks", "golf")},
    **{name: {find_variant(name): 1.0} for name in ("spider-1-suit", "spider-2-suits", "forty-thieves")},
    "large-runs": {find_variant("easthaven"): 0.5, find_variant("canfield"): 0.5},
    "pyramid-one-pass": {find_variant("pyramid").adjusted(passes=1): 1.0},
}
FIRST_SEED = 10**9
TRIALS = 16  # pairs of opposite nudges, a round
SMALLEST_NUDGE, SMALLEST_NUDGE_OF_COSTS = 8, 2
HURRIED_NODES = 200


def rounded(values: np.ndarray) -> list[int]:
    return np.rint(values).astype(int).tolist()


def merit(planner: Planner, values: np.ndarray, games: list[Moment]) -> float:
    """The win rate. Where wins may be too rare to steer by, a near miss counts too."""
    planner.weights[:] = rounded(values)
    ends = [game.after(planner.play(game).line) for game in games]
    wins = float(np.mean([end.won for end in ends]))
    if isinstance(planner, ColumnPlanner):
        shares = [(end.cards_home - 2 * sum(end.board.face_down)) / end.rules.deck_size for end in ends]
        return wins + float(np.mean(shares))
    if planner.rules.clears and planner.rules.passes == 1:
        return float(np.mean([0.5 ** (end.rules.cards_to_win - end.cards_home) for end in ends]))
    return wins


def planner_to_tune(rules: Rules) -> tuple[Planner, tuple[str, ...]]:
    """The planner, and the names of its weights."""
    if rules.clears:
        return ClearingPlanner(rules), ClearingWeights._fields
    if rules.is_small:
        return OnePackPlanner(rules, uses_network=False), Counts._fields
    planner = ColumnPlanner(rules)
    planner.nodes = HURRIED_NODES
    return planner, ColumnWeights._fields


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(list(SHARES)))
@click.option("--rounds", default=30)
@click.option("--deals", default=1000, help="Deals for each trial.")
def main(kind: str, rounds: int, deals: int) -> None:
    (planner, names), rng = planner_to_tune(next(iter(SHARES[kind]))), np.random.default_rng(0)
    values, seed, smallest, least = np.array(planner.weights, float), FIRST_SEED, SMALLEST_NUDGE, -np.inf
    if isinstance(planner, ColumnPlanner):
        smallest, least = SMALLEST_NUDGE_OF_COSTS, 0
    for number in range(rounds):
        scale = smallest + np.abs(values) / 4
        slope, rates = np.zeros_like(values), []
        for _ in range(TRIALS):
            games = [
                Moment.dealt(rules, seeded_deck(seed + index, rules))
                for rules, share in SHARES[kind].items()
                for index in range(int(share * deals))
            ]
            seed += deals
            nudge = rng.normal(size=len(values))
            up, down = (
                merit(planner, (values + sign * scale * nudge).clip(least), games) for sign in (1, -1)
            )
            slope += (up - down) * nudge
            rates += [up, down]
        values = (values + scale * slope / np.linalg.norm(slope) * 1.5 * (1 - number / rounds)).clip(least)
        named = ", ".join(f"{name} = {value}" for name, value in zip(names, rounded(values), strict=True))
        print(f"round {number + 1}: {np.mean(rates):.1%}, weights = {{ {named} }}", flush=True)


if __name__ == "__main__":
    main()
