"""Difficulty grades for winnable deals, from how often a randomised fair player wins them."""

import numpy as np
import pandas as pd

from solistats.analysis.loading import RULE_SET

GRADES = ["easy", "medium", "hard", "very hard", "expert"]
_LEAST_RATES = [0.75, 0.45, 0.2, 1e-9, 0.0]


def winnable_deals(results: pd.DataFrame) -> pd.DataFrame:
    """One row for each rule set and deal that someone won: a winning line is the proof."""
    won = results[results["outcome"] == "won"]
    return won[[*RULE_SET, "seed", "source", "deck"]].drop_duplicates([*RULE_SET, "deck"], ignore_index=True)


def grade(results: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """Adds `fair_win_rate` and `grade` to the rows of deals that were won; other rows get neither.

    `trials` holds several fair attempts at each deal under the same rules, such as `casual(seed=1)` and on.
    """
    keys = [*RULE_SET, "deck"]
    rates = trials.groupby(keys, dropna=False, as_index=False).agg(fair_win_rate=("won", "mean"))
    if "outcome" in results:
        rates = rates.merge(winnable_deals(results)[keys], on=keys)
    names = np.select([rates["fair_win_rate"] >= least for least in _LEAST_RATES], GRADES, "")
    return results.merge(rates.assign(grade=pd.Categorical(names, GRADES, ordered=True)), on=keys, how="left")
