"""The cache, the lock and the notice, on a tiny program that runs in processes of its own."""

import os
import signal
import subprocess
import sys

import pytest

NOTICE = "Compiling (first use only)...\n"
PROGRAM = """
import multiprocessing, os, sys, time
import numpy as np
from numba.core import event
from constants import STEP
from solistats.engine.compiled import disk, helper, kernel, notice

notice.QUIET_SECONDS = float(os.environ.get("QUIET", 0))
disk.LONGEST_WAIT = float(os.environ.get("WAIT", 100))

@helper
def item(items, index):
    return items[index]

@helper
def stepped(items, index):
    return item(items, index) + STEP

@kernel
def first(items, index):
    return stepped(items, index)

@kernel
def second(items, index):
    return items[index] + stepped(items, 0)

class Log(event.Listener):
    def on_start(self, event):
        if event.data["name"].startswith("solistats_compile") and event.data["module"].endswith("main__"):
            print(event.data["qualname"], flush=True)
            if event.data["qualname"] == os.environ.get("PAUSE_AT"):
                sys.stdin.readline()

    def on_end(self, event):
        pass

def call(name, index=1):
    print(globals()[name](np.arange(9)[:3], int(index)), flush=True)

if __name__ == "__main__":
    event.register("numba:run_pass", Log())
    if sys.argv[1] == "workers":
        workers = [multiprocessing.get_context("spawn").Process(target=call, args=[name]) for name in ("first", "second")]
        [worker.start() for worker in workers]
        [worker.join() for worker in workers]
    else:
        call(*sys.argv[1:])
"""
COLD = ["first", "stepped", "item", "11"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or a terminal")


class Program:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "program.py").write_text(PROGRAM)
        (folder / "constants.py").write_text("STEP = 10")

    def start(self, words, stderr=subprocess.PIPE, **settings):
        ours = {"NUMBA_CACHE_DIR": str(self.cache), "NUMBA_BOUNDSCHECK": "0", "TMPDIR": str(self.folder)}
        return subprocess.Popen(
            [sys.executable, "-B", "program.py", *words.split()],
            cwd=self.folder,
            env=os.environ | ours | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )

    def __call__(self, words="first", **settings):
        return finish(self.start(words, **settings))

    def paused(self):
        """A process that holds the lock, half way through compiling."""
        process = self.start("first", PAUSE_AT="item")
        assert [process.stdout.readline().strip() for _ in range(3)] == COLD[:3]
        return process


def finish(process):
    """The functions that it compiled and then its answer, and its stderr."""
    stdout, stderr = process.communicate("\n", timeout=120)
    return stdout.split(), stderr


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


def test_kernels_and_helpers_are_compiled_once(program):
    assert program() == (COLD, NOTICE)
    assert program() == (["11"], "")
    assert program("second", QUIET="60") == (["second", "11"], "")


def test_only_what_an_edit_touches_is_compiled_again(program):
    program()
    (program.folder / "constants.py").write_text("UNREAD = 1\nSTEP = 10")
    assert program() == (["11"], "")
    (program.folder / "constants.py").write_text("STEP = 20")
    assert program() == (["first", "stepped", "21"], NOTICE)


@pytest.mark.parametrize("array", ["np.full(200_000, 10)", "np.full(9, 10)[::2]"])
def test_code_that_holds_an_arrays_address_is_not_kept(program, array):
    source = PROGRAM.replace("from constants import STEP", f"STEPS = {array}").replace(
        "+ STEP", "+ STEPS[index]"
    )
    (program.folder / "program.py").write_text(source)
    assert [program()[0], program()[0]] == [COLD, ["first", "stepped", "11"]]


def test_another_processor_compiles_with_notice(program):
    program()
    assert program(NUMBA_CPU_NAME="generic") == (COLD, NOTICE)


def test_damaged_files_are_rebuilt(program):
    def flipped(content):
        return content[:-99] + bytes([content[-99] ^ 1]) + content[-98:]

    program()
    for name, damage in {"first": flipped, "item": lambda content: content[: len(content) // 2]}.items():
        (path,) = (path for path in program.cache.glob(f"*/{name}-*") if not path.suffix)
        path.write_bytes(damage(path.read_bytes()))
    assert program() == (COLD, NOTICE)
    assert program() == (["11"], "")


def test_an_unwritable_cache_still_works(program):
    program.cache.write_text("a file is in the way")
    assert program() == (COLD, "Compiling (on every run, as the cache folder is not writable)...\n")


def test_a_second_process_waits_and_then_loads(program):
    holder = program.paused()
    waiter = program.start("first")
    assert waiter.stderr.readline() == NOTICE
    assert finish(holder)[0] == finish(waiter)[0] == ["11"]


def test_a_compiler_that_never_finishes_is_not_waited_for(program):
    holder = program.paused()
    assert program(WAIT="0.1")[0] == COLD
    assert finish(holder)[0] == ["11"]


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_compiler_leaves_nothing_broken(program, name):
    holder = program.paused()
    holder.send_signal(getattr(signal, name))
    assert finish(holder)[0] == []
    assert program() == (COLD, NOTICE)


def test_workers_give_one_notice_between_them(program):
    assert program("workers") == (["11", "11"], NOTICE)


@posix_only
def test_a_terminal_shows_the_seconds(program):
    screen, terminal = os.openpty()
    process = program.start("first", stderr=terminal, PAUSE_AT="item")
    os.close(terminal)
    shown = b""
    while shown.count(b" s ") < 2:
        shown += os.read(screen, 1000)
    assert shown.startswith(b"\rCompiling (first use only)... 0 s")
    assert finish(process)[0] == COLD
    os.close(screen)


def test_bounds_are_checked_on_request_even_with_a_warm_cache(program):
    assert program("first 5")[0][-1] == "15"
    for name in ("first", "second", "first"):  # in a helper, in a kernel, and from the cache
        assert "IndexError" in program(f"{name} 5", NUMBA_BOUNDSCHECK="1")[1]
    assert program("first 2", NUMBA_BOUNDSCHECK="1") == (["12"], "")
