"""Saved games come back as they were left, in every released format."""

import hashlib
import random
import sqlite3
import time
from contextlib import suppress

from solistats.cli.server.shelf import Dealt, Shelf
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
    shelf = Shelf(tmp_path / "games")
    table = shelf.take(shelf.code_of_key("key")).table
    assert (table.game, table.undone) == (Game(3, draw=1).after("AD-F"), 2)
    table.play("AH-F")
    shelf.keep("CODE", table)
    assert shelf.take("CODE").table.turns == [["AD-F"], ["AH-F"]]


def test_whatever_is_done_comes_back(tmp_path):
    shelf, rng, table = Shelf(tmp_path / "games"), random.Random(1), Table(Game(3))
    code = shelf.code_of_key(shelf.add(Dealt("deal=3", "3", table.start.rules)))
    moves = [lambda: table.play(str(rng.choice(table.game.legal_moves)))] * 6
    for _ in range(300):
        with suppress(InputError):
            rng.choice([*moves, table.undo, table.undo, table.redo, table.redo, table.restart])()
            shelf.keep(code, table)
        kept = shelf.take(code).table
        assert (kept.turns, kept.played) == (table.turns, table.played)
    twin = shelf.take(shelf.code_of_key(shelf.copy(code))).table
    assert (twin.turns, twin.undone) == (table.turns, 0)
