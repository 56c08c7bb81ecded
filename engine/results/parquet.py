"""A finished results file: one Parquet file, with its rows grouped by combination of rules and player."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from solistats.engine.errors import InputError, RunError
from solistats.engine.results.checksum import add_checksum, has_checksum
from solistats.engine.results.columns import ALL_COLUMNS, SCHEMA, count_outcome, schema_of, without_clashes
from solistats.engine.results.foreign.row_keys import COMBINATION_KEYS, owners
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.whole_files import drafting
from solistats.engine.rules.rules import Rules

METADATA_KEY = b"solistats"
ROW_GROUP = 50_000
_WRITTEN_GROUP = 25_000  # rows; small, since the user waits while the last group is written
# The analysis adds columns with these names, and knows a checked log by `mistake`.
_RESERVED = ("_group", "_deal", "mistake", *(each.name for each in fields(Rules)))


class NotAsWritten(InputError):
    """A Parquet file that lacks our metadata, or no longer fits it."""


class ResultsFile:
    """A file that `simulate` wrote. Another program may have sorted it, but not added or dropped rows."""

    partial = False

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path) as stream:
            self.is_untouched = has_checksum(stream)
            # One reader serves every read, since making one takes time in proportion to the combinations.
            self._file = file = checked_parquet(_ReopenedFile(path, _stamp(stream)))
            footer, metadata = file.metadata, file.schema_arrow.metadata or {}
            if METADATA_KEY not in metadata:
                raise NotAsWritten(f"{path} is a Parquet file, but not one of solistats results")
            self.provenance = Provenance.from_json(metadata[METADATA_KEY], path)
            self.deals, self._schema = self.provenance.deals, schema_of(self.provenance)
            # The columns that the run's list of deals brought with it. They are read only when named.
            listed = file.schema_arrow if self.provenance.source.startswith("list ") else ()
            self.types = {
                each.name: each.type
                for each in listed
                if each.name not in ALL_COLUMNS.names and not each.name.startswith("__index_level_")
            }
            self.columns, self.combinations = [*self._schema.names, *self.types], self.provenance.combinations
            groups, count = range(file.num_row_groups), len(self.combinations)
            self._starts = [0, *accumulate(footer.row_group(each).num_rows for each in groups)]
            if self._starts[-1] == self.deals * count and set(self.columns) <= set(file.schema_arrow.names):
                # For each combination, how many of its rows are in each row group that has some.
                self._held: defaultdict[int, dict[int, int]] = defaultdict(dict)
                for group in groups:
                    for owner, rows in zip(*np.unique(self._owners(group), return_counts=True), strict=True):
                        self._held[owner][group] = rows
                if all(sum(self._held[each].values()) == self.deals for each in range(count)):
                    return
        raise NotAsWritten(f"{path} has been edited: its rows or columns are not those it was written with")

    def _group(self, group: int, columns: Sequence[str]) -> pa.Table:
        rows = self._file.read_row_group(group, columns, use_threads=False).replace_schema_metadata()
        if self.is_untouched:
            return rows
        rows.validate(full=True)
        if len(rows) != self._starts[group + 1] - self._starts[group]:
            raise ValueError("rows are missing")
        return rows.cast(
            pa.schema(
                each if each.name in self.types else self._schema.field(each.name) for each in rows.schema
            )
        )

    def _owners(self, group: int) -> np.ndarray:
        """The number of the combination that each row of a row group belongs to."""
        start, end = self._starts[group : group + 2]
        if self.is_untouched or len(self.provenance.combinations) == 1:
            return np.arange(start, end) // self.deals
        return owners(self._group(group, COMBINATION_KEYS), self.provenance, start)

    def read(self, combination: int, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """A combination's rows, a piece at a time. They are in deal order unless the file has been sorted."""
        with reading(self.path):
            for group, held in self._held[combination].items():
                rows = self._group(group, columns or self._schema.names)
                yield rows.filter(self._owners(group) == combination) if held < len(rows) else rows

    def counts(self) -> list[tuple[int, int, int]]:
        """Each combination's deals, wins and unknowns."""
        counts = np.zeros((len(self.combinations), 2), int)
        for combination, count in enumerate(counts):
            for rows in self.read(combination, ["outcome"]):
                count += count_outcome(rows, "won"), count_outcome(rows, "unknown")
        return [(self.deals, wins, unknown) for wins, unknown in counts.tolist()]


class _ReopenedFile(io.RawIOBase):
    """A file that is open only during each read, so that thousands can be held, and a run can replace one."""

    def __init__(self, path: Path, stamp: tuple[int, int, int]) -> None:
        self._path, self._stamp, self._place = path, stamp, 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._place, os.SEEK_END: self._stamp[1]}[whence]
        return self._place

    def read(self, size: int = -1) -> bytes:
        with self._path.open("rb") as stream:
            if _stamp(stream) != self._stamp:
                raise InputError(f"{self._path} changed while it was being read; try again")
            stream.seek(self._place)
            content = stream.read(size)
        self._place += len(content)
        return content


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as stream:
            yield stream
    except InputError:
        raise
    except (OSError, ValueError, KeyError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "it is truncated, damaged or not a Parquet file"
        raise InputError(f"cannot read {path}: {cause}") from None


def checked_parquet(stream: BinaryIO | io.RawIOBase) -> pq.ParquetFile:
    """A reader that checks each page. It does not read ahead, as that thread can abort Python at exit."""
    return pq.ParquetFile(stream, pre_buffer=False, page_checksum_verification=True)


def _stamp(stream: BinaryIO) -> tuple[int, int, int]:
    status = os.fstat(stream.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns


def write_results(
    path: Path,
    provenance: Provenance,
    combinations: Iterable[Iterable[pa.Table]],
    others: pa.Table | None = None,
) -> None:
    """Write the whole file under another name and rename it, so that `path` never holds a broken one.

    `others` has a row for each deal, which is added to that deal's row in every combination.
    """
    names = without_clashes(others.column_names, _RESERVED, "listed_") if others else []
    listed = dict(zip(names, others.columns, strict=True)) if others else {}
    own = [(name, cells.type) for name, cells in listed.items()]
    schema = pa.schema([*schema_of(provenance), *own], {METADATA_KEY: provenance.to_json()})
    repetitive = [name for name in SCHEMA.names if name not in ("seed", "deck", "seconds", "source")]
    with drafting(path) as draft, draft.open("w+b") as stream:
        with pq.ParquetWriter(
            stream, schema, compression="zstd", use_dictionary=repetitive, write_page_checksum=True
        ) as writer:
            written = 0
            for pieces in combinations:
                for rows in in_groups(pieces, _WRITTEN_GROUP):
                    for name, cells in listed.items():
                        rows = rows.append_column(name, cells.slice(written % provenance.deals, len(rows)))
                    writer.write_table(rows)
                    written += len(rows)
        if written != provenance.deals * len(provenance.combinations):
            raise RunError(f"rows are missing from {path}")
        add_checksum(stream)


def in_groups(pieces: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    """The same rows, `size` at a time, and then what is left."""
    held: list[pa.Table] = []
    count = 0
    for piece in pieces:
        held.append(piece)
        count += len(piece)
        while count >= size:
            rows = pa.concat_tables(held)
            yield rows.slice(0, size)
            held, count = [rows.slice(size)], count - size
    if count:
        yield pa.concat_tables(held)
