"""Setting panels in a figure, with the titles, axes and legend that all plots share."""

import io
import math
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from solistats.engine import InputError

MOST_SERIES = 6  # in a panel
_MOST_PANELS = 300
_MOST_LINES = 10  # of a label or a title
_PANEL_WIDTH = 3.7  # inches, so that on a phone the text is at its natural size
_SAVING: dict[Any, Any] = {"svg.hashsalt": "solistats", "pdf.fonttype": 42}  # journals refuse Type 3 fonts
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Panel:
    title: str
    x: str  # the labels of the axes
    y: str
    draw: Callable[[Axes], None]
    height: float = 2.6
    percent: str = "y"  # the axes that show shares, as percentages
    has_few_deals: bool = False  # if so, the report leaves it out


class Plot(Figure):
    """A Figure that a notebook shows without pyplot."""

    def savefig(self, fname: Any, **options: Any) -> None:
        """Save without a date or random ids, so that the same figure always gives the same bytes."""
        kind = options.get("format") or (isinstance(fname, str | Path) and Path(fname).suffix[1:].lower())
        if kind in _UNDATED:
            options.setdefault("metadata", _UNDATED[kind])
        with rc_context(_SAVING):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        return image_of(self, "png", dpi=90)


def as_text(words: str, width: int) -> str:
    """Wrap a label, by choice at commas, and escape it: Matplotlib reads `$` as maths, and hides `_name`."""
    # A part that fits on a line is kept whole. A longer one may break at a space, or after a bracket.
    parts = [
        part.replace(" ", "\xa0") if len(part) < width else part.replace("(", "( ")
        for part in words.split(", ")
    ]
    folded = (
        textwrap.fill(", ".join(parts), width, max_lines=_MOST_LINES).replace("( ", "(").replace("\xa0", " ")
    )
    return re.sub("^_", " _", folded.replace("$", r"\$"))


def figure_of(
    title: str,
    panels: Sequence[Panel],
    if_empty: str = "there are no rows to plot",
    *,
    across: int | None = None,
    wide: bool = False,
) -> Figure:
    """Set panels in a grid. They share one legend if they have few players, and else each has its own."""
    if not 0 < len(panels) <= _MOST_PANELS:
        many = f"it would take {len(panels):,} panels, and {_MOST_PANELS} is the most; choose fewer rows"
        raise InputError(many if panels else if_empty)
    across = across or _columns_for(len(panels))
    down = math.ceil(len(panels) / across)
    figure = Plot(layout="constrained")
    drawn = {figure.add_subplot(down, across, place): panel for place, panel in enumerate(panels, 1)}
    legends = [_draw(panel, axes) for axes, panel in drawn.items()]
    width = 6.5 if wide or (title and len(panels) == 1) else across * _PANEL_WIDTH
    height = max(panel.height for panel in panels) * (1.3 if title and len(panels) == 1 else 1)
    height += _add_titles(drawn, width / across)
    shared = {name: handle for legend in legends for name, handle in legend.items()}
    if len(panels) == 1 or len(shared) <= MOST_SERIES + 2:  # the two are "published" and "unknown"
        total_height = down * height + _add_legend(figure, shared, width, loc="outside lower center")
    else:
        below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.45, 0), "borderaxespad": 4}
        pairs = zip(drawn, legends, strict=True)
        total_height = down * (height + max(_add_legend(*pair, _PANEL_WIDTH, **below) for pair in pairs))
    if title:
        figure.suptitle(title, x=0.08 / width, ha="left", fontweight="bold", fontsize=12)
    figure.set_size_inches(width, total_height + 0.35 * bool(title))
    return figure


def _add_titles(drawn: dict[Axes, Panel], width: float) -> float:
    """Wrap each title to fit a panel of this width, and return the height that wrapping adds, in inches.

    A title starts above the y axis, so it has less room where that axis has long labels.
    """
    margin = max(box.width / axes.figure.dpi for axes in drawn if (box := axes.yaxis.get_tightbbox()))
    room, lines = width - margin - 0.25, 1
    for axes, panel in drawn.items():
        for letters in range(int(room * 16), 8, -2):  # an inch holds about 16 narrow letters
            title = axes.set_title(as_text(panel.title, letters), loc="left", fontsize=10)
            if title.get_window_extent().width <= room * axes.figure.dpi:
                break
        lines = max(lines, len(axes.get_title("left").splitlines()))
    return 0.17 * (lines - 1)


def _widen_covered_curves(axes: Axes) -> None:
    """Where players tie, draw the curve underneath wider than the one on top, so that both show."""
    curves = [line for line in axes.lines if line.get_linestyle() != "None" and np.size(line.get_xdata())]
    axes.autoscale_view()
    places = [(axes.transScale + axes.transLimits).transform(line.get_xydata()).T for line in curves]
    for (below, (x, y)), (above, top) in reversed(list(combinations(zip(curves, places, strict=True), 2))):
        shown = y > 0.06  # all histograms agree where they are empty
        is_covered = np.isclose(y, np.interp(x, top[0], top[1], left=np.nan, right=np.nan), atol=0.012)
        if is_covered.all() or is_covered[shown].sum() > shown.sum() / 2:
            below.set_linewidth(max(below.get_linewidth(), above.get_linewidth() + 2.4))
            below.set_markersize(max(below.get_markersize(), above.get_markersize() + 4))


def _columns_for(panels: int) -> int:
    return panels if panels <= 3 else 2 if panels == 4 else min(6, max(3, round(math.sqrt(panels) * 0.8)))


def _draw(panel: Panel, axes: Axes) -> dict[str, Any]:
    """Draw one panel, and return the entries of its legend."""
    axes.set_xlabel(panel.x, fontsize=9)
    axes.set_ylabel(panel.y, fontsize=9)
    axes.tick_params(labelsize=9)
    axes.set_axisbelow(True)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    panel.draw(axes)
    for side in panel.percent:
        getattr(axes, f"{side}axis").set_major_formatter(as_percent)
    _widen_covered_curves(axes)
    return dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))


def as_percent(share: float, _: object) -> str:
    """Format a tick, with only as many places as it needs."""
    return f"{share * 100:.6f}".rstrip("0").rstrip(".") + "%"


def _add_legend(holder: Figure | Axes, entries: dict[str, Any], width: float, **place: Any) -> float:
    """Add a legend with as many columns as fit in `width`, and return its height. Both are in inches."""
    if not entries:
        return 0
    names = sorted(entries, key=lambda name: name in ("published", "unknown"))
    lines = [line for name in names for line in name.splitlines()]
    columns = max(1, min(len(names), int(width / (0.55 + 0.068 * max(map(len, lines))))))
    handles = [entries[name] for name in names]
    holder.legend(handles, names, ncols=columns, frameon=False, fontsize=9, columnspacing=1.2, **place)
    return 0.1 + 0.19 * math.ceil(len(lines) / columns)


def image_of(figure: Figure, image_format: str, dpi: int = 150) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=image_format, dpi=dpi)
    return image.getvalue()
