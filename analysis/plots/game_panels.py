"""Panels that need each game's row, not a summary: scores, cards home, convergence, effort and hardness."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from solistats.analysis.features.column_features import FEATURES
from solistats.analysis.plots.figures import Panel
from solistats.analysis.plots.series import UNKNOWN, in_panels, with_looks
from solistats.analysis.rows.deck_arrays import NO_SEED
from solistats.analysis.rows.rows import DEAL, Rows
from solistats.analysis.rows.rule_columns import home_words, rules_of
from solistats.analysis.statistics.hardness import loss_predictors, rates_by_feature
from solistats.analysis.statistics.sampling import Sample, rate_interval
from solistats.analysis.text.labels import rule_set_labels
from solistats.engine import Rules
from solistats.engine.results.figures.intervals import win_rate_interval
from solistats.engine.results.player_names import is_solver, scores_first_line

_FEWEST_DEALS = 30  # for a point in the hardness plot, and for a panel of a report
_MOST_BINS = 40  # of a histogram of scores
_POINT = ["value", "win_rate", "ci_low", "ci_high", "unknown"]  # of a curve
_Series = list[tuple[np.ndarray, dict[str, Any]]]  # each player's values, and its look


def scores(rows: Rows) -> list[Panel]:
    def axis(rules: Rules) -> str:
        return "Return under Vegas scoring" if rules.scoring == "vegas" else "Score"

    return _panels(rows, _values(rows, "score"), _scores, axis, "Deals", has_scores=True)


def cards_home(rows: Rows) -> list[Panel]:
    def axis(rules: Rules) -> str:
        return f"{home_words(rules).capitalize()} ({rules.cards_to_win} is a win)"

    return _panels(rows, _values(rows, "foundation_cards"), _cards_home, axis, "Deals")


def convergence(rows: Rows) -> list[Panel]:
    def condense(piece: pd.DataFrame) -> np.ndarray:
        won, unknown = (piece["outcome"] == each for each in ("won", "unknown"))
        return np.rec.fromarrays(
            [won, unknown, piece[DEAL]], [("won", "?"), ("unknown", "?"), ("deal", "i8")]
        )

    outcomes = rows.gather(rows.pieces_with_deals(["outcome"]), condense)
    return _panels(rows, outcomes, _convergence, lambda _: "Deals played", "Deals won so far")


def effort(rows: Rows) -> list[Panel]:
    """Panels of how many states were searched. A deal settled without a search counts, as 0 states."""
    players = rows.groups.get("player", [""] * len(rows.groups))
    searched = [
        nodes if is_solver(str(player)) or nodes.any() else nodes[:0]
        for player, nodes in zip(players, _values(rows, "nodes"), strict=True)
    ]
    return _panels(rows, searched, _effort, lambda _: "States searched", "Deals that took at least so many")


def hardness(rows: Rows, features: int = 4) -> list[Panel]:
    """A panel for each rule set and each of its best features, the best first."""
    sample = rows.sample(["deck", "outcome"])
    best = loss_predictors(sample).assign(features=lambda table: table["features"].str[:features])
    rates = with_looks(rates_by_feature(sample, best, always=0))
    rates["unknown"] /= rates["deals"]
    panels = []
    for title, part in in_panels(rates, rule_set_labels(rates)):
        for name in part.merge(best, on=list(rows.groups))["features"].iloc[0]:
            series = [
                (own.loc[own["deals"] >= _FEWEST_DEALS, _POINT].to_numpy(float), own["look"].iloc[0])
                for _, own in part[part["feature"] == name].groupby("who", sort=False)
            ]
            draw, few = partial(_hardness, series), all(len(points) < 2 for points, _ in series)
            panels.append(Panel(title, FEATURES[name][0], "Deals won", draw, has_few_deals=few))
    return panels


def _point(games: np.ndarray) -> tuple[float, ...]:
    """One point of the convergence curve: the games, win rate, interval's ends and unknown share."""
    wins, unknown = (int(np.count_nonzero(games[each])) for each in ("won", "unknown"))
    if games["deal"][0] == NO_SEED:  # no two games share a deal, so the counts are enough
        interval = win_rate_interval(len(games), wins, unknown)
    else:
        ends = games["won"], games["won"] | games["unknown"]
        interval = rate_interval(Sample.of(ends[0], games["deal"]), Sample.of(ends[1], games["deal"]))
    return len(games), wins / len(games), *interval, unknown / len(games)


def _curve(axes: Axes, points: np.ndarray, look: dict[str, Any]) -> None:
    """Draw a win rate with its interval as a band, and its unknown share hatched above it."""
    x, rate, low, high, unknown = points.T
    axes.plot(x, rate, **look)
    if unknown.any():
        axes.fill_between(x, rate, rate + unknown, **UNKNOWN)
    axes.fill_between(x, low, high, color=look["color"], alpha=0.15, linewidth=0)


def _values(rows: Rows, column: str) -> list[np.ndarray]:
    return rows.gather(rows.pieces([column]), lambda piece: piece[column].to_numpy(np.int32))


def _panels(
    rows: Rows,
    values: list[np.ndarray],
    draw: Callable[[Rules, _Series, Axes], None],
    x: Callable[[Rules], str],
    y: str,
    *,
    has_scores: bool = False,
) -> list[Panel]:
    """Make a panel for each rule set, which `draw` fills from the `values` of its groups."""
    groups = with_looks(rows.groups.sort_values(list(rows.groups)))
    if has_scores and "player" in groups:
        groups["look"] = [
            look | {"label": look["label"] + " (first line found)" * scores_first_line(player)}
            for player, look in zip(groups["player"], groups["look"], strict=True)
        ]
    groups = groups.assign(title=rule_set_labels(groups))
    groups = groups.loc[[group for group in groups.index if len(values[group])]]
    return [
        Panel(
            title,
            x(rules),
            y,
            partial(draw, rules, [(values[group], look) for group, look in players["look"].items()]),
            has_few_deals=all(len(values[group]) < _FEWEST_DEALS for group in players.index),
        )
        for title, players in in_panels(groups, list(groups["title"]))
        for rules in rules_of(players)[:1]
    ]


def _histograms(series: _Series, edges: np.ndarray, axes: Axes) -> None:
    for values, look in series:
        shares, middles = np.histogram(values, edges)[0] / len(values), (edges[1:] + edges[:-1]) / 2
        axes.plot(middles, shares, drawstyle="steps-mid", **look, markevery=[int(shares.argmax())])


def _scores(rules: Rules, series: _Series, axes: Axes) -> None:
    """Draw histograms of scores. Each bin spans equally many possible scores, or the curve would zigzag."""
    scores = np.unique(np.concatenate([np.unique(values) for values, _ in series])).astype(int)
    low, high, step = scores[0], scores[-1], np.gcd.reduce(np.diff(scores)) or 1
    # In a game of pairs, odd numbers of cards are rarer than even ones, so a bin spans whole pairs.
    least = np.lcm(step, 2 * rules.points_table.home or 1) if rules.goal == "pairs" else step
    width = least * max(1, -(-(high - low) // (least * _MOST_BINS)))
    _histograms(series, np.arange(low - width, high + 2 * width + 1, width) - step / 2, axes)
    axes.set_ylabel(f"Deals, in steps of {width}")


def _cards_home(rules: Rules, series: _Series, axes: Axes) -> None:
    _histograms(series, np.arange(-1, rules.cards_to_win + 3) - 0.5, axes)
    _logarithmic(axes, "y")  # or the wins would dwarf the rest
    axes.set_ylim(top=min(axes.get_ylim()[1], 1.2))  # one value alone would get a decade above 100%


def _convergence(_: Rules, series: _Series, axes: Axes) -> None:
    for outcomes, look in series:
        deals = np.unique(np.geomspace(min(10, len(outcomes)), len(outcomes), 100).round().astype(int))
        points = np.array([_point(outcomes[:count]) for count in deals])
        _curve(axes, points, look | {"markevery": [len(deals) - 1]})
    _logarithmic(axes, "x")


def _effort(_: Rules, series: _Series, axes: Axes) -> None:
    for place, (nodes, look) in enumerate(series):
        most = max(1, nodes.max())
        marks = np.geomspace(1, most, 150).clip(max=most)
        shares = 1 - np.searchsorted(np.sort(nodes), marks) / len(nodes)
        axes.plot(marks, shares, **look, markevery=(0.04 * place + 0.02, 0.25))  # keeps markers apart
    if any(nodes.any() for nodes, _ in series):
        _logarithmic(axes, "xy")
        axes.set_ylim(top=1.15)
    else:
        axes.text(0.5, 0.6, "No deal needed a search", ha="center", transform=axes.transAxes)
        axes.set(xticks=[], ylim=(0, 1))


def _hardness(series: _Series, axes: Axes) -> None:
    for points, look in series:
        _curve(axes, points, look)
    if not any(len(points) for points, _ in series):
        axes.text(0.5, 0.5, "Too few deals", ha="center", transform=axes.transAxes)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def _logarithmic(axes: Axes, sides: str) -> None:
    for side in sides:
        axes.set(**{f"{side}scale": "log"})
        getattr(axes, f"{side}axis").set_minor_locator(NullLocator())
    if "x" in sides:
        axes.xaxis.set_major_formatter(_round_number)


def _round_number(count: float, _: object) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k" if count >= 1e3 else f"{count:g}"
