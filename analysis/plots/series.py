"""Sharing out the rule sets and players among a plot's panels."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from solistats.analysis.plots.style import MOST_SERIES, UNKNOWN, as_text, looks_of
from solistats.analysis.text.labels import player_labels

_OLDER_VERSION = {"markerfacecolor": "white", "linestyle": (0, (2, 2))}


def with_looks(groups: pd.DataFrame) -> pd.DataFrame:
    """Adds `who`, each row's player in words, and `look`: the options that draw it and name it."""
    players = groups.get("player", pd.Series("", groups.index)).astype(str)
    versions = groups.get("player_version", pd.Series("", groups.index)).astype(str).str.zfill(20)
    is_other = versions != versions.groupby(players).transform("max")
    names = player_labels(groups)
    looks = looks_of(players)
    return groups.assign(
        who=names,
        look=[
            looks[player] | (_OLDER_VERSION if other else {}) | {"label": as_text(name, 44)}
            for player, other, name in zip(players, is_other, names, strict=True)
        ],
    )


def in_panels(rows: pd.DataFrame, titles: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows that share a title, a few players at a time."""
    for title, same in rows.groupby(pd.Index(titles), sort=False):
        players = pd.factorize(same["who"])[0]
        count = math.ceil((players.max() + 1) / MOST_SERIES)
        for number, part in same.groupby(players * count // (players.max() + 1)):
            yield f"{title} ({number + 1} of {count})" if count > 1 else str(title), part


def unknown_bars(
    axes: Axes, places: ArrayLike, summary: pd.DataFrame, width: float, *, upright: bool = True
) -> None:
    """A bar from each win rate, as long as the share of deals that are unknown."""
    if len(rows := summary.assign(place=np.asarray(places))[summary["unknown"] > 0]):
        draw = axes.bar if upright else axes.barh
        draw(rows["place"], rows["unknown"] / rows["deals"], width, rows["win_rate"], **UNKNOWN)


def sparsely_marked(look: dict[str, Any], place: int) -> dict[str, Any]:
    """For a curve: a few markers, clear of its neighbours'."""
    return look | {"markevery": (0.04 * place + 0.02, 0.25)}
