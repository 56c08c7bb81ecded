"""Finding results, finished or not, from the paths that people give."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from solistats.engine.errors import InputError, notes
from solistats.engine.results.foreign.csv_rows import is_csv
from solistats.engine.results.foreign.foreign_file import ForeignFile, MissingColumn, check_held, is_export
from solistats.engine.results.journal import PartialResults, reading_journal
from solistats.engine.results.parquet import NotAsWritten, ResultsFile
from solistats.engine.results.whole_files import JOURNAL_SUFFIX, journal_path

Results: TypeAlias = ResultsFile | PartialResults
AnyRows: TypeAlias = Results | ForeignFile


def has_journal(path: Path) -> bool:
    """Whether a run that writes this results file has begun and not finished."""
    if not journal_path(path).is_file():
        return False
    with reading_journal(journal_path(path)) as journal:
        return not journal.is_blank()


def open_results(path: Path) -> Results:
    """Open a results file, or the unfinished run that extends it if that has got at least as far."""
    if path.suffix == JOURNAL_SUFFIX:
        path = path.with_suffix("")
    if not has_journal(path):
        return ResultsFile(path)
    unfinished = PartialResults(journal_path(path))
    if unfinished.run.is_stale(path):
        notes.warning("Note: %s was not begun from %s, so it is passed over.", unfinished.path, path)
        return ResultsFile(path)
    is_behind = unfinished.deals < unfinished.run.published
    return ResultsFile(path) if is_behind and path.exists() else unfinished


def open_rows(path: Path) -> AnyRows:
    """Open our own results, or else rows that another program has saved."""
    if is_csv(path) and not has_journal(path):
        return ForeignFile(path)
    try:
        return open_results(path)
    except NotAsWritten:
        return ForeignFile(path)


def find_results(paths: Sequence[Path], needed: Sequence[str] = ()) -> list[AnyRows]:
    """Open each file that is named, and each file of rows under a folder that is named, apart from exports.

    Every file must have the `needed` columns. One that is found in a folder must also say which deal each row
    is of, since it may be a copy of another file there; if it does not, it is passed over with a warning.
    """
    found: list[AnyRows] = []
    lacking: list[MissingColumn] = []
    for path in paths:
        for file in _files_in(path) if path.is_dir() else [path]:
            try:
                rows = open_rows(file)
                key = [] if file == path or "deck" in rows.columns else ["seed"]
                check_held([*needed, *key], rows.columns, file)
                found.append(rows)
            except MissingColumn as error:
                if file == path:
                    raise
                lacking.append(error)
    if not found:
        remedy = (
            lacking[0]
            if lacking
            else "make some with `solistats simulate`, or name a CSV file or an export itself"
        )
        raise InputError(f"there are no results in {', '.join(map(str, paths))}; {remedy}")
    for fault in lacking:
        warnings.warn(f"{fault}, so it is passed over", stacklevel=2)
    return list({each.path.resolve(): each for each in found}.values())


def _files_in(folder: Path) -> list[Path]:
    files = sorted([*folder.rglob("*.parquet"), *folder.rglob(f"*{JOURNAL_SUFFIX}")])
    return [
        file for file in files if file.is_file() and not file.name.startswith(".") and not is_export(file)
    ]
