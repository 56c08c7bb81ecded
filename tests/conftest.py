import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import forking
import pytest
from hypothesis import settings

from solistats import analysis, engine

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

COMMAND = str(Path(sysconfig.get_path("scripts"), "solistats"))

forking.fork_workers()


def pytest_sessionstart(session):
    """Compile before any test runs, two kernels at a time, so that no test waits or sees the notice."""
    if hasattr(session.config, "workerinput"):
        return
    uses = [
        "solve 3 --optimize moves --node-limit 5000",
        *(f"replay --seed 2 --player {player}" for player in ("montecarlo", "heuristic", "random")),
    ]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda words: CommandLine(None)(words, env=os.environ), uses))


def _be_the_command(arguments, folder, streams):
    from solistats.cli.main import main

    os.chdir(folder)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(os.open(Path(streams, name), os.O_RDWR | os.O_CREAT), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", closefd=False))
    sys.argv = arguments
    main()


class CommandLine:
    """The installed command, run in an empty folder. Arguments are one string, split at spaces, then any more."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, words, *more, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        arguments = [COMMAND, *words.split(), *map(str, more)]
        return subprocess.Popen(arguments, cwd=self.folder, encoding="utf-8", **pipes, **options)

    def __call__(self, words, *more, status=0, typed="", **options):
        run = self._run_afresh if options or not forking.IS_AVAILABLE else self._run_forked
        returncode, stdout, stderr = run(words, more, typed, **options)
        assert returncode == status, stderr
        return subprocess.CompletedProcess(words, status, stdout, stderr)

    def _run_afresh(self, words, more, typed, **options):
        with self.start(words, *more, **options) as process:
            try:
                stdout, stderr = process.communicate(typed, timeout=240)
            finally:
                process.kill()
        return process.returncode, stdout, stderr

    def _run_forked(self, words, more, typed):
        with tempfile.TemporaryDirectory() as streams:
            Path(streams, "stdin").write_text(typed, encoding="utf-8")
            arguments = [COMMAND, *words.split(), *map(str, more)]
            process = forking.Process(target=_be_the_command, args=(arguments, self.folder, streams))
            process.start()
            process.join(240)
            process.kill()
            return process.exitcode, *(
                Path(streams, name).read_text(encoding="utf-8") for name in ("stdout", "stderr")
            )

    def refusal(self, words, *more, **options):
        """The one line that bad input gets."""
        done = self(words, *more, status=2, **options)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line


@pytest.fixture
def cli(tmp_path):
    return CommandLine(tmp_path)


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A small study for the analysis to read, with some unknown deals."""
    out = tmp_path_factory.mktemp("stored") / "run.parquet"
    return engine.simulate(
        deals=400, player=["heuristic", "exhaustive"], draw=[1, 3], node_limit=5000, out=out
    )


@pytest.fixture(scope="session")
def rows(stored):
    return analysis.load(stored)
