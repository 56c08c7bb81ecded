"""`check_log`: judging every game of a log, on the workers, into one file."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from tqdm import tqdm

from solistats.engine.batch.errands import items_at_once, run_errands
from solistats.engine.batch.pool import Pool, open_pool
from solistats.engine.batch.resume import keeping_work, sole_writer, take_up_log
from solistats.engine.errors import InputError, RunError, notes
from solistats.engine.formats.moves.typed_lines import Notation, check_notation
from solistats.engine.formats.tables.logs import Log
from solistats.engine.judging.grading import check_grader
from solistats.engine.judging.stored.logged_games import Examiner
from solistats.engine.options import FilePath, as_text, file_path, flag
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import chosen_node_limit
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.disk import check_name, drafting, fingerprint, journal_path
from solistats.engine.results.journal import Journal
from solistats.engine.results.provenance import Combination, PlayerRecord, Provenance, product_version
from solistats.engine.results.reviews import PEOPLE
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.sweeps import one_combination
from solistats.engine.rules.variants import Passes, Variant, choose_rules, name_or_rules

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
_MOST_RIVALLED = 1000  # games, evenly spaced, that `amateur` plays too


def check_log(
    log: FilePath,
    *,
    out: FilePath | None = None,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    node_limit: int | None = None,
    notation: Notation | None = None,
    grade: bool = False,
    graded_by: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Path:
    """Judge each game as `check` does, and return the path of a file with a row for each."""
    check_notation(notation)
    rules, limit = choose_rules(variant, draw, passes, worry_back, set), chosen_node_limit(node_limit)
    named = None if variant is None else name_or_rules(variant)
    grades = flag("grade", grade) or graded_by is not None
    check_grader(graded_by)
    examiner = Examiner(
        named, draw, passes, worry_back, one_combination(set), limit, notation, grades, graded_by
    )
    overwrite, progress, source = (
        flag("overwrite", overwrite),
        flag("progress", progress),
        file_path("--from", log),
    )
    path = Path("results", f"{source.stem}-checked.parquet") if out is None else file_path("--out", out)
    check_name(path)
    games = Log(source)
    if path.exists() and path.samefile(source):
        raise InputError(f"{path} is the log itself; choose another --out")
    contents = fingerprint(source)
    job = hashlib.sha256(f"{product_version()} {contents} {examiner}".encode()).hexdigest()
    options = {name: str(value) for name, value in vars(examiner).items()}
    judged = Combination(rules, PlayerRecord(PEOPLE, product_version(), options, False))
    wanted = Provenance((judged,), f"log {contents[:12]}", 0, games.rows, limit, "check")
    schema = pa.schema(_JUDGED + _GRADED * examiner.grades)
    with sole_writer(path):
        if path.exists() and not overwrite:
            if _job_of(path) != job:
                raise InputError(f"{path} exists; choose another --out, or replace it with --overwrite")
            notes.info("Nothing new to check: %s already has these games.", path)
            return path
        address = scheduler and as_text("scheduler", scheduler)
        unfinished = journal_path(path.with_name(f".{path.name}"))  # hidden, as it lacks the log's columns
        with (
            keeping_work(unfinished, path),
            closing(open_pool(workers, address, Exhaustive(node_limit=limit).memory_needed(rules))) as pool,
        ):
            take_up_log(unfinished, path, wanted, overwrite)
            with closing(Journal(unfinished)) as journal:
                _examine(games, examiner, pool, journal, schema, progress)
                pool.close()
                if not (fault := _why_all_are_bad(journal)):
                    _publish(games, journal, schema, path, job)
            unfinished.unlink()
    if fault:
        raise InputError(f"{source} has no row that can be read as a legal game; in the first, {fault}")
    return path


def _numbered(games: Log, size: int) -> Iterator[tuple[range, pa.Table, list[dict[str, Any]]]]:
    places = range(0)
    for rows, entries in games.pieces(size):
        places = range(places.stop, places.stop + len(rows))
        yield places, rows, entries
    if places.stop != games.rows:
        raise RunError(f"{games.path} changed while it was being checked")


def _examine(
    games: Log, examiner: Examiner, pool: Pool, journal: Journal, schema: pa.Schema, progress: bool
) -> None:
    stride, is_done = -(-games.rows // _MOST_RIVALLED), np.zeros(games.rows, bool)
    for segment in journal.segments(0):
        is_done[segment.start : segment.start + segment.deals] = True
    done = int(is_done.sum())
    with tqdm(
        total=games.rows, initial=done, unit=" games", smoothing=0.05, disable=not progress or None
    ) as bar:
        for places, _, entries in _numbered(games, items_at_once(pool)):
            waiting = [place for place in places if not is_done[place]]
            items = [(entries[place - places.start], place % stride == 0) for place in waiting]
            for found in run_errands(pool, examiner, items, [f"row {place + 1}" for place in waiting]):
                _keep(journal, [(waiting[index], answer) for index, answer in found], schema)
                bar.update(len(found))


def _keep(journal: Journal, judged: list[tuple[int, dict[str, Any]]], schema: pa.Schema) -> None:
    """Rows, with their places in the log. Each stretch of consecutive ones is a segment."""
    with journal.transaction():
        for _, stretch in groupby(enumerate(judged), lambda each: each[1][0] - each[0]):
            places, rows = zip(*(row for _, row in stretch), strict=True)
            journal.add(0, places[0], pa.Table.from_pylist(rows, schema))


def _why_all_are_bad(journal: Journal) -> str | None:
    """The first row's reason, unless some row is a legal game."""
    segments = journal.segments(0)
    if any(any(journal.rows(each)["legal"].to_pylist()) for each in segments):
        return None
    return journal.rows(segments[0])["reason"][0].as_py()


def _publish(games: Log, journal: Journal, ours: pa.Schema, path: Path, job: str) -> None:
    """A column of the log's that has the name of one of ours is kept as `logged_NAME`."""
    kept = {}
    for name in games.schema.names:
        new_name = name
        while new_name.lower() in {*ours.names, *ALL_COLUMNS.names} or (
            new_name != name and new_name in games.schema.names
        ):
            new_name = f"logged_{new_name}"
        kept[name] = games.schema.field(name).with_name(new_name)
    schema = pa.schema([*kept.values(), *ours], {_METADATA_KEY: job})
    with (
        drafting(path) as draft,
        pq.ParquetWriter(draft, schema, compression="zstd", write_page_checksum=True) as writer,
    ):
        pieces, judged = journal.read(journal.segments(0), games.rows), ours.empty_table()
        for _, rows, _ in _numbered(games, _GROUP):
            while len(judged) < len(rows):
                judged = pa.concat_tables([judged, next(pieces)])
            writer.write_table(pa.table([*rows.columns, *judged[: len(rows)].columns], schema))
            judged = judged[len(rows) :]


def _job_of(path: Path) -> str | None:
    with suppress(OSError, ValueError, pa.ArrowException):
        return (pq.read_schema(path).metadata or {}).get(_METADATA_KEY, b"").decode()
    return None
