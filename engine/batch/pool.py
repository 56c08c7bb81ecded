"""Where batches are played: worker processes on this machine."""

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
from typing import Any, Protocol, TypeVar

import proclimits
import psutil

from solistats.engine.batch.worker import Batch, Errand, Played, WorkerDied, play_batch
from solistats.engine.batch.worker_start import watch_parent
from solistats.engine.errors import InputError, RunError
from solistats.engine.options import whole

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


def open_pool(workers: int | None, scheduler: str | None, bytes_a_search: int) -> Pool:
    if scheduler is None:
        return LocalPool(
            default_workers(bytes_a_search) if workers is None else whole("--workers", workers, 1, 4096)
        )
    if workers is not None:
        raise InputError("a scheduler has its own workers; give --scheduler or --workers, not both")
    from solistats.engine.batch.cluster import ClusterPool  # Dask is slow to import, and optional

    return ClusterPool(scheduler)


def play_each(pool: Pool, batches: Iterator[tuple[Batch, list[Tag]]]) -> Iterator[tuple[Tag, dict[str, Any]]]:
    """Play batches that have a tag for each deal, and give each tag with its row as they finish."""
    in_play: dict[Future[Played], tuple[Batch, list[Tag]]] = {}
    while True:
        for batch, tags in islice(batches, pool.size - len(in_play)):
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
            for index, tag in enumerate(tags[: played.deals]):
                yield tag, {name: values[index] for name, values in played.columns.items()}


def default_workers(bytes_a_search: int) -> int:
    """All the cores that a container or a job allows, or as many as fit in its memory."""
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

    def submit(self, batch: Batch | Errand) -> Future[Played]:
        executor = self._idle.pop() if self._idle else ProcessPoolExecutor(1, self._context, watch_parent)
        try:
            future = executor.submit(play_batch, batch)
        except BrokenProcessPool:  # it died while idle
            return self.submit(batch)
        # While this end is open here too, half a result from a killed worker is waited on for ever.
        executor._result_queue._writer.close()  # type: ignore[attr-defined]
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
