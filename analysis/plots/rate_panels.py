"""Panels of rates with their intervals: win rates by draw count or as a dot plot, and a log's review."""

import math
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from solistats.analysis.plots.figures import MOST_SERIES, Panel, as_text
from solistats.analysis.plots.series import BLUE, draw_uncertainty, in_panels, side_by_side, with_looks
from solistats.analysis.rows.rows import IDENTITY, RULE_SET, Rows
from solistats.analysis.rows.rule_columns import matters
from solistats.analysis.statistics.published import with_published
from solistats.analysis.statistics.summary import summarize
from solistats.analysis.text.labels import labels, rule_set_labels

_MOST_BY_DRAW = 6  # panels
_MOST_LINES = 26  # in one panel of a dot plot
_REVIEW_AXES = {
    "losses": "Share of the losses",
    "turning-points": "Share of those thrown away",
    "mistakes": "Share of those losses",
    "grades": "Games won",
}


def win_rates(rows: Rows) -> list[Panel]:
    """Plot win rates against the draw count, if it varies and the variants are few; else as a dot plot."""
    summary = with_looks(with_published(summarize(rows)))
    if summary.empty:
        return []
    games = list(in_panels(summary, labels(summary, [column for column in RULE_SET if column != "draw"])))
    has_draws = "draw" in summary and any(part["draw"].nunique() > 1 for _, part in games)
    if not has_draws or not matters(summary, "draw").all() or len(games) > _MOST_BY_DRAW:
        return _dot_plot(summary)
    draws = sorted(set(summary["draw"]))
    return [
        Panel(title, "Cards turned a draw", "Deals won", partial(_by_draw, part, draws))
        for title, part in games
    ]


def _by_draw(summary: pd.DataFrame, draws: list[int], axes: Axes) -> None:
    for rows, shift in side_by_side(summary, 0.06):
        look = rows["look"].iloc[0]
        every_draw = rows.set_index("draw")["win_rate"].reindex(range(draws[0], draws[-1] + 1))
        axes.plot(every_draw.index + shift, every_draw, **look)  # a count that was not run breaks the line
        draw_uncertainty(axes, rows, rows["draw"] + shift)
    axes.set(xticks=draws, xlim=(draws[0] - 0.5, draws[-1] + 0.5), ylim=(-0.03, 1.06))


def _dot_plot(summary: pd.DataFrame) -> list[Panel]:
    """Plot win rates as dots, with a horizontal line for each rule set, the most often won first.

    If there is only one rule set, or too many players for a legend, each row of the summary gets a line.
    """
    names = pd.Series(rule_set_labels(summary))
    title = names[0] if names.nunique() == 1 else ""
    if title or summary["who"].nunique() > MOST_SERIES:
        names = pd.Series(labels(summary, ["player", "player_version"] if title else IDENTITY))
        summary = summary.assign(look=[look | {"label": None} for look in summary["look"]])
    best = summary["win_rate"].groupby(names, sort=False).max().sort_values(ascending=False, kind="stable")
    parts = np.array_split(best.index.to_numpy(), math.ceil(len(best) / _MOST_LINES))
    panels = []
    for part in parts:
        ticks = [as_text(name, 24) for name in part]
        tallest = max(len(each.splitlines()) for each in ticks)
        height = 0.9 + len(part) * max(0.08 + 0.15 * tallest, 0.08 * names.value_counts().max())
        rows = summary.assign(line=pd.Index(part).get_indexer(names)).query("line >= 0")
        panels.append(Panel(title, "Deals won", "", partial(_dots, rows, ticks), height, percent="x"))
    return panels


def _dots(rows: pd.DataFrame, ticks: list[str], axes: Axes) -> None:
    """Draw a dot plot. Players that share a line are spread a little above and below it."""
    lines = rows.groupby("line")["line"]
    places = rows["line"] + (lines.cumcount() - (lines.transform("size") - 1) / 2) * 0.6 / lines.size().max()
    draw_uncertainty(axes, rows, places, 0.4 / lines.size().max(), upright=False)
    for rate, place, look in zip(rows["win_rate"], places, rows["look"], strict=True):
        axes.plot(rate, place, **look | {"linestyle": ""})
    axes.set_yticks(range(len(ticks)), ticks)
    axes.set(xlim=(-0.05, 1.05), ylim=(len(ticks) - 0.5, -0.5))


def review_bars(review: pd.DataFrame, topic: str) -> list[Panel]:
    """A bar for each value of one topic, from the table that `review` returns."""
    lines = review[review["topic"] == topic]
    return [
        Panel(str(title), _REVIEW_AXES[topic], "", partial(_bars, same), max(2, 1 + 0.36 * len(same)), "x")
        for title, same in lines.groupby(pd.Index(rule_set_labels(lines)), sort=False)
    ]


def _bars(lines: pd.DataFrame, axes: Axes) -> None:
    names = [as_text(value, 22) for value in lines["value"]]
    errors = [(lines["share"] - lines["ci_low"]).clip(0), (lines["ci_high"] - lines["share"]).clip(0)]
    axes.barh(names, lines["share"], xerr=errors, color=BLUE, error_kw={"linewidth": 1})
    axes.invert_yaxis()
    axes.grid(False, axis="y")
