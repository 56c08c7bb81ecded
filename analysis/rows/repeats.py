"""Finding the files that only repeat games of our own results, as an export does.

A CSV file cannot be marked as an export, nor did every release mark its Parquet, so this goes by the rows.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from solistats.analysis.rows.frames import frame_of
from solistats.analysis.rows.rows import IDENTITY
from solistats.engine.results.foreign.foreign_file import ForeignFile
from solistats.engine.results.store import AnyRows

_PLAY = ["outcome", "score", "line"]  # these tell apart people's games on one deal


def without_copies(files: Sequence[AnyRows]) -> list[AnyRows]:
    originals = [file for file in files if not isinstance(file, ForeignFile) or file.is_original]
    copies = [file for file in files if file not in originals and _is_copy(file, originals)]
    held = {name for file in originals for name in file.columns}
    for file in copies:
        if not held.issuperset(file.columns):
            message = f"{file.path} only repeats games of other files; name it alone to use its own columns"
            warnings.warn(message, stacklevel=2)
    return [file for file in files if file not in copies]


def _is_copy(file: AnyRows, originals: list[AnyRows]) -> bool:
    """Whether each of its rows is a game that some original has, as far as its columns tell."""
    identity = [name for name in IDENTITY if name in file.columns]
    unmatched = groups = set(_groups(file, identity))
    sources = defaultdict(list)
    for original in originals:
        if groups & (own := set(_groups(original, identity))):
            unmatched = unmatched - own
            wanted = [
                "deck" if "deck" in file.columns else "seed",
                *_PLAY * isinstance(original, ForeignFile),
            ]
            sources[tuple(name for name in wanted if name in file.columns)].append(original)
    if unmatched or not sources or not {"seed", "deck"} & set(file.columns):
        return False
    found = []
    for columns, same in sources.items():
        theirs = np.concatenate([keys for each in same for keys in _row_keys(each, identity, columns)])
        found.append(np.isin(np.concatenate(list(_row_keys(file, identity, columns))), theirs))
    return bool(np.any(found, axis=0).all())


def _groups(file: AnyRows, identity: list[str]) -> list[int]:
    """A hash of each combination."""
    return [hash(tuple(each.columns[name] for name in identity)) for each in file.combinations]


def _row_keys(file: AnyRows, identity: list[str], columns: Sequence[str]) -> Iterator[np.ndarray]:
    """A hash of each row's combination and of these columns, a piece at a time."""
    groups = np.array(_groups(file, identity), np.int64)
    own_pieces = ((index, rows) for index in range(len(groups)) for rows in file.read(index, columns))
    yield np.empty(0, np.int64)  # a run may have no rows yet
    for owners, rows in file.scan(columns) if isinstance(file, ForeignFile) else own_pieces:
        keys = pd.util.hash_pandas_object(frame_of(rows)[list(columns)], index=False).to_numpy()
        yield keys.view(np.int64) ^ groups[owners]
