"""Writing a command's output to a file, whole or not at all."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from solistats.engine import RunError

overwrite_option = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")


def check_writable(out: Path, overwrite: bool) -> None:
    from solistats.engine.results.whole_files import check_absent, sole_writer  # `--help` does without it

    with sole_writer(out):
        check_absent(out, overwrite)


@contextmanager
def writing(out: Path | None, overwrite: bool) -> Iterator[BinaryIO]:
    """A stream to `out`, or to standard output if that is None. Enter this before the work, to fail early.

    The output goes first into a file with no name, so a command that is killed leaves nothing behind.
    """
    from solistats.engine.results.whole_files import drafting, sole_writer

    if out is None:
        yield sys.stdout.buffer
        return
    check_writable(out, overwrite)
    try:
        with tempfile.TemporaryFile(dir=out.parent) as stream:
            yield stream
            stream.seek(0)
            with sole_writer(out), drafting(out) as draft, draft.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
    except OSError as error:
        raise RunError(f"cannot write {out}: {error.strerror}") from None
    click.echo(f"Wrote {out}", err=True)
