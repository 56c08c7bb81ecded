"""The columns of a results file. docs/results-format.md says what each means."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.limits import PACK
from solistats.engine.results.provenance import Combination, Provenance

SCHEMA = pa.schema(
    [
        ("variant", pa.string()),
        ("draw", pa.int32()),
        ("passes", pa.int32()),
        ("worry_back", pa.bool_()),
        ("player", pa.string()),
        ("sees_hidden", pa.bool_()),
        ("seed", pa.int64()),
        ("deck", pa.string()),
        ("outcome", pa.string()),
        ("won", pa.bool_()),
        ("score", pa.int32()),
        ("moves", pa.int32()),
        ("foundation_cards", pa.int32()),
        ("recycles", pa.int32()),
        ("nodes", pa.int64()),
        ("seconds", pa.float64()),
        ("looped", pa.bool_()),
        ("source", pa.string()),
        ("rules", pa.string()),
        ("player_version", pa.string()),
    ]
)
ALL_COLUMNS = SCHEMA.append(pa.field("line", pa.string())).append(pa.field("proved_best", pa.bool_()))
PACK_LETTERS = 2 * PACK  # the length of the column `deck`, for one pack
OUTCOMES = ("won", "lost", "unwinnable", "unknown")


def schema_of(provenance: Provenance) -> pa.Schema:
    held = {"line": provenance.lines, "proved_best": provenance.has_proofs}
    return pa.schema(field for field in ALL_COLUMNS if held.get(field.name, True))


def without_clashes(names: list[str], reserved: Iterable[str], prefix: str) -> list[str]:
    """Names for a user's columns. One that results use, or that is `reserved` or repeated, gets a prefix."""
    taken, found = {*ALL_COLUMNS.names, *reserved}, []
    for name in names:
        new_name = name
        while new_name.lower() in taken or new_name in found or (new_name != name and new_name in names):
            new_name = prefix + new_name
        found.append(new_name)
    return found


def table_of(combination: Combination, played: Mapping[str, Any], schema: pa.Schema = SCHEMA) -> pa.Table:
    """Build a table from the columns that were played and the combination's constants. Others are null."""
    count, constants, columns = len(played["outcome"]), combination.columns, {}
    for name, kind in zip(schema.names, schema.types, strict=True):
        if name in played:
            columns[name] = _array(played[name], kind)
        elif constants.get(name) is None:
            columns[name] = pa.nulls(count, kind)
        else:
            columns[name] = pa.repeat(_scalar(constants[name], kind), count)
    columns["won"] = has_outcome(columns, "won")
    return pa.Table.from_arrays(list(columns.values()), schema=schema)


def _array(values: Any, kind: pa.DataType) -> pa.Array:
    """Convert values to Arrow. `pa.array` imports pandas, which takes as long as playing 10,000 deals."""
    if not isinstance(values, np.ndarray):
        return pa.array(values, kind)
    if kind == pa.string():
        ends = np.append(0, np.char.str_len(values)).cumsum(dtype=np.int32)
        buffers = [ends, values.tobytes().replace(b"\0", b"")]
    elif kind == pa.bool_():
        buffers = [np.packbits(values, bitorder="little")]
    else:
        buffers = [values.astype(f"{values.dtype.kind}{kind.byte_width}")]
    return pa.Array.from_buffers(kind, len(values), [None, *map(pa.py_buffer, buffers)])


@lru_cache(maxsize=1000)
def _scalar(value: str | int, kind: pa.DataType) -> pa.Scalar:
    return _array(np.array([value.encode() if isinstance(value, str) else value]), kind)[0]


def has_outcome(rows: pa.Table, outcome: str) -> pa.ChunkedArray:
    return pc.equal(rows["outcome"], _scalar(outcome, pa.string()))


def count_outcome(rows: pa.Table, outcome: str) -> int:
    return pc.sum(has_outcome(rows, outcome)).as_py() or 0
