"""The panels of the plots of scores, convergence, effort and hardness. Each panel is of one rule set."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from solistats.analysis.features import FEATURES, count_features
from solistats.analysis.hardness import predictors_of, sample_of
from solistats.analysis.labels import rule_set_labels
from solistats.analysis.plot_style import Panel
from solistats.analysis.rows import GROUP, FrameRows, Rows
from solistats.analysis.rule_sets import home_words, rules_of
from solistats.analysis.series import in_panels, sparsely_marked, with_looks
from solistats.engine import Rules
from solistats.engine.results.intervals import win_rate_interval

_FEWEST_DEALS = 30  # for a point in the hardness plot, and for a panel of a report
_Series = list[tuple[np.ndarray, dict[str, Any]]]  # each player's values, and its look


def scores(rows: Rows) -> list[Panel]:
    def axis(rules: Rules) -> str:
        return "Return under Vegas scoring" if rules.scoring == "vegas" else "Score"

    return _panels(rows, _values(rows, "score"), _scores, axis, "Deals")


def cards_home(rows: Rows) -> list[Panel]:
    def axis(rules: Rules) -> str:
        return f"{home_words(rules).capitalize()} ({rules.cards_to_win} is a win)"

    return _panels(rows, _values(rows, "foundation_cards"), _cards_home, axis, "Deals")


def convergence(rows: Rows) -> list[Panel]:
    outcomes = rows.gathered(
        ["outcome"], lambda piece: np.column_stack([piece["outcome"] == each for each in ("won", "unknown")])
    )
    return _panels(rows, outcomes, _convergence, lambda _: "Deals played", "Deals won so far")


def effort(rows: Rows) -> list[Panel]:
    searched = [nodes[nodes > 0] for nodes in _values(rows, "nodes")]
    return _panels(rows, searched, _effort, lambda _: "States searched", "Deals that took so many")


def hardness(rows: Rows, features: int = 4) -> list[Panel]:
    """For each rule set, its best features, the best first."""
    sample = FrameRows(sample_of(rows, ["deck", "outcome"]))
    groups = with_looks(sample.groups.sort_values(list(rows.groups)))
    groups["features"] = list(groups.merge(predictors_of(sample), "left", list(rows.groups))["features"])
    panels = []
    for title, players in in_panels(groups, rule_set_labels(groups)):
        games, names = (
            pd.concat(sample.pieces(["deck", "outcome"], players.index)),
            players["features"].iloc[0],
        )
        for name, values in count_features(games["deck"], rules_of(players)[0], names[:features]).items():
            series = [
                (_rates(games[games[GROUP] == group], values), look)
                for group, look in players["look"].items()
            ]
            draw, few = partial(_hardness, series), all(len(points) < 2 for points, _ in series)
            panels.append(Panel(title, FEATURES[str(name)][0], "Deals won", draw, has_few_deals=few))
    return panels


def _rates(games: pd.DataFrame, feature: pd.Series) -> np.ndarray:
    """Each value that enough deals have, the win rate there, and its interval."""
    values, outcomes = feature[games.index].to_numpy(), games["outcome"]
    counts = [np.bincount(values, each) for each in (None, outcomes == "won", outcomes == "unknown")]
    points = [
        (value, wins / deals, *win_rate_interval(deals, wins, unknown))
        for value, (deals, wins, unknown) in enumerate(zip(*counts, strict=True))
        if deals >= _FEWEST_DEALS
    ]
    return np.reshape(points, (-1, 4))


def _values(rows: Rows, column: str) -> list[np.ndarray]:
    return rows.gathered([column], lambda piece: piece[column].to_numpy(np.int32))


def _panels(
    rows: Rows,
    values: list[np.ndarray],
    draw: Callable[[Rules, _Series, Axes], None],
    x: Callable[[Rules], str],
    y: str,
) -> list[Panel]:
    groups = with_looks(rows.groups.sort_values(list(rows.groups)))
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


def _scores(_: Rules, series: _Series, axes: Axes) -> None:
    """Points mostly come in fives, so the steps do."""
    low, high = int(min(each.min() for each, _ in series)), int(max(each.max() for each, _ in series))
    step = 5 * max(1, -(-(high - low) // 200))
    _histograms(series, np.arange(low - step, high + 2 * step + 1, step) - 0.5, axes)
    axes.set_ylabel(f"Deals, in steps of {step}")
    axes.yaxis.set_major_formatter(_percent)


def _cards_home(rules: Rules, series: _Series, axes: Axes) -> None:
    _histograms(series, np.arange(-1, rules.cards_to_win + 3) - 0.5, axes)
    _logarithmic(axes, "y")  # or the wins would dwarf the rest
    axes.set_ylim(top=min(axes.get_ylim()[1], 1.2))  # one value alone would get a decade above 100%
    axes.yaxis.set_major_formatter(_percent)


def _convergence(_: Rules, series: _Series, axes: Axes) -> None:
    for outcomes, look in series:
        deals = np.unique(np.geomspace(min(10, len(outcomes)), len(outcomes), 100).round().astype(int))
        wins, unknown = np.cumsum([part.sum(axis=0) for part in np.split(outcomes, deals)[:-1]], axis=0).T
        low, high = np.transpose(list(map(win_rate_interval, deals, wins, unknown)))
        axes.plot(deals, wins / deals, **look, markevery=[len(deals) - 1])
        axes.fill_between(deals, low, high, color=look["color"], alpha=0.15, linewidth=0)
    _logarithmic(axes, "x")
    axes.yaxis.set_major_formatter(_percent)


def _effort(_: Rules, series: _Series, axes: Axes) -> None:
    for place, (nodes, look) in enumerate(series):
        marks = np.geomspace(1, nodes.max(), 150).clip(max=nodes.max())
        axes.plot(
            marks, 1 - np.searchsorted(np.sort(nodes), marks) / len(nodes), **sparsely_marked(look, place)
        )
    _logarithmic(axes, "xy")
    axes.yaxis.set_major_formatter(_percent)


def _hardness(series: _Series, axes: Axes) -> None:
    for points, look in series:
        value, rate, low, high = points.T
        axes.plot(value, rate, **look)
        axes.fill_between(value, low, high, color=look["color"], alpha=0.15, linewidth=0)
    if not any(len(points) for points, _ in series):
        axes.text(0.5, 0.5, "Too few deals", ha="center", transform=axes.transAxes)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(_percent)


def _logarithmic(axes: Axes, sides: str) -> None:
    for side in sides:
        axes.set(**{f"{side}scale": "log"})
        getattr(axes, f"{side}axis").set_minor_locator(NullLocator())
    if "x" in sides:
        axes.xaxis.set_major_formatter(_round_number)


def _round_number(count: float, _: object) -> str:
    return f"{count / 1e6:g}M" if count >= 1e6 else f"{count / 1e3:g}k" if count >= 1e3 else f"{count:g}"


def _percent(share: float, _: object) -> str:
    return f"{share * 100:.6f}".rstrip("0").rstrip(".") + "%"
