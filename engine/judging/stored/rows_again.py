"""Playing a stored row again, and saying how the two differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from solistats.engine.batch.fingerprints import fingerprinted
from solistats.engine.batch.recheck import differences
from solistats.engine.batch.worker import ready
from solistats.engine.errors import InputError
from solistats.engine.formats.row_deals import Row
from solistats.engine.judging.grading import grade_of
from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.notation.move_text import move_named
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.from_source import forget_files
from solistats.engine.players.plugins.stored_player import Confirm, stored_plug_in
from solistats.engine.players.registry import BUILT_IN, AnyPlayer, chosen_node_limit, find_player
from solistats.engine.players.result import Result, referee
from solistats.engine.players.watching import play_watched
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import MOVE
from solistats.engine.results.foreign.cells import is_same_version
from solistats.engine.results.player_names import parse_spec, spec_text
from solistats.engine.results.provenance import Combination, PlayerRecord, without_fingerprint
from solistats.engine.rules.decks import deck_text, parse_deck, seeded_deck
from solistats.engine.rules.rules import Rules


@dataclass
class _StoredLine(Player):
    """Plays a row's moves, as far as they are legal."""

    name = "the stored line"

    line: str
    outcome: str

    def play(self, game: Moment) -> Attempt:
        played = []
        for text in self.line.split():
            if (move := move_named(text)) is None or not (after := game.then(move)):
                break
            game = after
            played.append(move)
        return Attempt(
            np.array(played, MOVE), self.outcome if self.outcome in ("unwinnable", "unknown") else "lost"
        )


def _along_its_line(row: Row, start: Moment) -> Result:
    """Replay a row's line. What the moves cannot show, such as the states searched, is taken from the row."""
    result = referee(_StoredLine(row["line"] or "", row.get("outcome", "")), start)
    return result._replace(
        **{name: row[name] for name in ("nodes", "looped", "proved_best") if row.get(name) is not None}
    )


def is_built_in(name: str) -> bool:
    return parse_spec(name)[0] in BUILT_IN


def is_played_by(row: Row, player: AnyPlayer | None) -> bool:
    """Whether `player` played this row. None matches any player that it names. No plug-in is loaded."""
    if row["player"] is None:
        return False
    if isinstance(player, str) and not is_built_in(player):
        return spec_text(*parse_spec(player)) == row["player"]
    return player is None or find_player(player, None, row.get("player_version")).record.name == row["player"]


def player_of(row: Row, player: AnyPlayer | None, node_limit: int | None, confirm: Confirm | None) -> Player:
    """The player that a row names. `confirm` is asked about a plug-in, unless the user has named it too."""
    if not (confirm is None or callable(confirm)):
        raise InputError(f"confirm must be a function, not {confirm!r:.80}")
    forget_files()
    if callable(player) or is_built_in(row["player"]):
        return find_player(
            player if callable(player) else row["player"], node_limit, row.get("player_version")
        )
    limit = chosen_node_limit(node_limit)
    return stored_plug_in(row["player"], row.get("player_version"), limit, None if player else confirm)


def new_version(stored: str | None, player: Player, rule_sets: Sequence[Rules]) -> str | None:
    """The player's version today if that is not the stored one, or else None."""
    players = [player]
    if stored and stored != without_fingerprint(stored):
        players = list(fingerprinted(player, rule_sets).values())
    versions = (each.record.version for each in players)
    return next((version for version in versions if not is_same_version(stored, version)), None)


def play_again(
    row: Row, start: Moment, player: AnyPlayer | None, node_limit: int | None, confirm: Confirm | None
) -> tuple[PlayerRecord, Result, list[str]]:
    """Play a row again, by its line if it has one. Gives the player, the result, and how it differs."""
    if row.get("line") is not None:
        record = PlayerRecord(
            row["player"], row.get("player_version") or "", {}, bool(row.get("sees_hidden"))
        )
        result = _along_its_line(row, start)
        return record, result, differences(row, result)
    if node_limit is None:  # a row lacks its node limit, so infer one that gives the same result
        nodes = row.get("nodes") or 0
        node_limit = nodes if nodes and row.get("outcome") == "unknown" else max(nodes, DEFAULT_NODE_LIMIT)
    chosen = player_of(row, player, node_limit, confirm)
    result = play_watched(chosen, start)
    found = differences(row, result)
    if version := new_version(row.get("player_version"), chosen, [start.rules]):
        found.append(f"player version {version} (stored: {row['player_version']})")
    if chosen.is_plug_in and (version := version or row.get("player_version")):
        return replace(chosen.record, version=version), result, found
    return chosen.record, result, found


def faults_of(stored: tuple[Combination, Player | None, Row]) -> list[str]:
    """List what is wrong with a row, for `verify`: it must agree with itself, its file, and a replay.

    The player plays the deal again. If there is no player, the row's stored line is replayed instead.
    """
    combination, player, row = stored
    rules = combination.rules
    expected = combination.columns | {"won": row["outcome"] == "won"}
    faults = [
        f"{name} {value} (stored: {row[name]})" for name, value in expected.items() if row[name] != value
    ]
    start = _dealt(row, rules, faults)
    result = referee(ready(player, rules), start) if player else _along_its_line(row, start)
    return faults + differences(row, result)


def faults_of_packed(stored: tuple[Rules, bool, Row]) -> list[str]:
    """List what is wrong with a row of a pack. The flag says whether to grade its deal again."""
    (rules, regrades, row), faults = stored, list[str]()
    try:
        start = _dealt(row, rules, faults)
    except InputError as fault:
        return [str(fault)]
    found = grade_of(start, row.get("graded_by")) if regrades else {}
    for figure in ("moves", "score"):
        line = row.get(f"par_{figure}_line") or ""
        result = referee(_StoredLine(line, "lost"), start)
        if len(result.line) < len(line.split()):
            faults.append(f"move {len(result.line) + 1} of par_{figure}_line is illegal")
        elif result.outcome != "won":
            faults.append(f"par_{figure}_line does not win")
        else:
            found[f"par_{figure}"] = getattr(result, figure)
    return faults + [
        f"{name} {value} (stored: {row[name]})"
        for name, value in found.items()
        if row.get(name, value) != value
    ]


def _dealt(row: Row, rules: Rules, faults: list[str]) -> Moment:
    """The opening of a row's deck. If that is not its seed's deck, `faults` is told."""
    seed = row["seed"]
    deck = None if seed is None or seed < 0 else seeded_deck(seed, rules)
    if deck is None or deck_text(deck) != row["deck"]:
        deck = parse_deck(row["deck"] or "", rules)
        if seed is not None:
            faults.append("its deck is not its seed's")
    return Moment.dealt(rules, deck)
