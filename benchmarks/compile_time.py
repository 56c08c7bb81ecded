"""Times first use: from an empty cache, and then of a second player and a second family of games."""

import os
import subprocess
import tempfile
import time

import click
from timing import COMMAND

# The commands of each list share one cache, which starts empty.
JOBS = [
    [
        "simulate --variant whitehead --deals 10",
        "simulate --variant whitehead --deals 1 --player exhaustive --out player.parquet",
        "simulate --variant spider --deals 1 --out family.parquet",
    ],
    ["solve 3"],
]


def seconds_for(command: str, words: str, folder: str, keeps_cache: bool) -> tuple[float, float]:
    """Seconds on the clock, and of processor time, the workers' included. On Windows the second is 0."""
    environment = os.environ | ({} if keeps_cache else {"NUMBA_CACHE_DIR": folder})
    started, before = time.perf_counter(), os.times()
    done = subprocess.run(
        [command, *words.split()], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"{command} {words} failed:\n{done.stderr}")
    seconds, after = time.perf_counter() - started, os.times()
    return (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )


@click.command(help=__doc__)
@click.option("--beside", metavar="COMMAND", help="The full path of another install's solistats.")
@click.option("--keep-cache", is_flag=True, help="Time our first use with the usual cache.")
def main(beside: str | None, keep_cache: bool) -> None:
    for job in JOBS:
        with tempfile.TemporaryDirectory() as our_folder, tempfile.TemporaryDirectory() as their_folder:
            for words in job:
                seconds, work = seconds_for(COMMAND, words, our_folder, keep_cache)
                print(f"{words}\n  ours   {seconds:5.1f} s, {work:5.1f} s of processor time", flush=True)
                if beside:
                    theirs, work = seconds_for(beside, words, their_folder, False)
                    sooner = f"ours is {theirs / seconds:.2f} times as soon"
                    print(f"  beside {theirs:5.1f} s, {work:5.1f} s of processor time; {sooner}", flush=True)


if __name__ == "__main__":
    main()
