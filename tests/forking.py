"""Most commands and workers in the tests are forked from one process that has done the slow imports.

To import Numba and load the compiled code takes over a second, and the tests start about a thousand processes.
A command that is run afresh, by `cli.start` or with any option of `Popen`, starts its workers in the usual way.
"""

import multiprocessing
import os
import sys
from multiprocessing import forkserver, reduction
from pathlib import Path
from unittest import mock

from solistats.engine.batch import pool

IS_AVAILABLE = sys.platform == "linux"


class Process(multiprocessing.get_context("forkserver" if IS_AVAILABLE else "spawn").Process):
    """As a spawned process would, it has its parent's environment and output."""

    def start(self):
        server = forkserver._forkserver
        if server._forkserver_address is None:
            server.set_forkserver_preload(["preloading"])
            path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
            with mock.patch.dict(os.environ, PYTHONPATH=path):
                server.ensure_running()
        with pool._without_main_module():
            super().start()

    def __getstate__(self):
        outputs = [reduction.DupFd(number) for number in (1, 2)]
        return vars(self) | {
            "inherited": (dict(os.environ), outputs, forkserver._forkserver._forkserver_address)
        }

    def run(self):
        environment, outputs, address = self.inherited
        os.environ.clear()
        os.environ.update(environment)
        for number, output in enumerate(outputs, 1):
            os.dup2(output.detach(), number)
        forkserver._forkserver._forkserver_address = address  # its own workers come from the same server
        forkserver._forkserver.ensure_running = lambda: None
        fork_workers()
        super().run()


def fork_workers():
    if IS_AVAILABLE:
        pool._Process = Process
