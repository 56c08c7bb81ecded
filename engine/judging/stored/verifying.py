"""Verifying a results file or a pack: playing its rows again, and listing those that come out differently."""

import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from solistats.engine.batch.dispatch import map_unordered
from solistats.engine.batch.pool import open_pool
from solistats.engine.batch.progress import progress_bar
from solistats.engine.batch.recheck import deal_name
from solistats.engine.errors import InputError, notes
from solistats.engine.formats.row_deals import Row
from solistats.engine.judging.grading import check_grader
from solistats.engine.judging.stored.rows_again import (
    faults_of,
    faults_of_packed,
    is_built_in,
    is_played_by,
    new_version,
    player_of,
)
from solistats.engine.options import Several, listed
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.stored_player import Confirm
from solistats.engine.players.registry import AnyPlayer
from solistats.engine.results.provenance import Combination, PlayerRecord
from solistats.engine.results.selection import Selection
from solistats.engine.results.store import Results
from solistats.engine.rules.rules import Rules

_MOST_LISTED = 100
_NAMING = ("variant", "draw", "passes", "worry_back", "player", "seed", "source")


@dataclass(frozen=True)
class Verification:
    ok: bool  # no row that was checked differs
    rows: int  # in the file, of the players chosen
    checked: int
    differing: int
    skipped: int  # chosen, but their player has changed since
    differences: list[dict[str, Any]]  # the first of the rows that differ, and how

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return asdict(self)

    def __str__(self) -> str:
        lines = [
            f"{each['source'] or 'seed ' + str(each['seed'])}, "
            + (f"{each['player']} at " if each["player"] else "")
            + each["variant"]
            + (f", draw {each['draw']}" if each["draw"] else "")
            + f": {', '.join(each['differences'])}"
            for each in self.differences
        ]
        verdict = "all match" if self.ok else f"{self.differing:,} differ{'s' * (self.differing == 1)}"
        skipped = f" {self.skipped:,} could not be played again." if self.skipped else ""
        return "\n".join([*lines, f"Checked {self.checked:,} of {self.rows:,} rows: {verdict}.{skipped}"])


def verify_results(
    results: Results,
    most: int,
    player: Several[AnyPlayer] | None,
    workers: int | None,
    progress: bool,
    confirm: Confirm | None,
) -> Verification:
    combinations = Selection(player=player).among(results.combinations)
    if not combinations:
        raise InputError(f"{results.path} has no rows of that player")
    rows = results.deals * len(combinations)
    sample = _sample(rows, most)
    players = _players(results, combinations, listed("player", player), confirm)
    items = (
        (combination, players.get(combination.player), row)
        for number, combination in enumerate(combinations)
        if combination.player in players or results.provenance.lines
        for row in _rows(results, combination, None if sample is None else sample - number * results.deals)
    )
    memory = max(
        (each.memory_needed(of.rules) for each in players.values() for of in combinations), default=0
    )
    return _verified(faults_of, items, rows, most, workers, memory, progress)


def verify_pack(
    rows: list[Row], most: int, player: Several[AnyPlayer] | None, workers: int | None, progress: bool
) -> Verification:
    """Check a pack's rows. A plug-in that graded them is run only if `player` names it."""
    graders = {}
    for name in dict.fromkeys(filter(None, (row.get("graded_by") for row in rows))):
        if is_built_in(name) or name in listed("player", player):
            check_grader(name)
            graders[name] = name
        else:
            notes.warning(
                "Note: the grades by %r are not checked; to run its code, give it as --player.", name
            )
    for number, row in enumerate(rows, 1):
        if row["seed"] is None and not row["source"]:
            row["source"] = f"row {number}"
    sample = _sample(len(rows), most)
    chosen = rows if sample is None else [rows[place] for place in sample]
    items = [
        (Rules.from_columns(row), graders.get(row.get("graded_by")), row | {"player": None}) for row in chosen
    ]
    return _verified(faults_of_packed, iter(items), len(rows), most, workers, 0, progress)


def _sample(rows: int, most: int) -> np.ndarray | None:
    """The places of the rows to check, which are the same each time. None means all."""
    return None if most >= rows else np.sort(random.Random(0).sample(range(rows), most))


def _verified(
    check: Callable[[Any], list[str]],
    items: Iterator[tuple[Any, Any, Row]],
    rows: int,
    most: int,
    workers: int | None,
    memory: int,
    progress: bool,
) -> Verification:
    """Have the workers `check` each item: its combination or rules, who is to play it, and its row."""
    count, checked, differing = min(rows, most), 0, 0
    first: list[tuple[int, dict[str, Any]]] = []
    with (
        open_pool(workers, None, memory) as pool,
        progress_bar(count, 0, "rows", progress, leave=False) as bar,
    ):
        for batch in map_unordered(pool, check, items, lambda item: f"{deal_name(item[2])} ({item[0]})"):
            checked += len(batch)
            bar.update(len(batch))
            for index, (played, _, row), faults in batch:
                if faults:
                    differing += 1
                    named = {name: row[name] for name in _NAMING} | {"differences": faults}
                    rules = played.rules if isinstance(played, Combination) else played
                    if rules.clears or not rules.has_waste:
                        named["draw"] = None
                    first = sorted([*first, (index, named)])[:_MOST_LISTED]
    return Verification(not differing, rows, checked, differing, count - checked, [each for _, each in first])


def _rows(results: Results, combination: Combination, places: np.ndarray | None) -> Iterator[Row]:
    """A combination's rows: all of them, or those whose indexes are in `places`."""
    end = 0
    for table in results.read(results.combinations.index(combination)):
        start, end = end, end + len(table)
        chosen = table if places is None else table.take(places[(start <= places) & (places < end)] - start)
        for some in chosen.to_batches(1000):
            yield from some.to_pylist()


def _players(
    results: Results, combinations: list[Combination], named: list[Any], confirm: Confirm | None
) -> dict[PlayerRecord, Player]:
    """Load the players that are unchanged since the run. Plug-ins are left out if lines are stored."""
    provenance, players, faults = results.provenance, {}, []
    for record in dict.fromkeys(each.player for each in combinations):
        if provenance.lines and not is_built_in(record.name):
            continue
        row = {"player": record.name, "player_version": record.version}
        try:
            given = next((each for each in named if is_played_by(row, each)), None)
            player = player_of(row, given, provenance.node_limit, confirm)
            rule_sets = [each.rules for each in combinations if each.player == record]
            if version := new_version(record.version, player, rule_sets):
                raise InputError(f"{record.name} has changed, from version {record.version} to {version}")
            players[record] = player
        except InputError as fault:
            faults.append(fault)
    if not players and not provenance.lines:
        raise InputError(f"no row of {results.path} can be played again: {faults[0]}")
    for each in faults:
        notes.warning(
            "Note: %s. Its %s.", each, "lines alone are checked" if provenance.lines else "rows are skipped"
        )
    return players
