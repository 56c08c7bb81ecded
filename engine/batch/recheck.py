"""Playing stored rows again in the workers, to find out whether a player still plays as they say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from solistats.engine.batch.dispatch import map_in_order
from solistats.engine.batch.pool import Pool
from solistats.engine.batch.worker import ready
from solistats.engine.notation.move_text import line_text
from solistats.engine.players.player import Player
from solistats.engine.players.result import Result, referee
from solistats.engine.referee.moment import Moment
from solistats.engine.results.reviews import PEOPLE
from solistats.engine.rules.decks import parse_deck
from solistats.engine.rules.rules import Rules

if TYPE_CHECKING:  # workers import this module, and do without pyarrow
    import pyarrow as pa

Item = TypeVar("Item")

_REPEATABLE = ("outcome", "score", "moves", "foundation_cards", "recycles", "line", "proved_best")
_FEWEST, _MOST = 3, 20  # rows to play again, of each combination
_SECONDS = 2  # once the rows chosen took this long to play, the fewest will do


def differences(row: dict[str, Any], result: Result) -> list[str]:
    """How a game differs from the stored row of the same deal. A missing value matches anything."""
    played = result._asdict() | {"line": row.get("line") is not None and line_text(result.line.tolist())}
    if row.get("player") == PEOPLE:  # a log counts the moves as they were typed, without automatic ones
        played["moves"] = row.get("moves")
    return [
        "another line" if name == "line" else f"{name} {played[name]} (stored: {row[name]})"
        for name in _REPEATABLE
        if row.get(name) not in (None, played[name])
    ]


def deal_name(row: dict[str, Any]) -> str:
    return row.get("source") or (
        f"deck {row.get('deck')}" if row.get("seed") is None else f"seed {row['seed']}"
    )


def _differences_now(player: Player, rules: Rules, row: dict[str, Any]) -> list[str]:
    return differences(
        row, referee(ready(player, rules), Moment.dealt(rules, parse_deck(row["deck"], rules)))
    )


def changed_play(pool: Pool, player: Player, rules: Rules, pieces: Iterable[pa.Table]) -> str | None:
    """Play a sample of a player's stored rows again, and describe the first that differs, if any does."""
    for row, found in map_in_order(
        pool, partial(_differences_now, player, rules), _sample(pieces), deal_name
    ):
        if found:
            return f"{player.record.name} plays {deal_name(row)} differently: {found[0]}"
    return None


def _sample(pieces: Iterable[pa.Table]) -> Iterator[dict[str, Any]]:
    ends = [row for piece in pieces for row in piece.take(_spread(range(len(piece)))).to_pylist()]
    seconds = 0.0
    for count, row in enumerate(_spread(ends)):
        if count >= _FEWEST and seconds > _SECONDS:
            return
        seconds += row["seconds"]
        yield row


def _spread(items: Sequence[Item]) -> list[Item]:
    """Up to `_MOST` evenly spaced items, beginning with the last, the first and the middle one."""
    places = np.unique(np.linspace(0, len(items) - 1, _MOST, dtype=int)).tolist() if items else []
    return [items[each] for each in dict.fromkeys([*places[-1:], *places[:: _MOST // 2], *places])]
