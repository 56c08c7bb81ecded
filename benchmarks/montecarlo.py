"""Compares `montecarlo` with `heuristic` on the same deals, and each number of samples with the one before.

Deals that the solver proves unwinnable are not played, since every player loses them. Vegas is played for
money, so there all deals are played, and the scores are compared too.
"""

import argparse
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from solistats.analysis import compare, load
from solistats.engine import simulate


def played(**options: Any) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        return load(simulate(**options, progress=False, out=Path(folder, "rows.parquet")))


def measure(seeds: list[int], samples: list[int], node_limit: int, **game: Any) -> None:
    title, is_for_money = f"{game['variant']}, {len(seeds):,} deals", game["variant"] == "vegas"
    if node_limit and not is_for_money:
        solved = played(**game, deals=seeds, player="exhaustive", node_limit=node_limit)
        seeds = solved["seed"][solved["outcome"] != "unwinnable"].tolist()
    print(f"{title}, {len(seeds):,} played")
    if not seeds:
        return
    players = ["heuristic", *(f"montecarlo(samples={each})" for each in samples)]
    rows = played(**game, deals=seeds, player=players)
    sides = dict(iter(rows.groupby("player", sort=False, observed=True)))
    for name, side in sides.items():
        print(f"  {name}: {side['won'].sum()} won, {side['seconds'].mean() * 1000:.1f} ms a game")
    for earlier, later in dict.fromkeys(
        [*(("heuristic", name) for name in list(sides)[1:]), *pairwise(sides)]
    ):
        row = compare(sides[later], sides[earlier]).iloc[0]
        text = "{only_first} more won and {only_second} fewer, p = {p_value:.2g}"
        if is_for_money:
            text += "; score {score_difference:+.1f} "
            text += "({score_difference_low:+.1f} to {score_difference_high:+.1f})"
        print(f"  {later} against {earlier}: {text.format(**row)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--draw", type=int)
    parser.add_argument("--passes", type=int)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=3_000_000, help="the first deal's")
    parser.add_argument("--samples", type=int, action="append", help="may be repeated; 120 by default")
    parser.add_argument("--node-limit", type=int, default=20_000, help="the solver's; 0 to play every deal")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    seeds = list(range(given.seed, given.seed + given.deals))
    options = {"draw": given.draw, "passes": given.passes, "workers": given.workers}
    for variant in given.variants:
        measure(seeds, given.samples or [120], given.node_limit, variant=variant, **options)


if __name__ == "__main__":
    main()
