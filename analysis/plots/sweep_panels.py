"""The panels of a sweep: the win rate by key, what each rule is worth, and how much skill matters."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from solistats.analysis.plots.figures import Panel, as_percent, as_text
from solistats.analysis.plots.series import (
    BLUE,
    UNKNOWN,
    draw_uncertainty,
    in_panels,
    side_by_side,
    with_looks,
)
from solistats.analysis.rows.rows import Rows
from solistats.analysis.rows.rule_columns import origins, swept_keys
from solistats.analysis.statistics.skill import skill_gaps
from solistats.analysis.statistics.summary import summarize
from solistats.analysis.text.labels import rule_set_labels
from solistats.engine.results.figures.intervals import unknown_share_text
from solistats.engine.rules.settings import OWN_COLUMNS, as_typed

_MOST_FIGURES = 10  # a heat map with more squares across has a colour bar in place of numbers
_MOST_STEPS = 16  # in one panel of effects
_MOST_NAMED = 16  # rule sets, in the plot of skill, if each name takes one line


def sweep(rows: Rows) -> list[Panel]:
    """Plot the win rate against the keys of the rules that vary: as lines for one, or a heat map for more.

    The two keys with the most values are the heat map's axes. Each value of any other key gets its own panel.
    """
    summary, panels = with_looks(summarize(rows)), []
    own = [column for column in OWN_COLUMNS if column in summary]
    for origin, same in summary.groupby(origins(summary), sort=False):
        columns = pd.concat([swept_keys(same), same[own]], axis=1)
        keys = {key: _steps(columns[key]) for key in columns if columns[key].nunique(dropna=False) > 1}
        names = sorted(keys, key=lambda key: -len(keys[key].categories))
        same = same.assign(**keys)
        titles = [
            ", ".join([origin, *(f"{key}={same[key][row]}" for key in names[2:])]) for row in same.index
        ]
        if len(names) == 1:
            panels += [
                Panel(title, names[0], "Deals won", partial(_lines, names[0], part))
                for title, part in in_panels(same, titles)
            ]
        elif names:
            across, up = names[:2]
            for (title, who), part in same.groupby([pd.Index(titles), "who"], sort=False):
                draw = partial(_heat_map, across, up, part)
                panels.append(Panel(f"{title}, {who}", across, up, draw, percent=""))
    return panels


def _steps(values: pd.Series) -> pd.Categorical:
    """A key's values as the steps of an axis: written as text, but ordered by value."""
    words = values.astype(object).map(lambda each: "unlimited" if pd.isna(each) else as_typed(each))
    return pd.Categorical(words, words[values.sort_values().index].unique())


def _ticks(values: pd.Series) -> tuple[range, list[str]]:
    steps = values.cat.categories
    places = range(0, len(steps), -(-len(steps) // 13))
    return places, [as_text(steps[place], 24) for place in places]


def _label_x_axis(axes: Axes, values: pd.Series) -> None:
    places, words = _ticks(values)
    is_crowded = max(map(len, words)) * len(words) > 36
    axes.set_xticks(places, words, rotation=30 * is_crowded, ha="right" if is_crowded else "center")


def _lines(key: str, summary: pd.DataFrame, axes: Axes) -> None:
    """Plot the win rate by one key. The points are joined only if its values are numbers."""
    steps = summary[key].cat.categories
    is_joined = steps.str.fullmatch(r"-?\d+|unlimited").all()
    for rows, shift in side_by_side(summary.sort_values(key), 0.06 if is_joined else 0.14):
        places, look = rows[key].cat.codes + shift, rows["look"].iloc[0]
        axes.plot(places, rows["win_rate"], **look if is_joined else look | {"linestyle": ""})
        draw_uncertainty(axes, rows, places, 0.12)
    _label_x_axis(axes, summary[key])
    axes.set(xlim=(-0.5, len(steps) - 0.5), ylim=(-0.03, 1.06))


def _heat_map(across: str, up: str, summary: pd.DataFrame, axes: Axes) -> None:
    """Draw win rates by two keys. A square is blank if not played, and hatched over its unknown share."""
    rates = np.full([len(summary[key].cat.categories) for key in (up, across)], np.nan)
    rates[summary[up].cat.codes, summary[across].cat.codes] = summary["win_rate"]
    image = axes.imshow(rates, cmap="viridis", vmin=0, vmax=1, origin="lower", aspect="auto")
    cells = summary.assign(
        x=summary[across].cat.codes, y=summary[up].cat.codes, share=summary["unknown"] / summary["deals"]
    )
    if len(unsure := cells[cells["share"] > 0]):
        axes.bar(unsure["x"], unsure["share"], 1, unsure["y"] - 0.5, **UNKNOWN)
        axes.set(xlim=image.get_extent()[:2], ylim=image.get_extent()[2:])
    if rates.shape[1] > _MOST_FIGURES:
        axes.figure.colorbar(image, ax=axes, format=FuncFormatter(as_percent))
    else:
        places = int(rates.shape[1] <= _MOST_FIGURES // 2 + 1)
        for cell in cells.itertuples():
            words = f"{cell.win_rate:.{places}%}"
            style: dict[str, Any] = {"color": "white" if cell.win_rate < 0.55 else "black", "fontsize": 8}
            if cell.share:
                share = "<1%" if cell.share < 0.01 else f"{cell.share:.0%}"
                words += f"\n{share} unknown" if rates.shape[1] <= 3 else f"\n{share} ?"
                style = {"fontsize": 7, "bbox": {"facecolor": "white", "linewidth": 0, "pad": 1}}
            axes.text(cell.x, cell.y, words, ha="center", va="center", **style)
    _label_x_axis(axes, summary[across])
    axes.set_yticks(*_ticks(summary[up]))
    axes.grid(False)


def effects(table: pd.DataFrame) -> list[Panel]:
    """Plot a table from `rule_effects`, with a line for each step and a panel for each variant."""
    panels = []
    for title, same in in_panels(with_looks(table), list(origins(table))) if len(table) else ():
        steps = same["key"] + ": " + same["from_value"] + " → " + same["to_value"]
        for _, part in same.assign(step=steps).groupby(pd.factorize(steps)[0] // _MOST_STEPS):
            height = 1.2 + part["step"].nunique() * max(0.4, 0.13 * part["who"].nunique())
            panels.append(Panel(title, "Change in win rate", "", partial(_changes, part), height, "x"))
    return panels


def _changes(table: pd.DataFrame, axes: Axes) -> None:
    """Draw each change as a dot on its interval, over a pale band for its range over the other keys."""
    lines, steps = pd.factorize(table["step"])
    spacing = 0.7 / table["who"].nunique()
    axes.axvline(0, color="#555555", linewidth=0.8)
    for rows, shift in side_by_side(table.assign(line=lines), spacing):
        places, look = rows["line"] + shift, rows["look"].iloc[0]
        axes.hlines(places, rows["change_min"], rows["change_max"], look["color"], linewidth=6, alpha=0.25)
        axes.hlines(places, rows["ci_low"], rows["ci_high"], look["color"], linewidth=1.3)
        unknown = rows["unknown_share"].max()
        note = f"\n(up to {unknown_share_text(unknown)} unknown)" if unknown else ""
        axes.plot(rows["change"], places, **look | {"linestyle": "", "label": look["label"] + note})
    if (table["pairs"] > 1).any():
        axes.plot([], [], color="black", linewidth=6, alpha=0.2, label="range over the other rules")
    axes.set_yticks(range(len(steps)), [as_text(step, 22) for step in steps])
    axes.set_ylim(len(steps) - 0.5, -0.5)
    axes.locator_params("x", nbins=4)


def skill(rows: Rows) -> list[Panel]:
    gaps = skill_gaps(rows).dropna(subset="skill_gap")
    if gaps.empty:
        return []
    title, names = "", rule_set_labels(gaps)
    if len(gaps) > 1 and origins(gaps).nunique() == 1:
        title = origins(gaps).iloc[0]
        origin = re.compile(rf"^{re.escape(title)}(?:\((.*)\))?")  # of `freecell(cells=2)`, keep `cells=2`
        names = [origin.sub(r"\1", name).strip(", ") or title for name in names]
    draw = partial(_gaps, gaps.assign(name=[as_text(name, 26) for name in names]))
    return [
        Panel(title, "Deals won by the weakest fair player", "The best fair player's lead", draw, 4, "xy")
    ]


def _gaps(gaps: pd.DataFrame, axes: Axes) -> None:
    """Draw each rule set's skill gap against its weakest win rate, with the names in a column at the right.

    The two cannot add up to more than 100%, which the diagonal marks.
    """
    axes.plot([0, 1], [1, 0], color="#bbbbbb", linewidth=0.8, linestyle="--")
    weakest = gaps["worst_win_rate"]
    axes.vlines(weakest, gaps["skill_gap_low"], gaps["skill_gap_high"], color=BLUE, linewidth=1)
    axes.scatter(weakest, gaps["skill_gap"], s=18, color=BLUE, zorder=3)
    named = gaps.nlargest(_MOST_NAMED, "skill_gap")
    lines = named["name"].str.count("\n").max() + 1
    named = named[: _MOST_NAMED // lines]
    step = min(0.065 * lines, 1 / len(named))
    heights = np.minimum.accumulate(named["skill_gap"].to_numpy() + step * np.arange(len(named)))
    heights = np.maximum(heights, step * (len(named) - 0.5)) - step * np.arange(len(named))
    for height, row in zip(heights, named.itertuples(), strict=True):
        line = {"arrowstyle": "-", "color": "#aaaaaa", "linewidth": 0.5, "relpos": (0, 0.5)}
        at = row.worst_win_rate, row.skill_gap
        axes.annotate(row.name, at, (1.05, height), arrowprops=line, fontsize=8, va="center")
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
