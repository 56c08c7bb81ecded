"""Results in a CSV file, as any program saves them. Every value is read as text, so that none is changed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from solistats.engine.errors import InputError, located
from solistats.engine.files import text_stream
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.arrow_tables import check_distinct
from solistats.engine.results.foreign.column_types import TEXT_TYPES, types_fitting
from solistats.engine.results.foreign.table_reader import (
    PARQUET_MARK,
    CsvTable,
    csv_column,
    is_named,
    our_name,
)

_BLOCK = 2**21  # characters that are held in memory at once


def is_csv(path: Path) -> bool:
    """Whether the path is a file that is not Parquet, by its name or by its first bytes."""
    with suppress(OSError):
        if path.suffix.lower() not in (".parquet", ".partial") and path.is_file():
            with path.open("rb") as file:
                return file.read(4) != PARQUET_MARK
    return False


def copy_as_parquet(path: Path, copy: Path) -> dict[str, pa.DataType]:
    """Copy a CSV file to Parquet as text. Returns the type of each extra column of numbers or booleans."""
    ours = set(ALL_COLUMNS.names)
    try:
        with located(str(path)), path.open("rb") as file, text_stream(file) as text:
            table = CsvTable(text, lambda names: len(ours.intersection(map(our_name, names))) > 1)
            if not table.names:
                raise InputError(
                    "it is not a Parquet file, nor CSV under headings such as 'player' and 'outcome'; "
                    "save the rows as one of those"
                )
            names = [our_name(name) if our_name(name) in ours else name for name in table.names]
            kept = list(filter(is_named, names))
            check_distinct(kept)
            guesses = {name: TEXT_TYPES for name in kept if name not in ours}
            with pq.ParquetWriter(copy, pa.schema((name, pa.string()) for name in kept)) as writer:
                for block in _blocks(table):
                    cells, starts = csv_column(block), np.arange(0, len(block), len(names))
                    rows = pa.table({name: cells.take(starts + names.index(name)) for name in kept})
                    guesses = {name: types_fitting(rows[name], types) for name, types in guesses.items()}
                    writer.write_table(rows)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    table.skipped.report(path, "a row of totals")
    return {name: types[0] for name, types in guesses.items() if types}


def _blocks(table: CsvTable) -> Iterator[list[str]]:
    """The fields of many rows in one flat list. A list for each row would keep the garbage collector busy."""
    block: list[str] = []
    size, width = 0, len(table.names)
    for line, cells in table.rows():
        if len(cells) != width:
            raise InputError(
                f"line {line} does not have the heading's {width} cells; mend or delete that row"
            )
        block += cells
        if (size := size + len("".join(cells))) > _BLOCK:
            yield block
            block, size = [], 0
    if block:
        yield block
