"""Times `solve --each-move` beside `solve`, and `check --from` on a log of made-up games."""

import csv
import random
import tempfile
import time
from pathlib import Path

import click
from timing import run

from solistats.engine import Replay, replay, solve


def each_move(deals: int) -> None:
    wins = [answer for answer in map(solve, range(deals)) if isinstance(answer, Replay) and answer.won]
    games = [win.board(moves) for win in wins for moves in range(len(win.line))]
    solve(games[0], each_move=True)
    seconds = []
    for each in (False, True):
        started = time.process_time()
        for game in games:
            solve(game, each_move=each)
        seconds.append(time.process_time() - started)
    print(
        f"{len(games):,} positions of {len(wins)} wins: each move costs {seconds[1] / seconds[0]:.1f} solves"
    )


def write_log(path: Path, games: int) -> None:
    """Write games by `casual` and `greedy`, some cut short, so that about one in five is won."""
    rng = random.Random(0)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["user", "deal", "moves"])
        for seed in range(games):
            line = replay(seed, player="casual" if seed % 3 == 0 else "greedy").line
            rows.writerow([f"user{seed % 50}", seed, " ".join(line[: rng.choice([30, *[None] * 9])])])


@click.command(help=__doc__)
@click.option("--deals", default=30, help="How many deals to time --each-move on.")
@click.option("--games", default=[5000], multiple=True, help="How many games a log has.")
def main(deals: int, games: tuple[int, ...]) -> None:
    if deals:
        each_move(deals)
    for count in filter(None, games):
        with tempfile.TemporaryDirectory() as folder:
            write_log(Path(folder, "log.csv"), count)
            cost = run("check --from log.csv", folder, watch=True)
            print(f"{count:,} games: {cost.seconds:.1f} s, {cost.peak_bytes >> 20} MiB")


if __name__ == "__main__":
    main()
