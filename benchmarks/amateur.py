"""`amateur`'s win rate at each skill, as a percentage of `heuristic`'s on the same deals."""

import argparse
import tempfile
from pathlib import Path

from solistats.analysis import load
from solistats.engine import list_variants, simulate

SKILLS = [f"amateur(skill={skill})" for skill in range(1, 11)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=[rules.variant for rules in list_variants()])
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for variant in given.variants:
        with tempfile.TemporaryDirectory() as folder:
            options = {"deals": given.deals, "workers": given.workers, "out": Path(folder, "rows.parquet")}
            rows = load(simulate(variant=variant, player=[*SKILLS, "heuristic"], progress=False, **options))
        means = rows.groupby("player", sort=False)[["won", "seconds"]].mean()
        *rates, best = means["won"]
        shares = " ".join(f"{100 * rate / (best or 1):3.0f}" for rate in rates)
        print(
            f"{variant:<20} {shares}  of {best:5.1%}; {means['seconds']['amateur'] * 1000:.1f} ms at 5",
            flush=True,
        )


if __name__ == "__main__":
    main()
