"""A pool of worker processes on this machine, and the choice between that and a cluster.

This module is quick to import, so that workers can start before the slow imports.
"""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, closing, contextmanager
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, Protocol, TypeAlias

from solistats.engine.errors import InputError, WorkerDied
from solistats.engine.options import as_text, whole

_USUAL_SEARCH_BYTES = 3 * 2**29  # what the solver may take at the default node limit
_PROCESS_BYTES = 300 * 2**20  # Python, Numba and the compiled code

Task: TypeAlias = Callable[[], Any]  # it is pickled, and called in a worker


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Task) -> Future[Any]: ...

    def collect(self, future: Future[Any]) -> Any:
        """What a finished task returned. Raises WorkerDied if its worker died."""

    def close(self) -> None:
        """Stop at once, even in the middle of a deal."""


def early_pool(*limits: object) -> "LocalPool":
    """Start workers before their work is known. Any of the limits that is a number caps how many."""
    pool, numbers = LocalPool(), [each for each in limits if isinstance(each, int)]
    if min(numbers, default=1) > 0:
        pool.start(1)
        pool.start(min([default_workers(_USUAL_SEARCH_BYTES), *numbers]) - 1)
    return pool


def open_pool(
    workers: int | None, scheduler: str | None, bytes_a_search: int, early: "LocalPool | None" = None
) -> AbstractContextManager[Pool]:
    """The pool that `--workers` or `--scheduler` asks for, to use in a `with` statement."""
    if scheduler is None:
        pool = early or LocalPool()
        pool.size = (
            default_workers(bytes_a_search) if workers is None else whole("--workers", workers, 1, 4096)
        )
        return closing(pool)
    if workers is not None:
        raise InputError("a scheduler has its own workers; give --scheduler or --workers, not both")
    from solistats.engine.batch.cluster import ClusterPool  # Dask is slow to import, and optional

    return closing(ClusterPool(as_text("scheduler", scheduler)))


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
    """Each worker has an executor to itself, so a death is traced to one task and spoils no other.

    A pool whose workers share one pipe, as Pebble's do, hangs if one is killed in the middle of an answer.
    """

    def __init__(self) -> None:
        self.size = 1
        self._context = _Context()
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future[Any], ProcessPoolExecutor] = {}

    def start(self, workers: int) -> None:
        for _ in range(workers):
            self._idle.append(executor := ProcessPoolExecutor(1, self._context, _watch_parent))
            executor.submit(_import_ahead)
            # Close our copy of the worker's end, or half an answer from a killed worker would hang us.
            executor._result_queue._writer.close()  # type: ignore[attr-defined]

    def submit(self, task: Task) -> Future[Any]:
        if not self._idle:
            self.start(1)
        executor = self._idle.pop()
        try:
            future = executor.submit(task)
        except BrokenProcessPool:  # it died while idle
            return self.submit(task)
        self._busy[future] = executor
        return future

    def collect(self, future: Future[Any]) -> Any:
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


def _watch_parent() -> None:
    """Set up a new worker to ignore Ctrl-C, and to exit when the parent does, even if that is killed."""

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    gc.set_threshold(200_000)  # imports make no garbage, and collecting slows them by a third
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _import_ahead() -> None:
    """Have a worker do the slow imports while the parent is still working out what to play."""
    import solistats.engine.batch.worker
    import solistats.engine.compiled.kernels
    import solistats.engine.players.planners.one_pack.planner  # noqa: F401 (for the usual job)


class _Process(SpawnProcess):
    def start(self) -> None:
        with _without_main_module(), _interrupts_held():
            super().start()


class _Context(SpawnContext):
    """A context that remembers its processes, since an executor cannot kill them before Python 3.14."""

    def __init__(self) -> None:
        self.processes: list[_Process] = []

    def Process(self, *args: Any, **kwargs: Any) -> _Process:  # type: ignore[override]
        self.processes.append(_Process(*args, **kwargs))
        return self.processes[-1]


@contextmanager
def _without_main_module() -> Iterator[None]:
    """Hide the user's script while a worker starts, or the worker would run it again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Block Ctrl-C. A new worker inherits the block, so it cannot be interrupted while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
