"""The panels of the win-rate plot: by draw count for a few games, and else a sorted dot plot."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from solistats.analysis.plots.series import in_panels, unknown_bars, with_looks
from solistats.analysis.plots.style import MOST_SERIES, Panel, as_text
from solistats.analysis.rows.rows import IDENTITY, RULE_SET, Rows
from solistats.analysis.rows.rule_columns import has_bearing
from solistats.analysis.statistics.published import with_published
from solistats.analysis.statistics.summary import summarize
from solistats.analysis.text.labels import labels, rule_set_labels

_MOST_BY_DRAW = 6  # panels
_MOST_LINES = 26  # in one panel of a dot plot
_RING: dict[str, Any] = {
    "label": "published",
    "s": 110,
    "facecolors": "none",
    "edgecolors": "black",
    "linewidths": 0.7,
}


def win_rates(rows: Rows) -> list[Panel]:
    summary = with_looks(with_published(summarize(rows)))
    if summary.empty:
        return []
    games = list(in_panels(summary, labels(summary, [column for column in RULE_SET if column != "draw"])))
    has_draws = (
        "draw" in summary
        and has_bearing(summary, "draw").all()
        and any(part["draw"].nunique() > 1 for _, part in games)
    )
    if not has_draws or len(games) > _MOST_BY_DRAW:
        return _dot_plot(summary)
    draws = sorted(set(summary["draw"]))
    return [
        Panel(title, "Cards turned a draw", "Deals won", partial(_by_draw, part, draws))
        for title, part in games
    ]


def _by_draw(summary: pd.DataFrame, draws: list[int], axes: Axes) -> None:
    players = summary.groupby("who", sort=False)
    for place, (_, rows) in enumerate(players):
        look, shift = rows["look"].iloc[0], 0.06 * (place - (players.ngroups - 1) / 2)  # keeps whiskers apart
        every_draw = rows.set_index("draw")["win_rate"].reindex(range(draws[0], draws[-1] + 1))
        axes.plot(every_draw.index + shift, every_draw, **look)  # a count that was not run breaks the line
        unknown_bars(axes, rows["draw"] + shift, rows, 0.16)
        axes.vlines(rows["draw"] + shift, rows["ci_low"], rows["ci_high"], color=look["color"], linewidth=1.3)
        if len(known := rows.dropna(subset="published")):
            axes.scatter(known["draw"] + shift, known["published"], **_RING)
    axes.set(xticks=draws, xlim=(draws[0] - 0.5, draws[-1] + 0.5), ylim=(-0.03, 1.06))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _dot_plot(summary: pd.DataFrame) -> list[Panel]:
    """A line for each rule set; or for each player, if there is one rule set or too many for a key."""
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
        spacing = max(
            0.08 + 0.15 * max(len(each.splitlines()) for each in ticks), 0.08 * names.value_counts().max()
        )
        rows = summary.assign(line=pd.Index(part).get_indexer(names)).query("line >= 0")
        panels.append(Panel(title, "Deals won", "", partial(_dots, rows, ticks), 0.9 + spacing * len(part)))
    return panels


def _dots(rows: pd.DataFrame, ticks: list[str], axes: Axes) -> None:
    crowd = rows.groupby("line")["line"]
    rows = rows.assign(
        y=rows["line"] + (crowd.cumcount() - (crowd.transform("size") - 1) / 2) * 0.6 / crowd.size().max()
    )
    unknown_bars(axes, rows["y"], rows, 0.4 / crowd.size().max(), upright=False)
    for row in rows.itertuples():
        axes.plot([row.ci_low, row.ci_high], [row.y] * 2, color=row.look["color"], linewidth=1.3)
        axes.plot(row.win_rate, row.y, **row.look | {"linestyle": ""})
    if len(known := rows.dropna(subset="published")):
        axes.scatter(known["published"], known["y"], **_RING)
    axes.set_yticks(range(len(ticks)), ticks)
    axes.set(xlim=(-0.05, 1.05), ylim=(len(ticks) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
