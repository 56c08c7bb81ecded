"""Times `solve --each-move` beside `solve`, and `check --from` on a log of made-up games."""

import csv
import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path

import click
import pandas as pd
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


def klondike_games() -> Iterator[tuple[int, list[str]]]:
    """Games by `casual` and `greedy`, some cut short, so that about one in five is won."""
    rng = random.Random(0)
    for seed in count():
        line = replay(seed, player="casual" if seed % 3 == 0 else "greedy").line
        yield seed, line[: rng.choice([30, *[None] * 9])]


def lost_spider_games() -> Iterator[tuple[int, list[str]]]:
    for seed in count():
        played = replay(seed, variant="spider", player="heuristic" if seed % 2 else "amateur")
        if not played.won:
            yield seed, played.line


def check_log(variant: str, games: Iterable[tuple[int, list[str]]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [[f"user{seed % 50}", seed, " ".join(line)] for seed, line in games]
        with Path(folder, "log.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["user", "deal", "moves"], *rows])
        cost = run(f"check --from log.csv --variant {variant} --out checked.parquet", folder, watch=True)
        checked = pd.read_parquet(Path(folder, "checked.parquet"))
    unsettled = (checked["lost_at"].isna() & checked["winnable"].ne(True).fillna(True)).sum()
    print(
        f"{len(rows):,} games of {variant}: {cost.seconds:.1f} s, {cost.peak_bytes >> 20} MiB, "
        f"{unsettled} not settled"
    )


@click.command(help=__doc__)
@click.option("--deals", default=30, help="How many deals to time --each-move on.")
@click.option("--games", default=[5000], multiple=True, help="How many games a log of Klondike has.")
@click.option("--spider", default=0, help="How many games a log of lost games of Spider has.")
def main(deals: int, games: tuple[int, ...], spider: int) -> None:
    if deals:
        each_move(deals)
    for size in filter(None, games):
        check_log("klondike", islice(klondike_games(), size))
    if spider:
        check_log("spider", islice(lost_spider_games(), spider))


if __name__ == "__main__":
    main()
