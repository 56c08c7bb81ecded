"""Tunes the order of the search in one style of game, by an evolution strategy, and prints its costs.

They are for search/costs.py, searchers/sprint_state.py or searchers/column_costs.py.
It uses seeds from a billion up, which no published figure uses.
"""

from itertools import cycle, islice

import click
import numpy as np

from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.columns.costs import COLUMN_STYLES
from solistats.engine.solvers.columns.solver import Columns
from solistats.engine.solvers.freecell.state import COSTS
from solistats.engine.solvers.one_pack.search.costs import STYLES
from solistats.engine.solvers.one_pack.solver import OnePack

VARIANTS = {
    "sprint": ["freecell"],
    "cells": ["freecell(gap=king)", "freecell(cells=1)"],
    "cells in suit": ["bakers-game", "eight-off", "seahaven"],
    "singles": ["king-albert", "raglan", "somerset"],
    "singles in any suit": ["beleaguered-castle"],
    "runs": ["westcliff", "thirty-six"],
    "groups": ["russian", "australian"],
    "groups by colour": ["yukon"],
    "whole suits": ["spider"],
    "large runs": ["easthaven", "canfield"],
    "large singles": ["forty-thieves"],
}
FIRST_SEED = 10**9
TRIALS = 8  # pairs of opposite nudges, a round


def effort(solver: Exhaustive, style: str, costs: np.ndarray, games: list[Moment]) -> float:
    """The root of the states searched, so that one hard deal does not decide it."""
    searcher = solver.searcher(games[0].rules)
    if isinstance(searcher, Columns):
        searcher.costs[style][:] = np.rint(costs).clip(0)
    elif isinstance(searcher, OnePack) and style == "sprint":
        searcher.sprint.track["costs"] = np.rint(costs)
    elif isinstance(searcher, OnePack):
        searcher.exact[0]["costs"][0, list(STYLES).index(style)] = np.rint(costs)
    return float(np.mean([solver.play(game).nodes ** 0.5 for game in games]))


@click.command(help=__doc__)
@click.argument("style", type=click.Choice(list(VARIANTS)))
@click.option("--rounds", default=40)
@click.option("--deals", default=20, help="Deals for each trial.")
@click.option("--node-limit", default=15_000)
def main(style: str, rounds: int, deals: int, node_limit: int) -> None:
    solver, rng = Exhaustive(node_limit=node_limit), np.random.default_rng(0)
    rule_sets, costs = (
        list(map(find_variant, VARIANTS[style])),
        np.array({**STYLES, **COLUMN_STYLES, "sprint": COSTS}[style], float),
    )
    dealt = (
        Moment.dealt(rules, seeded_deck(seed, rules))
        for seed, rules in enumerate(cycle(rule_sets), FIRST_SEED)
    )
    pool = list(islice((game for game in dealt if game.after(solver.play(game).line).won), 30 * deals))
    for number in range(rounds):
        scale, slope, efforts = 2.5 + np.abs(costs) / 4, np.zeros_like(costs), []
        for _ in range(TRIALS):
            games = [pool[index] for index in rng.choice(len(pool), deals, replace=False)]
            nudge = rng.normal(size=len(costs))
            up, down = (effort(solver, style, costs + sign * scale * nudge, games) for sign in (1, -1))
            slope += (down - up) * nudge
            efforts += [up, down]
        costs += scale * slope / np.mean(efforts) * (0.5 - 0.4 * number / rounds)
        click.echo(f"round {number + 1}: {np.mean(efforts) ** 2:,.0f} states", err=True)
    click.echo(f'    "{style}": Costs{tuple(np.rint(costs).astype(int).tolist())},')


if __name__ == "__main__":
    main()
