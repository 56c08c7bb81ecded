"""Tunes the weights that order a search in one style of game, by CMA-ES.

It prints them as TOML, to replace that style's table in the solvers' data files.
It uses seeds from a billion up, which no published figure uses.
"""

from itertools import cycle, islice

import click
import numpy as np
from cmaes import CMA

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
    "singles in any suit, with a talon": ["flower-garden"],
    "singles in any suit, without gaps": ["bakers-dozen"],
    "runs": ["westcliff", "thirty-six"],
    "solving twins": ["klondike"],
    "solving twins, few passes": ["vegas", "klondike(draw=1, passes=1)"],
    "solving runs in suit, few passes": ["whitehead(passes=1)"],
    "groups": ["russian", "australian"],
    "groups by colour": ["yukon"],
    "whole suits": ["spider"],
    "whole suits, no stock": ["mrs-mop", "simple-simon"],
    "large runs": ["easthaven", "gypsy", "double-klondike"],
    "large singles": ["double-freecell", "fan"],
    "heel": ["canfield-traditional", "canfield"],
    "runs, few passes": ["josephine"],
    "singles, few passes": ["forty-thieves", "forty-thieves", "limited", "forty-and-eight"],
}
FIRST_SEED = 10**9
CANDIDATES, FIRST_SPREAD = 40, 0.6
UNIT = 3  # a weight changes by a share of its size, unless it is smaller than about this
UNSOLVED = 4  # a deal that is not settled counts as so many times the node limit


def weights_in_use(style: str) -> dict[str, int]:
    if style == "quick":
        return FreeCellWeights(**read_weights("freecell")[style])._asdict()
    return (STYLES.get(style) or ColumnWeights(**read_weights("columns")[style]))._asdict()


def effort(solver: Solver, style: str, costs: np.ndarray, games: list[Moment]) -> float:
    """The mean cube root of the states searched, so that hard deals count most but none decides it."""
    if isinstance(solver, Columns):
        weights = dict(zip(ColumnWeights._fields, costs, strict=True))
        found = [solver.search(game, solver.node_limit, **weights) for game in games]
    else:
        assert isinstance(solver, OnePack)
        if style == "quick":
            solver.quick_search.memory["costs"] = costs
        else:
            for layout, *_ in (solver.exact, solver.relaxed, solver.loose):
                layout["costs"][0, list(STYLES).index(style)] = costs
        found = [solver.solve(game) for game in games]
    nodes = np.array([each.nodes for each in found])
    return float(np.cbrt(np.where(nodes < solver.node_limit, nodes, UNSOLVED * nodes)).mean())


@click.command(help=__doc__)
@click.argument("style", type=click.Choice(list(VARIANTS)))
@click.option("--rounds", default=16)
@click.option("--deals", default=10, help="Deals for each candidate.")
@click.option("--node-limit", default=50_000)
@click.option("--fewest-nodes", default=0, help="Leave out the deals that today's weights win in fewer.")
def main(style: str, rounds: int, deals: int, node_limit: int, fewest_nodes: int) -> None:
    rule_sets, weights = list(map(find_variant, VARIANTS[style])), weights_in_use(style)
    solver, judge = (solver_class(rule_sets[0])(node_limit) for _ in range(2))
    dealt = (
        Moment.dealt(rules, seeded_deck(seed, rules))
        for seed, rules in enumerate(cycle(rule_sets), FIRST_SEED)
    )
    judged = ((game, judge.solve(game)) for game in dealt)
    pool = (game for game, found in judged if found.nodes >= fewest_nodes and not found.is_unwinnable)

    def costs_at(point: np.ndarray) -> np.ndarray:
        return np.rint(UNIT * np.sinh(point)).clip(None if style == "quick" else 0, 1000).astype(int)

    start = np.arcsinh(np.array(list(weights.values())) / UNIT)
    optimiser, centres = CMA(start, FIRST_SPREAD, seed=0, population_size=CANDIDATES), []
    for number in range(rounds):
        games, points = list(islice(pool, deals)), [optimiser.ask() for _ in range(CANDIDATES)]
        efforts = [effort(solver, style, costs_at(point), games) for point in points]
        optimiser.tell(list(zip(points, efforts, strict=True)))
        centres.append(optimiser.mean.copy())
        click.echo(f"round {number + 1}: {np.median(efforts) ** 3:,.0f} states", err=True)
    for name, cost in zip(weights, costs_at(np.mean(centres[rounds * 2 // 3 :], axis=0)), strict=True):
        click.echo(f"{name} = {cost}")


if __name__ == "__main__":
    main()
