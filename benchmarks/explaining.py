"""Counts the causes of some games' lost deals, and times `explain FILE` and the reason that `solve` gives."""

import tempfile
import time
from pathlib import Path

import click
import psutil

from solistats.analysis import explain_losses, load, table_text
from solistats.engine import Replay, simulate, solve

FIRST_SEED = 5_000_000
# A variant, its draw, and enough deals for about 1,000, 1,000 and 400 losses; then for a few dozen each.
COUNTED = {
    "klondike-draw1": ("klondike", 1, 10_000),
    "klondike-draw3": ("klondike", 3, 5_500),
    "whitehead": ("whitehead", 1, 30_000),
}
GAMES = COUNTED | {
    "scorpion": ("scorpion", None, 40),
    "canfield": ("canfield", None, 250),
    "spiderette": ("spiderette", None, 3_000),
    "golf": ("golf", None, 70),
}


def cpu_seconds() -> float:
    """The CPU time of this process, and of its workers that have ended."""
    return float(sum(psutil.Process().cpu_times()[:4]))


def time_reasons(results: Path) -> None:
    rows = load(results)
    seconds, found = [], 0
    for row in rows[rows["outcome"] == "unwinnable"].to_dict("records"):
        answer = solve(row)
        assert isinstance(answer, Replay)
        started = time.process_time()
        found += answer.why_lost is not None
        seconds.append((time.process_time() - started, row["seed"]))
    if seconds:
        worst, seed = max(seconds)
        print(
            f"why_lost: found for {found:,} of {len(seconds):,} lost deals, in a mean of "
            f"{sum(each[0] for each in seconds) / len(seconds):.3f} s; "
            f"the worst is {worst:.2f} s, at seed {seed}"
        )


def count_causes(results: Path) -> None:
    started = cpu_seconds()
    shares = explain_losses(results, workers=1)
    seconds = (cpu_seconds() - started) / shares["out_of"][0]
    print(f"{table_text(shares)}\nexplain: {seconds:.3f} s of CPU for each lost deal")


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(GAMES)))
@click.option("--deals", type=int, help="How many deals of each game to solve; by default its own number.")
def main(games: tuple[str, ...], deals: int | None) -> None:
    for name in games or GAMES:
        variant, draw, usual = GAMES[name]
        print(f"\n{name}, {deals or usual:,} deals from seed {FIRST_SEED:,}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            results = simulate(
                variant=variant,
                draw=draw,
                player="exhaustive",
                seed=FIRST_SEED,
                deals=deals or usual,
                node_limit=None if name in COUNTED else 200_000,
                workers=1,
                out=Path(folder, "run.parquet"),
            )
            if name in COUNTED:
                count_causes(results)
            time_reasons(results)


if __name__ == "__main__":
    main()
