"""A checksum of a whole Parquet file, since Parquet's own leave out the footer and the page headers.

It lies just before the footer, where other readers do not look. A program that saves the table anew
drops it, so a file that has one is known to be exactly as we wrote it.
"""

import os
import zlib
from typing import BinaryIO

_MARK = b"solistats crc32 "
_SIZE = len(_MARK) + 4
_CHUNK = 1 << 20


def add_checksum(stream: BinaryIO) -> None:
    start = _footer_start(stream)
    checksum = _checksum(stream, start, start)
    stream.seek(start)
    footer = stream.read()
    stream.seek(start)
    stream.write(_MARK + checksum + footer)


def has_checksum(stream: BinaryIO) -> bool:
    """Whether the file has our checksum. If it has one that does not match, this raises ValueError."""
    end = _footer_start(stream)
    if end < _SIZE:
        return False
    stream.seek(end - _SIZE)
    if stream.read(len(_MARK)) != _MARK:
        return False
    if stream.read(4) != _checksum(stream, end - _SIZE, end):
        raise ValueError("the checksum does not match")
    return True


def _footer_start(stream: BinaryIO) -> int:
    end = stream.seek(max(0, stream.seek(0, os.SEEK_END) - 8))
    return end - int.from_bytes(stream.read(4), "little")


def _checksum(stream: BinaryIO, start: int, end: int) -> bytes:
    """The CRC-32 of the file, leaving out the bytes from `start` to `end`."""
    checksum = 0
    stream.seek(0)
    for place in range(0, start, _CHUNK):
        checksum = zlib.crc32(stream.read(min(_CHUNK, start - place)), checksum)
    stream.seek(end)
    return zlib.crc32(stream.read(), checksum).to_bytes(4, "little")
