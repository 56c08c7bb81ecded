"""What a local worker does first. This is quick to import, so a pool can start before the slow imports."""

import gc
import multiprocessing
import os
import signal
import threading


def watch_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it, however it ends."""
    gc.set_threshold(200_000)  # imports make no garbage, and collecting slows them by a third
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def import_ahead() -> None:
    """Do the slow imports while the parent is still working out what to play."""
    import solistats.engine.batch.worker
    import solistats.engine.compiled.kernels
    import solistats.engine.players.heuristic  # noqa: F401 (the usual player)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
