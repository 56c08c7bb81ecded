"""The time and memory of each analysis command on 10,000,000 rows, and the cost of many groups."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.compute as pc
from timing import run

from solistats.engine.results.parquet import ResultsFile, write_results

STUDY = "simulate --player heuristic --player exhaustive --node-limit 1000 --out seed.parquet --deals"
COMMANDS = [
    *("summarize", "compare", "rank", "report --overwrite"),
    *(f"plot {kind} --overwrite" for kind in ("win-rates", "scores", "convergence", "effort", "hardness")),
    *(f"export --overwrite --out rows.{kind}" for kind in ("csv", "jsonl", "parquet")),
]


def repeat_rows(source: Path, target: Path, times: int) -> None:
    """A larger file to read, made of the same rows under new seeds."""
    results = ResultsFile(source)

    def pieces(combination: int) -> Iterator[pa.Table]:
        for repeat in range(times):
            for rows in results.read(combination):
                seeds = pc.add(rows["seed"], repeat * results.deals)
                yield rows.set_column(rows.column_names.index("seed"), "seed", seeds)

    longer = replace(results.provenance, deals=times * results.deals)
    write_results(target, longer, map(pieces, range(len(results.combinations))))


@click.command(help=__doc__)
@click.option("--deals", default=100_000, help="To play; the file repeats them 50 times.")
def main(deals: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(f"{STUDY} {deals}", folder)
        repeat_rows(Path(folder, "seed.parquet"), Path(folder, "huge.parquet"), 50)
        for command in COMMANDS:
            cost = run(f"{command} huge.parquet", folder, watch=True)
            print(f"{command:40} {cost.seconds:5.1f} s {cost.peak_bytes / 2**20:5.0f} MiB", flush=True)
        for groups in (4, 150):
            players = " ".join(f"--player greedy(seed={seed})" for seed in range(groups))
            each = max(1, 3 * deals // groups)
            run(f"simulate {players} --variant freecell --deals {each} --out {groups}.parquet", folder)
            seconds = min(run(f"summarize {groups}.parquet", folder).seconds for _ in range(3))
            print(f"summarize, {3 * deals:,} rows in {groups} groups: {seconds:.2f} s")


if __name__ == "__main__":
    main()
