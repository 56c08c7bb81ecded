"""Writing a command's product to a file, whole or not at all."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click

from solistats.engine import InputError, RunError

overwrite_option = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")


def check_writable(out: Path, overwrite: bool) -> None:
    try:
        if out.exists() and not out.is_file():
            raise InputError(f"cannot write {out}: it is not a plain file")
        if out.exists() and not overwrite:
            raise InputError(f"{out} exists; choose another name, or replace it with --overwrite")
        out.parent.mkdir(parents=True, exist_ok=True)
        _draft_of(out).touch()
        _draft_of(out).unlink()
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None


def _draft_of(out: Path) -> Path:
    return out.parent / f".{out.name}.{os.getpid()}.writing"


def _remove_old_drafts(out: Path) -> None:
    with suppress(OSError):
        for path in out.parent.iterdir():
            if re.fullmatch(rf"\.{re.escape(out.name)}\.\d+\.writing", path.name):
                path.unlink()


@contextmanager
def writing(out: Path | None, overwrite: bool) -> Iterator[BinaryIO]:
    """A file that appears once all is written, or standard output. Enter it first, to fail early.

    The work goes into a file with no name, which the system removes however the command ends. A draft has a
    name only while the finished work is copied into place.
    """
    if out is None:
        yield sys.stdout.buffer
        return
    check_writable(out, overwrite)
    _remove_old_drafts(out)
    draft = _draft_of(out)
    try:
        with tempfile.TemporaryFile(dir=out.parent) as stream:
            yield stream
            stream.seek(0)
            with draft.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        draft.replace(out)
    except OSError as error:
        raise RunError(f"cannot write {out}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    click.echo(f"Wrote {out}", err=True)
