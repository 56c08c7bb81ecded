"""The pack that `serve` was given: its deals, by their day or their number."""

import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from solistats import engine
from solistats.cli.server.messages import Asked
from solistats.cli.server.saved_games import Dealt
from solistats.engine import Game, InputError

SUFFIXES = (".jsonl", ".csv", ".parquet")
_SHOWN = ("date", "grade", "par_moves", "par_score")  # never a line, or the seed, which gives every card away


class Pack:
    def __init__(self, path: Path) -> None:
        self._rows = engine.read_pack(path)
        for number, row in enumerate(self._rows, 1):  # so a bad deal is found now, and not on its day
            try:
                Game(row)
            except InputError as error:
                raise InputError(f"{path}: deal {number}: {error}") from None
        self.first = Game(self._rows[0])
        numbered = reversed(list(enumerate(self._rows, 1)))  # so the first of a day's deals is that day's
        self._days = {row["date"]: number for number, row in numbered if row["date"]}
        self.facts: dict[str, Any] = {"name": _hash(self.first), "size": len(self._rows)}
        self.facts["days"] = [min(self._days), max(self._days)] if self._days else None

    def deal(self, asked: Asked) -> Dealt:
        """Deal the request's `day`, or the number in its `pack`.

        An address has the deal's hash after the number, so that it never opens another pack's deal.
        """
        typed, _, hashed = asked.get("pack", "").partition("-")
        number = int(typed) if typed.isdecimal() and not typed[9:] else 0
        if (day := asked.get("day")) and not (number := self._days.get(day, 0)):
            raise InputError(f"the pack has no deal for {day[:10]}; choose another of its deals")
        if not 1 <= number <= len(self._rows):
            raise InputError(f"the pack's deals are numbered from 1 to {len(self._rows):,}")
        game = Game(row := self._rows[number - 1])
        if hashed not in ("", _hash(game)):
            raise InputError("that deal is from another pack than this server's")
        shown = {name: row[name] for name in _SHOWN if row.get(name) is not None} | {"number": number}
        return Dealt(urlencode({"pack": f"{number}-{_hash(game)}"}), engine.deal(game), game.rules, shown)


def _hash(game: Game) -> str:
    return hashlib.sha256(f"{game.rules.as_columns}{game}".encode()).hexdigest()[:8]
