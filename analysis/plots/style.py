"""The look that all plots share: small panels, and a colour and a marker that go with a player's name."""

import io
import math
import re
import textwrap
import zlib
from collections.abc import Callable, Iterable, Sequence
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
_PANEL_WIDTH = 3.7  # inches: at a phone's width, text is its natural size
# Okabe and Ito's colours, safe for colour-blind readers.
_BUILT_IN = {
    "exhaustive": ("#0072B2", "o"),
    "montecarlo": ("#009E73", "D"),
    "heuristic": ("#D55E00", "s"),
    "casual": ("#CC79A7", "P"),
    "amateur": ("#44AA99", "d"),
    "greedy": ("#E69F00", "^"),
    "random": ("#555555", "v"),
}
_COLOURS = ["#000000", "#56B4E9", "#882255", "#999933", "#7B3FE4", "#8C510A", "#E7298A"]
_MARKERS = "X*<>phd"
_DASHES = ["--", "-.", ":", (0, (6, 1.5)), (0, (4, 1, 1, 1, 1, 1))]
# The span from a win rate up to what it would be if every unknown deal were won.
UNKNOWN: dict[str, Any] = {
    "label": "unknown",
    "facecolor": "#e6e6e6",
    "edgecolor": "#999999",
    "hatch": "////",
    "linewidth": 0,
}
_SAVING: dict[Any, Any] = {"svg.hashsalt": "solistats", "pdf.fonttype": 42}  # journals refuse Type 3 fonts
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Panel:
    title: str
    x: str
    y: str
    draw: Callable[[Axes], None]
    height: float = 2.6
    has_few_deals: bool = False  # too few to learn from


class Plot(Figure):
    """A Figure that a notebook shows without pyplot."""

    def savefig(self, fname: Any, **options: Any) -> None:
        """The same figure always gives the same bytes."""
        kind = options.get("format") or (isinstance(fname, str | Path) and Path(fname).suffix[1:].lower())
        if kind in _UNDATED:
            options.setdefault("metadata", _UNDATED[kind])
        with rc_context(_SAVING):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        return image_of(self, "png", dpi=90)


def looks_of(players: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A look follows from the name, so it lasts from study to study, unless another player here has it."""
    looks: dict[str, dict[str, Any]] = {}
    kinds = len(_COLOURS)
    taken: list[int] = []
    for player in sorted(set(players)):
        if player in _BUILT_IN:
            colour, marker = _BUILT_IN[player]
            looks[player] = {"color": colour, "marker": marker, "linestyle": "-"}
            continue
        turn, first = len(taken) // kinds, zlib.crc32(player.encode())
        choices = ((first + step) % kinds for step in range(kinds))
        taken.append(kind := next(each for each in choices if each not in taken[turn * kinds :]))
        looks[player] = {
            "color": _COLOURS[kind],
            "marker": _MARKERS[(kind + turn) % len(_MARKERS)],
            "linestyle": _DASHES[(kind + turn) % len(_DASHES)],
        }
    return {player: look | {"markersize": 4.5, "linewidth": 1.3} for player, look in looks.items()}


def as_text(words: str, width: int) -> str:
    """Folded at commas, and never read as mathematics or as a label to hide."""
    folded = textwrap.fill(re.sub("(?<!,) ", "\xa0", words), width, max_lines=3).replace("\xa0", " ")
    return re.sub("^_", " _", folded.replace("$", r"\$"))


def figure_of(
    title: str, panels: Sequence[Panel], across: int | None = None, *, wide: bool = False
) -> Figure:
    """With one key for all the panels if few players are in them, and else one under each."""
    if not 0 < len(panels) <= _MOST_PANELS:
        many = f"it would take {len(panels):,} panels, and {_MOST_PANELS} is the most; choose fewer rows"
        raise InputError(many if panels else "there are no rows to plot")
    across = across or _columns_for(len(panels))
    down = math.ceil(len(panels) / across)
    figure = Plot(layout="constrained")
    keys = []
    for place, panel in enumerate(panels):
        axes = figure.add_subplot(down, across, place + 1)
        _prepare(axes, panel)
        panel.draw(axes)
        _widen_covered_curves(axes)
        keys.append(dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True)))
    width = 6.5 if wide or (title and len(panels) == 1) else across * _PANEL_WIDTH
    height = max(panel.height for panel in panels) * (1.3 if title and len(panels) == 1 else 1)
    shared = {name: handle for key in keys for name, handle in key.items()}
    if len(panels) == 1 or len(shared) <= MOST_SERIES + 2:
        extra = _add_key(figure, shared, width, loc="outside lower center")
    else:
        place_below = {"loc": "upper center", "bbox_to_anchor": (0.45, 0), "borderaxespad": 4}
        keyed = zip(figure.axes, keys, strict=True)
        height, extra = (
            height + max(_add_key(axes, key, _PANEL_WIDTH, **place_below) for axes, key in keyed),
            0,
        )
    if title:
        figure.suptitle(title, x=0.08 / width, ha="left", fontweight="bold", fontsize=12)
    figure.set_size_inches(width, down * height + extra + 0.35 * bool(title))
    return figure


def _widen_covered_curves(axes: Axes) -> None:
    """Where players tie, the curve below is drawn wider than the one on it, so that both show."""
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


def _prepare(axes: Axes, panel: Panel) -> None:
    axes.set_title(as_text(panel.title, 40), loc="left", fontsize=10)
    axes.set_xlabel(panel.x, fontsize=9)
    axes.set_ylabel(panel.y, fontsize=9)
    axes.tick_params(labelsize=9)
    axes.set_axisbelow(True)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)


def _add_key(holder: Figure | Axes, key: dict[str, Any], width: float, **place: Any) -> float:
    """Returns the inches that it needs."""
    if not key:
        return 0
    longest = max(len(line) for name in key for line in name.splitlines())
    columns = max(1, min(len(key), int(width / (0.55 + 0.068 * longest))))
    names = sorted(key, key=lambda name: name in ("published", "unknown"))
    holder.legend(
        [key[name] for name in names],
        names,
        ncols=columns,
        frameon=False,
        fontsize=9,
        columnspacing=1.2,
        **place,
    )
    return 0.1 + 0.19 * math.ceil(sum(len(name.splitlines()) for name in key) / columns)


def image_of(figure: Figure, image_format: str, dpi: int = 150) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=image_format, dpi=dpi)
    return image.getvalue()
