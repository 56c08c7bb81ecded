"""Results that another program saved as Parquet or CSV. Their rules and players are read from the columns."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.errors import InputError, located
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.cells import LONG_SEED
from solistats.engine.results.foreign.column_types import as_stored, check_outcomes, exact_seeds
from solistats.engine.results.foreign.csv_rows import copy_as_parquet, is_csv
from solistats.engine.results.foreign.row_keys import COMBINATION_KEYS
from solistats.engine.results.foreign.table_reader import ParquetTable
from solistats.engine.results.parquet import ROW_GROUP, reading
from solistats.engine.results.player_names import parse_spec
from solistats.engine.results.provenance import Combination, PlayerRecord
from solistats.engine.results.reviews import may_hold_bad_rows
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import VARIANTS, find_variant

_NEEDED = ("variant", "draw", "passes", "worry_back", "player")
_NULLABLE = ("passes", "seed", "source", "line", "proved_best", "player_version")
_MOST_COMBINATIONS = 10_000
EXPORT_KEY, _LOG_KEY = b"solistats.export", b"solistats.log"  # in the metadata of a Parquet file


class MissingColumn(InputError):
    pass


def check_held(wanted: Iterable[str], held: Iterable[str], holder: object) -> None:
    if missing := [name for name in wanted if name not in set(held)]:
        raise MissingColumn(f"{holder} has no column {' or '.join(map(repr, missing))}")


def empty_cells(name: str) -> InputError:
    return InputError(f"the column {name!r} is empty in some rows; fill them in, or leave them or it out")


def is_export(path: Path) -> bool:
    """Whether it is a Parquet file that `export` marked as its own."""
    with suppress(InputError), reading(path) as stream:
        return EXPORT_KEY in ParquetTable(stream).metadata
    return False


class ForeignFile:
    """A file of rows, which is read once on opening to find its combinations of rules and player."""

    partial = False

    def __init__(self, path: Path) -> None:
        self.path = self._parquet = path
        self._types: dict[str, pa.DataType] = {}
        if is_csv(path):  # it is read several times, and a few columns at a time
            descriptor, copy = tempfile.mkstemp(prefix="solistats-")
            os.close(descriptor)
            self._parquet = Path(copy)
            weakref.finalize(self, self._parquet.unlink, missing_ok=True)
            self._types = copy_as_parquet(path, self._parquet)
        with reading(self._parquet) as stream:
            table = ParquetTable(stream)
        self.is_original = _LOG_KEY in table.metadata  # as `check --from` wrote it
        self.columns = table.schema.names
        self.types = {each.name: each.type for each in table.schema} | self._types
        check_held(_NEEDED, self.columns, path)
        self.is_log = may_hold_bad_rows(self.columns)
        self.bad_rows = 0  # the rows of a checked log that hold no legal game, which are passed over
        numbers: dict[Combination, int] = {}
        combination_of = cache(lambda *key: _combination(dict(zip(keys, key, strict=True))))
        self._owners: list[np.ndarray] = []  # for each piece, each row's combination
        keys = [name for name in COMBINATION_KEYS if name in self.columns]
        for rows in self._pieces(keys):
            rows = rows.append_column("place", pa.array(np.arange(len(rows))))
            grouped = rows.group_by(keys, use_threads=False).aggregate([("place", "list")])
            owners = np.empty(len(rows), np.int16)
            for key, places in zip(grouped.select(keys).to_pylist(), grouped["place_list"], strict=True):
                if "rules" not in key and key["variant"] not in VARIANTS:
                    raise MissingColumn(
                        f"{path}: the variant {key['variant']!r:.80} needs the column 'rules'"
                    )
                with located(str(path)):
                    owners[places.values] = numbers.setdefault(combination_of(*key.values()), len(numbers))
                if len(numbers) > _MOST_COMBINATIONS:
                    raise InputError(f"{path} has over {_MOST_COMBINATIONS:,} rule sets and players")
            self._owners.append(owners)
        self.combinations, self.sizes = tuple(numbers), np.zeros(len(numbers), int)
        for owners in self._owners:
            self.sizes += np.bincount(owners, minlength=len(numbers))

    @cached_property
    def has_seeds(self) -> bool:
        """Whether every row has a seed."""
        return "seed" in self.columns and not any(rows["seed"].null_count for rows in self._pieces(["seed"]))

    def scan(self, columns: Sequence[str]) -> Iterator[tuple[np.ndarray, pa.Table]]:
        """All rows, a piece at a time, each with the number of its combination."""
        for owners, rows in zip(self._owners, self._pieces(columns), strict=False):
            if len(owners) != len(rows):
                raise InputError(f"{self.path} changed while it was being read; try again")
            yield owners, rows

    def read(self, combination: int, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        ours = [name for name in self.columns if name in ALL_COLUMNS.names]
        for owners, rows in self.scan(columns or ours):
            yield rows.filter(owners == combination)

    @cached_property
    def _has_long_seeds(self) -> bool:
        return any((pc.max(rows["seed"]).as_py() or 0) >= LONG_SEED for rows in self._converted(["seed"]))

    def _pieces(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        needs_decks = "seed" in columns and "deck" in self.columns and self._has_long_seeds
        for rows in self._converted([*columns, *["deck"] * needs_decks]):
            if "seed" in rows:
                rows["seed"] = exact_seeds(rows["seed"], rows.get("deck"), self.path)
            yield pa.table({name: rows[name] for name in columns})

    def _converted(self, columns: Sequence[str]) -> Iterator[dict[str, pa.Array]]:
        columns = list(dict.fromkeys(columns))
        read, bad_rows = list(dict.fromkeys(columns + ["outcome"] * self.is_log)), 0
        with reading(self._parquet) as stream:
            for rows in ParquetTable(stream).batches(ROW_GROUP, read):
                if self.is_log:
                    bad_rows += rows["outcome"].null_count
                    self.bad_rows = max(self.bad_rows, bad_rows)  # every pass over the file counts them again
                    rows = rows.filter(rows["outcome"].is_valid())
                with located(str(self.path)):
                    converted = {name: _checked(name, rows[name], self._types.get(name)) for name in columns}
                yield converted


def _checked(name: str, values: pa.Array, own_type: pa.DataType | None) -> pa.Array:
    if name not in ALL_COLUMNS.names:
        return values if own_type is None else values.cast(own_type)
    values = as_stored(name, values)
    if values.null_count and name not in _NULLABLE:
        raise empty_cells(name)
    if name == "outcome":
        check_outcomes(values.unique().to_pylist())
    return values


def _combination(row: dict[str, Any]) -> Combination:
    if "rules" not in row:
        row["rules"] = find_variant(row["variant"]).described
    settings: dict[str, Any] = {}
    with suppress(InputError):  # someone may have given the player a label of their own
        settings = parse_spec(row["player"])[1]
    player = PlayerRecord(row["player"], row.get("player_version") or "", settings, sees_hidden=False)
    return Combination(Rules.from_columns(row), player)
