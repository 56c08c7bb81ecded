"""The rows of many files as one. A deal that a program met twice under the same rules counts once."""

import os
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from solistats.analysis.rows.deck_arrays import deal_keys
from solistats.analysis.rows.frames import described, frame_of, is_table
from solistats.analysis.rows.repeats import without_copies
from solistats.analysis.rows.rows import GROUP, IDENTITY, Rows, gather
from solistats.engine import InputError
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.foreign_file import ForeignFile, check_held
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
        if is_table(paths):
            raise InputError("this takes files, not a table; save the rows as Parquet or CSV, and name that")
        is_several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes | Mapping)
        listed: list[Any] = list(paths) if is_several else [paths]  # type: ignore[arg-type]
        if strange := [each for each in listed if not isinstance(each, str | os.PathLike)]:
            raise InputError(
                f"results are paths, or one DataFrame or Arrow table, not {described(strange[0])}"
                + "; collect it first" * hasattr(paths, "collect")
            )
        if not listed:
            raise InputError("no results file or folder was named")
        self.files = without_copies(find_results([Path(path).expanduser() for path in listed], needed))
        self.bad_rows = sum(file.bad_rows for file in self.files if isinstance(file, ForeignFile))
        held = [*IDENTITY, *(name for file in self.files for name in file.columns)]
        self.columns = list(dict.fromkeys([name for name in ALL_COLUMNS.names if name in held] + held))
        self._holders = self._find_holders(selection)
        firsts = (next(iter(each.items())) for each in self._holders)
        self.combinations = [file.combinations[index] for file, index in firsts]
        schema = pa.schema(ALL_COLUMNS.field(name) for name in IDENTITY)
        self._identities = pa.Table.from_pylist([each.columns for each in self.combinations], schema)
        self.groups = frame_of(self._identities)
        self.sizes = np.array([sum(_size(*held) for held in each.items()) for each in self._holders], int)

    def _find_holders(self, selection: Selection) -> list[dict[AnyRows, int]]:
        """For each group, its number in each file that has it. Where they overlap, the first speaks."""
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
        if strays := [
            each for each in holders if not each.player.version and (each.rules, each.player.name) in named
        ]:
            warnings.warn(
                f"rows of {strays[0]} with no player_version are kept apart from the rest", stacklevel=4
            )
        chosen = selection.among(list(holders))
        if not chosen and any(each is not None for each in vars(selection).values()):
            held = "; ".join(map(str, holders)) or "no rows yet"
            raise InputError(f"no rows match; the results hold: {held}")
        return [dict(sorted(holders[each].items(), key=lambda held: _trust(held[0]))) for each in chosen]

    def all_have(self, column: str) -> bool:
        return column in IDENTITY or all(column in file.columns for each in self._holders for file in each)

    def deal_column(self) -> str:
        files = {file: None for each in self._holders for file in each}
        if not (column := _deal_column(files)):
            _check_decks(files)
        return column or "deck"

    def with_types(self, piece: pd.DataFrame) -> pd.DataFrame:
        types = {
            name: pd.ArrowDtype(kind)
            for file in self.files
            if isinstance(file, ForeignFile)
            for name, kind in file.types.items()
            if name in piece and name not in _TYPES and not self.all_have(name) and piece[name].isna().all()
        }
        return piece.assign(**{name: pd.Series(None, piece.index, kind) for name, kind in types.items()})

    def may_repeat_deals(self) -> list[int]:
        """A program's repeats are left out, unless a list had the deal twice."""
        return [
            group
            for group, (each, files) in enumerate(zip(self.combinations, self._holders, strict=True))
            if not is_program(each.player.name, each.player.version) or any(map(_is_of_list, files))
        ]

    def empty(self, columns: Sequence[str]) -> pd.DataFrame:
        return frame_of(self._completed(pa.table({GROUP: pa.array([], pa.int32())}), columns))

    def pieces(self, columns: Sequence[str], groups: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        fresh, read = self._fresh, dict.fromkeys(self._fresh, 0)
        groups = range(len(self.groups)) if groups is None else groups
        for name in columns:
            held = (name in file.columns for group in groups for file in self._holders[group])
            if name not in _TYPES and not all(held):
                message = f"the column {name!r} is empty for every deal that a file without it holds"
                warnings.warn(f"{message}; name only the files that have it", stacklevel=2)
        for rows in self._with_repeats(columns, groups):
            if fresh:
                is_kept = np.ones(len(rows), bool)
                for group, places in rows.groupby(GROUP).indices.items():
                    if group in fresh:
                        is_kept[places] = fresh[group][read[group] :][: len(places)]
                        read[group] += len(places)
                rows = rows[is_kept]
            if len(rows):
                yield rows

    @cached_property
    def _fresh(self) -> dict[int, np.ndarray]:
        """For each group that may repeat a deal, which of its rows are the first of theirs."""
        keyed = defaultdict(list)
        for group, files in enumerate(self._holders):
            player = self.combinations[group].player
            may_repeat = len(files) > 1 or isinstance(next(iter(files)), ForeignFile)
            if may_repeat and is_program(player.name, player.version):
                keyed[_deal_column(files)].append(group)
        fresh = {}
        for column, groups in keyed.items():
            if column is None:
                for group in groups:
                    if len(self._holders[group]) > 1:  # they may overlap, and nothing would tell
                        _check_decks(self._holders[group])
                continue
            pieces = self._with_repeats([column], groups)
            keys = gather(pieces, lambda rows: deal_keys(rows.iloc[:, 0]), len(self.groups))
            for group in groups:
                fresh[group] = _first_met(keys[group], self._holders[group])
                if len(self._holders[group]) == 1 and (repeats := np.count_nonzero(~fresh[group])):
                    whose = self.combinations[group]
                    warnings.warn(
                        f"{repeats:,} rows of {whose} repeat a deal, and are left out", stacklevel=2
                    )
        return fresh

    def _with_repeats(self, columns: Sequence[str], groups: Collection[int]) -> Iterator[pd.DataFrame]:
        yield from map(frame_of, in_groups(self._own_tables(columns, groups), ROW_GROUP))
        for file in self.files:
            if isinstance(file, ForeignFile):
                yield from map(frame_of, self._foreign_tables(file, columns, groups))

    def _own_tables(self, columns: Sequence[str], groups: Collection[int]) -> Iterator[pa.Table]:
        for group in groups:
            for file, index in self._holders[group].items():
                if not isinstance(file, ForeignFile):
                    for rows in file.read(index, _to_read(file, columns)):
                        numbers = pa.array(np.full(len(rows), group, np.int32))
                        yield self._completed(rows.append_column(GROUP, numbers), columns)

    def _foreign_tables(
        self, file: ForeignFile, columns: Sequence[str], groups: Collection[int]
    ) -> Iterator[pa.Table]:
        """In one pass, as its groups may be shuffled together."""
        group_of = np.full(len(file.combinations), -1, np.int32)
        for group in groups:
            if file in self._holders[group]:
                group_of[self._holders[group][file]] = group
        if (group_of >= 0).any():
            for owners, rows in file.scan(_to_read(file, columns)):
                numbers = group_of[owners]
                chosen = rows.append_column(GROUP, pa.array(numbers)).filter(numbers >= 0)
                yield self._completed(chosen, columns)

    def _completed(self, rows: pa.Table, columns: Sequence[str]) -> pa.Table:
        """With the identity columns, and nulls for those that only other files have."""
        for name in set(columns) - set(rows.column_names):
            if name in IDENTITY:
                values = self._identities[name].take(rows[GROUP])
            else:
                values = pa.nulls(len(rows), _TYPES.get(name))
            rows = rows.append_column(name, values)
        return rows.select([*columns, GROUP]).replace_schema_metadata()


def _check_decks(files: Iterable[AnyRows]) -> None:
    for file in files:
        check_held(["deck"], file.columns, file.path)


def _first_met(deals: np.ndarray, files: Iterable[AnyRows]) -> np.ndarray:
    """A deal that someone listed twice was played twice, so it counts twice in the first file that has it."""
    is_first, start = np.zeros(len(deals), bool), 0
    is_first[np.unique(deals, return_index=True)[1]] = True
    for file in files:
        if not isinstance(file, ForeignFile):
            own, start = slice(start, start + file.deals), start + file.deals
            if _is_of_list(file):
                is_first[own] = np.isin(deals[own], deals[own][is_first[own]])
    return is_first


def _is_of_list(file: AnyRows) -> bool:
    return not isinstance(file, ForeignFile) and file.provenance.source.startswith("list ")


def _size(file: AnyRows, combination: int) -> int:
    return file.sizes[combination] if isinstance(file, ForeignFile) else file.deals


def _trust(file: AnyRows) -> tuple[int, bool]:
    """A file with a larger node limit may have settled more."""
    if isinstance(file, ForeignFile):
        return 0, False
    return -file.provenance.node_limit, not file.provenance.lines


def _to_read(file: AnyRows, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if name in file.columns and name not in IDENTITY] or ["draw"]


def _deal_column(files: Collection[AnyRows]) -> str | None:
    """Seeds are quicker to read than decks, but a row of someone's own list has none."""

    def has_seeds(file: AnyRows) -> bool:
        return file.has_seeds if isinstance(file, ForeignFile) else file.provenance.source == "seeds"

    if all(map(has_seeds, files)):
        return "seed"
    return "deck" if all("deck" in file.columns for file in files) else None
