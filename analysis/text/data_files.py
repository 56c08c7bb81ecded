"""DataFrames as CSV, JSON and Parquet.

Exported rows are turned into text by Arrow, a column at a time. Pandas would take minutes over ten million.
"""

import json
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from solistats.analysis.rows.rows import check_choice
from solistats.engine import InputError
from solistats.engine.results.foreign.foreign_file import EXPORT_KEY

_Cells: TypeAlias = "pa.Array | str"  # a text for each row, or one text for all of them

_FORMATS = ("csv", "jsonl", "parquet")
_FORMULA_MARKS = tuple("=+-@\t\r")


def csv_text(frame: pd.DataFrame) -> str:
    """A small table as CSV. Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    cells = frame.astype(object).where(frame.notna(), "").map(_csv_cell)
    return "".join(f"{','.join(row)}\n" for row in [map(_csv_cell, frame.columns), *cells.to_numpy()])


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows as dicts of plain Python values, with None for whatever is missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def format_of(path: Path) -> str:
    """The format for `write_rows` that a file's name asks for."""
    if (format := path.suffix[1:].lower()) not in _FORMATS:
        raise InputError(f"cannot tell the format of {path}; end its name with .parquet, .csv or .jsonl")
    return format


def write_rows(pieces: Iterable[pd.DataFrame], file: BinaryIO, format: str) -> None:
    """Write pieces of rows to a file. There must be at least one piece, and all with the same columns."""
    check_choice("--format", format, _FORMATS)
    tables = (pa.Table.from_pandas(piece, preserve_index=False) for piece in pieces)
    first = next(tables)
    if format == "parquet":
        fields = (each.with_type(pa.string()) if each.type == pa.null() else each for each in first.schema)
        # Pandas cannot read back its own metadata for a column of lists, so that is left out.
        is_nested = any(map(pa.types.is_nested, first.schema.types))
        schema = pa.schema(fields, ({} if is_nested else first.schema.metadata) | {EXPORT_KEY: b"1"})
        with pq.ParquetWriter(file, schema) as writer:
            for rows in chain([first], tables):
                writer.write_table(rows.cast(schema))
        return
    if format == "csv":
        file.write(csv_text(pd.DataFrame(columns=first.column_names)).encode())
    for rows in chain([first], tables):
        parts = _csv_parts(rows) if format == "csv" else _json_parts(rows)
        file.write(_joined(parts, len(rows)))


def _joined(parts: list[_Cells], rows: int) -> bytes | pa.Buffer:
    """Join the parts of each row, and then all the rows. Neighbouring constant parts are joined first."""
    merged: list[_Cells] = []
    for part in parts:
        merged.append(merged.pop() + part if merged and {type(merged[-1]), type(part)} == {str} else part)
    if len(merged) == 1:
        return merged[0].encode() * rows
    lines = pa.ListArray.from_arrays([0, rows], pc.binary_join_element_wise(*merged, ""))
    return pc.binary_join(lines, "")[0].as_buffer()


def _csv_parts(rows: pa.Table) -> list[_Cells]:
    missing = '""' * (rows.num_columns == 1)  # a lone empty cell is quoted, or its line would be blank
    cells = [_spelled(values, _csv_cell, r'^[=+\-@\t]|[",\r\n]', "", missing) for values in rows]
    return [*[part for each in cells for part in (each, ",")][:-1], "\n"]


def _json_parts(rows: pa.Table) -> list[_Cells]:
    parts: list[_Cells] = []
    for name, values in zip(rows.column_names, rows, strict=True):
        if pa.types.is_floating(values.type):
            values = pc.if_else(pc.is_finite(values), values, None)
        cells = _spelled(values, partial(json.dumps, default=str), r'[^ -~]|["\\]', '"', "null")
        parts += [f"{', ' if parts else '{'}{json.dumps(name)}: ", cells]
    return [*parts, "}\n"]


def _spelled(
    column: pa.ChunkedArray, spell: Callable[[Any], str], special: str, quote: str, missing: str
) -> _Cells:
    """Turn a column into text, as calling `spell` on each value would, but faster.

    Arrow itself writes numbers, and puts `quote` round text in which the pattern `special` is not found.
    """
    values, kind = column.combine_chunks(), column.type
    if values.null_count == len(values):
        return missing
    if pa.types.is_nested(kind) or pa.types.is_dictionary(kind):
        return pa.array([missing if each is None else spell(each) for each in values.to_pylist()])
    if not values.null_count and pc.all(pc.equal(values, values[0])).as_py():
        return spell(values[0].as_py())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return values.cast(pa.string()).fill_null(missing)
    is_text = kind in (pa.string(), pa.large_string())
    if is_text and not pc.any(pc.match_substring_regex(values, special)).as_py():
        return pc.binary_join_element_wise(quote, values.cast(pa.string()), quote, "").fill_null(missing)
    distinct = values.dictionary_encode()
    return pa.array(map(spell, distinct.dictionary.to_pylist())).take(distinct.indices).fill_null(missing)


def _csv_cell(value: object) -> str:
    value = json.dumps(value, default=str) if isinstance(value, list | dict) else value
    text = f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_MARKS) else str(value)
    return '"{}"'.format(text.replace('"', '""')) if set(text) & set('",\r\n') else text
