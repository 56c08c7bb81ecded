"""A league of the players under each rule set, on the deals that all of them played."""

import math
import warnings
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import Rows, check_choice
from solistats.analysis.statistics.pairing import Side, games_of, lined_up
from solistats.analysis.statistics.sampling import (
    conversion,
    discordant,
    mcnemar,
    mean_with_interval,
    sign_flip_test,
    win_rate,
    with_ends,
)
from solistats.analysis.text.labels import rule_set_labels
from solistats.engine import InputError
from solistats.engine.results.player_names import is_solver, scores_first_line

_MEASURES = {"win-rate": ["win_rate", "mean_score"], "score": ["mean_score", "win_rate"]}
_LEVEL = 0.05


def rank(results: AnyResults = "results", by: str = "win-rate", **choices: Any) -> pd.DataFrame:
    """A row for each rule set and player, best first, by "win-rate" or by "score"."""
    check_choice("--by", measure := str(by).replace("_", "-"), _MEASURES)
    rows = rows_of(results, ["player", "outcome", *["score"] * (measure == "score")], choices)
    found, apart = leagues(rows, measure)
    if found.empty:
        raise InputError(
            f"the players of {apart[0]} have no deals in common" if apart else "there are no rows"
        )
    for rule_set in apart:
        warnings.warn(f"the players of {rule_set} have no deals in common, so are left out", stacklevel=2)
    return found


def leagues(rows: Rows, by: str, without: Collection[int] = ()) -> tuple[pd.DataFrame, list[str]]:
    """Rank the groups that are not in `without`. Also name the rule sets whose players share no deal."""
    games, names = games_of(rows, rows.deal_column()), rule_set_labels(rows.groups)
    found, apart = [], []
    for rule_set in rows.by_rule_set():
        if not (groups := [each for each in rule_set if each not in without]):
            continue
        sides = dict(zip(groups, lined_up([games[each] for each in groups]), strict=True))
        if len(sides[groups[0]].weights):
            found.append(_league(rows.groups.loc[groups], sides, by))
        else:
            apart.append(names[groups[0]])
    return pd.concat(found, ignore_index=True) if found else pd.DataFrame(), apart


def _league(players: pd.DataFrame, sides: dict[int, Side], by: str) -> pd.DataFrame:
    winnable = np.zeros(len(sides[players.index[0]].weights), bool)
    for group in players.index[players["player"].map(is_solver).astype(bool)]:
        winnable |= sides[group].sample("won").means > 0
    league = pd.DataFrame([_record(sides[group], winnable) for group in players.index], players.index)
    league = league.sort_values(_MEASURES[by], ascending=False, kind="stable")
    league.insert(0, "rank", league[_MEASURES[by][0]].rank(method="min", ascending=False).astype(int))
    # Any two players might have ended up next to each other, so Bonferroni's correction counts every pair.
    pairs = math.comb(len(league), 2)
    tests = [_p_value(sides[upper], sides[lower], by) for upper, lower in pairwise(league.index)]
    league["p_value"] = [*(min(1.0, pairs * each) for each in tests), math.nan]
    league["beats_next"] = (league["p_value"] < _LEVEL).astype("boolean").mask(league["p_value"].isna())
    league["distinct_deals"] = len(winnable)
    league["is_first_line"] = players["player"].map(scores_first_line).astype(bool)
    return players.loc[league.index].join(league)


def _record(side: Side, winnable: np.ndarray) -> dict[str, float]:
    won = side.sample("won")
    return {
        "deals": won.games,
        "wins": round(won.total),
        "unknown": round(side.sample("unknown").total),
        **win_rate(won, side.may_be_won()),
        **with_ends("mean_score", mean_with_interval(side.sample("score"))),
        **conversion(won, winnable),
        "mean_seconds": side.sample("seconds").mean,
    }


def _p_value(upper: Side, lower: Side, by: str) -> float:
    """The p-value of one player's lead over the next. A lead in wins must hold however unknown games end."""
    if by == "score":
        return sign_flip_test(upper.sample("score") - lower.sample("score"))
    lead = upper.sample("won") - lower.may_be_won()
    return mcnemar(*discordant(lead)) if lead.mean > 0 else 1.0
