"""Tells the user, once a run, that the wait is for the compiler."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from solistats.engine.compiled import disk

QUIET_SECONDS = 2.0  # a shorter wait gets no notice
_given = threading.Event()


@contextmanager
def notice() -> Iterator[None]:
    """Show the notice while compiling, or while waiting for another process that is compiling."""
    done = threading.Event()
    thread = threading.Thread(target=_show, args=(done,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show(done: threading.Event) -> None:
    started = time.monotonic()
    if done.wait(QUIET_SECONDS) or sys.stderr is None or not _speaks_for_run():
        return
    why = "first use only" if disk.is_writable() else "on every run, as the cache folder is not writable"
    text = f"Compiling ({why})..."
    with suppress(OSError, ValueError):  # stderr is closed
        if sys.stderr.isatty():
            while not done.is_set():
                _redraw(f"{text} {time.monotonic() - started:.0f} s")
                done.wait(1)
            _redraw("")
        elif not _given.is_set():
            _given.set()
            print(text, file=sys.stderr, flush=True)


def _redraw(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line[:width]:{width}}\r", end="", file=sys.stderr, flush=True)


@cache
def _speaks_for_run() -> bool:
    """Whether this process is the first to ask, among a parent and its workers. Only that one prints."""
    import psutil

    parent = multiprocessing.parent_process()
    try:
        leader = psutil.Process(parent.pid if parent else os.getpid())
        folder = disk.folder() if disk.is_writable() else tempfile.gettempdir()
        Path(folder, f"solistats-{leader.pid}-{leader.create_time():.0f}.notice").touch(exist_ok=False)
    except (OSError, psutil.Error) as error:
        return not isinstance(error, FileExistsError)
    return True
