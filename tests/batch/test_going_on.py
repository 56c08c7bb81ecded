"""Going on from rows that a changed plug-in played, from a cut-off run, and in a read-only folder."""

import errno
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from filelock import FileLock

from solistats import analysis
from solistats.engine import InputError, replay, simulate, verify
from solistats.engine.batch import study
from solistats.engine.results.journal import Journal, Run
from solistats.engine.results.parquet import ResultsFile

PLAYER = """
from pathlib import Path
WEIGHTS = Path(__file__).with_name("weights").read_text()
class Silent:
    def choose(self, view):
        return "draw" if len(view.stock) > int(WEIGHTS) else None
class Declared(Silent):
    version = WEIGHTS
class Set(Silent):
    def __init__(self, size):
        self.size = size
    @property
    def version(self):
        return self.size
"""


@pytest.fixture
def play(tmp_path):
    (tmp_path / "net.py").write_text(PLAYER)

    def play(name, weights, deals, out="run.parquet", **options):
        (tmp_path / "weights").write_text(weights)
        player = f"{tmp_path / 'net.py'}:{name}"
        return simulate(player=player, deals=deals, workers=1, out=tmp_path / out, **options)

    return play


def unfinished(path):
    """The file's rows as an unfinished run, in records of fifty."""
    finished = ResultsFile(path)
    (rows,) = finished.read(0)
    with (
        closing(Journal(path.with_name(path.name + ".partial"), create=True)) as journal,
        journal.transaction(),
    ):
        journal.set_run(Run(finished.provenance, 0, False, ""))
        for start in range(0, len(rows), 50):
            some = rows.slice(start, 50)
            journal.add(0, start + np.arange(len(some)), some)
    path.unlink()
    return journal.path


def test_a_retrained_plug_in_adds_nothing_to_the_old_rows(play):
    play("Silent", "0", 3)
    before = (path := play("Silent", "0", 5)).read_bytes()
    with pytest.raises(InputError, match="never mixed"):
        play("Silent", "12", 5)
    assert path.read_bytes() == before and not list(path.parent.glob("*.partial"))
    before = (partial := unfinished(path)).read_bytes()
    with pytest.raises(InputError, match=r"unfinished run .* never mixed"):
        play("Silent", "12", 9)
    assert partial.read_bytes() == before


def test_rows_without_a_fingerprint_go_on_if_they_are_still_played_so(play, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(study, "fingerprinted", lambda player, rules: dict.fromkeys(rules, player))
        unfinished(play("Silent", "0", 3))
    with pytest.raises(InputError, match=r"unfinished run .* differently: moves 4 \(stored: 8\)"):
        play("Silent", "12", 5)
    rows = analysis.load(path := play("Silent", "0", 5))
    assert list(rows.player_version.str.len()) == [12] * 5
    assert replay(4, file=path).matches_stored and verify(path, workers=1).checked == 5
    with pytest.raises(InputError, match="another player's rows"):
        play("Silent", "12", 5)


def test_a_declared_version_keeps_rows_apart(play, tmp_path):
    first = play("Declared", "0", 2)
    assert replay(1, file=first).matches_stored
    with pytest.raises(InputError, match="never mixed"):
        play("Declared", "12", 3)
    play("Declared", "12", 2, "next.parquet")
    play("Set(size=7)", "12", 2, "set.parquet")
    assert [each[12:-13] for each in analysis.summarize(tmp_path).player_version] == ["+0", "+12", "+7"]
    assert "player version" in replay(1, file=first).differences[-1]


def test_a_cut_off_run_keeps_its_whole_records(tmp_path, caplog, monkeypatch):
    def as_apples_sqlite(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.set_authorizer(lambda _, name, *__: sqlite3.SQLITE_IGNORE * (name == "writable_schema"))
        return database

    monkeypatch.setattr(sqlite3, "connect", as_apples_sqlite)
    path = simulate(deals=1000, workers=1, out=tmp_path / "run.parquet")
    rows = analysis.load(path)
    whole = (partial := unfinished(path)).read_bytes()
    partial.write_bytes(whole[:3000])
    with pytest.raises(InputError, match=r"cut off.*move it away"):
        simulate(deals=1000, out=path)
    partial.write_bytes(whole[: len(whole) * 2 // 3])
    with pytest.warns(analysis.PartialRunWarning):
        kept = len(analysis.load(partial))
    assert 500 <= kept < 700
    again = analysis.load(simulate(deals=1000, workers=1, out=path))
    assert again[:kept].equals(rows[:kept]) and f"{kept} whole rows are kept" in caplog.text
    assert again.drop(columns="seconds").equals(rows.drop(columns="seconds"))


def test_a_finished_run_can_be_repeated_in_a_read_only_folder(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    path = simulate(deals=3, workers=1, out=tmp_path / "run.parquet")
    monkeypatch.setattr(FileLock, "acquire", refuse)
    assert simulate(deals=3, out=path) == path
    for more in ({"deals": 4}, {"deals": 3, "overwrite": True}):
        with pytest.raises(InputError, match=r"cannot write .* Read-only"):
            simulate(out=path, **more)
