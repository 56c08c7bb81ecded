"""A pool that works in the test's own process, which spares the time that a worker takes to start."""

from concurrent.futures import Future


class InProcess:
    def __init__(self, size=1):
        self.size = size

    def submit(self, task):
        (future := Future()).set_result(task())
        return future

    def collect(self, future):
        return future.result()

    def close(self):
        pass
