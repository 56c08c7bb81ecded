"""Shows that difficulty grades predict the results of other fair players, on Klondike at draw 3."""

import tempfile
from pathlib import Path

import pandas as pd

from solistats.analysis import grade, load
from solistats.engine import simulate

DEALS = 2000
OTHERS = ["random", "greedy", "montecarlo(samples=8)"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        trial_players = [f"casual(seed={seed})" for seed in range(1, 21)]
        solved, trials, others = (
            load(simulate(deals=DEALS, player=players, out=Path(folder, f"{number}.parquet")))
            for number, players in enumerate([["exhaustive"], trial_players, OTHERS])
        )
    grades = grade(solved, trials)[["seed", "grade"]].dropna()
    rates = others.merge(grades).pivot_table("won", "grade", "player", observed=True)[OTHERS]
    print(
        pd.concat([grades["grade"].value_counts(sort=False), rates.map("{:.1%}".format)], axis=1).to_string()
    )


if __name__ == "__main__":
    main()
