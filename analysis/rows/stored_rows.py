"""`Rows` that are read from many files. A program's game counts once, however many files hold it."""

import os
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from solistats.analysis.rows.frames import described, frame_of, is_table
from solistats.analysis.rows.repeats import first_games, is_from_list, read_groups, without_copies
from solistats.analysis.rows.rows import GROUP, IDENTITY, Rows
from solistats.engine import InputError
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.foreign_file import ForeignFile, MissingColumn, check_held
from solistats.engine.results.journal import PartialResults
from solistats.engine.results.parquet import ROW_GROUP, in_groups
from solistats.engine.results.player_names import is_program
from solistats.engine.results.provenance import Combination
from solistats.engine.results.selection import Selection
from solistats.engine.results.store import AnyRows, find_results

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_TYPES = dict(zip(ALL_COLUMNS.names, ALL_COLUMNS.types, strict=True))


class PartialRunWarning(UserWarning):
    """Some of the rows come from a run that has not finished."""


class StoredRows(Rows):
    def __init__(self, paths: Paths, needed: Sequence[str], selection: Selection) -> None:
        self.files = without_copies(find_results(_listed_paths(paths), needed))
        self.bad_rows = sum(file.bad_rows for file in self.files if isinstance(file, ForeignFile))
        held = [*IDENTITY, *(name for file in self.files for name in file.columns)]
        self.columns = list(dict.fromkeys([name for name in ALL_COLUMNS.names if name in held] + held))
        self._set_groups(self._find_holders(selection))

    def only(self, groups: Iterable[int]) -> "StoredRows":
        """The rows of just these groups, which are numbered afresh."""
        chosen = object.__new__(StoredRows)  # a copy would keep what is cached under the old numbers
        chosen.files, chosen.bad_rows, chosen.columns = self.files, self.bad_rows, self.columns
        chosen._set_groups([self._holders[group] for group in groups])
        return chosen

    def _set_groups(self, holders: list[dict[AnyRows, int]]) -> None:
        self._holders = holders
        firsts = (next(iter(each.items())) for each in self._holders)
        self.combinations = [file.combinations[index] for file, index in firsts]
        schema = pa.schema(ALL_COLUMNS.field(name) for name in IDENTITY)
        self._identities = pa.Table.from_pylist([each.columns for each in self.combinations], schema)
        self.groups = frame_of(self._identities)
        self.sizes = np.array([sum(_size(*held) for held in each.items()) for each in self._holders], int)

    def _find_holders(self, selection: Selection) -> list[dict[AnyRows, int]]:
        """For each chosen group, the files that hold it, and its combination's number in each of them.

        The files are in order of preference: a deal that several hold is taken from the first.
        """
        firsts: dict[object, Combination] = {}
        holders: defaultdict[Combination, dict[AnyRows, int]] = defaultdict(dict)
        for file in sorted(self.files, key=lambda each: isinstance(each, ForeignFile)):
            if file.partial:
                message = f"{file.path} is a partial run; using its first {_size(file, 0):,} deals"
                warnings.warn(message, PartialRunWarning, stacklevel=4)
            for index, each in enumerate(file.combinations):
                if _size(file, index):
                    first = firsts.setdefault((each.rules, each.player.name, each.player.version), each)
                    holders[first][file] = index
        named = {(each.rules, each.player.name) for each in holders if each.player.version}
        for each in holders:
            if not each.player.version and (each.rules, each.player.name) in named:
                message = f"rows of {each} with no player_version are kept apart from the rest"
                warnings.warn(message, stacklevel=4)
                break
        chosen = selection.among(list(holders))
        if not chosen and any(each is not None for each in vars(selection).values()):
            held = "; ".join(map(str, holders)) or "no rows yet"
            raise InputError(f"no rows match; the results hold: {held}")
        return [dict(sorted(holders[each].items(), key=lambda held: _preference(held[0]))) for each in chosen]

    def all_have(self, column: str) -> bool:
        return column in IDENTITY or all(column in file.columns for each in self._holders for file in each)

    def deal_column(self) -> str:
        return _deal_column({file: None for each in self._holders for file in each})

    @cached_property
    def _own_types(self) -> dict[str, pa.DataType]:
        """The type of each column that a user added. Where files disagree, it is one that fits all."""
        kinds = defaultdict(set)
        for file in self.files:
            for name, kind in () if isinstance(file, PartialResults) else file.types.items():
                if name not in _TYPES and kind != pa.null():
                    kinds[name].add(kind)
        return {name: _common_type(each) for name, each in kinds.items()}

    def with_types(self, piece: pd.DataFrame) -> pd.DataFrame:
        types = {
            name: pd.ArrowDtype(kind)
            for name, kind in self._own_types.items()
            if name in piece and not self.all_have(name) and piece[name].isna().all()
        }
        return piece.assign(**{name: pd.Series(None, piece.index, kind) for name, kind in types.items()})

    def may_repeat_deals(self) -> list[int]:
        """The groups of people's games, and those played from a user's list, which may name a deal twice."""
        return [
            group
            for group, (each, files) in enumerate(zip(self.combinations, self._holders, strict=True))
            if not is_program(each.player.name, each.player.version) or any(map(is_from_list, files))
        ]

    def empty(self, columns: Sequence[str]) -> pd.DataFrame:
        return frame_of(self._completed(pa.table({GROUP: pa.array([], pa.int32())}), columns))

    def pieces(self, columns: Sequence[str], groups: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        firsts, read = self._first_games, dict.fromkeys(self._first_games, 0)
        groups = range(len(self.groups)) if groups is None else groups
        for name in columns:
            held = (name in file.columns for group in groups for file in self._holders[group])
            if name not in _TYPES and not all(held):
                message = f"the column {name!r} is empty for every deal that a file without it holds"
                warnings.warn(f"{message}; name only the files that have it", stacklevel=2)
        for rows in self._with_repeats(columns, groups):
            if firsts:
                is_kept = np.ones(len(rows), bool)
                for group, places in rows.groupby(GROUP).indices.items():
                    if group in firsts:
                        is_kept[places] = firsts[group][read[group] :][: len(places)]
                        read[group] += len(places)
                rows = rows[is_kept]
            if len(rows):
                yield rows

    @cached_property
    def _first_games(self) -> dict[int, np.ndarray]:
        """For each program's group whose files may repeat a deal, a mask of the rows to keep."""
        by_column = defaultdict(list)
        for group, (each, files) in enumerate(zip(self.combinations, self._holders, strict=True)):
            may_repeat = len(files) > 1 or isinstance(next(iter(files)), ForeignFile)
            if may_repeat and is_program(each.player.name, each.player.version):
                try:
                    by_column[_deal_column(files)].append(group)
                except MissingColumn:
                    if len(files) > 1:  # they may overlap, and no column would show it
                        raise
        firsts = {}
        for column, groups in by_column.items():
            deals = self.gather_deals(self._with_repeats([column], groups))
            for group in groups:
                firsts[group] = first_games(deals[group], self._holders[group])
                if len(self._holders[group]) == 1 and (count := np.count_nonzero(~firsts[group])):
                    message = f"{count:,} rows of {self.combinations[group]} repeat a deal, and are left out"
                    warnings.warn(message, stacklevel=2)
        return firsts

    def _with_repeats(self, columns: Sequence[str], groups: Collection[int]) -> Iterator[pd.DataFrame]:
        """Read rows, repeats included: our own files a group at a time, and foreign ones in one pass."""

        def tables(file: AnyRows, wanted: Iterable[int]) -> Iterator[pa.Table]:
            held = {self._holders[group][file]: group for group in wanted if file in self._holders[group]}
            stored = [name for name in columns if name in file.columns and name not in IDENTITY]
            return (self._completed(rows, columns) for rows in read_groups(file, held, stored or ["draw"]))

        foreign = [file for file in self.files if isinstance(file, ForeignFile)]
        own = (
            tables(file, [each])
            for each in groups
            for file in self._holders[each]
            if not isinstance(file, ForeignFile)
        )
        # Runs made from different lists keep different columns, so only tables of one schema are joined.
        for _, alike in groupby(chain.from_iterable(own), lambda rows: rows.schema):
            yield from map(frame_of, in_groups(alike, ROW_GROUP))
        for file in foreign:
            yield from map(frame_of, tables(file, groups))

    def _completed(self, rows: pa.Table, columns: Sequence[str]) -> pa.Table:
        """Add the identity columns, and null columns for those that only other files have."""
        for place, field in enumerate(rows.schema):
            if (kind := self._own_types.get(field.name, field.type)) != field.type:
                try:
                    rows = rows.set_column(place, field.name, rows[place].cast(kind, safe=False))
                except pa.ArrowException:
                    raise InputError(
                        f"the files' columns {field.name!r} differ in type; name one file"
                    ) from None
        for name in set(columns) - set(rows.column_names):
            if name in IDENTITY:
                values = self._identities[name].take(rows[GROUP])
            else:
                values = pa.nulls(len(rows), _TYPES.get(name))
            rows = rows.append_column(name, values)
        return rows.select([*columns, GROUP]).replace_schema_metadata()


def _common_type(kinds: set[pa.DataType]) -> pa.DataType:
    if len(kinds) == 1:
        return next(iter(kinds))
    if all(map(pa.types.is_integer, kinds)):
        return pa.int64()
    are_numbers = all(pa.types.is_integer(each) or pa.types.is_floating(each) for each in kinds)
    return pa.float64() if are_numbers else pa.string()


def _listed_paths(paths: Any) -> list[Path]:
    if is_table(paths):
        raise InputError("this takes files, not a table; save the rows as Parquet or CSV, and name that")
    is_several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes | Mapping)
    if not (listed := list(paths) if is_several else [paths]):
        raise InputError("no results file or folder was named")
    if wrong := [each for each in listed if not isinstance(each, str | os.PathLike)]:
        advice = "; collect it first" if hasattr(paths, "collect") else ""  # a polars LazyFrame
        raise InputError(
            f"results are paths, or one DataFrame or Arrow table, not {described(wrong[0])}{advice}"
        )
    return [Path(path).expanduser() for path in listed]


def _size(file: AnyRows, combination: int) -> int:
    return file.sizes[combination] if isinstance(file, ForeignFile) else file.deals


def _preference(file: AnyRows) -> tuple[int, bool]:
    """A sort key: first the files with a larger node limit, which may settle more; then those with lines."""
    if isinstance(file, ForeignFile):
        return 0, False
    return -file.provenance.node_limit, not file.provenance.lines


def _deal_column(files: Collection[AnyRows]) -> str:
    """Choose `seed`, which is quicker to read, if every file has seeds; and otherwise `deck`."""

    def has_seeds(file: AnyRows) -> bool:
        return file.has_seeds if isinstance(file, ForeignFile) else file.provenance.source == "seeds"

    if all(map(has_seeds, files)):
        return "seed"
    for file in files:
        check_held(["deck"], file.columns, file.path)
    return "deck"
