"""Plots of results. Each takes rows, or paths and choices, and returns a Matplotlib figure."""

from typing import Any

from matplotlib.figure import Figure

from solistats.analysis.plots import panels, rate_panels, sweep_panels
from solistats.analysis.plots.review_panels import review_panels
from solistats.analysis.plots.style import figure_of
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.statistics.reviewing import TOPICS, review
from solistats.analysis.statistics.summary import NEEDED
from solistats.engine import InputError

__all__ = [
    "cards_home",
    "convergence",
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
    return figure_of("Win rate, with 95% intervals", rate_panels.win_rates(rows_of(results, NEEDED, choices)))


def scores(results: AnyResults = "results", **choices: Any) -> Figure:
    """The distribution of scores."""
    return figure_of("Scores", panels.scores(rows_of(results, ["score"], choices)))


def cards_home(results: AnyResults = "results", **choices: Any) -> Figure:
    """The distribution of cards home, or cleared, at the end."""
    return figure_of(
        "Cards home at the end", panels.cards_home(rows_of(results, ["foundation_cards"], choices))
    )


def convergence(results: AnyResults = "results", **choices: Any) -> Figure:
    """The win rate and its interval as deals accumulate."""
    drawn = panels.convergence(rows_of(results, ["outcome"], choices))
    return figure_of("The estimate converging, with its 95% interval", drawn)


def effort(results: AnyResults = "results", **choices: Any) -> Figure:
    """The share of deals that took the solver at least so many states."""
    if not (drawn := panels.effort(rows_of(results, ["nodes"], choices))):
        raise InputError("the effort plot needs rows of the exhaustive player")
    return figure_of("The solver's effort", drawn)


def hardness(results: AnyResults = "results", **choices: Any) -> Figure:
    """The win rate by the four features of the opening deal that suit each rule set best."""
    rows = rows_of(results, ["deck", "outcome"], choices)
    drawn = panels.hardness(rows)
    return figure_of("What makes a deal hard", drawn, across=4 if len(drawn) > 4 else None)


def sweep(results: AnyResults = "results", **choices: Any) -> Figure:
    """The win rate against the key that a sweep varies, or a heat map over two."""
    if not (drawn := sweep_panels.sweep(rows_of(results, NEEDED, choices))):
        raise InputError("the sweep plot needs rows that differ in a key; make them with simulate --set")
    return figure_of("Win rate across the sweep", drawn)


def skill(results: AnyResults = "results", **choices: Any) -> Figure:
    """Each rule set, by how often its weakest fair player wins and how far its best one leads."""
    if not (drawn := sweep_panels.skill(rows_of(results, NEEDED, choices))):
        raise InputError("the skill plot needs two players of one rule set that do not see hidden cards")
    return figure_of("How much skill matters", drawn)


def losses(results: AnyResults = "results", **choices: Any) -> Figure:
    """Of a checked log: the losses that were never winnable, thrown away, or given up."""
    return _reviewed("losses", results, choices)


def turning_points(results: AnyResults = "results", **choices: Any) -> Figure:
    """Of a checked log: when games were thrown away."""
    return _reviewed("turning-points", results, choices)


def mistakes(results: AnyResults = "results", **choices: Any) -> Figure:
    """Of a checked log: the kinds of move that lost games."""
    return _reviewed("mistakes", results, choices)


def grades(results: AnyResults = "results", **choices: Any) -> Figure:
    """Of a log that was checked with `--grade`: the win rate at each."""
    return _reviewed("grades", results, choices)


def _reviewed(topic: str, results: AnyResults, choices: dict[str, Any]) -> Figure:
    if not (drawn := review_panels(review(results, **choices), topic)):
        needed = "that was checked with --grade" if topic == "grades" else "with games that were lost so"
        raise InputError(f"the {topic} plot needs a log {needed}")
    return figure_of(TOPICS[topic], drawn)
