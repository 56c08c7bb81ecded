"""The positions that arose in stored games, as rows of training data."""

from collections.abc import Iterator
from itertools import tee
from typing import Any

import pandas as pd
import pyarrow as pa

from solistats import engine
from solistats.analysis.rows.frames import frame_of
from solistats.analysis.rows.rows import GROUP, RULE_SET, Rows
from solistats.analysis.text.data_files import records
from solistats.engine.results.columns import ALL_COLUMNS

OF_THE_GAME = [*RULE_SET, "player", "seed", "source", "outcome"]
_LINE = pa.list_(pa.string())
POSITION = pa.schema(
    [
        ("moves_made", pa.int32()),
        ("board", pa.string()),
        ("winnable", pa.bool_()),
        ("played", _LINE),
        ("choices", pa.list_(pa.struct([("line", _LINE), ("outcome", pa.string())]))),
    ]
)
_PIECE = 2000  # positions


def position_pieces(
    rows: Rows,
    held: list[str],
    outcomes: list[str],
    critical: bool,
    node_limit: int | None,
    workers: int | None,
) -> Iterator[pd.DataFrame]:
    """Yield the positions in pieces that start small, so that a low `--limit` ends the search early."""
    stored = [name for name in ALL_COLUMNS.names if name in rows.columns]
    pieces = (piece.drop(columns=GROUP) for piece in rows.pieces(stored))
    games, again = tee(
        game for piece in pieces for game in records(piece) if not outcomes or game["outcome"] in outcomes
    )
    schema = pa.schema([*map(ALL_COLUMNS.field, held), *POSITION])
    found: list[dict[str, Any]] = []
    size = 1
    along = engine.positions_along(games, critical=critical, node_limit=node_limit, workers=workers)
    for positions, game in zip(along, again, strict=True):
        found += [game | each for each in positions]
        if len(found) >= size:
            yield _frame(found, schema)
            found, size = [], min(2 * size, _PIECE)
    yield _frame(found, schema)


def _frame(found: list[dict[str, Any]], schema: pa.Schema) -> pd.DataFrame:
    """Build a piece whose columns of lists have Arrow types, even if every list in it is empty."""
    table = pa.Table.from_pylist(found, schema)
    nested = {name: pd.arrays.ArrowExtensionArray(table[name]) for name in ("played", "choices")}
    return frame_of(table.drop_columns(list(nested))).astype({"winnable": "boolean"}).assign(**nested)
