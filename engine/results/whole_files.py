"""Writing a file safely: one writer at a time, and the file appears whole or not at all."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from solistats.engine.errors import InputError

JOURNAL_SUFFIX = ".partial"

# SQLite adds the endings with a dash. Windows drops dots and spaces from the end of a name.
_RESERVED = re.compile(r"(.*\.partial|\..+\.(lock|writing))(-journal|-wal|-shm)?[. ]*", re.I | re.S)


class Unwritable(InputError):
    """The system will not let us write there, though the file may still be read."""


def journal_path(results: Path) -> Path:
    return results.with_name(results.name + JOURNAL_SUFFIX)


def _draft_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.writing")


def check_name(results: Path) -> None:
    """Refuse a name that a run could need for its journal, its lock or its draft."""
    if _RESERVED.fullmatch(results.name):
        raise InputError(
            f"cannot write {results}: such names are kept for unfinished runs; choose another --out"
        )


def check_absent(path: Path, overwrite: bool) -> None:
    """Refuse to replace a file, unless --overwrite was given."""
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; choose another name, or replace it with --overwrite")


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's contents, or "" if there is no such file."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keep other commands from writing this file. Taking the lock also proves that its folder is writable."""
    from filelock import FileLock, Timeout  # slow to import, and most commands write no file

    lock = FileLock(path.parent / f".{path.name}.lock", blocking=False)
    try:
        if path.exists() and not path.is_file():
            raise InputError(
                f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}"
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
        _draft_path(path).unlink(missing_ok=True)  # left by a command that was killed
    except Timeout:
        raise InputError(f"another run is writing {path}") from None
    except OSError as error:
        cause = "a file is in the way of its folder" if isinstance(error, FileExistsError) else error.strerror
        raise Unwritable(f"cannot write {path}: {cause}; choose another place") from None
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Give a hidden name to write under. When the block ends, that draft is flushed and renamed to `path`."""
    draft = _draft_path(path)
    draft.unlink(missing_ok=True)
    try:
        yield draft
        with draft.open("r+b") as stream:  # Windows flushes only what is open for writing
            os.fsync(stream.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and some network disks cannot flush one
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
