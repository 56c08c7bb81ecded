"""Times first use from an empty cache: the main job's first rows, and three players one after another."""

import os
import subprocess
import tempfile
import time

import click
from timing import COMMAND

JOBS = {
    "main job's first rows": ["simulate --variant whitehead --deals 100"],
    "three players": [
        f"simulate --player {player} --deals 1 --out {player}.parquet"
        for player in ("heuristic", "exhaustive", "montecarlo")
    ],
}


def cold_seconds(command: str, steps: list[str], keeps_cache: bool = False) -> list[float]:
    """The steps share one cache, which starts empty."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({} if keeps_cache else {"NUMBA_CACHE_DIR": folder})
        for words in steps:
            started = time.perf_counter()
            done = subprocess.run(
                [command, *words.split()], cwd=folder, env=environment, capture_output=True, text=True
            )
            if done.returncode:
                raise SystemExit(f"{command} {words} failed:\n{done.stderr}")
            seconds.append(time.perf_counter() - started)
    return seconds


def described(seconds: list[float]) -> str:
    parts = " + ".join(f"{each:.1f}" for each in seconds)
    return f"{sum(seconds):.1f} s" + (f" ({parts})" if len(seconds) > 1 else "")


@click.command(help=__doc__)
@click.option("--beside", metavar="COMMAND", help="The full path of another install's solistats.")
@click.option("--keep-cache", is_flag=True, help="Time our first use with the usual cache.")
def main(beside: str | None, keep_cache: bool) -> None:
    for name, steps in JOBS.items():
        ours = cold_seconds(COMMAND, steps, keep_cache)
        print(f"{name:22} {described(ours)}", flush=True)
        if beside:
            theirs = cold_seconds(beside, steps)
            print(f"{'  beside':22} {described(theirs)}; ours is {sum(ours) / sum(theirs):.2f} of that")


if __name__ == "__main__":
    main()
