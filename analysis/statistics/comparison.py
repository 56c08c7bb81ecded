"""Two players, or two rule sets, on the deals that both played."""

import math
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import NO_SEED, deal_keys
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import IDENTITY, RULE_SET, Rows
from solistats.analysis.rows.rule_columns import rules_of
from solistats.analysis.statistics.pairing import games_of, is_among, lined_up
from solistats.analysis.statistics.sampling import (
    conversion,
    discordant,
    mcnemar,
    mean_with_interval,
    paired_difference_interval,
    with_ends,
)
from solistats.analysis.text.labels import labels
from solistats.engine import InputError
from solistats.engine.options import whole
from solistats.engine.results.player_names import is_solver, scores_first_line

_CELLS = ("both_won", "only_first", "only_second", "neither_won")


def compare(
    first: AnyResults = "results", second: AnyResults | None = None, examples: int = 5, **choices: Any
) -> pd.DataFrame:
    """One row that compares two sets of rows, each of one rule set and player.

    Without `second`, `first` holds both. A deal with an unknown verdict on either side is counted in
    `unknown`, and left out of everything else.
    """
    examples = whole("examples", examples, 0, 10**18)
    given = [rows_of(each, ["outcome"], choices) for each in ([first] if second is None else [first, second])]
    sides = _two_sides(given)
    key = _pairing_column(given, sides)
    games = [each for rows in given for each in games_of(rows, key)]
    ours, theirs = lined_up([each[each["deal"] != NO_SEED] for each in games] if key == "seed" else games)
    if not len(ours.weights):
        raise InputError("the two have no deals in common")
    settled = (ours.sample("unknown").means == 0) & (theirs.sample("unknown").means == 0)
    won = [side.sample("won")[settled] for side in (ours, theirs)]
    difference, deals = won[0] - won[1], int(ours.weights.sum())
    wins, losses = [each.means for each in won], [1 - each.means for each in won]
    cells = [wins[0] * wins[1], wins[0] * losses[1], losses[0] * wins[1], losses[0] * losses[1]]
    # The four counts are fractions if games share a deal. Rounding running totals keeps their sum exact.
    counts = np.diff(np.cumsum([0, *(cell @ difference.weights for cell in cells)]).round())
    ahead = [ours.keys[settled][sign * difference.means > 0] for sign in (1, -1)]
    low, high = paired_difference_interval(*discordant(difference), difference.size)
    row = {
        **dict(zip(("first", "second"), labels(sides), strict=True)),
        "deals": deals,
        "unknown": deals - difference.games,
        **dict(zip(_CELLS, map(int, counts), strict=True)),
        "first_win_rate": won[0].mean,
        "second_win_rate": won[1].mean,
        "difference": difference.mean,
        "ci_low": low,
        "ci_high": high,
        "p_value": mcnemar(*discordant(difference)),
        "only_first_examples": _deal_names(given[0], key, ahead[0], examples),
        "only_second_examples": _deal_names(given[0], key, ahead[1], examples),
    }
    solves = list(map(is_solver, sides["player"]))
    converts = solves.count(True) == 1 and len(sides[RULE_SET].drop_duplicates()) == 1
    player, solver = won[::-1] if solves[0] else won
    row |= conversion(player, (solver.means > 0) & converts)
    scores = (ours.sample("score") - theirs.sample("score"))[settled]
    is_scored_alike = len({rules.points_table for rules in rules_of(sides)}) == 1
    gap = mean_with_interval(scores) if is_scored_alike else (math.nan,) * 3
    row |= with_ends("score_difference", gap)
    row |= {"distinct_deals": len(settled), "is_first_line": any(map(scores_first_line, sides["player"]))}
    return pd.DataFrame([row])


def _pairing_column(given: list[Rows], sides: pd.DataFrame) -> str:
    """Choose `seed` or `deck` to pair by. Games with different cards share no deck, but may share a seed."""
    if len({rules.foundation_suits for rules in rules_of(sides)}) > 1:
        if not all("seed" in rows.columns for rows in given):
            raise InputError("the two games have different cards, so each side needs the column 'seed'")
        return "seed"
    if all(rows.deal_column() == "seed" for rows in given):
        return "seed"
    if not all(rows.all_have("deck") for rows in given):
        raise InputError("one side has no column 'deck', by which to find the deals in common")
    return "deck"


def _two_sides(given: list[Rows]) -> pd.DataFrame:
    for rows in given:
        if len(given) == 2 and len(rows.groups) != 1:
            raise InputError(
                f"each side of a comparison must be one rule set and player, not {len(rows.groups)}"
            )
    sides = pd.concat([rows.groups.reindex(columns=IDENTITY) for rows in given], ignore_index=True)
    if len(sides) != 2:
        held = "; ".join(labels(sides))
        raise InputError(f"compare needs exactly two rule sets or players, and found {len(sides)}: {held}")
    return sides


def _deal_names(rows: Rows, key: str, deals: np.ndarray, most: int) -> list[int | str]:
    """Name the first few of some deals, in the order of the first group's rows: by seed, source or deck."""
    names: dict[int, Any] = {}
    columns = [column for column in ("seed", "source", "deck") if column in rows.columns]
    for piece in rows.pieces(columns, [0]) if most and len(deals) else ():
        keys = deal_keys(piece[key])
        for place in np.flatnonzero(is_among(keys, deals)):
            name = next(each for column in columns if pd.notna(each := piece[column].iloc[place]))
            names.setdefault(keys[place], name if isinstance(name, str) else int(name))
            if len(names) == min(most, len(deals)):
                return list(names.values())
    return list(names.values())
