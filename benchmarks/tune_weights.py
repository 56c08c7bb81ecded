"""Tunes the planning players' weights by an evolution strategy, and prints them.

They are for players/weights.py; or by the game's family, for players/clearing_worth.py or players/columns.py.
It uses seeds from a billion up, which no published figure uses.
"""

import click
import numpy as np

from solistats.engine.players.planners.clearing.planner import ClearingPlanner
from solistats.engine.players.planners.columns.planner import ColumnPlanner
from solistats.engine.players.planners.one_pack.planner import Kit, plain_kit
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import find_variant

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


def merit(player: Kit | ClearingPlanner | ColumnPlanner, values: np.ndarray, games: list[Moment]) -> float:
    """The win rate. Where wins may be too rare to steer by, a near miss counts too."""
    player.weights[:] = rounded(values)
    if isinstance(player, Kit):
        return sum(game.after(player.play(game).line).won for game in games) / len(games)
    if isinstance(player, ColumnPlanner):
        ends = [game.after(player.play(game)) for game in games]
        shares = [(end.cards_home - 2 * sum(end.board.face_down)) / end.rules.deck_size for end in ends]
        return float(np.mean([end.won for end in ends]) + np.mean(shares))
    left = np.array([game.rules.cards_to_win - game.after(player.play(game)).cards_home for game in games])
    return float(np.mean((0.5 if player.rules.passes == 1 else 0.0) ** left))


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(list(SHARES)))
@click.option("--rounds", default=30)
@click.option("--deals", default=1000, help="Deals for each trial.")
def main(kind: str, rounds: int, deals: int) -> None:
    first, rng = next(iter(SHARES[kind])), np.random.default_rng(0)
    player = (
        plain_kit(first)
        if first.is_small
        else ClearingPlanner(first)
        if first.clears
        else ColumnPlanner(first)
    )
    values, seed, smallest, least = np.array(player.weights, float), FIRST_SEED, SMALLEST_NUDGE, -np.inf
    if isinstance(player, ColumnPlanner):
        player.nodes, smallest, least = HURRIED_NODES, SMALLEST_NUDGE_OF_COSTS, 0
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
            up, down = (merit(player, (values + sign * scale * nudge).clip(least), games) for sign in (1, -1))
            slope += (up - down) * nudge
            rates += [up, down]
        values = (values + scale * slope / np.linalg.norm(slope) * 1.5 * (1 - number / rounds)).clip(least)
        print(f"round {number + 1}: {np.mean(rates):.1%} {rounded(values)}", flush=True)


if __name__ == "__main__":
    main()
