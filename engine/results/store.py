"""Finding results, finished or not, from the paths that people give."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from solistats.engine.errors import InputError, notes
from solistats.engine.results.disk import SUFFIX, fingerprint, journal_path
from solistats.engine.results.foreign.csv_rows import is_csv
from solistats.engine.results.foreign.foreign_file import ForeignFile, MissingColumn, check_held, is_export
from solistats.engine.results.journal import PartialResults, Run, reading_journal
from solistats.engine.results.parquet import NotAsWritten, ResultsFile

Results: TypeAlias = ResultsFile | PartialResults
AnyRows: TypeAlias = Results | ForeignFile


def has_journal(path: Path) -> bool:
    """Whether a run aimed at this results file has begun and not finished."""
    if not journal_path(path).is_file():
        return False
    with reading_journal(journal_path(path)) as journal:
        return not journal.is_blank()


def is_stale(run: Run, path: Path) -> bool:
    """Whether the file at `path` is not the one that an unfinished run set out to extend or replace."""
    if not path.exists():
        return False
    if run.base is not None:
        return run.base != fingerprint(path)
    try:
        stored = ResultsFile(path).provenance
    except InputError:
        return True
    return not (
        stored.has_deals_of(run.provenance)
        and stored.deals == run.published
        and stored.node_limit <= run.provenance.node_limit
    )


def open_results(path: Path) -> Results:
    """An unfinished run is read in place of its file, unless it is stale or has not got as far."""
    if path.suffix == SUFFIX:
        path = path.with_suffix("")
    if not has_journal(path):
        return ResultsFile(path)
    unfinished = PartialResults(journal_path(path))
    if is_stale(unfinished.run, path):
        notes.warning("Note: %s was not begun from %s, so it is passed over.", unfinished.path, path)
        return ResultsFile(path)
    is_behind = unfinished.deals < unfinished.run.published
    return ResultsFile(path) if is_behind and path.exists() else unfinished


def open_rows(path: Path) -> AnyRows:
    """Results, or rows that another program has saved."""
    if is_csv(path) and not has_journal(path):
        return ForeignFile(path)
    try:
        return open_results(path)
    except NotAsWritten:
        return ForeignFile(path)


def find_results(paths: Sequence[Path], needed: Sequence[str] = ()) -> list[AnyRows]:
    """Each file named, and every file of rows in or below each folder named but our exports, once.

    In a folder, another program's file must say which deal each row is of, since it may repeat a neighbour.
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
    files = sorted([*folder.rglob("*.parquet"), *folder.rglob(f"*{SUFFIX}")])
    return [
        file for file in files if file.is_file() and not file.name.startswith(".") and not is_export(file)
    ]
