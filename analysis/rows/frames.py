"""Converting tables in memory, from pandas or any Arrow library, to DataFrames with our column types."""

from typing import Any, Protocol, TypeAlias

import pandas as pd
import pyarrow as pa

from solistats.engine import InputError
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.arrow_tables import arrow_table, check_distinct
from solistats.engine.results.foreign.cells import plain_cell
from solistats.engine.results.foreign.column_types import as_stored, exact_seeds
from solistats.engine.results.foreign.foreign_file import check_held


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


AnyTable: TypeAlias = pd.DataFrame | ArrowStream


def is_table(thing: object) -> bool:
    """Whether this is a table. A single column also has Arrow's stream interface, but may hold paths."""
    is_column = isinstance(thing, pa.ChunkedArray) or hasattr(type(thing), "dtype")
    return isinstance(thing, pd.DataFrame) or (hasattr(thing, "__arrow_c_stream__") and not is_column)


def as_frame(table: Any, needed: list[str] | None = None) -> pd.DataFrame:
    """Convert a table to a DataFrame that has the `needed` columns, correcting only the wrong types."""
    if not is_table(table):
        raise InputError(
            f"expected a DataFrame or an Arrow table, not {described(table)}; `load` gives a file's rows"
        )
    frame = table if isinstance(table, pd.DataFrame) else frame_of(arrow_table(table))
    check_distinct(list(map(str, frame.columns)))
    check_held(needed or (), frame.columns, "the table")
    mended = {name: _mended(name, frame[name]) for name in ALL_COLUMNS.names if name in frame}
    if "seed" in frame:
        seeds = exact_seeds(as_stored("seed", pa.array(mended["seed"])), frame.get("deck"), "the table")
        if seeds.null_count > mended["seed"].isna().sum():
            mended["seed"] = _series(seeds, frame.index)
    return frame.assign(**mended)


def described(thing: object) -> str:
    return f"{thing!r:.80}" if isinstance(thing, str | int | float | None) else f"a {type(thing).__name__}"


def _mended(name: str, values: pd.Series) -> pd.Series:
    """Restore a column's type: a trip through CSV can make a version a number, or a seed a float."""
    held = values.cat.categories if isinstance(values.dtype, pd.CategoricalDtype) else values
    kind, wanted = pd.api.types.infer_dtype(held), ALL_COLUMNS.field(name).type
    if wanted == pa.string():
        is_fit = kind == "string"
    elif wanted == pa.bool_():
        is_fit = kind == "boolean"
    else:
        is_fit = kind == "integer" or (name != "seed" and kind in ("floating", "mixed-integer-float"))
    if is_fit or (values.isna().all() and not pd.api.types.is_string_dtype(values)):
        return values
    try:
        places, distinct = pd.factorize(values)
        cells = pa.array([plain_cell(name, each) for each in distinct.tolist()], wanted)
    except (TypeError, OverflowError, pa.ArrowException):
        raise InputError(f"the column {name!r} should hold {wanted}") from None
    return _series(cells.take(pa.array(places, mask=places < 0)), values.index, name)


def _series(values: pa.Array, index: pd.Index, name: str = "seed") -> pd.Series:
    return frame_of(pa.table([values], [name]))[name].set_axis(index)


def frame_of(rows: pa.Table) -> pd.DataFrame:
    """Convert Arrow to pandas, keeping integer columns that have nulls from turning into floats."""
    frame = rows.to_pandas(ignore_metadata=True)
    for name, values in zip(rows.column_names, rows.columns, strict=True):
        is_whole = pa.types.is_signed_integer(values.type) or pa.types.is_null(values.type)
        if is_whole and (name in ("seed", "passes") or (values.null_count and name not in ALL_COLUMNS.names)):
            frame[name] = values.cast(pa.int64()).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
        elif name == "proved_best" and pa.types.is_boolean(values.type):
            frame[name] = frame[name].astype("boolean")
        elif pa.types.is_list(values.type) or pa.types.is_large_list(values.type):
            frame[name] = pd.Series(values.to_pylist(), dtype=object)
    return frame
