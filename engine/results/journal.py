"""The journal of an unfinished run: a SQLite file beside the results file, holding every row played so far.

Rows are stored in *segments*: consecutive deals of one combination, as an Arrow stream. A deal's *place* is
its number in the run, from 0. SQLite's transactions keep the file whole through a kill or a full disk, and
let others read while a run writes.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from solistats.engine.errors import InputError, notes
from solistats.engine.results import journal_records as records
from solistats.engine.results.columns import count_outcome, has_outcome, schema_of
from solistats.engine.results.journal_records import DAMAGE, TABLES, is_intact, tables_in
from solistats.engine.results.migration import OLD_RUN_TABLE, migrated
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.whole_files import drafting, file_hash

CHECKPOINT = 1000  # a run may stop at any multiple of this many deals, so no segment crosses one


class Run(NamedTuple):
    provenance: Provenance
    published: int  # the number of deals in the finished file that this run extends
    overwrites: bool  # whether it was begun with --overwrite
    base: str  # the hash of the finished file that it may replace, or "" if there was none

    def is_stale(self, out: Path) -> bool:
        """Whether the file at `out` is not the one that this run set out to extend or replace."""
        return out.exists() and self.base != file_hash(out)


class Segment(NamedTuple):
    combination: int
    start: int
    deals: int
    wins: int
    unknown: int

    @property
    def end(self) -> int:
        return self.start + self.deals


class Journal:
    """An open journal. Call `mend` before writing: a cut-off or old-format file is read through a copy."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path, self._is_cut_off = path, False
        self._database = records.connect(path, "rwc" if create else "rw")
        try:
            tables = tables_in(self._database)
        except DAMAGE as error:
            self.close()
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_CORRUPT:
                raise
            status, self._is_cut_off = path.stat(), True
            copy = records.readable_copy(path.absolute(), status.st_size, status.st_mtime_ns)
            self._database = records.connect(copy, "ro")
            tables = tables_in(self._database)
        self._is_migrated = OLD_RUN_TABLE in tables
        if self._is_migrated:
            with closing(self._database) as old:
                self._database = migrated(old, path)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN")
            yield

    def is_blank(self) -> bool:
        """Whether the run died before its first transaction. Opening it has rolled a broken one back."""
        return not self.path.stat().st_size

    def is_ours(self) -> bool:
        tables = tables_in(self._database)
        if self._is_cut_off and not tables:
            raise sqlite3.DatabaseError("its settings are lost")
        return self.is_blank() or TABLES[0] in tables

    def has_rows(self) -> bool:
        return self._database.execute("SELECT 1 FROM segments NOT INDEXED LIMIT 1").fetchone() is not None

    @property
    def run(self) -> Run:
        if not is_intact(record := self._database.execute("SELECT * FROM run").fetchone()):
            raise sqlite3.DatabaseError("its settings are damaged")
        return Run(Provenance.from_json(record[0], self.path), record[1], bool(record[2]), record[3])

    def set_run(self, run: Run) -> None:
        """Record what the run is to play. In a new journal, this also makes the tables."""
        for table in () if tables_in(self._database) else TABLES:
            self._database.execute(table)
        self._database.execute("DELETE FROM run")
        fields = (run.provenance.to_json(), run.published, int(run.overwrites), run.base)
        records.insert(self._database, "run", *fields)

    def add(self, combination: int, places: np.ndarray, rows: pa.Table) -> list[Segment]:
        """Store rows, given each one's place in the run, in rising order. Returns the new segments."""
        breaks = np.flatnonzero((np.diff(places) != 1) | (places[1:] % CHECKPOINT == 0)) + 1
        added = []
        for begin, end in pairwise([0, *breaks.tolist(), len(rows)] if len(rows) else []):
            some = rows[begin:end]
            counts = len(some), count_outcome(some, "won"), count_outcome(some, "unknown")
            added.append(Segment(combination, int(places[begin]), *counts))
            records.insert(self._database, "segments", *added[-1], records.rows_to_bytes(some))
        return added

    def segments(self, combination: int | None = None) -> list[Segment]:
        """The segments of one combination, or of all, in order."""
        query = f"SELECT {', '.join(Segment._fields)} FROM segments ORDER BY combination, start"
        return [Segment(*each) for each in self._database.execute(query) if combination in (None, each[0])]

    def segment_at(self, combination: int, start: int) -> Segment | None:
        query = "SELECT deals, wins, unknown FROM segments WHERE combination = ? AND start = ?"
        found = self._database.execute(query, (combination, start)).fetchone()
        return found and Segment(combination, start, *found)

    def rows(self, segment: Segment) -> pa.Table:
        query = "SELECT * FROM segments WHERE combination = ? AND start = ?"
        record = self._database.execute(query, segment[:2]).fetchone()
        if not is_intact(record) or record[:5] != segment:
            raise sqlite3.DatabaseError("some of its stored rows are damaged")
        return records.rows_from_bytes(record[5])

    def read(self, combination: int) -> Iterator[pa.Table]:
        return map(self.rows, self.segments(combination))

    def forget(self, before: int = 0, unknown: bool = False) -> None:
        """Drop the first `before` deals' rows; and with `unknown`, any without a verdict, to play again."""
        for segment in self.segments():
            if segment.start < before or (unknown and segment.unknown):
                rows, places = self.rows(segment), np.arange(segment.start, segment.end)
                is_kept = (places >= before) & ~(unknown & np.asarray(has_outcome(rows, "unknown")))
                self._database.execute(
                    "DELETE FROM segments WHERE combination = ? AND start = ?", segment[:2]
                )
                self.add(segment.combination, places[is_kept], rows.filter(is_kept))

    def intact_segments(self) -> Iterator[Segment]:
        """As `segments`, but it passes over any that are damaged."""
        return (Segment(*each[:5]) for each in records.readable_segments(self._database) if is_intact(each))

    def is_sound(self) -> bool:
        """Whether the file is undamaged and in today's format, so that a run can go on writing to it."""
        with suppress(*DAMAGE):
            return (
                not (self._is_cut_off or self._is_migrated)
                and tables_in(self._database) == TABLES
                and self._database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                and len(self.segments()) == sum(1 for _ in self.intact_segments())
            )
        return False


@contextmanager
def reading_journal(path: Path) -> Iterator[Journal]:
    """Open a journal. Damage or a lock, met now or inside the block, becomes a message for the user."""
    try:
        with closing(Journal(path)) as journal:
            yield journal
    except DAMAGE as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(f"another process has locked {path}; close it, and try again") from None
        cause = ascii(str(error))[1:-1][:80]
        raise InputError(
            f"cannot read {path} as an unfinished run: it is cut off or damaged ({cause}); if the command "
            "that began it cannot resume it, move it away and run that command again, which starts afresh"
        ) from None


def mend(path: Path) -> Run:
    """Return a journal's run, first rebuilding the file from its intact rows if it is damaged or old."""
    with reading_journal(path) as journal:
        run = journal.run
        if journal.is_sound():
            return run
    with (
        drafting(path) as draft,
        closing(Journal(path)) as journal,
        closing(Journal(draft, create=True)) as mended,
        mended.transaction(),
    ):
        mended.set_run(run)
        for record in filter(is_intact, records.readable_segments(journal._database)):
            records.insert(mended._database, "segments", *record[:-1])
        if not journal._is_migrated:
            notes.warning(
                "Note: %s was cut off or damaged; %s whole rows are kept, and the rest are played again.",
                *(path, f"{sum(each.deals for each in mended.segments()):,}"),
            )
    return run


class PartialResults:
    """An unfinished run, read only up to the first deal that some combination has not played.

    Easy deals finish first, so the rows beyond that point are not a fair sample.
    """

    partial = True

    def __init__(self, path: Path) -> None:
        with reading_journal(path) as journal:
            self.run, self._segments = journal.run, sorted(set(journal.intact_segments()))
        self.path, self.provenance = path, self.run.provenance
        self.columns, self.combinations = schema_of(self.provenance).names, self.provenance.combinations
        ends = [0] * len(self.combinations)
        for segment in self._segments:
            if segment.start == ends[segment.combination]:
                ends[segment.combination] = segment.end
        self.deals = min(ends)

    def read(self, combination: int, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        with reading_journal(self.path) as journal:
            for segment in self._segments:
                if segment.combination == combination and segment.start < self.deals:
                    yield journal.rows(segment)[: self.deals - segment.start].select(columns or self.columns)
