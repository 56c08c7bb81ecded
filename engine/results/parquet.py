"""A finished results file: one Parquet file, each combination's rows after the last one's."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from solistats.engine.errors import InputError, RunError
from solistats.engine.results.checksum import check_seal, seal
from solistats.engine.results.columns import SCHEMA, count_outcome, schema_of
from solistats.engine.results.disk import drafting
from solistats.engine.results.foreign.row_keys import COMBINATION_KEYS, owners
from solistats.engine.results.provenance import Provenance

METADATA_KEY = b"solistats"
ROW_GROUP = 50_000
_WRITTEN_GROUP = 25_000  # the last is written when the workers are done, while all wait


class NotAsWritten(InputError):
    """A Parquet file that lacks our metadata, or no longer fits it."""


class ResultsFile:
    partial = False

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path) as stream:
            self._stamp = _stamp(stream)
            self.is_sealed = check_seal(stream)
            file = checked_parquet(stream)
            metadata = file.schema_arrow.metadata or {}
            if METADATA_KEY not in metadata:
                raise NotAsWritten(f"{path} is a Parquet file, but not one of solistats results")
            self.provenance = Provenance.from_json(metadata[METADATA_KEY], path)
            self.deals, self._schema = self.provenance.deals, schema_of(self.provenance)
            self.columns, self.combinations = self._schema.names, self.provenance.combinations
            self._footer = file.metadata
            sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
            self._starts = [0, *accumulate(sizes)]
            combinations = len(self.provenance.combinations)
            is_whole = self._starts[-1] == self.deals * combinations and set(self.columns) <= set(
                file.schema_arrow.names
            )
            if is_whole:
                groups = range(len(sizes))
                # How many rows of each combination each row group holds.
                self._held = [
                    np.bincount(self._owners(file, each), minlength=combinations) for each in groups
                ]
            if not is_whole or np.any(np.sum(self._held, axis=0) != self.deals):
                raise NotAsWritten(
                    f"{path} has been edited: its rows or columns are not those it was written with"
                )

    def _group(self, file: pq.ParquetFile, group: int, columns: Sequence[str]) -> pa.Table:
        rows = file.read_row_group(group, columns, use_threads=False).replace_schema_metadata()
        if self.is_sealed:
            return rows
        rows.validate(full=True)
        if len(rows) != self._starts[group + 1] - self._starts[group]:
            raise ValueError("rows are missing")
        return rows.cast(pa.schema(self._schema.field(name) for name in rows.column_names))

    def _owners(self, file: pq.ParquetFile, group: int) -> np.ndarray:
        start, end = self._starts[group : group + 2]
        if self.is_sealed or len(self.provenance.combinations) == 1:
            return np.arange(start, end) // self.deals
        return owners(self._group(file, group, COMBINATION_KEYS), self.provenance, start)

    def read(self, combination: int, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """A combination's rows, a piece at a time. They are in deal order unless the file has been sorted."""
        with reading(self.path) as stream:
            if _stamp(stream) != self._stamp:
                raise InputError(f"{self.path} changed while it was being read; try again")
            file = checked_parquet(stream, self._footer)
            for group, held in enumerate(self._held):
                if held[combination]:
                    rows = self._group(file, group, columns or self.columns)
                    is_mixed = held[combination] < len(rows)
                    yield rows.filter(self._owners(file, group) == combination) if is_mixed else rows

    def counts(self) -> list[tuple[int, int, int]]:
        """Each combination's deals, wins and unknowns."""
        counts = []
        for combination in range(len(self.provenance.combinations)):
            pieces = [
                [count_outcome(rows, each) for each in ("won", "unknown")]
                for rows in self.read(combination, ["outcome"])
            ]
            counts.append(
                (self.deals, sum(wins for wins, _ in pieces), sum(unknown for _, unknown in pieces))
            )
        return counts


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


def checked_parquet(stream: BinaryIO, footer: pq.FileMetaData | None = None) -> pq.ParquetFile:
    """Reading ahead takes a thread, which aborts Python if it still holds the stream as that ends."""
    return pq.ParquetFile(stream, metadata=footer, pre_buffer=False, page_checksum_verification=True)


def _stamp(stream: BinaryIO) -> tuple[int, int, int]:
    status = os.fstat(stream.fileno())
    return status.st_ino, status.st_size, status.st_mtime_ns


def write_results(path: Path, provenance: Provenance, combinations: Iterable[Iterable[pa.Table]]) -> None:
    """Write the whole file under another name and rename it, so that `path` never holds a broken one."""
    schema = schema_of(provenance).with_metadata({METADATA_KEY: provenance.to_json()})
    repetitive = [name for name in SCHEMA.names if name not in ("seed", "deck", "seconds", "source")]
    with drafting(path) as draft, draft.open("w+b") as stream:
        with pq.ParquetWriter(
            stream, schema, compression="zstd", use_dictionary=repetitive, write_page_checksum=True
        ) as writer:
            written = 0
            for pieces in combinations:
                for rows in in_groups(pieces, _WRITTEN_GROUP):
                    writer.write_table(rows)
                    written += len(rows)
        if written != provenance.deals * len(provenance.combinations):
            raise RunError(f"rows are missing from {path}")
        seal(stream)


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
