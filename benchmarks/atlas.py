"""Measures the games of the atlas, and stores a line of counts for each in engine/rules/atlas.csv.

The solver, at the default node limit, and `heuristic` play the same seeds from 0. The quicker a player is,
the more deals it plays. The results files stay in the folder, so a run that is stopped goes on from there.
"""

import argparse
import csv
from pathlib import Path
from typing import Any

import pandas as pd

from solistats.analysis import load
from solistats.engine import list_variants, simulate

COUNTS = Path(__file__).parents[1] / "engine" / "rules" / "atlas.csv"
FEWEST_DEALS = 500
# A player goes on to so many deals if those that it has played took under so many milliseconds each.
SOLVERS_DEALS = {2000: 50, 10_000: 50, 100_000: 0.2}
FAIR_DEALS: dict[int, float] = {2000: 15, 10_000: 2}
# The solver plays these games for longer, and then tries the deals that it left unknown with a larger limit.
LONG_RUNS, LARGER_LIMIT = {"klondike": 7_000_000}, 200_000_000


def played(file: Path, more_deals: dict[int, float], most_deals: int, **options: Any) -> pd.DataFrame:
    def play(deals: int) -> pd.DataFrame:
        return load(simulate(deals=min(deals, most_deals), out=file, progress=False, **options))

    rows = play(FEWEST_DEALS)
    for deals, milliseconds in more_deals.items():
        if len(rows) < min(deals, most_deals) and 1000 * rows["seconds"].mean() < milliseconds:
            rows = play(deals)
    return rows.set_index("seed")


def outcomes_of_long_run(file: Path, deals: int, **options: Any) -> pd.Series:
    if not file.exists():
        simulate(deals=deals, out=file, **options)
    if (load(file, ["outcome"])["outcome"] == "unknown").any():
        simulate(deals=deals, out=file, node_limit=LARGER_LIMIT, **options)
    return load(file, ["outcome"])["outcome"]


def measure(variant: str, folder: Path, most_deals: int, workers: int | None) -> dict[str, Any]:
    options = {"variant": variant, "workers": workers}
    solved = played(folder / f"{variant}.parquet", SOLVERS_DEALS, most_deals, player="exhaustive", **options)
    outcomes = solved["outcome"]
    if variant in LONG_RUNS:
        file, deals = folder / f"{variant}-long.parquet", min(LONG_RUNS[variant], most_deals)
        outcomes = outcomes_of_long_run(file, deals, player="exhaustive", **options)
    fair = played(folder / f"{variant}-fair.parquet", FAIR_DEALS, len(solved), player="heuristic", **options)
    return {
        "variant": variant,
        "deals": len(outcomes),
        "won": (outcomes == "won").sum(),
        "unknown": (outcomes == "unknown").sum(),
        "milliseconds": f"{1000 * solved['seconds'].mean():.3g}",
        "fair_deals": len(fair),
        "fair_won": fair["won"].sum(),
        "fair_winnable": (solved["won"][fair.index] | fair["won"]).sum(),
        "fair_milliseconds": f"{1000 * fair['seconds'].mean():.3g}",
    }


def store(counts: dict[str, Any], file: Path) -> None:
    """Put a game's line in the file, in place of any that it has."""
    stored = csv.DictReader(file.read_text(encoding="utf-8").splitlines()) if file.exists() else ()
    lines = {line["variant"]: line for line in (*stored, counts)}
    with file.open("w", encoding="utf-8", newline="") as text:
        writer = csv.DictWriter(text, counts, lineterminator="\n")
        writer.writeheader()
        writer.writerows(lines[name] for name in sorted(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    games = [*(rules.variant for rules in list_variants()), "klondike(draw=1)"]
    parser.add_argument("variants", nargs="*", default=games)
    parser.add_argument("--folder", type=Path, default=Path("atlas-runs"), help="for the results files")
    parser.add_argument("--out", type=Path, default=COUNTS)
    parser.add_argument("--most-deals", type=int, default=max(LONG_RUNS.values()))
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)
    for variant in given.variants:
        store(counts := measure(variant, given.folder, given.most_deals, given.workers), given.out)
        print(*counts.values(), flush=True)


if __name__ == "__main__":
    main()
