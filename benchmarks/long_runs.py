"""How long runs scale with deals and workers, how fast they stop, and the memory to summarise them."""

import os
import signal
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from timing import COMMAND, run

from solistats.engine.results.parquet import ResultsFile, write_results

JOB = "simulate --variant whitehead --overwrite"
HARD_DEAL = "simulate --player exhaustive --variant whitehead --draw 3 --seed 65710 --deals 1"


def repeat_rows(source: Path, target: Path, times: int) -> None:
    """A larger file to read, made of the same rows under new seeds."""
    results = ResultsFile(source)
    seed_column = pq.read_schema(source).get_field_index("seed")
    pieces = (
        rows.set_column(seed_column, "seed", pc.add(rows["seed"], repeat * results.deals))
        for repeat in range(times)
        for rows in results.read(0)
    )
    write_results(target, replace(results.provenance, deals=times * results.deals), [pieces])


def seconds_to_stop(folder: str) -> float:
    run("simulate --player exhaustive --deals 1 --out warm.parquet", folder)
    with subprocess.Popen(
        [COMMAND, *HARD_DEAL.split()], cwd=folder, start_new_session=True, stderr=subprocess.DEVNULL
    ) as process:
        time.sleep(4)
        started = time.perf_counter()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 130
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(f"{JOB} --deals 1", folder)
        small = run(f"{JOB} --deals 200000 --workers 2", folder, watch=True)
        large = run(f"{JOB} --deals 2000000 --workers 2 --out large.parquet", folder, watch=True)
        for deals, cost in (("200,000", small), ("2,000,000", large)):
            print(f"{deals} deals: {cost.seconds:.1f} s, {cost.peak_bytes / 2**20:.0f} MiB")
        print(f"  {large.seconds / small.seconds:.1f} times the time")
        print(f"  {large.peak_bytes / small.peak_bytes:.2f} times the memory")
        print(f"  {Path(folder, 'large.parquet').stat().st_size / 2e6:.0f} bytes a row")
        for _ in range(3):  # one pair is at the mercy of a machine's drift
            one, two = (run(f"{JOB} --deals 1000000 --workers {count}", folder).seconds for count in (1, 2))
            print(f"1,000,000 deals: one worker {one:.1f} s, two {two:.1f} s; {one / two:.2f} times the rate")
        repeat_rows(Path(folder, "large.parquet"), Path(folder, "huge.parquet"), 5)
        reading = run("summarize huge.parquet", folder, watch=True)
        print(f"summarize, 10,000,000 rows: {reading.seconds:.1f} s, {reading.peak_bytes / 2**20:.0f} MiB")
        print(f"Ctrl-C inside a hard deal: {seconds_to_stop(folder):.2f} s")


if __name__ == "__main__":
    main()
