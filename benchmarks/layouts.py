"""Times the solver on other layouts, on one core, beside fc-solve and a peer on the same deals.

A peer is a program run as `PEER VARIANT`. It reads decks from standard input, one a line, and prints
`won`, `unwinnable` or `unknown` for each, with the seconds that it took.
"""

import resource
import shutil
import subprocess
import time
from pathlib import Path

import click

from solistats.engine.batch.deals import Deals, Numbered, Seeds
from solistats.engine.game.decks import deck_text
from solistats.engine.game.moment import Moment
from solistats.engine.game.variants import find_variant
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.referee import referee

FC_SOLVE = "freecell-solver-range-parallel-solve"
VARIANTS = ["king-albert", "somerset", "beleaguered-castle", "bakers-game", "seahaven"]


def solve_all(variant: str, deals: Deals) -> tuple[list[str], float]:
    """The verdicts, and the processor seconds, with each line made and replayed."""
    solver, rules = Exhaustive(), find_variant(variant)
    solver.get_ready(rules)
    started = time.process_time()
    outcomes = [referee(solver, Moment.dealt(rules, deal.deck)).outcome for deal in deals]
    return outcomes, time.process_time() - started


def beside_fc_solve(deals: int) -> None:
    outcomes, ours = solve_all("freecell", Numbered("ms-freecell", 1, deals))
    lost = [number for number, outcome in enumerate(outcomes, 1) if outcome != "won"]
    print(f"Microsoft's deals 1 to {deals:,}: {ours:.1f} s; not won: {lost}")
    if shutil.which(FC_SOLVE):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run([FC_SOLVE, "1", str(deals), str(deals), "-l", "lg"], capture_output=True, check=True)
        theirs = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        print(f"  fc-solve {theirs:.1f} s: {theirs / ours:.2f} times ours")


def beside_peer(variant: str, deals: Seeds, peer: Path | None) -> None:
    outcomes, ours = solve_all(variant, deals)
    print(
        f"{variant}: {1000 * ours / deals.count:.2f} ms a deal, {outcomes.count('unknown')} unknown",
        flush=True,
    )
    if peer:
        decks = "".join(f"{deck_text(deal.deck)}\n" for deal in deals)
        output = subprocess.check_output([peer.resolve(), variant], input=decks, text=True)
        verdicts, seconds = zip(*(line.split() for line in output.splitlines()), strict=True)
        differing = sum({*pair} == {"won", "unwinnable"} for pair in zip(outcomes, verdicts, strict=True))
        ratio = sum(map(float, seconds)) / ours
        print(
            f"  peer: {ratio:.0f} times ours, {verdicts.count('unknown')} unknown, {differing} differ",
            flush=True,
        )


@click.command(help=__doc__)
@click.argument("variants", nargs=-1)
@click.option("--deals", default=100, help="For each variant.")
@click.option("--microsoft", default=32_000, help="How many of Microsoft's FreeCell deals.")
@click.option("--peer", type=click.Path(exists=True, path_type=Path))
def main(variants: tuple[str, ...], deals: int, microsoft: int, peer: Path | None) -> None:
    if microsoft:
        beside_fc_solve(microsoft)
    for variant in (variants or VARIANTS) if deals else ():
        beside_peer(variant, Seeds(0, deals), peer)


if __name__ == "__main__":
    main()
