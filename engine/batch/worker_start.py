"""What a local worker is told to run. It is quick to import, so a pool can start before the slow imports."""

import gc
import multiprocessing
import os
import signal
import threading
from typing import Any


def watch_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it, however it ends."""
    gc.set_threshold(
        200_000
    )  # imports make many objects and no garbage, and collecting slows them by a third
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def get_ready() -> None:
    import solistats.engine.batch.worker
    import solistats.engine.compiled.kernels
    import solistats.engine.players.planners.one_pack.planner  # noqa: F401 (for the usual job)


def play(batch: Any) -> Any:
    from solistats.engine.batch.worker import play_batch

    return play_batch(batch)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
