"""An unfinished run: a SQLite file beside the results file, holding every row played so far.

Rows are stored in *segments*: consecutive deals of one combination, as an Arrow stream. SQLite's
transactions keep the file whole through a kill or a full disk, and let others read while a run writes.
SQLite does not notice changed bytes, so each record ends in a checksum of its other fields.
"""

import atexit
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath
from tempfile import mkdtemp
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
import pyarrow as pa

from solistats.engine.errors import InputError, notes
from solistats.engine.results.columns import count_outcome, has_outcome, schema_of
from solistats.engine.results.disk import drafting
from solistats.engine.results.foreign.row_keys import are_in_order
from solistats.engine.results.provenance import Provenance

_TABLES = (
    "CREATE TABLE run (provenance TEXT, published INTEGER, overwrites INTEGER, base TEXT, checksum INTEGER)",
    """CREATE TABLE segments (combination INTEGER, start INTEGER, deals INTEGER, wins INTEGER,
       unknown INTEGER, rows BLOB, checksum INTEGER, PRIMARY KEY (combination, start))""",
)
_OLD_RUN_TABLE = "CREATE TABLE run (provenance TEXT, published INTEGER, overwrites INTEGER)"
# Damage shows as any of these: SQLite's messages may quote bad bytes, and a bad length is allocated.
_DAMAGE = (sqlite3.Error, pa.ArrowException, OSError, UnicodeDecodeError, MemoryError)
_LOCK_SECONDS = 60
_PAGE_COUNT_AT = 28  # in SQLite's header; if its four bytes are zero, SQLite goes by the file's length


class Run(NamedTuple):
    provenance: Provenance
    published: int  # how many deals the finished file that it extends has
    overwrites: bool  # whether it was begun with leave to replace what was there
    base: str | None  # the fingerprint of the file that it may replace; None in an old journal


class Segment(NamedTuple):
    combination: int
    start: int
    deals: int
    wins: int
    unknown: int


def sqlite_uri(path: PurePath, mode: str) -> str:
    """Unlike `as_uri`, this keeps a UNC server in the path, as SQLite refuses a URI that names a host."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if name.startswith('/') else '/'}{name}?mode={mode}"


def _checksum(fields: Sequence[Any]) -> int:
    checksum = 0
    for field in fields:
        checksum = zlib.crc32(field if isinstance(field, bytes) else f"{field!a},".encode(), checksum)
    return checksum


def _is_checked(record: Sequence[Any] | None, fields: int) -> bool:
    return record is not None and len(record) == fields + 1 and record[-1] == _checksum(record[:-1])


def _table(stored: bytes) -> pa.Table:
    return pa.ipc.open_stream(stored, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()


def _segment(combination: int, start: int, rows: pa.Table) -> Segment:
    return Segment(combination, start, len(rows), count_outcome(rows, "won"), count_outcome(rows, "unknown"))


def _is_plausible(record: Sequence[Any], provenance: Provenance) -> bool:
    """An old journal has no checksums, so its segments can only be held against their own rows."""
    combination, start, *_, stored = record
    if (
        combination not in range(len(provenance.combinations))
        or not isinstance(start, int)
        or not isinstance(stored, bytes)
    ):
        return False
    rows = _table(stored)
    rows.validate(full=True)
    return (
        rows.schema == schema_of(provenance)
        and _segment(combination, start, rows) == record[:5]
        and are_in_order(rows, provenance, start)
    )


@cache
def _readable_copy(path: Path, size: int, modified: int) -> Path:
    """A copy of a file that is shorter than its header says, which SQLite refuses to read.

    The size and time tell the cache when the file has changed.
    """
    folder = mkdtemp(prefix="solistats-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = shutil.copyfile(path, Path(folder, path.name))
    with copy.open("r+b") as stream:
        stream.seek(_PAGE_COUNT_AT)
        stream.write(bytes(4))
    return copy


class Journal:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        uri = sqlite_uri(path.absolute(), "rwc" if create else "rw")
        self._database = sqlite3.connect(uri, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)
        self._is_cut_off = False
        try:
            self._tables()
        except _DAMAGE as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_BUSY:
                self.close()
                raise
            if code == sqlite3.SQLITE_CORRUPT:
                self.close()
                status, self._is_cut_off = path.stat(), True
                copy = _readable_copy(path.absolute(), status.st_size, status.st_mtime_ns)
                self._database = sqlite3.connect(sqlite_uri(copy, "ro"), uri=True, isolation_level=None)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN")
            yield

    def _tables(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))

    def is_blank(self) -> bool:
        """Whether the run died before its first transaction."""
        return not self._tables() and not self.path.stat().st_size  # the query rolls a broken one back

    def is_ours(self) -> bool:
        tables = self._tables()
        if self._is_cut_off and not tables:
            raise sqlite3.DatabaseError("its settings are lost")
        return self.is_blank() or (
            set(tables) == {"run", "segments"} and tables["run"] in (_TABLES[0], _OLD_RUN_TABLE)
        )

    def _is_old(self) -> bool:
        return self._tables().get("run") == _OLD_RUN_TABLE

    def has_rows(self) -> bool:
        return self._database.execute("SELECT 1 FROM segments NOT INDEXED LIMIT 1").fetchone() is not None

    def begin(self, run: Run) -> None:
        for table in _TABLES:
            self._database.execute(table)
        self.run = run

    @property
    def run(self) -> Run:
        record = self._database.execute("SELECT * FROM run").fetchone()
        if record and self._is_old() and isinstance(record[1], int):
            record = (*record, None)
        elif not _is_checked(record, 4):
            raise sqlite3.DatabaseError("its settings are damaged")
        return Run(Provenance.from_json(record[0], self.path), record[1], bool(record[2]), record[3])

    @run.setter
    def run(self, run: Run) -> None:
        fields = (run.provenance.to_json(), run.published, int(run.overwrites), run.base)
        self._database.execute("DELETE FROM run")
        self._database.execute("INSERT INTO run VALUES (?, ?, ?, ?, ?)", (*fields, _checksum(fields)))

    def add(self, combination: int, start: int, rows: pa.Table) -> Segment:
        segment = _segment(combination, start, rows)
        sink = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(sink, rows.schema, options=options) as writer:
            writer.write_table(rows)
        self.put(segment, sink.getvalue().to_pybytes())
        return segment

    def put(self, segment: Segment, stored: bytes) -> None:
        fields = (*segment, stored)
        self._database.execute(
            "INSERT OR REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", (*fields, _checksum(fields))
        )

    def _drop(self, segment: Segment) -> None:
        self._database.execute("DELETE FROM segments WHERE combination = ? AND start = ?", segment[:2])

    def intact(self) -> Iterator[tuple[Segment, bytes]]:
        """Every segment that passes its check. Each is fetched alone, so that damage costs no other."""
        is_old, provenance = self._is_old(), self.run.provenance
        numbers: set[int] = set()
        for way in ("NOT INDEXED", "ORDER BY combination, start"):  # the table and its index both list them
            with suppress(*_DAMAGE):
                numbers.update(
                    each for (each,) in self._database.execute(f"SELECT rowid FROM segments {way}")
                )
        # A listing that breaks off loses the last number that it had read.
        for number in numbers | {1, min(max(numbers, default=0) + 1, 2**62)}:
            try:
                record = self._database.execute(
                    "SELECT * FROM segments WHERE rowid = ?", (number,)
                ).fetchone()
                is_intact = record and (
                    _is_plausible(record, provenance) if is_old else _is_checked(record, 6)
                )
            except _DAMAGE:
                continue
            if is_intact:
                yield Segment(*record[:5]), record[5]

    def is_sound(self) -> bool:
        """Whether a run can go on in this very file."""
        with suppress(*_DAMAGE):
            return (
                not self._is_cut_off
                and tuple(self._tables().values()) == _TABLES
                and self._database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                and self._database.execute("SELECT count(*) FROM segments").fetchone()[0]
                == sum(1 for _ in self.intact())
            )
        return False

    def segments(self, combination: int) -> list[Segment]:
        found = self._database.execute(
            "SELECT start, deals, wins, unknown FROM segments WHERE combination = ? ORDER BY start",
            (combination,),
        )
        return [Segment(combination, *fields) for fields in found]

    def segment_at(self, combination: int, start: int) -> Segment | None:
        query = "SELECT deals, wins, unknown FROM segments WHERE combination = ? AND start = ?"
        found = self._database.execute(query, (combination, start)).fetchone()
        return found and Segment(combination, start, *found)

    def rows(self, segment: Segment) -> pa.Table:
        record = self._database.execute(
            "SELECT * FROM segments WHERE combination = ? AND start = ?", segment[:2]
        ).fetchone()
        if not record or record[:5] != segment or not (_is_checked(record, 6) or self._is_old()):
            raise sqlite3.DatabaseError("some of its stored rows are damaged")
        return _table(record[5])

    def read(self, segments: Sequence[Segment], stop: int) -> Iterator[pa.Table]:
        for segment in segments:
            if segment.start < stop:
                yield self.rows(segment).slice(0, stop - segment.start)

    def forget_before(self, combination: int, start: int) -> None:
        for segment in self.segments(combination):
            if segment.start < start:
                rest = self.rows(segment).slice(min(segment.deals, start - segment.start))
                self._drop(segment)
                if len(rest):
                    self.add(combination, start, rest)

    def forget_unknown(self, combination: int) -> None:
        """Drop the rows without a verdict, so that their deals are played again."""
        for segment in self.segments(combination):
            if segment.unknown:
                rows = self.rows(segment)
                self._drop(segment)
                begin = 0
                for end in [*np.flatnonzero(has_outcome(rows, "unknown")).tolist(), len(rows)]:
                    if begin < end:
                        self.add(combination, segment.start + begin, rows.slice(begin, end - begin))
                    begin = end + 1


@contextmanager
def reading_journal(path: Path) -> Iterator[Journal]:
    try:
        with closing(Journal(path)) as journal:
            yield journal
    except _DAMAGE as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(f"another process has locked {path}; close it, and try again") from None
        cause = ascii(str(error))[1:-1][:80]
        raise InputError(
            f"cannot read {path} as an unfinished run: it is cut off or damaged ({cause}); if the command "
            "that began it cannot resume it, move it away and run that command again, which starts afresh"
        ) from None


def mend(path: Path) -> None:
    """Rebuild a damaged or old journal from its intact segments, so that the others are played again."""
    with reading_journal(path) as journal:
        run = journal.run
        if journal.is_sound():
            return
    with (
        drafting(path) as draft,
        closing(Journal(path)) as journal,
        closing(Journal(draft, create=True)) as mended,
        mended.transaction(),
    ):
        mended.begin(run)
        kept = 0
        for segment, stored in journal.intact():
            mended.put(segment, stored)
            kept += segment.deals
        if run.base is not None:
            notes.warning(
                "Note: %s was cut off or damaged; %s whole rows are kept, and the rest are played again.",
                *(path, f"{kept:,}"),
            )


def _unbroken_deals(segments: Sequence[Segment]) -> int:
    end = 0
    for segment in segments:
        if segment.start == end:
            end += segment.deals
    return end


class PartialResults:
    """An unfinished run, read as far as every combination has played every deal.

    Easy deals finish first, so the rows beyond that point are not a fair sample.
    """

    partial = True

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading_journal(path) as journal:
            self.run = journal.run
            self.provenance = self.run.provenance
            self.columns, self.combinations = schema_of(self.provenance).names, self.provenance.combinations
            self._segments: list[list[Segment]] = [[] for _ in self.provenance.combinations]
            for segment in sorted({segment for segment, _ in journal.intact()}):
                self._segments[segment.combination].append(segment)
        self.deals = min(map(_unbroken_deals, self._segments))

    def read(self, combination: int, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        with reading_journal(self.path) as journal:
            for rows in journal.read(self._segments[combination], self.deals):
                yield rows.select(columns or rows.column_names)
