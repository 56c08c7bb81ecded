"""Choosing stored rows by the same options that made them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from solistats.cli.options import Command, Passes, rule_options, stacked, stored_name
from solistats.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")


def selection_options(command: Command) -> Command:
    player = click.option(
        "--player", multiple=True, metavar="PLAYER", help="Only this player. Repeat it for more."
    )
    return stacked(paths_argument, rule_options(choosing_rows=True), player)(command)


def selected_rows(
    paths: Sequence[Path],
    variant: Sequence[str],
    draw: Sequence[int],
    passes: Sequence[Passes],
    worry_back: bool | None,
    player: Sequence[str],
) -> pd.DataFrame:
    """The rows that match, in the order that the options name them, and else in the files' order."""
    from solistats.analysis import load
    from solistats.analysis.loading import IDENTITY
    from solistats.analysis.wording import labels

    rows = everything = load(paths or "results")
    wanted = {
        "variant": list(map(stored_name, variant)),
        "draw": draw,
        "passes": [0 if each == "unlimited" else each for each in passes],
        "worry_back": [] if worry_back is None else [worry_back],
        "player": player,
    }
    for column, values in wanted.items():
        if values:
            stored = rows[column].fillna(0) if column == "passes" else rows[column]
            place = stored.map({value: number for number, value in enumerate(values)}).dropna()
            rows = rows.loc[place.sort_values(kind="stable").index]
    if rows.empty:
        held = "; ".join(labels(everything[IDENTITY].drop_duplicates())) or "no rows yet"
        raise InputError(f"no rows match; the results hold: {held}")
    return rows
