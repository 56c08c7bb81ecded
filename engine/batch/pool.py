"""Where batches are played: worker processes on this machine."""

from __future__ import annotations

import math
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from solistats.engine.batch.worker_start import get_ready, play, watch_parent
from solistats.engine.errors import InputError, RunError, WorkerDied
from solistats.engine.options import whole

if TYPE_CHECKING:
    from solistats.engine.batch.worker import Batch, Errand, Played

_USUAL_SEARCH_BYTES = 3 * 2**29
_PROCESS_BYTES = 300 * 2**20  # Python, Numba and the compiled code

Tag = TypeVar("Tag")


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many batches to keep in play."""

    def submit(self, batch: Batch | Errand) -> Future[Played]: ...

    def collect(self, future: Future[Played]) -> Played:
        """A finished batch's rows, or WorkerDied."""

    def close(self) -> None:
        """Stop at once, even in the middle of a deal."""


def early_pool(*limits: object) -> LocalPool:
    """Workers that start at once, before their work is known: no more than any limit that is a number."""
    pool, numbers = LocalPool(0), [each for each in limits if isinstance(each, int)]
    if min(numbers, default=1) > 0:
        pool.start(1)
        pool.start(min([default_workers(_USUAL_SEARCH_BYTES), *numbers]) - 1)
    return pool


def open_pool(
    workers: int | None, scheduler: str | None, bytes_a_search: int, early: LocalPool | None = None
) -> Pool:
    if scheduler is None:
        pool = early or LocalPool(0)
        pool.size = (
            default_workers(bytes_a_search) if workers is None else whole("--workers", workers, 1, 4096)
        )
        return pool
    if workers is not None:
        raise InputError("a scheduler has its own workers; give --scheduler or --workers, not both")
    from solistats.engine.batch.cluster import ClusterPool  # Dask is slow to import, and optional

    return ClusterPool(scheduler)


def play_each(pool: Pool, batches: Iterator[tuple[Batch, list[Tag]]]) -> Iterator[tuple[Tag, dict[str, Any]]]:
    """Play batches that have a tag for each deal, and give each tag with its row as they finish."""
    in_play: dict[Future[Played], tuple[Batch, list[Tag]]] = {}
    while True:
        for batch, tags in islice(batches, max(0, pool.size - len(in_play))):
            in_play[pool.submit(batch)] = batch, tags
        if not in_play:
            return
        for future in wait(in_play, timeout=0.5, return_when=FIRST_COMPLETED).done:
            batch, tags = in_play.pop(future)
            try:
                played = pool.collect(future)
            except WorkerDied:
                raise RunError(
                    f"a worker died while {batch.player.record.name} played {batch.rules}"
                ) from None
            if played.failure:
                raise RunError(played.failure)
            if rest := tags[played.deals :]:
                batch = replace(batch, deals=batch.deals.part(played.deals, len(rest)))
                in_play[pool.submit(batch)] = batch, rest
            yield from zip(tags, played.rows(), strict=False)


def default_workers(bytes_a_search: int) -> int:
    """All the cores that a container or a job allows, or as many as fit in its memory."""
    import proclimits  # by now the first worker is starting
    import psutil

    cores = math.ceil(proclimits.get_cpu_limit() or proclimits.get_machine_cpu_count() or 1)
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    memory = psutil.virtual_memory().available
    if budget := proclimits.get_memory_budget():
        memory = min(memory, budget.available)
    return max(1, min(cores, memory // (bytes_a_search + _PROCESS_BYTES)))


class LocalPool:
    """Each worker has an executor to itself, so a death is traced to one batch and spoils no other."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._context = _Context()
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future[Played], ProcessPoolExecutor] = {}

    def start(self, workers: int) -> None:
        for _ in range(workers):
            self._idle.append(executor := ProcessPoolExecutor(1, self._context, watch_parent))
            executor.submit(get_ready)
            # While this end is open here too, half a result from a killed worker is waited on for ever.
            executor._result_queue._writer.close()  # type: ignore[attr-defined]

    def submit(self, batch: Batch | Errand) -> Future[Played]:
        if not self._idle:
            self.start(1)
        executor = self._idle.pop()
        try:
            future = executor.submit(play, batch)
        except BrokenProcessPool:  # it died while idle
            return self.submit(batch)
        self._busy[future] = executor
        return future

    def collect(self, future: Future[Played]) -> Played:
        executor = self._busy.pop(future)
        if isinstance(future.exception(), BrokenProcessPool):
            executor.shutdown()
            raise WorkerDied
        self._idle.append(executor)
        return future.result()

    def close(self) -> None:
        for process in self._context.processes:
            if process.pid is not None:
                process.kill()
        for executor in [*self._idle, *self._busy.values()]:
            executor.shutdown()


class _Process(SpawnProcess):
    def start(self) -> None:
        with _without_main_module(), _interrupts_held():
            super().start()


class _Context(SpawnContext):
    """Remembers its processes, since an executor has no way to kill them before Python 3.14."""

    def __init__(self) -> None:
        self.processes: list[_Process] = []

    def Process(self, *args: Any, **kwargs: Any) -> _Process:  # type: ignore[override]
        self.processes.append(_Process(*args, **kwargs))
        return self.processes[-1]


@contextmanager
def _without_main_module() -> Iterator[None]:
    """A worker needs nothing from the user's script, and must not run it again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits the mask, so Ctrl-C reaches the parent alone even while the worker starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
