"""Tunes the weights that order a search in one style of game, by an evolution strategy.

It prints them as TOML, to replace that style's table in the solvers' data files.
It uses seeds from a billion up, which no published figure uses.
"""

from itertools import cycle, islice

import click
import numpy as np

from solistats.engine.families import solver_class
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.columns.costs import ColumnWeights
from solistats.engine.solvers.columns.solver import Columns
from solistats.engine.solvers.common.weights import read_weights
from solistats.engine.solvers.freecell.state import FreeCellWeights
from solistats.engine.solvers.one_pack.search.costs import STYLES
from solistats.engine.solvers.one_pack.solver import OnePack
from solistats.engine.solvers.solver import Solver

VARIANTS = {
    "quick": ["freecell"],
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


def weights_in_use(style: str) -> dict[str, int]:
    if style == "quick":
        return FreeCellWeights(**read_weights("freecell")[style])._asdict()
    return (STYLES.get(style) or ColumnWeights(**read_weights("columns")[style]))._asdict()


def effort(solver: Solver, style: str, costs: np.ndarray, games: list[Moment]) -> float:
    """The mean square root of the states searched, so that one hard deal does not decide it."""
    if isinstance(solver, Columns):
        weights = dict(zip(ColumnWeights._fields, np.rint(costs).clip(0).astype(int), strict=True))
        return float(
            np.mean([solver.search(game, solver.node_limit, **weights).nodes ** 0.5 for game in games])
        )
    assert isinstance(solver, OnePack)
    if style == "quick":
        solver.quick_search.memory["costs"] = np.rint(costs)
    else:
        solver.exact[0]["costs"][0, list(STYLES).index(style)] = np.rint(costs)
    return float(np.mean([solver.solve(game).nodes ** 0.5 for game in games]))


@click.command(help=__doc__)
@click.argument("style", type=click.Choice(list(VARIANTS)))
@click.option("--rounds", default=40)
@click.option("--deals", default=20, help="Deals for each trial.")
@click.option("--node-limit", default=15_000)
def main(style: str, rounds: int, deals: int, node_limit: int) -> None:
    rule_sets, weights = list(map(find_variant, VARIANTS[style])), weights_in_use(style)
    solver, rng = solver_class(rule_sets[0])(node_limit), np.random.default_rng(0)
    costs = np.array(list(weights.values()), float)
    dealt = (
        Moment.dealt(rules, seeded_deck(seed, rules))
        for seed, rules in enumerate(cycle(rule_sets), FIRST_SEED)
    )
    pool = list(islice((game for game in dealt if game.after(solver.solve(game).line).won), 30 * deals))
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
    for name, cost in zip(weights, costs, strict=True):
        click.echo(f"{name} = {round(cost)}")


if __name__ == "__main__":
    main()
