"""Shows how each game's winnable deals spread over the grades, and whether grades predict players' wins."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis import export, load
from solistats.analysis.statistics.hardness import area_under_curve
from solistats.engine import list_variants, simulate

OTHERS = ["random", "greedy", "montecarlo(samples=8)"]


def played(**options: Any) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        return load(simulate(**options, progress=False, out=Path(folder, "rows.parquet")))


def graded(graded_by: str | None = None, **options: Any) -> pd.DataFrame:
    solved = played(**options, player="exhaustive", node_limit=500_000)
    return export(solved, winnable=True, graded_by=graded_by)


def spread(variants: list[str], deals: int, graded_by: str | None) -> None:
    for variant in variants:
        grades = graded(graded_by, variant=variant, deals=deals)
        shares = " ".join(
            f"{share:4.0%}" for share in grades["grade"].value_counts(normalize=True, sort=False)
        )
        print(f"{variant:<20} {shares} of {len(grades):>5,}", *grades["graded_by"].unique(), flush=True)


def predict(deals: int) -> None:
    grades = graded(deals=deals)[["seed", "grade"]]
    rates = (
        played(deals=deals, player=OTHERS).merge(grades).pivot_table("won", "grade", "player", observed=True)
    )
    counts = grades["grade"].value_counts(sort=False)
    print(pd.concat([counts, rates[OTHERS].map("{:.1%}".format)], axis=1).to_string())


def rank_listed(listed: Path, deals: int) -> None:
    rates = [graded(numbering="ms-freecell", deals=deals), graded(from_=listed)]
    is_listed = np.repeat([False, True], list(map(len, rates)))
    area = area_under_curve(-pd.concat(rates)["fair_win_rate"].to_numpy(), is_listed)
    print("AUC {:.3f} ({:.3f} to {:.3f})".format(*area))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=[rules.variant for rules in list_variants()])
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--graded-by")
    parser.add_argument("--predict", action="store_true", help="other players' wins by Klondike's grades")
    parser.add_argument("--difficult", type=Path, help="a list of FreeCell deals, to rank against the rest")
    given = parser.parse_args()
    if given.predict:
        predict(given.deals)
    elif given.difficult:
        rank_listed(given.difficult, given.deals)
    else:
        spread(given.variants, given.deals, given.graded_by)


if __name__ == "__main__":
    main()
