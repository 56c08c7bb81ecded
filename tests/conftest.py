import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

COMMAND = str(Path(sysconfig.get_path("scripts"), "solistats"))


def pytest_sessionstart(session):
    """Compile before any test runs, two kernels at a time, so that no test waits or sees the notice."""
    if hasattr(session.config, "workerinput"):
        return
    uses = [
        "solve 3 --optimize moves --node-limit 5000",
        *(f"replay --seed 2 --player {player}" for player in ("montecarlo", "heuristic", "random")),
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(CommandLine(None), uses))


class CommandLine:
    """The installed command, run in an empty folder. Arguments are one string, split at spaces, then any more."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, words, *more, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        arguments = [COMMAND, *words.split(), *map(str, more)]
        return subprocess.Popen(arguments, cwd=self.folder, encoding="utf-8", **pipes, **options)

    def __call__(self, words, *more, status=0, typed="", **options):
        with self.start(words, *more, **options) as process:
            try:
                stdout, stderr = process.communicate(typed, timeout=240)
            finally:
                process.kill()
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(words, status, stdout, stderr)

    def refusal(self, words, *more, **options):
        """The one line that bad input gets."""
        done = self(words, *more, status=2, **options)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line


@pytest.fixture
def cli(tmp_path):
    return CommandLine(tmp_path)
