"""Reading a table that another library holds in memory."""

from itertools import pairwise
from typing import Any

import pyarrow as pa

from solistats.engine.errors import InputError


def arrow_table(stream: Any) -> pa.Table:
    """Read anything that has Arrow's stream interface, such as a table of polars or DuckDB."""
    try:
        table = pa.RecordBatchReader.from_stream(stream).read_all()
    except (pa.ArrowException, OSError, TypeError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"cannot read the {type(stream).__name__} as a table of rows: {cause}") from None
    check_distinct(table.column_names)
    return table


def check_distinct(names: list[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name, next_name in pairwise(sorted(names)) if name == next_name)
        raise InputError(f"two columns are named {twice!r:.40}; rename or remove one")
