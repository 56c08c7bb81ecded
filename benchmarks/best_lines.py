"""Measures `--optimize` on one core: its moves above the known minimum, its scores, and how many it proves.

`--fewest` is a folder of fewest-moves-drawN.csv (deck, verdict, fewest, passes), which leave recycles out,
and of families/chung-pyramid.csv (deck, fewest).
A peer is a program run as `PEER DRAW`, which reads decks and prints `FEWEST SECONDS` for each, 0 if unproved.
"""

import csv
import subprocess
from pathlib import Path

import click
import numpy as np

from solistats.engine.limits import DEFAULT_EFFORT
from solistats.engine.players.optimizing import Optimizing
from solistats.engine.players.result import Result, referee
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import parse_deck, seeded_deck
from solistats.engine.rules.variants import find_variant

SCORED = {"whitehead": ("whitehead", 1), "score-1": ("klondike", 1), "score-3": ("klondike", 3)}


def play_all(player: Optimizing, games: list[Moment]) -> list[Result]:
    player.get_ready(games[0].rules)
    return [referee(player, game) for game in games]


def costs(results: list[Result]) -> str:
    proved, seconds = np.mean([(bool(each.proved_best), each.seconds) for each in results], axis=0)
    return f"{len(results)} deals, {seconds:.3f} s each, {proved:.1%} proved"


def fewest_moves(folder: Path, draw: int, deals: int, effort: int, peer: Path | None) -> None:
    listed = csv.DictReader((folder / f"fewest-moves-draw{draw}.csv").read_text().splitlines())
    rows = [row for row in listed if row["verdict"] == "won"][:deals]
    games = [Moment.dealt(find_variant("klondike").adjusted(draw), parse_deck(row["deck"])) for row in rows]
    results = play_all(Optimizing("moves", effort), games)
    excess = [
        each.moves - each.recycles - int(row["fewest"]) for each, row in zip(results, rows, strict=True)
    ]
    beaten = sum(
        bool(each.proved_best) and each.moves > int(row["fewest"]) + int(row["passes"]) - 1
        for each, row in zip(results, rows, strict=True)
    )
    print(
        f"draw {draw}: {np.mean(excess):.2f} above the minimum; {costs(results)}; {beaten} proofs beaten",
        flush=True,
    )
    if peer:
        decks = "".join(f"{row['deck']}\n" for row in rows)
        output = subprocess.check_output([peer.resolve(), str(draw)], input=decks, text=True)
        fewest, seconds = np.array([line.split() for line in output.splitlines()], float).T
        print(f"  peer: {seconds.mean():.2f} s each, {np.mean(fewest > 0):.1%} proved")


def fewest_at_pyramid(folder: Path, deals: int, effort: int) -> None:
    rows = list(csv.DictReader((folder / "families/chung-pyramid.csv").read_text().splitlines()))[:deals]
    games = [Moment.dealt(find_variant("pyramid"), parse_deck(row["deck"])) for row in rows]
    results = play_all(Optimizing("moves", effort), games)
    found = [each.moves * (each.outcome == "won") for each in results]
    differing = sum(moves != int(row["fewest"]) for moves, row in zip(found, rows, strict=True))
    print(f"pyramid: {differing} differ; won: {costs([each for each in results if each.outcome == 'won'])}")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(["moves-3", "moves-1", "pyramid", *SCORED]))
@click.option("--deals", default=100)
@click.option("--effort", default=DEFAULT_EFFORT)
@click.option("--fewest", type=click.Path(exists=True, path_type=Path))
@click.option("--peer", type=click.Path(exists=True, path_type=Path))
def main(names: tuple[str, ...], deals: int, effort: int, fewest: Path | None, peer: Path | None) -> None:
    for name in names or ["moves-3", "moves-1", "pyramid", *SCORED]:
        if name in SCORED:
            rules = find_variant(SCORED[name][0]).adjusted(draw=SCORED[name][1])
            games = [Moment.dealt(rules, seeded_deck(seed)) for seed in range(deals)]
            won = [each for each in play_all(Optimizing("score", effort), games) if each.outcome == "won"]
            print(
                f"{rules}: mean score {np.mean([each.score for each in won]):.1f}; {costs(won)}", flush=True
            )
        elif fewest and name == "pyramid":
            fewest_at_pyramid(fewest, deals, effort)
        elif fewest:
            fewest_moves(fewest, int(name[-1]), deals, effort, peer)


if __name__ == "__main__":
    main()
