"""Sets of winnable deals for an app, with grades, short winning lines, and pars (moves and score to beat)."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from solistats import engine
from solistats.analysis.exports.grades import grade
from solistats.analysis.rows.deck_arrays import deal_keys
from solistats.analysis.rows.loading import load
from solistats.analysis.rows.rows import GROUP, RULE_SET, Rows
from solistats.engine.results.player_names import BUILT_IN_NAMES
from solistats.engine.results.reviews import GRADES

_SHORT_LINES = "exhaustive(optimize='moves', effort=800_000)"
_SHORTEST, _RICHEST = "exhaustive(optimize='moves')", "exhaustive(optimize='score')"
_MOST_GAMES = 400_000  # held at once, while grading


def winnable_pieces(rows: Rows, groups: list[int], columns: list[str]) -> Iterator[pd.DataFrame]:
    """Yield each deal of one rule set that any player won, once, with its winner's `_player` and `_line`."""
    seen = np.empty(0, np.int64)
    win = {name: f"_{name}" for name in ("player", "line", "nodes") if name in rows.columns}
    for piece in rows.pieces([*columns, *win, "outcome"], groups):
        won = piece[piece["outcome"] == "won"].drop_duplicates("deck").drop(columns=["outcome", GROUP])
        keys = deal_keys(won["deck"])
        is_new = ~np.isin(keys, seen)
        seen = np.append(seen, keys[is_new])
        yield won[is_new].rename(columns=win)


def deal_set(
    pieces: Iterable[pd.DataFrame],
    per_grade: int | None,
    lines: bool,
    trials: int,
    graded_by: str | None,
    workers: int | None,
) -> Iterator[pd.DataFrame]:
    """Add grades to winnable deals, and winning lines or pars if asked. A piece must be of one rule set.

    With `per_grade`, all the pieces must be of the same rule set, and that many deals of each grade are kept.
    """
    graded = _graded(pieces, 10 * per_grade if per_grade else _MOST_GAMES, trials, graded_by, workers)
    for deals in _of_each_grade(graded, per_grade) if per_grade else graded:
        if per_grade or lines:
            shortest = _best_lines(deals, _SHORTEST if per_grade else _SHORT_LINES, workers)
            deals = deals.assign(line=_filled(shortest["line"], deals, workers))
        if per_grade:
            richest = _best_lines(deals, _RICHEST, workers)
            deals = deals.assign(par_moves=shortest["moves"], par_score=richest["score"])
        yield deals


def _graded(
    pieces: Iterable[pd.DataFrame], size: int, trials: int, graded_by: str | None, workers: int | None
) -> Iterator[pd.DataFrame]:
    """Grade deals in batches that double from `size`, so that few are graded if few are wanted."""
    from solistats.engine.judging.grading import grader_for, trials_by  # other exports do without Numba

    for deals in pieces:
        while len(deals):
            size = min(size, _MOST_GAMES // trials)
            batch, deals, size = deals.iloc[:size], deals.iloc[size:], 2 * size
            grader = graded_by or grader_for(engine.Rules.from_columns(batch.iloc[0]))
            tries = _played(batch, trials_by(grader, trials), [*RULE_SET, "deck", "won"], workers)
            yield grade(batch, tries).assign(graded_by=grader)


def _of_each_grade(graded: Iterable[pd.DataFrame], wanted: int) -> list[pd.DataFrame]:
    """A list of one piece, with the first `wanted` deals of each grade. Empty if no deal was won."""
    found = pd.DataFrame()
    for batch in graded:
        found = pd.concat([found, batch]) if len(found) else batch
        found = found.groupby("grade", observed=True).head(wanted)
        if len(found) == wanted * len(GRADES):
            break
    note = logging.getLogger("solistats").warning
    if found.empty:
        note("Note: no deal of one rule set was won. Simulate it with --player exhaustive.")
        return []
    counts = found["grade"].value_counts(sort=False)
    if short := ", ".join(f"{count} {name}" for name, count in counts.items() if count < wanted):
        rules = engine.Rules.from_columns(found.iloc[0])
        note("Note: the results hold too few won deals of %s: only %s. Solve more.", rules, short)
    return [found.sort_values("grade", kind="stable", ignore_index=True)]


def _best_lines(deals: pd.DataFrame, player: str, workers: int | None) -> pd.DataFrame:
    """The `line`, `moves` and `score` of each deal, or nulls where the solver reaches its node limit."""
    played = _played(deals, [player], ["won", "line", "moves", "score"], workers).set_axis(deals.index)
    return played.where(played["won"], axis=0).astype({"moves": "Int64", "score": "Int64"})


def _filled(lines: pd.Series, deals: pd.DataFrame, workers: int | None) -> pd.Series:
    """Fill each missing line with that of the player who won: stored, or found by playing again."""
    lines = lines.astype(object).where(lines.notna(), deals.get("_line"))
    missing = deals[lines.isna()]
    for player, own in missing.groupby("_player", observed=True) if "_player" in deals else ():
        if player.partition("(")[0] in BUILT_IN_NAMES:
            most = pd.Series([engine.DEFAULT_NODE_LIMIT, *own.get("_nodes", [])]).max()
            played = _played(own, [player], ["won", "line"], workers, int(most)).set_axis(own.index)
            lines[own.index] = played["line"].where(played["won"])
    return lines


def _played(
    deals: pd.DataFrame,
    players: list[str],
    columns: list[str],
    workers: int | None,
    node_limit: int | None = None,
) -> pd.DataFrame:
    """Play some deals on the workers, in a temporary run, and load some columns of its rows."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            out = engine.simulate(
                deals=deals["deck"],
                variant=engine.Rules.from_columns(deals.iloc[0]),
                player=players,
                lines="line" in columns,
                node_limit=node_limit,
                workers=workers,
                out=Path(folder, "played.parquet"),
            )
        except (KeyboardInterrupt, engine.RunError) as error:
            error.__notes__ = []  # they say how to resume the run, but its folder is about to go
            raise
        return load(out, columns)
