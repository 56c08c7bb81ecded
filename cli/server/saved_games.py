"""Where games are kept between moves, so that none depends on a connection or on the server's staying up.

A game's turns are those in `games.turns`, where the first format kept them all, overlaid by its rows in
`turns`. So a move writes one row, however long the game is.
"""

import hashlib
import json
import secrets
import sqlite3
import time
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from solistats.cli.server import limits
from solistats.engine import Game, InputError, Rules, Table

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that could be taken for another
_CODE_LENGTH = 10
# No game expires. The column `expires` holds the time of the last move plus this, as it always has.
_EXPIRES_OFFSET = 30 * 24 * 3600

# A home folder may be on a network disk, where WAL does not work. Leaving WAL takes in what its file holds.
_SCHEMA = """
PRAGMA journal_mode = TRUNCATE;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS games (
    code TEXT PRIMARY KEY, key_hash TEXT UNIQUE, address TEXT, deal TEXT, rules TEXT,
    turns TEXT DEFAULT '[]', played INTEGER DEFAULT 0, expires REAL
);
CREATE INDEX IF NOT EXISTS by_expiry ON games (expires);
CREATE TABLE IF NOT EXISTS turns (
    code TEXT REFERENCES games ON DELETE CASCADE, number INTEGER, moves TEXT, PRIMARY KEY (code, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS departures (
    code TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, gone_to TEXT REFERENCES games ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS by_destination ON departures (gone_to);
"""


class Dealt(NamedTuple):
    address: str  # the query that deals it again
    deal: str
    rules: Rules


class Kept(NamedTuple):
    table: Table
    address: str
    last_played: float


class Shelf:
    """A game has a *code*, to watch it by, and a *key*, to play it by. Only the key's hash is kept."""

    def __init__(self, path: Path) -> None:
        self.in_use: Container[str] = ()  # the codes of the games that somebody is at
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._games = sqlite3.connect(path)
            self._games.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep games in {path}: {getattr(error, 'strerror', error)}") from None

    def add(self, dealt: Dealt) -> str:
        """Returns the new game's key."""
        rules, expires = json.dumps(dealt.rules.as_columns), time.time() + _EXPIRES_OFFSET
        with self._games:
            code, key = self._make_room()
            self._games.execute(
                "INSERT INTO games (code, key_hash, address, deal, rules, expires) VALUES (?, ?, ?, ?, ?, ?)",
                [code, _hashed(key), dealt.address, dealt.deal, rules, expires],
            )
        return key

    def copy(self, code: str) -> str:
        """A second game like this one, with all its turns played. Returns its key."""
        turns = self._turns(code)
        with self._games:
            twin, key = self._make_room()
            self._games.execute(
                "INSERT INTO games SELECT ?, ?, address, deal, rules, ?, ?, expires FROM games WHERE code=?",
                [twin, _hashed(key), json.dumps(turns), len(turns), code],
            )
        return key

    def _make_room(self) -> tuple[str, str]:
        """A code and a key for one more game. At the limit, the oldest game without a move gives way."""
        if self._games.execute("SELECT count(*) FROM games").fetchone()[0] >= limits.MOST_GAMES:
            unplayed = self._games.execute(
                "SELECT code FROM games WHERE turns = '[]' AND code NOT IN (SELECT code FROM turns) "
                "ORDER BY expires"
            ).fetchall()
            oldest = next((code for (code,) in unplayed if code not in self.in_use), None)
            if oldest is None:
                raise InputError(
                    f"this server is full, at {limits.MOST_GAMES:,} games, and deletes none that was played; "
                    "for more, start it with --games and a new file"
                )
            self._games.execute("DELETE FROM games WHERE code = ?", [oldest])
        return "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH)), secrets.token_urlsafe()

    def code_of_key(self, key: str) -> str | None:
        return self._code_where("key_hash", _hashed(key))

    def code_as_typed(self, typed: str) -> str | None:
        """The game that this one's player is at now."""
        code = self._code_where("code", "".join(letter for letter in typed.upper() if letter.isalnum()))
        gone = self._games.execute("SELECT gone_to FROM departures WHERE code = ?", [code]).fetchone()
        return gone[0] if gone else code

    def _code_where(self, column: str, value: str) -> str | None:
        query = f"SELECT code FROM games WHERE {column} = ?"
        found = self._games.execute(query, [value]).fetchone()
        return found[0] if found else None

    def note_arrival(self, code: str, left: str | None) -> None:
        """A player has come to this game. Every code that led to the one they `left` now leads here."""
        with self._games:
            if left:
                self._games.execute("UPDATE departures SET gone_to = ? WHERE gone_to = ?", [code, left])
                self._games.execute("REPLACE INTO departures VALUES (?, ?)", [left, code])
            self._games.execute("DELETE FROM departures WHERE code = ?", [code])

    def take(self, code: str) -> Kept:
        query = "SELECT address, deal, rules, played, expires FROM games WHERE code = ?"
        try:
            address, deal, rules, played, expires = self._games.execute(query, [code]).fetchone()
            start = Game.from_text(deal, variant=Rules.from_columns(json.loads(rules)))
            return Kept(Table(start, self._turns(code), played), str(address), expires - _EXPIRES_OFFSET)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise InputError("that saved game is damaged, and cannot be opened") from None

    def _turns(self, code: str) -> list[list[str]]:
        turns = json.loads(
            self._games.execute("SELECT turns FROM games WHERE code = ?", [code]).fetchone()[0]
        )
        later = "SELECT number, moves FROM turns WHERE code = ? ORDER BY number"
        for number, moves in self._games.execute(later, [code]):
            turns[number - 1 :] = [moves.split()]
        return turns

    def keep(self, code: str, table: Table) -> None:
        """After any one change. With nothing to redo, the last turn is new, or is written again."""
        with self._games:
            if not table.undone:
                self._games.execute("DELETE FROM turns WHERE code = ? AND number >= ?", [code, table.played])
                self._games.execute(
                    "INSERT INTO turns VALUES (?, ?, ?)", [code, table.played, " ".join(table.last_turn)]
                )
            self._games.execute(
                "UPDATE games SET played = ?, expires = ? WHERE code = ?",
                [table.played, time.time() + _EXPIRES_OFFSET, code],
            )

    def close(self) -> None:
        self._games.close()


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
