"""Plots of results. Each function takes rows, or paths and choices, and returns a Matplotlib figure.

A plot is a list of *panels*, each a small chart of one rule set. The `*_panels.py` files make them, and
`figures.py` sets them in one figure. The report draws the same panels one at a time.
"""

from functools import partial
from typing import Any

from matplotlib.figure import Figure

from solistats.analysis.plots import game_panels, rate_panels, sweep_panels
from solistats.analysis.plots.figures import figure_of
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.statistics.effects import rule_effects
from solistats.analysis.statistics.reviewing import TOPICS, review

__all__ = [
    "cards_home",
    "convergence",
    "effects",
    "effort",
    "grades",
    "hardness",
    "losses",
    "mistakes",
    "scores",
    "skill",
    "sweep",
    "turning_points",
    "win_rates",
]


def win_rates(results: AnyResults = "results", **choices: Any) -> Figure:
    """Win rates with intervals, and published figures where the rules match."""
    panels = rate_panels.win_rates(rows_of(results, ["outcome"], choices))
    return figure_of("Win rate, with 95% intervals", panels)


def scores(results: AnyResults = "results", **choices: Any) -> Figure:
    """The distribution of scores."""
    return figure_of("Scores", game_panels.scores(rows_of(results, ["score"], choices)))


def cards_home(results: AnyResults = "results", **choices: Any) -> Figure:
    """The distribution of cards home, or cleared, at the end."""
    panels = game_panels.cards_home(rows_of(results, ["foundation_cards"], choices))
    return figure_of("Cards home at the end", panels)


def convergence(results: AnyResults = "results", **choices: Any) -> Figure:
    """The win rate and its interval as deals accumulate."""
    panels = game_panels.convergence(rows_of(results, ["outcome"], choices))
    return figure_of("The estimate converging, with its 95% interval", panels)


def effort(results: AnyResults = "results", **choices: Any) -> Figure:
    """The share of deals on which the solver searched at least a given number of states."""
    panels = game_panels.effort(rows_of(results, ["nodes"], choices))
    return figure_of("The solver's effort", panels, "the effort plot needs rows of the exhaustive player")


def hardness(results: AnyResults = "results", **choices: Any) -> Figure:
    """The win rate by the four features of the opening deal that best predict a loss in each rule set."""
    panels = game_panels.hardness(rows_of(results, ["deck", "outcome"], choices))
    return figure_of("What makes a deal hard", panels, across=4 if len(panels) > 4 else None)


def sweep(results: AnyResults = "results", **choices: Any) -> Figure:
    """The win rate against the rule that a sweep varies, or a heat map if it varies two."""
    panels = sweep_panels.sweep(rows_of(results, ["outcome"], choices))
    needs = "the sweep plot needs rows that differ in a key; make them with simulate --set"
    return figure_of("Win rate across the sweep", panels, needs)


def effects(results: AnyResults = "results", **choices: Any) -> Figure:
    """The change in win rate from each value of a key to the next, with its interval and its range."""
    panels = sweep_panels.effects(rule_effects(rows_of(results, ["outcome"], choices)))
    return figure_of("What each rule is worth, with 95% intervals", panels)


def skill(results: AnyResults = "results", **choices: Any) -> Figure:
    """Plot each rule set by its weakest fair player's win rate, and its best one's lead over that."""
    panels = sweep_panels.skill(rows_of(results, ["outcome"], choices))
    needs = "the skill plot needs two players of one rule set that do not see hidden cards"
    return figure_of("How much skill matters", panels, needs)


def _review_plot(topic: str, results: AnyResults = "results", **choices: Any) -> Figure:
    """One topic of a checked log's review, as bars."""
    needs = "that was checked with --grade" if topic == "grades" else "with games that were lost in that way"
    panels = rate_panels.review_bars(review(results, **choices), topic)
    return figure_of(TOPICS[topic], panels, f"the {topic} plot needs a log {needs}")


losses = partial(_review_plot, "losses")
turning_points = partial(_review_plot, "turning-points")
mistakes = partial(_review_plot, "mistakes")
grades = partial(_review_plot, "grades")
