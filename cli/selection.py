"""Choosing stored rows by the same options that made them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from solistats.cli.options import Command, Passes, rule_options, stacked, variant_columns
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
    import pandas as pd

    from solistats.analysis import load
    from solistats.analysis.loading import IDENTITY
    from solistats.analysis.wording import labels
    from solistats.engine.players.registry import stored_name

    rows = everything = load(paths or "results")
    for choices in (
        [variant_columns(each) for each in variant],
        [{"draw": each} for each in draw],
        [{"passes": None if each == "unlimited" else each} for each in passes],
        [] if worry_back is None else [{"worry_back": worry_back}],
        [{"player": stored_name(each)} for each in player],
    ):
        if choices:
            rows = pd.concat(_matching(rows, choice) for choice in choices)
            rows = rows[~rows.index.duplicated()]
    if rows.empty:
        held = "; ".join(labels(everything[IDENTITY].drop_duplicates())) or "no rows yet"
        raise InputError(f"no rows match; the results hold: {held}")
    return rows


def _matching(rows: pd.DataFrame, columns: Mapping[str, object]) -> pd.DataFrame:
    for column, value in columns.items():
        rows = rows[rows[column].isna() if value is None else rows[column].isin([value])]
    return rows
