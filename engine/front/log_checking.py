"""`check_log`: judging every game of a log, on the workers, into one file."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from tqdm import tqdm

from solistats.engine.batch.errands import items_at_once, run_errands
from solistats.engine.batch.pool import Pool, open_pool
from solistats.engine.batch.resume import sole_writer
from solistats.engine.errors import InputError, RunError, notes
from solistats.engine.formats.logs import Log
from solistats.engine.formats.typed_lines import Notation, check_notation
from solistats.engine.front.grading import check_grader
from solistats.engine.front.logged_games import Examiner
from solistats.engine.game.settings import AnySettings
from solistats.engine.game.sweeps import one_combination
from solistats.engine.game.variants import Passes, Variant, choose_rules
from solistats.engine.options import FilePath, as_text, file_path, flag
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import chosen_node_limit
from solistats.engine.results.disk import check_name, drafting, fingerprint
from solistats.engine.results.provenance import product_version
from solistats.engine.results.rows import ALL_COLUMNS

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
    named = None if variant is None else choose_rules(variant, None, None, None)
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
    job = hashlib.sha256(f"{product_version()} {fingerprint(source)} {examiner}".encode()).hexdigest()
    with sole_writer(path):
        if path.exists() and not overwrite:
            if _job_of(path) != job:
                raise InputError(f"{path} exists; choose another --out, or replace it with --overwrite")
            notes.info("Nothing new to check: %s already has these games.", path)
            return path
        address = scheduler and as_text("scheduler", scheduler)
        pool = open_pool(workers, address, Exhaustive(node_limit=limit).memory_needed(rules))
        unfinished = path.with_name(f".{path.name}.checking")
        try:
            with closing(pool), closing(_Answers(unfinished, job)) as answers:
                _examine(games, examiner, pool, answers, progress)
                pool.close()
                _publish(games, answers, pa.schema(_JUDGED + _GRADED * examiner.grades), path, job)
            unfinished.unlink()
        except (OSError, sqlite3.Error) as error:
            raise RunError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from None
        except (KeyboardInterrupt, RunError) as error:
            error.add_note("The games that were judged are kept. Run the same command again to go on.")
            raise
    return path


class _Answers:
    """The rows that have been judged, on the disk. Another job's, or a damaged file's, are dropped."""

    def __init__(self, path: Path, job: str) -> None:
        self._database = sqlite3.connect(path)
        with suppress(sqlite3.DatabaseError):
            is_sound = self._database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            if is_sound and self._database.execute("SELECT * FROM job").fetchall() == [(job,)]:
                return
        self.close()
        path.unlink(missing_ok=True)
        self._database = sqlite3.connect(path)
        with self._database:
            self._database.execute("CREATE TABLE answers (place INTEGER PRIMARY KEY, answer TEXT)")
            self._database.execute("CREATE TABLE job (hash TEXT)")
            self._database.execute("INSERT INTO job VALUES (?)", [job])

    def add(self, answers: list[tuple[int, dict[str, Any]]]) -> None:
        with self._database:
            rows = ((place, json.dumps(answer)) for place, answer in answers)
            self._database.executemany("INSERT INTO answers VALUES (?, ?)", rows)

    def among(self, places: range) -> dict[int, str]:
        query = "SELECT * FROM answers WHERE place >= ? AND place < ? ORDER BY place"
        return dict(self._database.execute(query, [places.start, places.stop]))

    def count(self) -> int:
        return self._database.execute("SELECT count(*) FROM answers").fetchone()[0]

    def close(self) -> None:
        self._database.close()


def _numbered(games: Log, size: int) -> Iterator[tuple[range, pa.Table, list[dict[str, Any]]]]:
    places = range(0)
    for rows, entries in games.pieces(size):
        places = range(places.stop, places.stop + len(rows))
        yield places, rows, entries
    if places.stop != games.rows:
        raise RunError(f"{games.path} changed while it was being checked")


def _examine(games: Log, examiner: Examiner, pool: Pool, answers: _Answers, progress: bool) -> None:
    stride = -(-games.rows // _MOST_RIVALLED)
    with tqdm(
        total=games.rows, initial=answers.count(), unit=" games", smoothing=0.05, disable=not progress or None
    ) as bar:
        for places, _, entries in _numbered(games, items_at_once(pool)):
            done = answers.among(places)
            waiting = [place for place in places if place not in done]
            items = [(entries[place - places.start], place % stride == 0) for place in waiting]
            for found in run_errands(pool, examiner, items, [f"row {place + 1}" for place in waiting]):
                answers.add([(waiting[index], answer) for index, answer in found])
                bar.update(len(found))


def _publish(games: Log, answers: _Answers, ours: pa.Schema, path: Path, job: str) -> None:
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
        for places, rows, _ in _numbered(games, _GROUP):
            judged = pa.Table.from_pylist(list(map(json.loads, answers.among(places).values())), ours)
            writer.write_table(pa.table([*rows.columns, *judged.columns], schema))


def _job_of(path: Path) -> str | None:
    with suppress(OSError, ValueError, pa.ArrowException):
        return (pq.read_schema(path).metadata or {}).get(_METADATA_KEY, b"").decode()
    return None
