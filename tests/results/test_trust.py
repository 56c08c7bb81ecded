"""Stored results that something else has touched: damaged, sorted, swapped, or in the way."""

import random
import shutil
import sqlite3
from concurrent.futures import Future
from contextlib import closing, suppress
from pathlib import PureWindowsPath

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from solistats.engine.api import simulating
from solistats.engine.api.simulating import simulate
from solistats.engine.batch.deals import Numbered
from solistats.engine.errors import InputError, RunError
from solistats.engine.results.journal_records import sqlite_uri
from solistats.engine.results.store import open_results
from solistats.engine.results.whole_files import journal_path


class InProcess:
    size = 1

    def submit(self, task):
        future = Future()
        future.set_result(task())
        return future

    def collect(self, future):
        return future.result()

    def close(self):
        pass


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(simulating, "open_pool", lambda *_: closing(InProcess()))
    monkeypatch.setattr("os.fsync", lambda _: None)
    return tmp_path / "a ?#%41.parquet"


def run(out, deals, **options):
    return simulate(deals=deals, out=out, progress=False, **options)


def stop(out, deals, **options):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("solistats.engine.results.parquet.add_checksum", lambda *_: 1 / 0)
        run(out, deals, **options)


def rows(path):
    results = open_results(path)
    pieces = [piece for each in range(len(results.provenance.combinations)) for piece in results.read(each)]
    return [row for piece in pieces for row in piece.drop_columns("seconds").to_pylist()]


def flips(content, count):
    used = [place for place, byte in enumerate(content) if byte]
    chance = random.Random(0)
    for place in chance.sample(used, count):
        damaged = bytearray(content)
        damaged[place] ^= 1 << chance.randrange(8)
        yield damaged


def change(out, *statements):
    with closing(sqlite3.connect(journal_path(out))) as journal, journal:
        for statement in statements:
            journal.execute(statement)


def make_old(out):
    """Turn a journal into one of version 1.0."""
    columns = ("run DROP checksum", "run DROP base", "segments DROP checksum")
    change(out, *(f"ALTER TABLE {each}" for each in columns))


def test_an_old_journal_extends_its_file_and_drops_a_segment_that_is_wrong(out, caplog):
    right = rows(run(out.with_name("other.parquet"), 9))
    run(out, 3)
    stop(out, 9)
    make_old(out)
    assert open_results(out).partial and rows(out) == right
    change(out, "UPDATE segments SET wins = 99 WHERE start = 3")
    assert rows(out) == right[:3]
    assert rows(run(out, 9)) == right and not caplog.text


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("deals", [4, 12])
def test_a_stale_journal_loses_no_row(out, deals, is_old):
    other = run(out.with_name("other.parquet"), deals)
    stop(out, 8)
    if is_old:
        make_old(out)
    shutil.copy(other, out)
    assert not open_results(out).partial
    run(out, 8)
    assert pq.read_table(out)["seed"].to_pylist() == list(range(max(8, deals)))
    assert pq.read_table(out)[:deals].to_pylist() == pq.read_table(other).to_pylist()
    assert not journal_path(out).exists()


def test_another_study_beside_a_journal_is_kept(out):
    stop(out, 3)
    shutil.copy(run(out.with_name("other.parquet"), 2, draw=1), out)
    with pytest.raises(InputError, match="not the file"):
        run(out, 3)
    assert len(rows(out)) == 2 and journal_path(out).exists()


def test_a_file_that_arrives_during_the_run_is_kept(out, monkeypatch):
    other = run(out.with_name("other.parquet"), 9)
    monkeypatch.setattr(InProcess, "close", lambda _: shutil.copy(other, out))
    with pytest.raises(RunError, match="changed during"):
        run(out, 3)
    assert len(rows(out)) == 9


def test_a_flipped_bit_in_a_finished_file_is_named(out):
    right = rows(run(out, 5))
    for damaged in flips(out.read_bytes(), 300):
        out.write_bytes(damaged)
        try:
            assert rows(out) == right
        except InputError as error:
            assert out.name in str(error)


def test_a_flipped_bit_in_a_journal_is_never_wrong_data(out):
    right = rows(run(out.with_name("other.parquet"), 4))
    stop(out, 4)
    for damaged in flips(journal_path(out).read_bytes(), 40):
        out.unlink(missing_ok=True)
        journal_path(out).write_bytes(damaged)
        with suppress(InputError):
            early = rows(out)
            assert early == right[: len(early)]
        with suppress(InputError):
            assert rows(run(out, 4)) == right


@pytest.mark.parametrize("damage", ["start = 40", "deals = 2", "wins = 7", "rows = substr(rows, 2)"])
def test_a_damaged_segment_is_played_again(out, damage):
    stop(out, 4)
    right = rows(out)
    change(out, f"UPDATE segments SET {damage} WHERE start = 0")
    assert rows(run(out, 4)) == right


@pytest.mark.parametrize("options", [{}, {"numbering": "pysolfc"}, {"deals": [5, 3, 8, 1]}])
def test_a_sorted_file_is_read_by_its_keys_and_not_extended(out, options):
    options = {"deals": 4, "draw": [1, 3], "player": "exhaustive", "node_limit": 20} | options
    right = rows(run(out, **options))
    pq.write_table(pq.read_table(out).take(pa.array([7, 2, 5, 0, 3, 6, 1, 4])), out, row_group_size=3)
    assert rows(out) == [right[place] for place in (2, 0, 3, 1, 7, 5, 6, 4)]
    with pytest.raises(InputError, match="sorted"):
        run(out, **options | {"node_limit": 40})
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("deals", [2, 3])
def test_a_numbering_that_now_gives_other_cards_is_refused(out, deals, monkeypatch):
    with monkeypatch.context() as earlier_release:
        deals_of = Numbered.__iter__
        earlier_release.setattr(
            Numbered,
            "__iter__",
            lambda self: (each._replace(deck=each.deck[::-1]) for each in deals_of(self)),
        )
        run(out, 2, numbering="pysolfc")
    with pytest.raises(InputError, match="has other cards than these pysolfc numbers give"):
        run(out, deals, numbering="pysolfc")


@pytest.mark.parametrize(
    "name", ["x.parquet.partial", "x.PARTIAL", "x.partial-journal", ".x.Lock", ".x.writing", "x.partial."]
)
def test_a_reserved_name_is_refused(out, name):
    with pytest.raises(InputError, match="choose another --out"):
        run(out.with_name(name), 1)
    assert not list(out.parent.iterdir())


@pytest.mark.parametrize("content", [b"x", b"PAR1" * 99, None])
def test_overwrite_keeps_what_is_not_a_journal(out, content):
    if content:
        journal_path(out).write_bytes(content)
    else:
        change(out, "CREATE TABLE run (miles)")
    before = journal_path(out).read_bytes()
    with pytest.raises(InputError, match="move it"):
        run(out, 1, overwrite=True)
    assert journal_path(out).read_bytes() == before


def test_the_file_and_its_folder_reach_the_disk_before_the_journal_goes(out, monkeypatch):
    seen = []
    monkeypatch.setattr("os.fsync", lambda _: seen.append((out.exists(), journal_path(out).exists())))
    run(out, 1)
    assert seen == [(False, True), (True, True)]


def test_windows_paths_name_no_host():
    assert sqlite_uri(PureWindowsPath(r"\\host\share\a#%"), "rw") == "file:////host/share/a%23%25?mode=rw"
    assert sqlite_uri(PureWindowsPath(r"C:\a b"), "rw") == "file:///C:/a%20b?mode=rw"
