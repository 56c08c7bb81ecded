"""Opening what the caller gives an analysis, whether paths or a table, as `Rows`."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import pandas as pd

from solistats.analysis.rows.frames import AnyTable, as_frame, is_table
from solistats.analysis.rows.rows import GROUP, FrameRows, Rows, check_columns
from solistats.analysis.rows.rule_columns import swept_keys
from solistats.analysis.rows.stored_rows import Paths, StoredRows
from solistats.engine import InputError
from solistats.engine.options import names
from solistats.engine.results.selection import Selection

AnyResults: TypeAlias = AnyTable | Paths | Rows


def load(
    paths: Paths | AnyTable = "results", columns: Sequence[str] | None = None, **choices: Any
) -> pd.DataFrame:
    """The rows of some results files and folders. A deal that a combination played twice appears once.

    `variant`, `draw`, `passes`, `worry_back`, `set` and `player` choose rows, in the order that they name
    them. Each key that a sweep varies gets a column.
    """
    rows = rows_of(paths, (), choices)
    keys = swept_keys(rows.groups).drop(columns=rows.columns, errors="ignore")
    columns = names("columns", columns) or [*rows.columns, *keys]
    check_columns(columns, [*rows.columns, *keys])
    held = [name for name in columns if name not in keys]
    frame = pd.concat(list(rows.pieces(held)) or [rows.empty(held)], ignore_index=True)
    if not frame[GROUP].is_monotonic_increasing:
        frame = frame.sort_values(GROUP, kind="stable", ignore_index=True)
    return (frame.join(keys, on=GROUP) if len(keys.columns) else frame)[columns]


def rows_of(results: AnyResults, needed: Sequence[str], choices: dict[str, Any]) -> Rows:
    """Open some results as `Rows`, and refuse them if a `needed` column is missing."""
    if isinstance(results, Rows):
        return results
    selection = Selection.of(choices)
    if not is_table(results):
        return StoredRows(results, needed, selection)  # type: ignore[arg-type]
    if choices:
        raise InputError(f"{', '.join(choices)} can choose rows only from files; filter the DataFrame itself")
    return FrameRows(as_frame(results), needed)
