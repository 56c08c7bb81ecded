"""Reading a table that another library holds in memory."""

from collections import Counter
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
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two columns are named {min(repeated)!r:.40}; rename or remove one")
