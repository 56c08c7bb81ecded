"""A pool made of the workers of a Dask scheduler. They share no disk with this machine.

Each task is tied to one worker that has answered a greeting. Left to choose, Dask would give tasks to a
worker that never answers, and would try a task that kills its worker on three more before telling us.
"""

import inspect
import logging
import pickle
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, InvalidStateError, wait
from contextlib import suppress
from functools import partial
from typing import Any

from solistats.engine.batch import remote
from solistats.engine.errors import InputError, RunError, WorkerDied

try:
    import distributed
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise InputError(
        '--scheduler needs Dask; in a clone of solistats, run: pip install ".[cluster]"'
    ) from None

_CONNECT_SECONDS = 10
_GREETING_SECONDS = 10
_RECOUNT_SECONDS = 1


class ClusterPool:
    def __init__(self, address: str) -> None:
        for logger in ("distributed", "distributed.client", "tornado.application", "tornado"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)  # what matters is raised as well as logged
        try:
            # The greeting checks the versions that matter to us.
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._address = address
        self._names = {"source": inspect.getsource(remote), "wanted": remote.this_install()}
        self._threads: dict[str, int] = {}  # how many each running worker has
        self._greetings: dict[str, Future[Any]] = {}
        self._busy: dict[Future[Any], str] = {}
        self._recount()
        wait(self._greetings.values(), _GREETING_SECONDS)
        try:
            ready = self._ready()
        except RunError as refusal:
            self.close()
            raise InputError(str(refusal)) from None
        for worker in self._threads.keys() - ready.keys():
            print(f"Worker {worker} has not answered, and gets no work until it does.", file=sys.stderr)
        if not ready:
            print(f"Waiting for workers to join {address}...", file=sys.stderr)

    def _recount(self) -> None:
        """Greet the workers that have joined, and take back the tasks of those that are gone or paused."""
        try:
            self._threads = self._client.sync(self._client.scheduler.ncores_running)
        except (OSError, RuntimeError, AttributeError):
            raise self._lost() from None
        self._counted_at = time.monotonic()
        self._greetings = {each: self._greetings.get(each) or self._send(each, b"") for each in self._threads}
        for future, worker in self._busy.items():
            if worker not in self._threads:
                with suppress(InvalidStateError):  # it was finished in time
                    future.set_exception(WorkerDied())

    def _ready(self) -> Counter[str]:
        """Each worker that has passed the version check (the greeting), with its number of threads."""
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._recount()
        ready: Counter[str] = Counter()
        for worker, greeting in self._greetings.items():
            if greeting.done():
                with suppress(WorkerDied):
                    self._answer(greeting, worker)
                    ready[worker] = self._threads[worker]
        return ready

    @property
    def size(self) -> int:
        return max(1, self._ready().total())

    def submit(self, task: Callable[[], Any]) -> Future[Any]:
        while not (ready := self._ready()):
            time.sleep(0.1)
        busy = Counter(self._busy.values())
        worker = max(ready, key=lambda each: ready[each] - busy[each])
        self._busy[future := self._send(worker, pickle.dumps(task))] = worker
        return future

    def collect(self, future: Future[Any]) -> Any:
        return self._answer(future, self._busy.pop(future))

    def _answer(self, future: Future[Any], worker: str) -> Any:
        try:
            answer = future.result()
        except distributed.KilledWorker:
            raise WorkerDied from None
        except (CancelledError, OSError):
            raise self._lost() from None
        if isinstance(answer, str):
            raise RunError(f"worker {worker} {answer}")
        return answer

    def _send(self, worker: str, task: bytes) -> Future[Any]:
        """Call `remote.run` on a worker. It is sent as text for `eval`, so any Python can unpickle it."""
        call = partial(eval, "exec(source) or run(wanted, task)", self._names | {"task": task})
        return self._client.get_executor(pure=False, workers=[worker]).submit(call)

    def _lost(self) -> RunError:
        return RunError(f"lost the scheduler at {self._address}")

    def close(self) -> None:
        self._client.close()
