"""A *series* is one player's points in a panel. Its *look* is its colour, marker, dashes and label."""

import math
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from solistats.analysis.plots.figures import MOST_SERIES, as_text
from solistats.analysis.text.labels import player_labels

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
BLUE = _BUILT_IN["exhaustive"][0]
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
_OLDER_VERSION = {"markerfacecolor": "white", "linestyle": (0, (2, 2))}


def with_looks(groups: pd.DataFrame) -> pd.DataFrame:
    """Add two columns: `who`, each row's player in words, and `look`, Matplotlib's options for drawing it."""
    players = groups.get("player", pd.Series("", groups.index)).astype(str)
    versions = groups.get("player_version", pd.Series("", groups.index)).astype(str).str.zfill(20)
    is_older = versions != versions.groupby(players).transform("max")
    names, styles = player_labels(groups), dict(_styles(players))
    looks = [
        dict(zip(("color", "marker", "linestyle"), styles[player], strict=True))
        | {"markersize": 4.5, "linewidth": 1.3, "label": as_text(name, 44)}
        | (_OLDER_VERSION if older else {})
        for player, older, name in zip(players, is_older, names, strict=True)
    ]
    return groups.assign(who=names, look=looks)


def _styles(players: Iterable[str]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Choose each player's colour, marker and dashes by a hash of its name, so that they seldom change.

    Built-in players have fixed ones. If a colour is taken, the next free one is used. Once all are taken,
    they are used again with other markers.
    """
    colours, taken = len(_COLOURS), list[int]()
    for player in sorted(set(players)):
        if player in _BUILT_IN:
            yield player, (*_BUILT_IN[player], "-")
            continue
        lap, first = len(taken) // colours, zlib.crc32(player.encode())
        choices = ((first + step) % colours for step in range(colours))
        taken.append(colour := next(each for each in choices if each not in taken[lap * colours :]))
        shape = colour + lap
        yield player, (_COLOURS[colour], _MARKERS[shape % len(_MARKERS)], _DASHES[shape % len(_DASHES)])


def in_panels(rows: pd.DataFrame, titles: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Split rows into panels by their titles, and split again any panel that has too many players."""
    for title, same in rows.groupby(pd.Index(titles), sort=False):
        players = pd.factorize(same["who"])[0]
        count = math.ceil((players.max() + 1) / MOST_SERIES)
        for number, part in same.groupby(players * count // (players.max() + 1)):
            yield f"{title} ({number + 1} of {count})" if count > 1 else str(title), part


def side_by_side(summary: pd.DataFrame, spacing: float) -> Iterator[tuple[pd.DataFrame, float]]:
    """Each player's rows, and how far to shift them along the x axis so that no player hides another."""
    players = summary.groupby("who")
    for place, (_, rows) in enumerate(players):
        yield rows, spacing * (place - (players.ngroups - 1) / 2)


def draw_uncertainty(
    axes: Axes, summary: pd.DataFrame, places: pd.Series, width: float = 0.16, *, upright: bool = True
) -> None:
    """Draw what goes with each win rate: its interval, its unknown share, and a ring at a published rate."""
    rows = summary.assign(place=places)
    bars, lines = (axes.bar, axes.vlines) if upright else (axes.barh, axes.hlines)
    if len(unsure := rows[rows["unknown"] > 0]):
        bars(unsure["place"], unsure["unknown"] / unsure["deals"], width, unsure["win_rate"], **UNKNOWN)
    lines(places, rows["ci_low"], rows["ci_high"], [look["color"] for look in rows["look"]], linewidth=1.3)
    if "published" in rows and len(known := rows.dropna(subset="published")):
        x, y = (known["place"], known["published"]) if upright else (known["published"], known["place"])
        axes.scatter(x, y, label="published", s=110, facecolors="none", edgecolors="black", linewidths=0.7)
