"""How much skill matters: the gap between the best and the worst fair player of each rule set."""

import hashlib
import math
from collections import defaultdict
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.rows import RULE_SET, Rows
from solistats.analysis.rows.rule_columns import swept_keys, with_keys
from solistats.analysis.statistics.pairing import Side, distinct_deals, games_of, lined_up
from solistats.analysis.statistics.sampling import (
    discordant,
    paired_difference_interval,
    rate_interval,
    with_ends,
)
from solistats.analysis.text.labels import player_labels
from solistats.engine.results.player_names import is_solver

_MEASURES = ["best", "worst", "worst_win_rate", "skill_gap", "skill_gap_low", "skill_gap_high"]


def skill_gaps(rows: Rows) -> pd.DataFrame:
    """A row for each rule set, with each player's win rate and unknown share, and the skill gap."""
    games, rule_sets = games_of(rows, rows.deal_column()), rows.by_rule_set()
    labels = player_labels(rows.groups)
    taken = ["deals", *RULE_SET, *swept_keys(rows.groups), *_MEASURES, *map(unknown_column, labels)]
    names = [f"{name} (player)" if name in taken else name for name in labels]
    unfair = {names[group] for group in rows.seeing_hidden}
    unsure = [name for name, own in zip(names, games, strict=True) if is_solver(name) or own["unknown"].any()]
    found = pd.DataFrame(
        [_gap({names[group]: games[group] for group in groups}, unfair) for groups in rule_sets],
        [groups[0] for groups in rule_sets],
        ["deals", *dict.fromkeys(names), *_MEASURES, *map(unknown_column, dict.fromkeys(unsure))],
    )
    identities = rows.groups.loc[found.index, [column for column in RULE_SET if column in rows.groups]]
    return with_keys(identities).join(found).reset_index(drop=True)


def unknown_column(player: str) -> str:
    return f"{player}_unknown"


def _gap(players: dict[str, np.ndarray], unfair: set[str]) -> dict[str, Any]:
    """One rule set's row. Players are paired only if they played exactly the same deals."""
    with_same_deals = defaultdict(list)
    for name, games in players.items():
        with_same_deals[hashlib.sha256(distinct_deals(games).tobytes()).digest()].append(name)
    sides: dict[str, Side] = {}
    for names in with_same_deals.values():
        sides.update(zip(names, lined_up([players[name] for name in names]), strict=True))
    rates = {name: sides[name].sample("won").mean for name in players}
    row = {"deals": min(map(len, players.values())), **rates}
    row |= {unknown_column(name): side.sample("unknown").mean for name, side in sides.items()}
    if len(fair := [name for name in players if name not in unfair]) < 2:
        return row
    worst, *_, best = sorted(fair, key=rates.__getitem__)
    # Any two players might have been the best and the worst, so Bonferroni's correction counts every pair.
    z = NormalDist().inv_cdf(1 - 0.025 / math.comb(len(fair), 2))
    is_paired = any(best in names and worst in names for names in with_same_deals.values())
    ends = (_paired_interval if is_paired else _newcombe_interval)(sides[best], sides[worst], z)
    gap = with_ends("skill_gap", (rates[best] - rates[worst], *ends))
    return row | {"best": best, "worst": worst, "worst_win_rate": rates[worst]} | gap


def _paired_interval(best: Side, worst: Side, z: float) -> tuple[float, float]:
    """The interval of a lead on the same deals, wide enough for unknown games to end either way."""
    low, high = (
        paired_difference_interval(*discordant(lead), lead.size, z)
        for lead in (best.sample("won") - worst.may_be_won(), best.may_be_won() - worst.sample("won"))
    )
    return low[0], high[1]


def _newcombe_interval(best: Side, worst: Side, z: float) -> tuple[float, float]:
    """Newcombe's interval for a lead on different deals, which combines the two Wilson intervals."""
    (upper, upper_low, upper_high), (lower, lower_low, lower_high) = (
        (side.sample("won").mean, *rate_interval(side.sample("won"), side.may_be_won(), z))
        for side in (best, worst)
    )
    return (
        upper - lower - math.hypot(upper - upper_low, lower_high - lower),
        upper - lower + math.hypot(upper_high - upper, lower - lower_low),
    )
