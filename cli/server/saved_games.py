"""The SQLite file in which every move is saved, so that a game survives a lost connection or a restart.

A game's turns start as the JSON list in `games.turns`, which a copied game or an early release fills in. Each
row in the table `turns` then replaces that turn and all after it, so a move writes one row in any game.
The table `ready` holds the seeds that `ready_deals.py` has found, and that nobody has been dealt yet.
"""

import hashlib
import json
import secrets
import sqlite3
import time
from collections.abc import Container
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from solistats.cli.server import limits
from solistats.engine import Game, InputError, Rules, Table

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that could be taken for another
_CODE_LENGTH = 10
_RELEASE = version("solistats")
# No game expires. Despite its name, the column `expires` only records the last move's time, plus this.
_EXPIRES_OFFSET = 30 * 24 * 3600

# Write-ahead logging is turned off, as it does not work if the home folder is on a network disk.
# Turning it off merges in any log that is still there.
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
CREATE TABLE IF NOT EXISTS given_up (code TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS restarts (
    code TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, played INTEGER
);
CREATE TABLE IF NOT EXISTS ready (rules TEXT, kind TEXT, seed INTEGER, used REAL, UNIQUE (rules, seed));
"""


class Dealt(NamedTuple):
    address: str  # the URL query that deals the same game again
    deal: str
    rules: Rules
    from_pack: dict[str, Any] | None = None  # its number there, and any date, grade and pars


class SavedGame(NamedTuple):
    table: Table
    address: str
    last_played: float
    from_pack: dict[str, Any] | None


class SavedGames:
    """A game has a *code*, to watch it by, and a *key*, to play it by. Only the key's hash is stored."""

    def __init__(self, path: Path) -> None:
        self.in_use: Container[str] = ()  # the codes of the games that somebody is connected to
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._games = sqlite3.connect(path)
            self._games.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep games in {path}: {getattr(error, 'strerror', error)}") from None

    def add(self, dealt: Dealt) -> str:
        """Store a new game, and return its key."""
        rules = json.dumps(dealt.rules.as_columns | {"from_pack": dealt.from_pack})
        expires = time.time() + _EXPIRES_OFFSET
        with self._games:
            code, key = self._make_room()
            self._games.execute(
                "INSERT INTO games (code, key_hash, address, deal, rules, expires) VALUES (?, ?, ?, ?, ?, ?)",
                [code, _hashed(key), dealt.address, dealt.deal, rules, expires],
            )
        return key

    def copy(self, code: str) -> str:
        """Store a copy of a game with all its turns played, even the undone ones, and return its key."""
        turns = self._turns(code)
        with self._games:
            twin, key = self._make_room()
            self._games.execute(
                "INSERT INTO games SELECT ?, ?, address, deal, rules, ?, ?, expires FROM games WHERE code=?",
                [twin, _hashed(key), json.dumps(turns), len(turns), code],
            )
            self._games.execute("INSERT INTO given_up SELECT ? FROM given_up WHERE code = ?", [twin, code])
        return key

    def _make_room(self) -> tuple[str, str]:
        """Make a code and a key for a new game. At the limit, delete the oldest game that has no move."""
        if self._value("SELECT count(*) FROM games") >= limits.MOST_GAMES:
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
        return self._value("SELECT code FROM games WHERE key_hash = ?", _hashed(key))

    def code_as_typed(self, typed: str) -> str | None:
        """Look up a typed room code. If its player has moved on to another game, return that game's code."""
        code = self._value(
            "SELECT code FROM games WHERE code = ?", "".join(filter(str.isalnum, typed.upper()))
        )
        return self._value("SELECT gone_to FROM departures WHERE code = ?", code) or code

    def _value(self, query: str, *parameters: object) -> Any:
        """The first value that a query finds, or None."""
        return (self._games.execute(query, parameters).fetchone() or [None])[0]

    def note_arrival(self, code: str, left: str | None) -> None:
        """Record that a player has moved to the game `code`, so that codes which led to `left` lead to it."""
        with self._games:
            if left:
                self._games.execute("UPDATE departures SET gone_to = ? WHERE gone_to = ?", [code, left])
                self._games.execute("REPLACE INTO departures VALUES (?, ?)", [left, code])
            self._games.execute("DELETE FROM departures WHERE code = ?", [code])

    def load(self, code: str) -> SavedGame:
        query = "SELECT address, deal, rules, played, expires FROM games WHERE code = ?"
        try:
            address, deal, rules, played, expires = self._games.execute(query, [code]).fetchone()
            start = Game.from_text(deal, variant=Rules.from_columns(columns := json.loads(rules)))
            before_restart = not played and self._value("SELECT played FROM restarts WHERE code = ?", code)
            table = Table(start, self._turns(code), before_restart or played)
            if before_restart:
                table.restart()
            return SavedGame(table, str(address), expires - _EXPIRES_OFFSET, columns.get("from_pack"))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise InputError("that saved game is damaged, and cannot be opened") from None

    def _turns(self, code: str) -> list[list[str]]:
        turns = json.loads(self._value("SELECT turns FROM games WHERE code = ?", code))
        later = "SELECT number, moves FROM turns WHERE code = ? ORDER BY number"
        for number, moves in self._games.execute(later, [code]):
            turns[number - 1 :] = [moves.split()]
        return turns

    def save(self, code: str, table: Table) -> None:
        """Save one move, undo, redo or restart. The last turn can be new only if none is left to redo."""
        with self._games:
            if not table.undone:
                self._games.execute("DELETE FROM turns WHERE code = ? AND number >= ?", [code, table.played])
                self._games.execute(
                    "INSERT INTO turns VALUES (?, ?, ?)", [code, table.played, " ".join(table.last_turn)]
                )
            if not table.played:
                self._games.execute("REPLACE INTO restarts VALUES (?, ?)", [code, table.before_restart])
            self._games.execute(
                "UPDATE games SET played = ?, expires = ? WHERE code = ?",
                [table.played, time.time() + _EXPIRES_OFFSET, code],
            )

    def give_up(self, code: str) -> None:
        with self._games:
            self._games.execute("REPLACE INTO given_up VALUES (?)", [code])

    def is_given_up(self, code: str) -> bool:
        return bool(self._value("SELECT code FROM given_up WHERE code = ?", code))

    def keep_ready(self, rules: Rules, kind: str, seed: int) -> None:
        """Keep a seed for later. Only the rule sets that were used last keep theirs."""
        if self.count_ready(rules, kind) < limits.MOST_READY:
            latest = "SELECT rules FROM ready GROUP BY rules ORDER BY max(used) DESC LIMIT ?"
            with self._games:
                self._games.execute(
                    "REPLACE INTO ready VALUES (?, ?, ?, ?)", [_named(rules), kind, seed, time.time()]
                )
                self._games.execute(
                    f"DELETE FROM ready WHERE rules NOT IN ({latest})", [limits.MOST_READY_RULE_SETS]
                )

    def count_ready(self, rules: Rules, kind: str) -> int:
        return self._value("SELECT count(*) FROM ready WHERE rules = ? AND kind = ?", _named(rules), kind)

    def take_ready(self, rules: Rules, kind: str) -> int | None:
        """Remove a kept seed and return it. The first write locks out any other server that has this file."""
        name = _named(rules)
        with self._games:
            self._games.execute("UPDATE ready SET used = ? WHERE rules = ?", [time.time(), name])
            seed = self._value("SELECT seed FROM ready WHERE rules = ? AND kind = ?", name, kind)
            self._games.execute("DELETE FROM ready WHERE rules = ? AND seed = ?", [name, seed])
        return seed

    def close(self) -> None:
        self._games.close()


def _named(rules: Rules) -> str:
    """What ready seeds are kept under. It names the release, as another may grade them differently."""
    return json.dumps([_RELEASE, rules.as_columns])


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
