"""Times the solver on other layouts, on one core, beside fc-solve and a peer on the same deals.

A peer is a program run as `PEER VARIANT`. It reads decks from standard input, one a line, and prints
`won`, `unwinnable` or `unknown` for each, with the seconds that it took.
"""

import resource
import shutil
import subprocess
import time
from io import StringIO
from pathlib import Path

import click
import pandas as pd

from solistats.engine.batch.deals import Deals, Numbered, Seeds
from solistats.engine.batch.worker import play_deals
from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.rules.decks import deck_text, seeded_deck
from solistats.engine.rules.variants import find_variant

FC_SOLVE = "freecell-solver-range-parallel-solve"
VARIANTS = ["king-albert", "somerset", "beleaguered-castle", "bakers-game", "seahaven"]


def solve_all(variant: str, deals: Deals, node_limit: int = DEFAULT_NODE_LIMIT) -> pd.DataFrame:
    """Each deal's outcome, moves and seconds, as a worker of `simulate` plays it and replays its line."""
    solver, rules, batches, done = Exhaustive(node_limit=node_limit), find_variant(variant), [], 0
    while done < deals.count:
        played = play_deals(rules, solver, deals.part(done, min(1000, deals.count - done)))
        batches.append(pd.DataFrame({name: played.answers[name] for name in ("outcome", "moves", "seconds")}))
        done += played.count
    rows = pd.concat(batches, ignore_index=True)
    return rows.assign(outcome=rows["outcome"].map(bytes.decode))


def beside_fc_solve(deals: int) -> None:
    solve_all("freecell", Numbered("ms-freecell", 11982, 1))  # a lost deal, so the exact search is loaded too
    started = time.process_time()
    outcomes = solve_all("freecell", Numbered("ms-freecell", 1, deals))["outcome"]
    ours = time.process_time() - started
    lost = [number for number, outcome in enumerate(outcomes, 1) if outcome != "won"]
    print(f"Microsoft's deals 1 to {deals:,}: {ours:.1f} s; not won: {lost}")
    if shutil.which(FC_SOLVE):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run([FC_SOLVE, "1", str(deals), str(deals), "-l", "lg"], capture_output=True, check=True)
        theirs = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        print(f"  fc-solve {theirs:.1f} s: {theirs / ours:.2f} times ours")


def beside_peer(variant: str, deals: int, node_limit: int, peer: Path | None) -> None:
    decks = [seeded_deck(seed, find_variant(variant)) for seed in range(deals)]
    ours = solve_all(variant, Seeds(0, deals), node_limit)
    won = ours[ours["outcome"] == "won"]
    print(
        f"{variant}: {1000 * ours['seconds'].mean():.2f} ms a deal, "
        f"{sum(ours['outcome'] == 'unknown')} unknown; a win takes "
        f"{1000 * won['seconds'].mean():.2f} ms and {won['moves'].mean():.0f} moves",
        flush=True,
    )
    if peer:
        typed = "".join(f"{deck_text(deck)}\n" for deck in decks)
        output = subprocess.check_output([peer.resolve(), variant], input=typed, text=True)
        theirs = pd.read_csv(StringIO(output), sep=" ", names=["outcome", "seconds"])
        pairs = zip(ours["outcome"], theirs["outcome"], strict=True)
        differing = sum({*pair} == {"won", "unwinnable"} for pair in pairs)
        ratios = [theirs["seconds"][rows.index].sum() / rows["seconds"].sum() for rows in (ours, won)]
        print(
            f"  peer: {ratios[0]:.1f} times ours, and {ratios[1]:.1f} on our wins; "
            f"{sum(theirs['outcome'] == 'unknown')} unknown, {differing} differ",
            flush=True,
        )


@click.command(help=__doc__)
@click.argument("variants", nargs=-1)
@click.option("--deals", default=100, help="For each variant.")
@click.option("--microsoft", default=32_000, help="How many of Microsoft's FreeCell deals.")
@click.option("--node-limit", default=DEFAULT_NODE_LIMIT)
@click.option("--peer", type=click.Path(exists=True, path_type=Path))
def main(variants: tuple[str, ...], deals: int, microsoft: int, node_limit: int, peer: Path | None) -> None:
    if microsoft:
        beside_fc_solve(microsoft)
    for variant in (variants or VARIANTS) if deals else ():
        beside_peer(variant, deals, node_limit, peer)


if __name__ == "__main__":
    main()
