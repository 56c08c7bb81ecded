"""How much skill matters: the gap between the best and the worst player of each rule set."""

import math
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.intervals import paired_difference_interval, with_ends
from solistats.analysis.labels import player_labels
from solistats.analysis.pairing import common_places, games_of
from solistats.analysis.rows import RULE_SET, Rows
from solistats.analysis.swept import swept_keys, with_keys
from solistats.engine.results.intervals import win_rate_interval

_MEASURES = ["best", "worst", "worst_win_rate", "skill_gap", "skill_gap_low", "skill_gap_high"]


def skill_gaps(rows: Rows) -> pd.DataFrame:
    """A row for each rule set, with a column of win rates for each player."""
    games, rule_sets = games_of(rows, rows.deal_column()), rows.by_rule_set()
    taken = ["deals", *RULE_SET, *swept_keys(rows.groups), *_MEASURES]
    names = [f"{name} (player)" if name in taken else name for name in player_labels(rows.groups)]
    found = pd.DataFrame(
        [_gap({names[group]: games[group] for group in groups}) for groups in rule_sets],
        [groups[0] for groups in rule_sets],
        ["deals", *dict.fromkeys(names), *_MEASURES],
    )
    identities = rows.groups.loc[found.index, [column for column in RULE_SET if column in rows.groups]]
    return with_keys(identities).join(found).reset_index(drop=True)


def _gap(players: dict[str, np.ndarray]) -> dict[str, Any]:
    rates = {name: games["won"].mean() for name, games in players.items()}
    row = {"deals": min(map(len, players.values())), **rates}
    if len(players) == 1:
        return row
    worst, *_, best = sorted(rates, key=rates.__getitem__)
    gap = rates[best] - rates[worst], *_interval(players[best], players[worst])
    return row | {"best": best, "worst": worst, "worst_win_rate": rates[worst]} | with_ends("skill_gap", gap)


def _interval(best: np.ndarray, worst: np.ndarray) -> tuple[float, float]:
    """Deal for deal if both met the same ones, and else Newcombe's. An unknown deal may be either."""
    places = common_places([best, worst])
    if len(places[0]) == len(best) == len(worst):
        best, worst = best[places[0]], worst[places[1]]
        ends = [(best["won"], worst["won"] | worst["unknown"]), (best["won"] | best["unknown"], worst["won"])]
        low, high = (
            paired_difference_interval(int((first & ~second).sum()), int((second & ~first).sum()), len(best))
            for first, second in ends
        )
        return low[0], high[1]
    (upper, upper_low, upper_high), (lower, lower_low, lower_high) = (
        (
            each["won"].mean(),
            *win_rate_interval(len(each), int(each["won"].sum()), int(each["unknown"].sum())),
        )
        for each in (best, worst)
    )
    return (
        upper - lower - math.hypot(upper - upper_low, lower_high - lower),
        upper - lower + math.hypot(upper_high - upper, lower - lower_low),
    )
