"""Reading users' files: within a size limit, and in whatever encoding they were saved."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from solistats.engine.errors import InputError

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
NO_TEXT = "this is not a text file, or its encoding is a rare one; save it as UTF-8"


def _check_size(size: int, megabytes: int, what: str) -> None:
    if size > megabytes * 10**6:
        raise InputError(f"{what} may be at most {megabytes} MB")


def read_limited(stream: BinaryIO, megabytes: int, what: str) -> bytes:
    content = stream.read(megabytes * 10**6 + 1)
    _check_size(len(content), megabytes, what)
    return content


@contextmanager
def open_file(path: Path, megabytes: int, what: str) -> Iterator[BinaryIO]:
    """Open a file that is within the size limit. A pipe is read into memory, so that it can seek too."""
    try:
        with path.open("rb") as file:
            _check_size(size := path.stat().st_size, megabytes, what)
            yield file if size and file.seekable() else io.BytesIO(read_limited(file, megabytes, what))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def read_file(path: Path, megabytes: int, what: str) -> bytes:
    with open_file(path, megabytes, what) as file:
        return read_limited(file, megabytes, what)


def _encoding(content: bytes) -> str:
    """The name of the first of `_ENCODINGS` that decodes the bytes. If none does, they are refused.

    The library's test of how much a text looks like prose is turned off, since a list of cards never does.
    """
    from charset_normalizer import from_bytes  # slow to import, and most commands read no file

    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not fitting:
        raise InputError(NO_TEXT)
    return min((each.encoding for each in fitting), key=_ENCODINGS.index).replace("utf_8", "utf_8_sig")


def decode(content: bytes) -> str:
    text = content.decode(_encoding(content))
    if "\0" in text:
        raise InputError(NO_TEXT)
    return text


def text_stream(file: BinaryIO) -> TextIO:
    """The file as a stream of text, for one that is too long to keep in memory as a string."""
    encoding = _encoding(file.read())
    file.seek(0)
    return io.TextIOWrapper(file, encoding, newline="")


def exists(path: Path) -> bool:
    """Whether an argument names a file. If not, the caller takes it for the text itself."""
    return path != Path() and os.path.exists(path)  # noqa: PTH110 (Path.exists raises if a name is too long)
