"""Saved games come back as they were left, in every released format."""

import hashlib
import random
import shutil
import sqlite3
import time
from contextlib import closing, suppress

import pytest

from solistats.cli.server import limits
from solistats.cli.server.saved_games import Dealt, SavedGames
from solistats.engine import Game, InputError, Table

FIRST_FORMAT = """
CREATE TABLE games (
    code TEXT PRIMARY KEY, key_hash TEXT UNIQUE, address TEXT, deal TEXT, rules TEXT,
    turns TEXT DEFAULT '[]', played INTEGER DEFAULT 0, expires REAL
)"""
RULES = '{"variant": "klondike", "draw": 1, "passes": null, "worry_back": true, "rules": "opposite-colour/run/king/face-down/standard"}'


def test_a_game_in_the_first_format_opens_and_goes_on(tmp_path):
    with sqlite3.connect(tmp_path / "games") as games:
        games.execute(FIRST_FORMAT)
        row = [hashlib.sha256(b"key").hexdigest(), RULES, '[["AD-F"], ["draw"], ["draw"]]', time.time() + 99]
        games.execute("INSERT INTO games VALUES ('CODE', ?, 'deal=3', '3', ?, ?, 1, ?)", row)
    saved = SavedGames(tmp_path / "games")
    table = saved.load(saved.code_of_key("key")).table
    assert (table.game, table.undone) == (Game(3, draw=1).after("AD-F"), 2)
    table.play("AH-F")
    saved.save("CODE", table)
    assert saved.load("CODE").table.turns == [["AD-F"], ["AH-F"]]


def test_an_old_game_that_is_only_in_the_write_ahead_log_is_kept(tmp_path):
    (tmp_path / "running").mkdir()
    with closing(sqlite3.connect(tmp_path / "running/games", isolation_level=None)) as games:
        games.execute("PRAGMA journal_mode = WAL")
        games.execute(FIRST_FORMAT)
        row = [hashlib.sha256(b"key").hexdigest(), RULES, '[["AD-F"]]']
        games.execute("INSERT INTO games VALUES ('CODE', ?, 'deal=3', '3', ?, ?, 1, 0)", row)
        killed = shutil.copytree(tmp_path / "running", tmp_path / "killed")
    assert b"CODE" not in (killed / "games").read_bytes()
    with closing(SavedGames(killed / "games")) as saved:
        saved.add(Dealt("deal=3", "3", Game(3).rules))
        assert saved.load(saved.code_of_key("key")).table.turns == [["AD-F"]]
        assert not list(killed.glob("*-wal"))


def test_at_the_limit_only_a_game_with_no_move_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_GAMES", 2)
    saved, table = SavedGames(tmp_path / "games"), Table(Game(3))
    keys = [saved.add(dealt := Dealt("deal=3", "3", table.start.rules)) for _ in range(2)]
    for change in (lambda: table.play("draw"), table.undo):  # it can still be redone
        change()
        saved.save(saved.code_of_key(keys[0]), table)
    keys.append(saved.add(dealt))
    saved.copy(saved.code_of_key(keys[0]))
    with pytest.raises(InputError, match="full, at 2 games"):
        saved.add(dealt)
    assert [bool(saved.code_of_key(key)) for key in keys] == [True, False, False]


def test_whatever_is_done_comes_back(tmp_path):
    saved, rng, table = SavedGames(tmp_path / "games"), random.Random(1), Table(Game(3))
    code = saved.code_of_key(saved.add(Dealt("deal=3", "3", table.start.rules)))
    moves = [lambda: table.play(str(rng.choice(table.game.legal_moves)))] * 6
    for _ in range(300):
        with suppress(InputError):
            rng.choice([*moves, table.undo, table.undo, table.redo, table.redo, table.restart])()
            saved.save(code, table)
        kept = saved.load(code).table
        assert (kept.turns, kept.played, kept.before_restart) == (
            table.turns,
            table.played,
            table.before_restart,
        )
    twin = saved.load(saved.code_of_key(saved.copy(code))).table
    assert (twin.turns, twin.undone) == (table.turns, 0)
