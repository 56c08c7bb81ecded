"""Running the installed command under a clock."""

import subprocess
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

import psutil

COMMAND = str(Path(sysconfig.get_path("scripts"), "solistats"))


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int  # of the command and its workers together


def run(words: str, folder: str, command: str = COMMAND, *, watch: bool = False) -> Cost:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([command, *words.split()], cwd=folder, stdout=subprocess.DEVNULL)
    while watch and process.poll() is None:
        try:
            peak = max(
                peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
            )
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    if process.wait():
        raise SystemExit(f"solistats {words} failed")
    return Cost(time.perf_counter() - started, peak)
