"""`verify`: playing stored rows again."""

import random
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from solistats.engine.batch.deals import Deal, Listed
from solistats.engine.batch.pool import open_pool, play_each
from solistats.engine.batch.worker import Batch
from solistats.engine.errors import InputError, notes
from solistats.engine.formats.row_deals import Row
from solistats.engine.judging.stored.rows_again import (
    as_played,
    differences,
    is_played_by,
    new_version,
    player_of,
)
from solistats.engine.limits import MAX_SEED
from solistats.engine.options import FilePath, Several, file_path, listed, whole
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.stored_player import Confirm, StoredLine, is_built_in
from solistats.engine.players.registry import AnyPlayer
from solistats.engine.players.result import referee
from solistats.engine.referee.moment import Moment
from solistats.engine.results.foreign.csv_rows import is_csv
from solistats.engine.results.provenance import Combination, PlayerRecord
from solistats.engine.results.selection import Selection
from solistats.engine.results.store import Results, open_results
from solistats.engine.rules.decks import Deck, deck_text, parse_deck, seeded_deck

_MOST_LISTED = 100
_BATCH = 250
_NAMING = ("variant", "draw", "passes", "worry_back", "player", "seed", "source")


class _Stored(NamedTuple):
    place: int
    combination: Combination
    row: Row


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
            f"{each['source'] or 'seed ' + str(each['seed'])}, {each['player']} at {each['variant']}"
            + (f", draw {each['draw']}" if each["draw"] else "")
            + f": {', '.join(each['differences'])}"
            for each in self.differences
        ]
        verdict = "all match" if self.ok else f"{self.differing:,} differ{'s' * (self.differing == 1)}"
        skipped = f" {self.skipped:,} could not be played again." if self.skipped else ""
        return "\n".join([*lines, f"Checked {self.checked:,} of {self.rows:,} rows: {verdict}.{skipped}"])


def verify(
    path: FilePath,
    *,
    sample: int | None = None,
    player: Several[AnyPlayer] | None = None,
    workers: int | None = None,
    progress: bool = True,
    confirm: Confirm | None = None,
) -> Verification:
    """Play all of a file's rows again, or a `sample` of them that is the same each time.

    `player` chooses rows. `confirm` is asked before a plug-in is run that only the file names.
    """
    if is_csv(file := file_path("the results file", path)):
        raise InputError(
            f"{file} is not a Parquet file that `simulate` wrote; verify that, or check one row with `replay`"
        )
    results = open_results(file)
    combinations = Selection(player=player).among(results.provenance.combinations)
    if not combinations:
        raise InputError(f"{results.path} has no rows of that player")
    rows = results.deals * len(combinations)
    count = rows if sample is None else min(rows, whole("--sample", sample, 1, MAX_SEED))
    chosen = None if count == rows else np.sort(random.Random(0).sample(range(rows), count))
    players = _players(results, combinations, listed("player", player), confirm)
    checked = differing = 0
    first: list[tuple[int, dict[str, Any]]] = []
    memory = max(
        (each.memory_needed(of.rules) for each in players.values() for of in combinations), default=0
    )
    with (
        closing(open_pool(workers, None, memory)) as pool,
        tqdm(total=count, unit=" rows", leave=False, disable=None if progress else True) as bar,
    ):
        pieces = partial(_pieces, results, combinations, chosen)
        batches = (
            _batch(each, players[each[0].combination.player], results) for each in pieces(players.keys())
        )
        by_line = {each.player for each in combinations if results.provenance.lines} - players.keys()
        for stored, played in chain(
            play_each(pool, batches), map(_along_its_line, chain.from_iterable(pieces(by_line)))
        ):
            checked += 1
            bar.update()
            if found := _misfiled(stored) + differences(stored.row, played):
                differing += 1
                named = {name: stored.row[name] for name in _NAMING} | {"differences": found}
                rules = stored.combination.rules
                named |= {} if rules.has_waste and not rules.clears else {"draw": None}
                first = sorted([*first, (stored.place, named)])[:_MOST_LISTED]
    return Verification(not differing, rows, checked, differing, count - checked, [each for _, each in first])


def _players(
    results: Results, combinations: list[Combination], named: list[Any], confirm: Confirm | None
) -> dict[PlayerRecord, Player]:
    """Those to run: each that is still as it was, but no plug-in whose lines are stored."""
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


def _pieces(
    results: Results,
    combinations: list[Combination],
    chosen: np.ndarray | None,
    players: Collection[PlayerRecord],
) -> Iterator[list[_Stored]]:
    """The chosen rows of some players, a batch at a time."""
    for number, combination in enumerate(combinations):
        end, index = number * results.deals, results.provenance.combinations.index(combination)
        for table in results.read(index) if combination.player in players else ():
            begin, end = end, end + len(table)
            places = np.arange(begin, end) if chosen is None else chosen[(begin <= chosen) & (chosen < end)]
            for start in range(0, len(places), _BATCH):
                some = places[start : start + _BATCH]
                rows = zip(some.tolist(), table.take(some - begin).to_pylist(), strict=True)
                yield [_Stored(place, combination, row) for place, row in rows]


def _batch(piece: list[_Stored], player: Player, results: Results) -> tuple[Batch, list[_Stored]]:
    """Without their seeds, so that it is the stored decks that are played."""
    rules = piece[0].combination.rules
    deals = [Deal(_deck(each), None, each.row["source"] or f"seed {each.row['seed']}") for each in piece]
    return Batch(rules, player, Listed.of(deals), results.provenance.lines), piece


def _deck(stored: _Stored) -> Deck:
    return parse_deck(stored.row["deck"] or "", stored.combination.rules)


def _along_its_line(stored: _Stored) -> tuple[_Stored, Row]:
    start = Moment.dealt(stored.combination.rules, _deck(stored))
    result = referee(StoredLine(stored.row["line"] or "", stored.row["outcome"]), start)
    return stored, as_played(result._replace(proved_best=stored.row.get("proved_best")))


def _misfiled(stored: _Stored) -> list[str]:
    """Whether a row agrees with itself, and with what the file says of it."""
    _, combination, row = stored
    expected = combination.columns | {"won": row["outcome"] == "won"}
    faults = [
        f"{name} {value} (stored: {row[name]})" for name, value in expected.items() if row[name] != value
    ]
    seed = row["seed"]
    if seed is not None and (seed < 0 or deck_text(seeded_deck(seed, combination.rules)) != row["deck"]):
        faults.append("its deck is not its seed's")
    return faults
