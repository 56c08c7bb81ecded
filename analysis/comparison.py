"""Two players, or two rule sets, on the deals that both played."""

import math
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.decks import NO_SEED
from solistats.analysis.intervals import (
    conversion,
    mcnemar,
    mean_with_interval,
    paired_difference_interval,
    with_ends,
)
from solistats.analysis.labels import labels
from solistats.analysis.loading import AnyResults, rows_of
from solistats.analysis.pairing import common_places, games_of
from solistats.analysis.rows import IDENTITY, RULE_SET, Rows
from solistats.analysis.rule_sets import rules_of, scoring_of
from solistats.engine import InputError
from solistats.engine.options import whole
from solistats.engine.results.player_names import is_solver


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
    places = common_places(games)
    if key == "seed":
        places = [each[games[0]["deal"][places[0]] != NO_SEED] for each in places]
    if not len(places[0]):
        raise InputError("the two have no deals in common")
    settled = ~(games[0]["unknown"][places[0]] | games[1]["unknown"][places[1]])
    places = [each[settled] for each in places]
    won, scores = ([games[side][column][places[side]] for side in (0, 1)] for column in ("won", "score"))
    alone = [places[0][won[0] & ~won[1]], places[0][won[1] & ~won[0]]]  # as places among the first's rows
    only_first, only_second = map(len, alone)
    both, count = int((won[0] & won[1]).sum()), int(settled.sum())
    is_same_scoring = len(set(scoring_of(sides))) == 1
    named = _deal_names(given[0], [np.sort(each)[:examples] for each in alone])
    row = {
        **dict(zip(("first", "second"), labels(sides), strict=True)),
        "deals": len(settled),
        "unknown": len(settled) - count,
        "both_won": both,
        "only_first": only_first,
        "only_second": only_second,
        "neither_won": count - both - only_first - only_second,
        "first_win_rate": (both + only_first) / (count or math.nan),
        "second_win_rate": (both + only_second) / (count or math.nan),
        "difference": (only_first - only_second) / (count or math.nan),
        **dict(
            zip(
                ("ci_low", "ci_high"), paired_difference_interval(only_first, only_second, count), strict=True
            )
        ),
        "p_value": mcnemar(only_first, only_second),
        "only_first_examples": named[0],
        "only_second_examples": named[1],
    }
    solves = list(map(is_solver, sides["player"]))
    converts = solves.count(True) == 1 and len(sides[RULE_SET].drop_duplicates()) == 1
    row |= conversion(both, both + (only_first if solves[0] else only_second) if converts else 0)
    gap = mean_with_interval(scores[0] - scores[1]) if is_same_scoring else (math.nan,) * 3
    return pd.DataFrame([row | with_ends("score_difference", gap)])


def _pairing_column(given: list[Rows], sides: pd.DataFrame) -> str:
    """Games that are played with different cards have no deck in common, but may have a seed."""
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


def _deal_names(rows: Rows, places: list[np.ndarray]) -> list[list[int | str]]:
    """The seed, or else the source or the deck, of some rows of the first group."""
    wanted, names, start = set(np.concatenate(places).tolist()), {}, 0
    columns = [column for column in ("seed", "source", "deck") if column in rows.columns]
    for piece in rows.pieces(columns, [0]):
        for place in (each for each in wanted if start <= each < start + len(piece)):
            name = next(each for column in columns if pd.notna(each := piece[column].iloc[place - start]))
            names[place] = name if isinstance(name, str) else int(name)
        if len(names) == len(wanted):
            break
        start += len(piece)
    return [[names[place] for place in each] for each in places]
