"""Judging every game of a log, on the workers, into one file. A journal lets a stopped run resume."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from solistats.engine.batch.dispatch import map_unordered
from solistats.engine.batch.pool import Pool, open_pool
from solistats.engine.batch.progress import progress_bar
from solistats.engine.errors import InputError, RunError, notes
from solistats.engine.formats.tables.logs import Log
from solistats.engine.judging.stored.hidden_journal import hidden_journal
from solistats.engine.judging.stored.logged_games import Examiner, LoggedGame
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.journal import Journal
from solistats.engine.results.parquet import in_groups
from solistats.engine.results.provenance import Combination, PlayerRecord, Provenance, product_version
from solistats.engine.results.reviews import PEOPLE
from solistats.engine.results.whole_files import check_name, drafting, file_hash, sole_writer
from solistats.engine.rules.rules import Rules

_METADATA_KEY = b"solistats.log"
_JUDGED = [
    *(each for each in ALL_COLUMNS if each.name != "proved_best"),
    ("legal", pa.bool_()),
    ("illegal_at", pa.int32()),
    ("reason", pa.string()),
    ("winnable", pa.bool_()),
    ("lost_at", pa.int32()),
    ("instead", pa.string()),
    ("kept", pa.list_(pa.list_(pa.string()))),
    ("mistake", pa.string()),
    ("notation", pa.string()),
    ("automatic", pa.int32()),
    ("amateur_wins", pa.list_(pa.int32())),
]
_GRADED = [("fair_win_rate", pa.float64()), ("grade", pa.string()), ("graded_by", pa.string())]
_GROUP = 2000  # rows
_MOST_FOR_AMATEUR = 1000  # games, evenly spaced, that `amateur` plays too


def judge_log(
    source: Path,
    out: Path,
    examiner: Examiner,
    rules: Rules,
    workers: int | None,
    scheduler: str | None,
    overwrite: bool,
    progress: bool,
) -> None:
    """Judge the log at `source` and write `out`. `rules` are for the games that name none of their own."""
    check_name(out)
    log, contents = Log(source), file_hash(source)
    if out.exists() and out.samefile(source):
        raise InputError(f"{out} is the log itself; choose another --out")
    job = hashlib.sha256(f"{product_version()} {contents} {examiner}".encode()).hexdigest()
    options = {name: str(value) for name, value in vars(examiner).items()}
    people = Combination(rules, PlayerRecord(PEOPLE, product_version(), options, False))
    solver = examiner.solver_for(rules)
    wanted = Provenance((people,), f"log {contents[:12]}", 0, log.rows, solver.node_limit, "check")
    schema = pa.schema(_JUDGED + _GRADED * examiner.grades)
    memory = solver.memory_needed(rules)
    with sole_writer(out):
        if out.exists() and not overwrite:
            if _job_of(out) != job:
                raise InputError(f"{out} exists; choose another --out, or replace it with --overwrite")
            notes.info("Nothing new to check: %s already has these games.", out)
            return
        with (
            open_pool(workers, scheduler or None, memory) as pool,
            hidden_journal(out, wanted, overwrite) as journal,
        ):
            _examine(log, examiner, pool, journal, schema, progress)
            pool.close()
            first_reason = next(journal.read(0))["reason"][0]
            if is_any_legal := any(any(rows["legal"].to_pylist()) for rows in journal.read(0)):
                _publish(log, journal, schema, out, job)
    if not is_any_legal:
        raise InputError(
            f"{source} has no row that can be read as a legal game; in the first, {first_reason}"
        )


def _pieces(log: Log) -> Iterator[tuple[pa.Table, list[dict[str, Any]]]]:
    count = 0
    for rows, entries in log.pieces(_GROUP):
        if (count := count + len(rows)) > log.rows:
            break
        yield rows, entries
    if count != log.rows:
        raise RunError(f"{log.path} changed while it was being checked")


def _examine(
    log: Log, examiner: Examiner, pool: Pool, journal: Journal, schema: pa.Schema, progress: bool
) -> None:
    """Judge the games that the journal lacks, and add their rows to it."""
    stride, is_done = -(-log.rows // _MOST_FOR_AMATEUR), np.zeros(log.rows, bool)
    for segment in journal.segments():
        is_done[segment.start : segment.end] = True
    games = (
        LoggedGame(entry, place, place % stride == 0)
        for place, entry in enumerate(chain.from_iterable(entries for _, entries in _pieces(log)))
        if not is_done[place]
    )
    with progress_bar(log.rows, int(is_done.sum()), "games", progress) as bar:
        for batch in map_unordered(pool, examiner, games, lambda game: f"row {game.place + 1}"):
            places, rows = np.array([game.place for _, game, _ in batch]), [row for *_, row in batch]
            with journal.transaction():
                journal.add(0, places, pa.Table.from_pylist(rows, schema))
            bar.update(len(batch))


def _publish(log: Log, journal: Journal, ours: pa.Schema, path: Path, job: str) -> None:
    """Write the log's columns, then ours. A log column whose name clashes gets the prefix `logged_`."""
    kept = {}
    for name in log.schema.names:
        new_name = name
        while new_name.lower() in {*ours.names, *ALL_COLUMNS.names} or (
            new_name != name and new_name in log.schema.names
        ):
            new_name = f"logged_{new_name}"
        kept[name] = log.schema.field(name).with_name(new_name)
    schema = pa.schema([*kept.values(), *ours], {_METADATA_KEY: job})
    with (
        drafting(path) as draft,
        pq.ParquetWriter(draft, schema, compression="zstd", write_page_checksum=True) as writer,
    ):
        logged = in_groups((rows for rows, _ in _pieces(log)), _GROUP)
        for theirs, rows in zip(logged, in_groups(journal.read(0), _GROUP), strict=True):
            writer.write_table(pa.table([*theirs.columns, *rows.columns], schema))


def _job_of(path: Path) -> str | None:
    """The hash of the log and options that a checked log was made from."""
    with suppress(OSError, ValueError, pa.ArrowException):
        return (pq.read_schema(path).metadata or {}).get(_METADATA_KEY, b"").decode()
    return None
