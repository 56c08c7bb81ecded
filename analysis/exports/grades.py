"""Difficulty grades for winnable deals, from how often a randomised fair player wins them."""

from collections.abc import Callable, Iterator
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
_SEEDS = 2**63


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
    if grade is not None:
        check_choice("grade", grade, GRADES)
    grades = [] if grade is None else [grade]
    return next(_winnable_seeds(grades, bool(grades), seed, graded_by, node_limit, is_cancelled, rules))[0]


def graded_seeds(
    *,
    seed: int = 0,
    graded_by: str | None = None,
    node_limit: int | None = None,
    is_cancelled: Callable[[], bool] | None = None,
    **rules: Any,
) -> Iterator[tuple[int, str]]:
    """Yield each seed from `seed` on whose deal is proved winnable, with its grade.

    Like `find_seed`, it raises InputError if it is cancelled, or if the game seems to have no winnable deal.
    """
    return _winnable_seeds([], True, seed, graded_by, node_limit, is_cancelled, rules)


def _winnable_seeds(
    grades: list[str],
    is_graded: bool,
    seed: int,
    graded_by: str | None,
    node_limit: int | None,
    is_cancelled: Callable[[], bool] | None,
    options: dict[str, Any],
) -> Iterator[tuple[int, str]]:
    """Fill an order in this process, for as long as the caller asks: one deal of a grade, or all deals."""
    # These need Numba, which the rest of this module does without.
    from solistats.engine.judging.grading import check_grader, grader_for
    from solistats.engine.judging.orders.deal_tests import Candidate, DealTests
    from solistats.engine.judging.orders.order import Examined, Order

    for name in sorted(options):
        check_choice("rule", name, _RULES)
    graded_by = check_grader(graded_by)
    seed = whole("--seed", seed, 0, _SEEDS - 1)
    rules = engine.Game(seed, **options).rules
    tests = DealTests(rules, (graded_by or grader_for(rules)) if is_graded else None, node_limit)
    order = Order(tests, len(grades) or _SEEDS - 1, grades)

    def examined() -> Iterator[Examined]:
        for each in range(seed, _SEEDS):
            if is_cancelled and is_cancelled():
                raise InputError("the search for a deal was cancelled")
            candidate = Candidate.of_seed(each, rules)
            yield candidate, tests(candidate)

    for candidate, answer in order.choose(examined()):
        yield candidate.place, answer["grade"]
    raise InputError(f"no such deal of this game was found: {order.obstacles()}")
