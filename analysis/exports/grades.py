"""Difficulty grades for winnable deals, from how often a randomised fair player wins them."""

from collections.abc import Callable
from itertools import count
from typing import Any

import pandas as pd

from solistats import engine
from solistats.analysis.rows.frames import AnyTable, as_frame
from solistats.analysis.rows.rows import RULE_SET, check_choice
from solistats.engine import InputError
from solistats.engine.options import whole
from solistats.engine.results.reviews import GRADES, grade_for

DEAL_COLUMNS = [*RULE_SET, "seed", "source", "deck"]
_RULES = [*RULE_SET[:4], "set"]
_MOST_TRIED = 200  # `find_seed` gives up after this many winnable deals, or this many others in a row


def winnable_deals(results: AnyTable) -> pd.DataFrame:
    """One row for each rule set and deal that someone won: a winning line is the proof."""
    rows = as_frame(results, ["outcome", *DEAL_COLUMNS])
    won = rows[rows["outcome"] == "won"]
    return won[DEAL_COLUMNS].drop_duplicates([*RULE_SET, "deck"], ignore_index=True)


def grade(results: AnyTable, trials: AnyTable) -> pd.DataFrame:
    """Adds `fair_win_rate` and `grade` to the rows of deals that were won; other rows get neither.

    `trials` holds several fair attempts at each deal under the same rules, such as `amateur(seed=1)` and on.
    """
    keys = [*RULE_SET, "deck"]
    rows, tries = as_frame(results, keys), as_frame(trials, [*keys, "won"])
    rates = tries.groupby(keys, dropna=False, as_index=False).agg(fair_win_rate=("won", "mean"))
    if "outcome" in rows:
        rates = rates.merge(winnable_deals(rows)[keys], on=keys)
    names = list(map(grade_for, rates["fair_win_rate"]))
    return rows.merge(rates.assign(grade=pd.Categorical(names, GRADES, ordered=True)), on=keys, how="left")


def find_seed(
    grade: str | None = None,
    *,
    seed: int = 0,
    graded_by: str | None = None,
    node_limit: int | None = None,
    is_cancelled: Callable[[], bool] | None = None,
    **rules: Any,
) -> int:
    """The first seed from `seed` on whose deal is proved winnable, and has this grade if one is given.

    `is_cancelled` is called before each deal, so that another thread can end the search.
    """
    from solistats.engine.judging.grading import check_grader, has_grade  # the rest does without Numba

    if grade is not None:
        check_choice("grade", grade, GRADES)
    for name in sorted(rules):
        check_choice("rule", name, _RULES)
    check_grader(graded_by)
    winnable, last_winnable = 0, whole("--seed", seed, 0, 2**63 - 1) - 1
    for tried in count(last_winnable + 1):
        if winnable == _MOST_TRIED or tried - last_winnable > _MOST_TRIED:
            break
        if is_cancelled and is_cancelled():
            raise InputError("the search for a deal was cancelled")
        game = engine.Game(tried, **rules)
        if engine.solve(game, node_limit=node_limit).outcome == "won":
            if grade is None or has_grade(game._moment, grade, graded_by):
                return tried
            winnable, last_winnable = winnable + 1, tried
    raise InputError(f"none of {tried - seed:,} deals of this game was {grade or 'winnable'}")
