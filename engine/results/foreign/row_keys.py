"""Telling which rules, player and deal a row belongs to from its values, not from its row number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.results.provenance import Combination, Provenance

COMBINATION_KEYS = ["variant", "draw", "passes", "worry_back", "rules", "player", "player_version"]


def owners(rows: pa.Table, provenance: Provenance, place: int) -> np.ndarray:
    """Each row's combination number. One that matches none gets it by position; `verify` reports it."""
    found = np.arange(place, place + len(rows)) // provenance.deals
    if len(rows) and found[0] == found[-1] and _are_of(rows, provenance.combinations[found[0]]).all():
        return found
    for index, combination in enumerate(provenance.combinations):
        found[_are_of(rows, combination)] = index
    return found


def are_in_order(rows: pa.Table, provenance: Provenance, start: int) -> bool:
    """Whether the rows are of the run's deals from `start` on. A list's rows are taken on trust."""
    numbers = range(provenance.first + start, provenance.first + start + len(rows))
    if provenance.source == "seeds":
        return rows["seed"].to_pylist() == list(numbers)
    if not provenance.source.startswith("list "):
        return rows["source"].to_pylist() == [f"{provenance.source}:{number}" for number in numbers]
    return True


def _are_of(rows: pa.Table, combination: Combination) -> np.ndarray:
    columns, matches = combination.columns, np.ones(len(rows), bool)
    for name in COMBINATION_KEYS:
        same = pc.is_null(rows[name]) if columns[name] is None else pc.equal(rows[name], columns[name])
        matches &= pc.fill_null(same, False).to_numpy()
    return matches
