"""Panels for the review of a checked log."""

import textwrap
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from solistats.analysis.plots.style import Panel
from solistats.analysis.text.labels import rule_set_labels

_SHARE_OF = {
    "losses": "Share of the losses",
    "turning-points": "Share of those thrown away",
    "mistakes": "Share of those losses",
    "grades": "Games won",
}


def review_panels(review: pd.DataFrame, topic: str) -> list[Panel]:
    lines = review[review["topic"] == topic]
    return [
        Panel(str(title), _SHARE_OF[topic], "", partial(_bars, same), height=max(2, 1 + 0.36 * len(same)))
        for title, same in lines.groupby(pd.Index(rule_set_labels(lines)), sort=False)
    ]


def _bars(lines: pd.DataFrame, axes: Axes) -> None:
    names = [textwrap.fill(value, 22).replace("$", r"\$") for value in lines["value"]]
    errors = [(lines["share"] - lines["ci_low"]).clip(0), (lines["ci_high"] - lines["share"]).clip(0)]
    axes.barh(names, lines["share"], xerr=errors, color="#0072B2", error_kw={"linewidth": 1})
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
