"""Deciding which stored games are repeats, so that each game counts once.

A whole file may be a copy, as an export is. That is judged from its rows, since a CSV file cannot be marked
as an export. Among the files that remain, a program's second game on a deal is a repeat of its first.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from solistats.analysis.rows.frames import frame_of
from solistats.analysis.rows.rows import GROUP, IDENTITY
from solistats.engine.results.foreign.foreign_file import ForeignFile
from solistats.engine.results.store import AnyRows

_PLAY = ["outcome", "score", "line"]  # these tell apart people's games on one deal


def read_groups(file: AnyRows, groups: dict[int, int], columns: Sequence[str]) -> Iterator[pa.Table]:
    """Read a file's rows with GROUP added. `groups` maps the file's own combinations to group numbers."""
    if not isinstance(file, ForeignFile):
        for combination, group in groups.items():
            for rows in file.read(combination, columns):
                yield rows.append_column(GROUP, pa.array(np.full(len(rows), group, np.int32)))
    elif groups:  # its combinations may be shuffled together, so all are read in one pass
        group_of = np.array([groups.get(each, -1) for each in range(len(file.combinations))], np.int32)
        for owners, rows in file.scan(columns):
            yield rows.append_column(GROUP, pa.array(group_of[owners])).filter(group_of[owners] >= 0)


def without_copies(files: Sequence[AnyRows]) -> list[AnyRows]:
    """Drop each file whose games are all in the results and checked logs that solistats itself wrote."""
    originals = [file for file in files if not isinstance(file, ForeignFile) or file.is_original]
    copies = [file for file in files if file not in originals and _is_copy(file, originals)]
    held = {name for file in originals for name in file.columns}
    for file in copies:
        if not held.issuperset(file.columns):
            message = f"{file.path} only repeats games of other files; name it alone to use its own columns"
            warnings.warn(message, stacklevel=2)
    return [file for file in files if file not in copies]


def _is_copy(file: AnyRows, originals: list[AnyRows]) -> bool:
    """Whether every row of `file` is a game in one of the `originals`, as far as its columns can tell."""

    def identities(other: AnyRows) -> list[tuple[object, ...]]:
        names = [name for name in IDENTITY if name in file.columns]
        return [tuple(each.columns[name] for name in names) for each in other.combinations]

    def hashes(others: list[AnyRows], columns: Sequence[str]) -> np.ndarray:
        found = [np.empty(0, np.uint64)]  # a run may have no rows yet
        for other in others:
            groups = {index: numbers[each] for index, each in enumerate(identities(other)) if each in numbers}
            pieces = map(frame_of, read_groups(other, groups, columns))
            found += [pd.util.hash_pandas_object(piece[[*columns, GROUP]], index=False) for piece in pieces]
        return np.concatenate(found)

    numbers = {each: number for number, each in enumerate(identities(file))}
    deal, unmatched = "deck" if "deck" in file.columns else "seed", set(numbers)
    sources = defaultdict(list)  # the originals that share a group with it, by the columns to compare
    for original in originals:
        if shared := numbers.keys() & identities(original):
            unmatched -= shared
            play = [name for name in _PLAY if name in file.columns and isinstance(original, ForeignFile)]
            sources[deal, *play].append(original)
    if unmatched or not sources or deal not in file.columns:
        return False
    is_found = [np.isin(hashes([file], columns), hashes(same, columns)) for columns, same in sources.items()]
    return bool(np.any(is_found, axis=0).all())


def first_games(deals: np.ndarray, files: Iterable[AnyRows]) -> np.ndarray:
    """A mask of each deal's first game, given the deal keys of one group's rows in these files.

    A deal that a user listed twice was played twice on purpose, so both count in the first file that has it.
    """
    is_first, start = np.zeros(len(deals), bool), 0
    is_first[np.unique(deals, return_index=True)[1]] = True
    for file in files:
        if not isinstance(file, ForeignFile):
            own, start = slice(start, start + file.deals), start + file.deals
            if is_from_list(file):
                is_first[own] = np.isin(deals[own], deals[own][is_first[own]])
    return is_first


def is_from_list(file: AnyRows) -> bool:
    """Whether a run played a user's own list of deals."""
    return not isinstance(file, ForeignFile) and file.provenance.source.startswith("list ")
