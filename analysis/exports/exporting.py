"""`export`: checking its options, and choosing the rows and columns that it writes."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

import pandas as pd

from solistats.analysis.exports.grades import DEAL_COLUMNS
from solistats.analysis.exports.position_rows import OF_THE_GAME, POSITION, position_pieces
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import check_choice, check_columns
from solistats.analysis.text.data_files import write_rows
from solistats.engine import InputError
from solistats.engine.options import flag, names, whole
from solistats.engine.results.columns import OUTCOMES
from solistats.engine.results.reviews import TRIALS


def export(results: AnyResults = "results", **options: Any) -> pd.DataFrame:
    """The rows that `solistats export` writes, for the same options."""
    return pd.concat(_pieces(results, **options), ignore_index=True)


def export_to(file: BinaryIO, results: AnyResults = "results", format: str = "csv", **options: Any) -> None:
    """Write those rows a piece at a time, as "csv", "jsonl" or "parquet", to a file opened for bytes."""
    if not hasattr(file, "write") or isinstance(file, io.TextIOBase):
        raise InputError(f"export_to needs a file opened with open(path, 'wb'), not {file!r:.80}")
    write_rows(_pieces(results, **options), file, format)


def _pieces(
    results: AnyResults,
    *,
    outcome: str | Sequence[str] = (),
    limit: int | None = None,
    column: str | Sequence[str] = (),
    winnable: bool = False,
    lines: bool = False,
    per_grade: int | None = None,
    trials: int = TRIALS,
    graded_by: str | None = None,
    positions: bool = False,
    critical: bool = False,
    node_limit: int | None = None,
    workers: int | None = None,
    **choices: Any,
) -> Iterator[pd.DataFrame]:
    outcomes, columns = names("--outcome", outcome), names("--column", column)
    winnable, lines = flag("winnable", winnable), flag("lines", lines)
    winnable |= per_grade is not None
    if (lines or graded_by is not None) and not winnable:
        raise InputError(f"{'--lines' if lines else '--graded-by'} goes with --winnable")
    if graded_by is not None:
        from solistats.engine.judging.grading import check_grader  # other exports do without Numba

        graded_by = check_grader(graded_by)
    positions, critical = flag("positions", positions), flag("critical", critical)
    if (critical or node_limit is not None) and not positions:
        raise InputError(f"{'--critical' if critical else '--node-limit'} goes with --positions")
    if positions and winnable:
        raise InputError("give --positions or --winnable, not both")
    for each in outcomes:
        check_choice("--outcome", each, OUTCOMES)
    trials = whole("--trials", trials, 1, 1000)
    limit = None if limit is None else whole("--limit", limit, 1, 10**18)
    per_grade = None if per_grade is None else whole("--per-grade", per_grade, 1, 10**9)
    needed = ["outcome"] * bool(outcomes or winnable) + ["deck"] * (winnable or positions)
    rows = rows_of(results, needed, choices)
    stored, added = rows.columns, []  # the columns that are copied from the results, and the new ones
    if positions:
        stored, added = OF_THE_GAME, POSITION.names
    elif winnable:
        line_columns = ["line", "par_moves", "par_score"] if per_grade else ["line"] * lines
        stored, added = DEAL_COLUMNS, ["fair_win_rate", "grade", *line_columns, "graded_by"]
    held = [name for name in stored if name in rows.columns]
    columns = list(dict.fromkeys(columns or [*held, *added]))
    check_columns(columns, [*held, *added])
    pieces: Iterable[pd.DataFrame]
    if positions:
        pieces = position_pieces(rows, held, outcomes, critical, node_limit, workers)
    elif not winnable:
        pieces = rows.pieces(list(dict.fromkeys(columns + ["outcome"] * bool(outcomes))))
        pieces = (piece[piece["outcome"].isin(outcomes)] for piece in pieces) if outcomes else pieces
    else:
        from solistats.analysis.exports import deal_sets  # other exports do without Numba

        rule_sets = rows.by_rule_set() if "won" in (outcomes or ["won"]) else []
        won = [deal_sets.winnable_pieces(rows, groups, held) for groups in rule_sets]
        if per_grade:
            pieces = chain(
                *(deal_sets.of_each_grade(each, per_grade, trials, graded_by, workers) for each in won)
            )
        else:
            pieces = deal_sets.all_graded(_first(limit, chain(*won)), lines, trials, graded_by, workers)
    pieces = _first(limit, pieces)
    first = next(pieces, None)
    if first is None:
        first = rows.empty([name for name in columns if name in held]).assign(**dict.fromkeys(added))
    return (piece[columns] for piece in chain([rows.with_types(first)], pieces))


def _first(limit: int | None, pieces: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Yield the first `limit` rows, in pieces that are not empty, and read no further."""
    for piece in filter(len, pieces):
        yield piece.iloc[:limit]
        if limit is not None and (limit := limit - len(piece)) <= 0:
            return
