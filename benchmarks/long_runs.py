"""How long runs scale with deals and workers, and how fast they stop."""

import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import click
from timing import COMMAND, run

JOB = "simulate --variant whitehead --overwrite"
HARD_DEAL = "simulate --player exhaustive --variant yukon --seed 445 --deals 1000"


def seconds_to_stop(folder: str) -> float:
    run("simulate --player exhaustive --deals 1 --out warm.parquet", folder)
    with subprocess.Popen(
        [COMMAND, *HARD_DEAL.split()], cwd=folder, start_new_session=True, stderr=subprocess.DEVNULL
    ) as process:
        time.sleep(2)
        started = time.perf_counter()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 130
    return time.perf_counter() - started


@click.command(help=__doc__)
@click.option("--deals", default=200_000, help="How many deals the shortest run plays.")
def main(deals: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(f"{JOB} --deals 1", folder)
        small, large = (
            run(f"{JOB} --deals {count} --workers 2 --out long.parquet", folder, watch=True)
            for count in (deals, 10 * deals)
        )
        for count, cost in ((deals, small), (10 * deals, large)):
            print(f"{count:,} deals: {cost.seconds:.1f} s, {cost.peak_bytes / 2**20:.0f} MiB")
        print(f"  {Path(folder, 'long.parquet').stat().st_size / (10 * deals):.0f} bytes a row")
        for _ in range(2):  # twice, since a machine's speed drifts
            one, two = (
                run(f"{JOB} --deals {3 * deals} --workers {count}", folder).seconds for count in (1, 2)
            )
            print(f"{3 * deals:,} deals: one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times")
        print(f"Ctrl-C inside a hard deal: {seconds_to_stop(folder):.2f} s")


if __name__ == "__main__":
    main()
