"""The disk cache of compiled code. An entry is one checksummed file, written whole or not at all."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.registry import cpu_target

from solistats.engine.compiled import rather_than_wait
from solistats.engine.compiled.fingerprint import digest

_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")
_CHECKSUM_BYTES = 32
LONGEST_WAIT = 60.0  # seconds


@cache
def folder() -> Path:
    """The cache folder for this compiler, settings and processor. It may not exist, or be writable."""
    name = digest(
        (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
        [getattr(numba.config, setting) for setting in _SETTINGS],
        cpu_target.target_context.codegen().magic_tuple(),
        [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))],
    )
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("solistats"), name)


def is_writable() -> bool:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder()).close()
    except OSError:
        return False
    return True


def load(name: str) -> Any:
    """What was saved under the name, or None if it is missing or damaged."""
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return pickle.loads(content) if checksum == _checksum(name, content) else None


def save(name: str, value: object) -> None:
    """Store an entry. If the disk is full or read-only it is not stored, and the next run compiles too."""
    content = serialize.dumps(value)
    partial = folder() / f"{name}.{os.urandom(8).hex()}.partial"
    try:
        with suppress(OSError):
            partial.write_bytes(_checksum(name, content) + content)
            partial.replace(folder() / name)
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Lock an entry so that only one process compiles it. After LONGEST_WAIT, go on without the lock.

    The wait is limited because a process that is suspended, as by Ctrl-Z, keeps its lock. A dead one does
    not.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        if is_writable():
            with suppress(Timeout, OSError, NotImplementedError):  # without a lock, work is only done twice
                lock = FileLock(folder() / f"{name}.lock")
                try:
                    stack.enter_context(lock.acquire(blocking=False))
                except Timeout:
                    while rather_than_wait:
                        rather_than_wait.pop()()
                    stack.enter_context(lock.acquire(timeout=LONGEST_WAIT))
        yield


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()
