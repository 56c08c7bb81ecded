"""The SQLite tables under a journal, and how to read them when the file is damaged.

SQLite does not notice changed bytes, so each record ends in a checksum of its other fields.
"""

import atexit
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

import pyarrow as pa

TABLES = (
    "CREATE TABLE run (provenance TEXT, published INTEGER, overwrites INTEGER, base TEXT, checksum INTEGER)",
    """CREATE TABLE segments (combination INTEGER, start INTEGER, deals INTEGER, wins INTEGER,
       unknown INTEGER, rows BLOB, checksum INTEGER, PRIMARY KEY (combination, start))""",
)
# Damage shows as any of these: SQLite's messages may quote bad bytes, and a bad length is allocated.
DAMAGE = (sqlite3.Error, pa.ArrowException, OSError, UnicodeDecodeError, MemoryError)

_LOCK_SECONDS = 60
_PAGE_COUNT_AT = 28  # in SQLite's header; if its four bytes are zero, SQLite goes by the file's length


def sqlite_uri(path: PurePath, mode: str) -> str:
    """Unlike `as_uri`, this keeps a UNC server in the path, as SQLite refuses a URI that names a host."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if name.startswith('/') else '/'}{name}?mode={mode}"


def connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = sqlite_uri(path.absolute(), mode)
    return sqlite3.connect(uri, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)


@cache
def readable_copy(path: Path, size: int, modified: int) -> Path:
    """SQLite refuses a file that is shorter than its header says. This makes a copy that it will read.

    The size and time are only there to tell the cache when the file has changed.
    """
    folder = mkdtemp(prefix="solistats-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = shutil.copyfile(path, Path(folder, path.name))
    with copy.open("r+b") as stream:
        stream.seek(_PAGE_COUNT_AT)
        stream.write(bytes(4))
    return copy


def tables_in(database: sqlite3.Connection) -> tuple[str, ...]:
    return tuple(sql for (sql,) in database.execute("SELECT sql FROM sqlite_master WHERE type = 'table'"))


def _checksum(fields: Sequence[Any]) -> int:
    checksum = 0
    for field in fields:
        checksum = zlib.crc32(field if isinstance(field, bytes) else f"{field!a},".encode(), checksum)
    return checksum


def insert(database: sqlite3.Connection, table: str, *fields: Any) -> None:
    query = f"INSERT OR REPLACE INTO {table} VALUES ({'?, ' * len(fields)}?)"
    database.execute(query, (*fields, _checksum(fields)))


def is_intact(record: Sequence[Any] | None) -> bool:
    return record is not None and len(record) > 1 and record[-1] == _checksum(record[:-1])


def readable_segments(database: sqlite3.Connection) -> Iterator[tuple[Any, ...]]:
    """Every segment's record that SQLite can still fetch. Each is fetched alone, so damage costs no other."""
    numbers: set[int] = set()
    for way in ("NOT INDEXED", "ORDER BY combination, start"):  # the table and its index both list them
        with suppress(*DAMAGE):
            numbers.update(each for (each,) in database.execute(f"SELECT rowid FROM segments {way}"))
    # A listing that breaks off loses the last number that it had read.
    for number in numbers | {1, min(max(numbers, default=0) + 1, 2**62)}:
        try:
            yield from database.execute("SELECT * FROM segments WHERE rowid = ?", (number,)).fetchall()
        except DAMAGE:
            continue


def rows_to_bytes(rows: pa.Table) -> bytes:
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, rows.schema, options=options) as writer:
        writer.write_table(rows)
    return sink.getvalue().to_pybytes()


def rows_from_bytes(stored: bytes) -> pa.Table:
    return pa.ipc.open_stream(stored, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()
