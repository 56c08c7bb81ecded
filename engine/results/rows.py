"""The columns of a results file. docs/results-format.md says what each means."""

from collections.abc import Mapping
from typing import Any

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
PACK_LETTERS = 2 * PACK  # in `deck`
OUTCOMES = ("won", "lost", "unwinnable", "unknown")


def schema_of(provenance: Provenance) -> pa.Schema:
    held = {"line": provenance.lines, "proved_best": provenance.has_proofs}
    return pa.schema(field for field in ALL_COLUMNS if held.get(field.name, True))


def table_of(combination: Combination, played: Mapping[str, Any], schema: pa.Schema = SCHEMA) -> pa.Table:
    """Rows, from the columns that differ by deal."""
    columns = {
        name: pa.array(values, schema.field(name).type)
        for name, values in played.items()
        if name in schema.names
    }
    columns["won"] = pc.equal(columns["outcome"], "won")
    for name, value in combination.columns.items():
        columns[name] = pa.repeat(pa.scalar(value, SCHEMA.field(name).type), len(columns["won"]))
    return pa.table(columns, schema)


def has_outcome(rows: pa.Table, outcome: str) -> pa.ChunkedArray:
    return pc.equal(rows["outcome"], outcome)


def count_outcome(rows: pa.Table, outcome: str) -> int:
    return pc.sum(has_outcome(rows, outcome)).as_py() or 0
