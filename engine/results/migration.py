"""Opening an unfinished run of version 1.0, whose journal has no checksums and no hash of its base file.

It is copied into today's tables as it is opened, so no other module knows of the older ones.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

from solistats.engine.errors import InputError
from solistats.engine.results.columns import count_outcome, schema_of
from solistats.engine.results.foreign.row_keys import are_in_order
from solistats.engine.results.journal_records import (
    DAMAGE,
    TABLES,
    insert,
    readable_segments,
    rows_from_bytes,
)
from solistats.engine.results.parquet import ResultsFile
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.whole_files import file_hash

OLD_RUN_TABLE = "CREATE TABLE run (provenance TEXT, published INTEGER, overwrites INTEGER)"


def migrated(old: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """A temporary database with the run, and each segment that agrees with its own rows."""
    run = old.execute("SELECT * FROM run").fetchone()
    if not run or not isinstance(run[1], int):
        raise sqlite3.DatabaseError("its settings are damaged")
    provenance, new = Provenance.from_json(run[0], path), sqlite3.connect("", isolation_level=None)
    for table in TABLES:
        new.execute(table)
    insert(new, "run", *run, _base(path.with_suffix(""), provenance, run[1]))
    for record in readable_segments(old):
        with suppress(*DAMAGE, TypeError, ValueError):
            combination, start, *counts, stored = record
            rows = rows_from_bytes(stored)
            rows.validate(full=True)
            if (
                combination in range(len(provenance.combinations))
                and rows.schema == schema_of(provenance)
                and counts == [len(rows), count_outcome(rows, "won"), count_outcome(rows, "unknown")]
                and are_in_order(rows, provenance, start)
            ):
                insert(new, "segments", *record)
    return new


def _base(out: Path, run: Provenance, published: int) -> str:
    """The hash of the finished file, if its metadata fits the file that the run set out to extend."""
    with suppress(InputError):
        stored = ResultsFile(out).provenance
        if stored.is_same_study(run) and stored.deals == published and stored.node_limit <= run.node_limit:
            return file_hash(out)
    return ""
