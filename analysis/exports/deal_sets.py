"""The winnable deals of stored results, with grades, winning lines, and pars (moves and score to beat)."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pandas as pd

from solistats import engine
from solistats.analysis.rows.deck_arrays import deal_keys
from solistats.analysis.rows.rows import GROUP, Rows
from solistats.analysis.text.data_files import records
from solistats.engine.judging.grading import grader_for
from solistats.engine.judging.orders.deal_tests import PARS, Candidate, DealTests, StoredWin
from solistats.engine.judging.orders.filling import fill
from solistats.engine.judging.orders.order import Examined, Order
from solistats.engine.results.reviews import GRADES

_LINE_EFFORT, _PAR_EFFORT = 800_000, 1_500_000
_PIECE = 20_000  # deals
_TYPES = {
    "fair_win_rate": float,
    "grade": pd.CategoricalDtype(GRADES, ordered=True),
    "graded_by": str,
    "par_moves_line": object,
} | dict.fromkeys(PARS, "Int64")


def winnable_pieces(rows: Rows, groups: list[int], columns: list[str]) -> Iterator[pd.DataFrame]:
    """Yield each deal of one rule set that any player won, once, with its winner's `player` and `line`."""
    seen = np.empty(0, np.int64)
    win = [name for name in StoredWin._fields if name in rows.columns]
    for piece in rows.pieces([*columns, *win, "outcome"], groups):
        won = piece[piece["outcome"] == "won"].drop_duplicates("deck").drop(columns=["outcome", GROUP])
        keys = deal_keys(won["deck"])
        is_new = ~np.isin(keys, seen)
        seen = np.append(seen, keys[is_new])
        if is_new.any():
            yield won[is_new]


def all_graded(
    pieces: Iterable[pd.DataFrame], lines: bool, trials: int, graded_by: str | None, workers: int | None
) -> Iterator[pd.DataFrame]:
    """Add grades to winnable deals, and winning lines if asked. A piece must be of one rule set."""
    for deals in pieces:
        order = Order(_tests(deals, graded_by, trials, PARS[:lines], _LINE_EFFORT), len(deals))
        graded = fill(order, _candidates(deals), workers)
        while some := list(islice(graded, _PIECE)):
            yield _with_answers(deals, some)


def of_each_grade(
    pieces: Iterable[pd.DataFrame], wanted: int, trials: int, graded_by: str | None, workers: int | None
) -> Iterator[pd.DataFrame]:
    """From pieces of one rule set, yield one with the first `wanted` deals of each grade, with pars."""
    order, parts, note = None, [], logging.getLogger("solistats").warning
    for deals in pieces:
        tests = _tests(deals, graded_by, trials, PARS, _PAR_EFFORT)
        order = order or Order(tests, wanted * len(GRADES), GRADES, gives_up=False)
        parts.append(_with_answers(deals, list(fill(order, _candidates(deals), workers))))
        if order.is_filled:
            break
    if order is None:
        note("Note: no deal of one rule set was won. Simulate it with --player exhaustive.")
        return
    found = pd.concat(filter(len, parts))
    counts = found["grade"].value_counts(sort=False)
    if short := ", ".join(f"{count} {name}" for name, count in counts.items() if count < wanted):
        note("Note: the results hold too few won deals of %s: only %s. Solve more.", order.tests.rules, short)
    yield found.sort_values("grade", kind="stable", ignore_index=True)


def _tests(
    deals: pd.DataFrame, graded_by: str | None, trials: int, pars: tuple[str, ...], effort: int
) -> DealTests:
    rules = engine.Rules.from_columns(deals.iloc[0])
    return DealTests(rules, graded_by or grader_for(rules), pars=pars, effort=effort, trials=trials)


def _candidates(deals: pd.DataFrame) -> Iterator[Candidate]:
    for start in range(0, len(deals), _PIECE):
        for place, row in enumerate(records(deals.iloc[start : start + _PIECE]), start):
            yield Candidate(place, row["deck"], StoredWin(*map(row.get, StoredWin._fields)))


def _with_answers(deals: pd.DataFrame, chosen: list[Examined]) -> pd.DataFrame:
    rows = deals.iloc[[candidate.place for candidate, _ in chosen]]
    answers = pd.DataFrame([answer for _, answer in chosen], rows.index, list(_TYPES)).astype(_TYPES)
    return rows.assign(**answers.rename(columns={"par_moves_line": "line"}))
