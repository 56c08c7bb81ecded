"""Times the solver on one core, start-up excluded, and compares it with a peer.

A peer is a program run as `PEER DRAW`. It reads Klondike decks from standard input, one a line, and prints
`won SECONDS` or `unwinnable SECONDS` for each.
"""

import csv
import resource
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.result import Result, referee
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import deck_text, seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant

KLONDIKE, WHITEHEAD = find_variant("klondike"), find_variant("whitehead")


class Work(NamedTuple):
    rules: Rules
    deals: int
    peer_draw: int | None = None  # the Klondike draw count whose peer time it is compared with


WORK = {
    "klondike-draw3": Work(KLONDIKE, 10_000, 3),
    "klondike-draw1": Work(KLONDIKE.adjusted(draw=1), 10_000, 1),
    "whitehead": Work(WHITEHEAD, 100_000, 3),
    "whitehead-one-pass": Work(WHITEHEAD.adjusted(passes=1), 2_000),
    "klondike-draw3-no-worry-back": Work(KLONDIKE.adjusted(worry_back=False), 2_000),
    "klondike-draw1-one-pass": Work(KLONDIKE.adjusted(draw=1, passes=1), 2_000),
    "klondike-draw3-three-passes": Work(KLONDIKE.adjusted(passes=3), 2_000),
}
# lonelybot 0.2.3's mean seconds a deal over seeds 0-9,999, on one AMD EPYC core.
RECORDED_PEER_SECONDS = {3: 0.121, 1: 0.042}


def solve_all(rules: Rules, seeds: range) -> list[Result]:
    solver = Exhaustive()
    solver.get_ready(rules)
    return [
        referee(solver, Moment.dealt(rules, seeded_deck(seed)))._replace(line=np.empty(0)) for seed in seeds
    ]


def ask_peer(peer: Path, draw: int, seeds: range) -> tuple[dict[int, str], float]:
    """Returns the peer's verdicts, and its mean seconds a deal."""
    decks = "".join(f"{deck_text(seeded_deck(seed))}\n" for seed in seeds)
    output = subprocess.check_output([peer.resolve(), str(draw)], input=decks, text=True)
    verdicts, seconds = zip(*(line.split() for line in output.splitlines()), strict=True)
    return dict(zip(seeds, verdicts, strict=True)), float(np.array(seconds, float).mean())


def report(results: list[Result]) -> float:
    """Prints the costs, and returns the mean seconds a deal."""
    ms = np.array([result.seconds for result in results]) * 1000
    nodes = np.array([result.nodes for result in results])
    wins = np.array([(each.moves, each.recycles, each.score) for each in results if each.outcome == "won"])
    print(f"  verdicts  {dict(Counter(result.outcome for result in results))}")
    for name, values, places in (("ms", ms, 3), ("states", nodes, 0)):
        costs = {"mean": values.mean(), "median": np.median(values), "99%": np.percentile(values, 99)}
        shown = ", ".join(f"{label} {cost:,.{places}f}" for label, cost in costs.items())
        print(f"  {name:<8}  {shown}, worst {values.max():,.0f}")
    if len(wins):
        print("  a win     {:.0f} moves, {:.1f} recycles, score {:.0f}".format(*wins.mean(axis=0)))
    return ms.mean() / 1000


def check(outcomes: dict[int, str], theirs: dict[int, str], whose: str) -> None:
    settled = [
        seed for seed in outcomes if seed in theirs and "unknown" not in (outcomes[seed], theirs[seed])
    ]
    differing = [seed for seed in settled if outcomes[seed] != theirs[seed]]
    print(f"  {whose:<8}  {len(settled):,} verdicts compared; differing seeds: {differing or 'none'}")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(WORK)))
@click.option("--seed", default=0, help="The first seed.")
@click.option("--deals", type=int, help="Deals for each rule set, in place of the usual numbers.")
@click.option("--peer", type=click.Path(exists=True, path_type=Path))
@click.option("--verdicts", type=click.Path(path_type=Path), help="A folder of NAME.csv files: seed,verdict.")
def main(
    names: tuple[str, ...], seed: int, deals: int | None, peer: Path | None, verdicts: Path | None
) -> None:
    peer_seconds = {draw: (seconds, "recorded") for draw, seconds in RECORDED_PEER_SECONDS.items()}
    for name in names or WORK:
        work = WORK[name]
        seeds = range(seed, seed + (deals or work.deals))
        print(f"{work.rules}: seeds {seeds[0]:,} to {seeds[-1]:,}", flush=True)
        results = solve_all(work.rules, seeds)
        mean = report(results)
        outcomes = {seed: result.outcome for seed, result in zip(seeds, results, strict=True)}
        if verdicts and (file := verdicts / f"{name}.csv").exists():
            rows = csv.DictReader(file.read_text().splitlines())
            check(outcomes, {int(row["seed"]): row["verdict"] for row in rows}, "file")
        if work.peer_draw:
            if peer and work.rules.variant == "klondike":
                theirs, seconds = ask_peer(peer, work.peer_draw, seeds)
                peer_seconds[work.peer_draw] = seconds, "this run"
                check(outcomes, theirs, "peer")
            seconds, source = peer_seconds[work.peer_draw]
            cost = f"{seconds * 1000:.1f} ms at Klondike draw {work.peer_draw} ({source})"
            print(f"  peer      mean {cost}: {seconds / mean:.1f} times ours")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")


if __name__ == "__main__":
    main()
