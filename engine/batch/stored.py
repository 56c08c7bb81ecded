"""Finding one stored row again, with the settings that made it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.players.player import Player
from solistats.engine.players.referee import Result
from solistats.engine.results.provenance import Combination
from solistats.engine.results.store import Results, open_results

_REPEATABLE = ("outcome", "score", "moves", "foundation_cards", "recycles")


@dataclass(frozen=True)
class StoredRow:
    combination: Combination
    node_limit: int
    row: dict[str, Any]

    def differences(self, player: Player, result: Result) -> list[str]:
        found = [
            f"{column} {getattr(result, column)} (stored: {self.row[column]})"
            for column in _REPEATABLE
            if getattr(result, column) != self.row[column]
        ]
        if player.version != self.combination.player.version:
            found.append(f"player version {player.version} (stored: {self.combination.player.version})")
        return found


def find_row(path: Path, seed: int, wanted: dict[str, Any]) -> StoredRow:
    """The row for a seed, in the one combination whose columns have the `wanted` values."""
    results = open_results(path)
    provenance = results.provenance
    combination = _choose_combination(results, wanted)
    if not 0 <= seed - provenance.first < results.deals:
        last = provenance.first + results.deals - 1
        raise InputError(f"{path} has no row for seed {seed}; it has seeds {provenance.first} to {last}")
    rows = next(results.read(combination, start=seed - provenance.first))
    return StoredRow(
        provenance.combinations[combination], provenance.node_limit, rows.slice(0, 1).to_pylist()[0]
    )


def _choose_combination(results: Results, wanted: dict[str, Any]) -> int:
    combinations = results.provenance.combinations
    wanted = {
        key: None if (key, value) == ("passes", "unlimited") else value for key, value in wanted.items()
    }
    matching = [index for index, each in enumerate(combinations) if wanted.items() <= each.columns.items()]
    if len(matching) == 1:
        return matching[0]
    held = "; ".join(str(combinations[index]) for index in matching or range(len(combinations)))
    fault = "several rows for that deal" if matching else "no row with those settings"
    raise InputError(f"{results.path} has {fault}; choose with --variant, --draw or --player from: {held}")
