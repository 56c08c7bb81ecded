"""Tunes the planning players' weights by an evolution strategy, and prints them.

They are for players/weights.py, or in a clearing game for players/clearing_worth.py.
It uses seeds from a billion up, which no published figure uses.
"""

import click
import numpy as np

from solistats.engine.game.decks import seeded_deck
from solistats.engine.game.moment import Moment
from solistats.engine.game.variants import find_variant
from solistats.engine.players.clearing import ClearingPlanner
from solistats.engine.players.heuristic import Kit, plain_kit
from solistats.engine.players.weights import weights_for

KLONDIKE, WHITEHEAD = find_variant("klondike"), find_variant("whitehead")
SHARES = {
    "unlimited": {KLONDIKE: 0.6, KLONDIKE.adjusted(draw=1): 0.4},
    "limited": {KLONDIKE.adjusted(3, 3): 0.5, KLONDIKE.adjusted(1, 1): 0.4, WHITEHEAD.adjusted(1, 1): 0.1},
    **{name: {find_variant(name): 1.0} for name in ("pyramid", "tripeaks", "golf")},
    "pyramid-one-pass": {find_variant("pyramid").adjusted(passes=1): 1.0},
}
FIRST_SEED = 10**9
TRIALS = 16  # pairs of opposite nudges, a round
SMALLEST_NUDGE = 8


def rounded(values: np.ndarray) -> list[int]:
    return np.rint(values).astype(int).tolist()


def merit(player: Kit | ClearingPlanner, values: np.ndarray, games: list[Moment]) -> float:
    """The win rate. With one pass a near miss counts too, as wins may be too rare to steer by."""
    player.weights[:] = rounded(values)
    if isinstance(player, Kit):
        return sum(game.after(player.play(game).line).won for game in games) / len(games)
    left = np.array([game.rules.cards_to_win - game.after(player.play(game)).cards_home for game in games])
    return float(np.mean((0.5 if player.rules.passes == 1 else 0.0) ** left))


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(list(SHARES)))
@click.option("--rounds", default=30)
@click.option("--deals", default=1000, help="Deals for each trial.")
def main(kind: str, rounds: int, deals: int) -> None:
    first, rng = next(iter(SHARES[kind])), np.random.default_rng(0)
    player = ClearingPlanner(first) if first.clears else plain_kit(KLONDIKE)
    values, seed = np.array(player.weights if first.clears else weights_for(first), float), FIRST_SEED
    for number in range(rounds):
        scale = SMALLEST_NUDGE + np.abs(values) / 4
        slope, rates = np.zeros_like(values), []
        for _ in range(TRIALS):
            games = [
                Moment.dealt(rules, seeded_deck(seed + index))
                for rules, share in SHARES[kind].items()
                for index in range(int(share * deals))
            ]
            seed += deals
            nudge = rng.normal(size=len(values))
            up, down = (merit(player, values + sign * scale * nudge, games) for sign in (1, -1))
            slope += (up - down) * nudge
            rates += [up, down]
        values += scale * slope / np.linalg.norm(slope) * 1.5 * (1 - number / rounds)
        print(f"round {number + 1}: {np.mean(rates):.1%} {rounded(values)}", flush=True)


if __name__ == "__main__":
    main()
