"""The entries of a list in Parquet, sized up by its footer before anything is unpacked."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from solistats.engine.errors import InputError
from solistats.engine.formats.tables.list_entries import (
    LARGEST_LIST_MB,
    LONGEST_ENTRY,
    Entries,
    check_length,
    named_column,
)

_BATCH = 64  # rows; few, since a cell that is stored once may be long and unpack for each


class ParquetList:
    unit = "row"

    def __init__(self, file: BinaryIO, column: str | None) -> None:
        self.heading: str | None = None  # of the column that is read, if there are others
        self._file, self._column = file, column

    def entries(self) -> Entries:
        total = 0
        try:
            for number, value in enumerate(self._values(), 1):
                entry = "" if value is None else str(value)
                total += len(entry)
                _check_unpacked(total)
                yield number, entry
        except InputError:
            raise
        except (OSError, ValueError, OverflowError, pa.ArrowException):
            raise InputError("it is a truncated or damaged Parquet file") from None

    def _values(self) -> Iterator[Any]:
        table = pq.ParquetFile(
            self._file, pre_buffer=False, buffer_size=2**20, page_checksum_verification=True
        )
        check_length(table.metadata.num_rows)
        names = table.schema_arrow.names
        name = names[named_column(names, self._column)]
        self.heading = name if len(names) > 1 else None
        leaves = [
            index
            for index, leaf in enumerate(table.schema)
            if f"{leaf.path}.".startswith(f"{name}.") and (leaf.path == name or leaf.path not in names)
        ]
        leaf = table.schema.column(leaves[0]) if len(leaves) == 1 else None
        if leaf is None or leaf.path != name or leaf.max_repetition_level or leaf.length > LONGEST_ENTRY:
            raise InputError(f"the column {name[:40]!r} must hold one number or short text in each row")
        # Asking pyarrow for one column's size aborts the process on some damaged footers, so take the mean.
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        _check_unpacked(sum(group.total_byte_size for group in groups) // len(table.schema))
        rows = table.metadata.num_rows
        for batch in table.iter_batches(_BATCH, columns=[name], use_threads=False):
            rows -= len(batch)
            yield from batch.column(0).to_pylist()
        if rows:
            raise ValueError("the footer and the pages disagree")


def _check_unpacked(size: int) -> None:
    if size > LARGEST_LIST_MB * 10**6:
        raise InputError(f"a list of deals may unpack to at most {LARGEST_LIST_MB} MB")
