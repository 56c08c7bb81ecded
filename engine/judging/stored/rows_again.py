"""Playing a stored row again, and saying how the two differ."""

from collections.abc import Sequence
from dataclasses import replace

from solistats.engine.batch.fingerprints import fingerprinted
from solistats.engine.errors import InputError
from solistats.engine.formats.row_deals import Row
from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.notation.move_text import line_text
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.from_source import forget_files
from solistats.engine.players.plugins.stored_player import Confirm, StoredLine, is_built_in, stored_player
from solistats.engine.players.registry import AnyPlayer, find_player
from solistats.engine.players.result import Result, referee
from solistats.engine.players.watching import play_watched
from solistats.engine.referee.moment import Moment
from solistats.engine.results.foreign.cells import is_same_version
from solistats.engine.results.player_names import parse_spec, spec_text
from solistats.engine.results.provenance import PlayerRecord, without_fingerprint
from solistats.engine.results.reviews import PEOPLE
from solistats.engine.rules.rules import Rules

REPEATABLE = ("outcome", "score", "moves", "foundation_cards", "recycles", "line", "proved_best")


def is_played_by(row: Row, player: AnyPlayer | None) -> bool:
    """No plug-in that is named by text is loaded."""
    if row["player"] is None:
        return False
    if isinstance(player, str) and not is_built_in(player):
        return spec_text(*parse_spec(player)) == row["player"]
    return player is None or find_player(player).record.name == row["player"]


def player_of(row: Row, player: AnyPlayer | None, node_limit: int | None, confirm: Confirm | None) -> Player:
    """The row's player. Whoever has named it too is not asked."""
    if not (confirm is None or callable(confirm)):
        raise InputError(f"confirm must be a function, not {confirm!r:.80}")
    forget_files()
    if callable(player):
        return find_player(player, node_limit)
    return stored_player(row["player"], row.get("player_version"), node_limit, None if player else confirm)


def new_version(stored: str | None, player: Player, rule_sets: Sequence[Rules]) -> str | None:
    """The player's version today, if it is not the one that played these rules."""
    players = [player]
    if stored and stored != without_fingerprint(stored):
        players = list(fingerprinted(player, rule_sets).values())
    versions = (each.record.version for each in players)
    return next((version for version in versions if not is_same_version(stored, version)), None)


def play_again(
    row: Row, start: Moment, player: AnyPlayer | None, node_limit: int | None, confirm: Confirm | None
) -> tuple[PlayerRecord, Result, list[str]]:
    """Who played it, how it went this time, and the differences from the row."""
    if row.get("line") is not None:
        record = PlayerRecord(
            row["player"], row.get("player_version") or "", {}, bool(row.get("sees_hidden"))
        )
        result = referee(StoredLine(row["line"], row.get("outcome", "")), start)
        as_stored = {
            name: row[name] for name in ("nodes", "looped", "proved_best") if row.get(name) is not None
        }
        result = result._replace(**as_stored)
        return record, result, differences(row, as_played(result))
    if node_limit is None:  # a row alone does not hold its limit, but the states that it took tell enough
        nodes = row.get("nodes") or 0
        node_limit = nodes if nodes and row.get("outcome") == "unknown" else max(nodes, DEFAULT_NODE_LIMIT)
    chosen = player_of(row, player, node_limit, confirm)
    result = play_watched(chosen, start)
    found = differences(row, as_played(result))
    if version := new_version(row.get("player_version"), chosen, [start.rules]):
        found.append(f"player version {version} (stored: {row['player_version']})")
    if chosen.is_plug_in and (version := version or row.get("player_version")):
        return replace(chosen.record, version=version), result, found
    return chosen.record, result, found


def as_played(result: Result) -> Row:
    return result._asdict() | {"line": line_text(result.line.tolist())}


def differences(stored: Row, played: Row) -> list[str]:
    differing = [name for name in REPEATABLE if stored.get(name) not in (None, played.get(name))]
    differing = [name for name in differing if (name, stored.get("player")) != ("moves", PEOPLE)]  # as typed
    return [
        "another line" if name == "line" else f"{name} {played[name]} (stored: {stored[name]})"
        for name in differing
    ]
