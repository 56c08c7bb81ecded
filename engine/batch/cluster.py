"""Where batches are played: the workers of a Dask scheduler. They share no disk with this machine."""

import inspect
import logging
import pickle
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any

from solistats.engine.batch import remote
from solistats.engine.batch.worker import Batch, Errand, Played
from solistats.engine.errors import InputError, RunError, WorkerDied

try:
    import distributed
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise InputError(
        '--scheduler needs Dask; in a clone of solistats, run: pip install ".[cluster]"'
    ) from None

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2


class ClusterPool:
    def __init__(self, address: str) -> None:
        for logger in (
            "distributed",
            "distributed.client",
            "tornado.application",
            "tornado",
        ):  # what matters is raised too
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            with warnings.catch_warnings(
                action="ignore", category=VersionMismatchWarning
            ):  # we check our own
                self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._address = address
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted_at = 0, -float("inf")
        self._names = {"source": inspect.getsource(remote), "wanted": remote.this_install()}
        workers = self._client.run(self._errand(b""))
        if refusal := next((f"worker {worker} {fault}" for worker, fault in workers.items() if fault), None):
            self.close()
            raise InputError(refusal)
        if not workers:
            print(f"Waiting for workers to join {address}...", file=sys.stderr)

    @property
    def size(self) -> int:
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            try:
                self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
            except (OSError, RuntimeError, AttributeError):
                raise self._lost() from None
        return max(1, self._threads)

    def submit(self, batch: Batch | Errand) -> Future[Played]:
        return self._executor.submit(self._errand(pickle.dumps(batch)))

    def collect(self, future: Future[Played]) -> Played:
        try:
            played = future.result()
        except distributed.KilledWorker:
            raise WorkerDied from None
        except (CancelledError, OSError):
            raise self._lost() from None
        if isinstance(played, str):
            raise RunError(f"a worker that joined {played}")
        return played

    def _errand(self, batch: bytes) -> Callable[[], Any]:
        """A call of `remote.play`, made of built-in functions and text so that any Python can unpickle it."""
        return partial(eval, "exec(source) or play(wanted, batch)", self._names | {"batch": batch})

    def _lost(self) -> RunError:
        return RunError(f"lost the scheduler at {self._address}")

    def close(self) -> None:
        self._client.close()
