"""What each rule is worth: how the win rate changes when one key of the rules goes to its next value.

A *step* is a key with two of its values, such as `gap` from `king` to `any`. A step's *pairs* are the pairs
of rule sets that differ by that step, and in nothing else.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import NO_SEED
from solistats.analysis.rows.rows import Rows
from solistats.analysis.rows.rule_columns import matters, origins, rules_of
from solistats.analysis.statistics.pairing import games_of, lined_up
from solistats.engine import InputError
from solistats.engine.results.figures.intervals import Z
from solistats.engine.rules.settings import OWN_COLUMNS, as_typed, place_in_order, settings_of, varying_keys

_FIGURES = ["pairs", "deals", "unknown_share", "change", "ci_low", "ci_high", "change_min", "change_max"]


def rule_effects(rows: Rows) -> pd.DataFrame:
    """A row for each variant, player and step, with the mean change in win rate over the step's pairs."""
    groups, found, games_by = rows.groups, [], cache(partial(games_of, rows))
    # Without `rules`, nothing says how two names differ, so each name is a variant of its own.
    groups = groups.assign(variant=origins(groups)) if "rules" in groups else groups
    about = [column for column in ("variant", "player", "player_version") if column in groups]
    has_steps = False
    for names, same in groups.groupby(about, dropna=False, observed=True) if about else ():
        # Games with different cards share no deck, but one seed shuffles them all.
        has_other_cards = len({rules.foundation_suits for rules in rules_of(same)}) > 1
        for step, pairs in _steps(_varying_settings(same)):
            games = games_by("seed" if has_other_cards and "seed" in rows.columns else rows.deal_column())
            has_steps = True
            if figures := _figures([(games[before], games[after]) for before, after in pairs]):
                found.append([*names, *step, *figures])
    if not found:
        raise InputError(
            "the rule sets that differ in one key have no deals in common; play them on the same seeds"
            if has_steps
            else "no player has two rule sets of one variant that differ in just one key; "
            "make them with simulate --set KEY=A,B"
        )
    return pd.DataFrame(found, columns=[*about, "key", "from_value", "to_value", *_FIGURES])


def _varying_settings(groups: pd.DataFrame) -> pd.DataFrame:
    """The value of each key that varies, indexed by group.

    A game that ignores a key, as one with no stock ignores `draw`, has a row for each value of that key.
    """
    rule_sets = rules_of(groups)
    settings = pd.DataFrame(map(settings_of, rule_sets), groups.index, varying_keys(rule_sets), object)
    for key in groups.columns.intersection(list(OWN_COLUMNS)):
        typed = groups[key].convert_dtypes().astype(object).where(groups[key].notna(), "unlimited")
        used = typed[matters(groups, key)]
        if len(values := used.unique().tolist()) > 1:
            settings[key] = [[used[group]] if group in used.index else values for group in settings.index]
            settings = settings.explode(key)
    return settings


def _steps(settings: pd.DataFrame) -> Iterator[tuple[tuple[str, str, str], list[tuple[int, int]]]]:
    """Each step, with the groups of its pairs. The next value is the next that has the same other rules."""
    for key in settings:
        others = settings.drop(columns=key).to_numpy().tolist()
        alike: defaultdict[tuple[Any, ...], dict[Any, int]] = defaultdict(dict)
        for group, value, rest in zip(settings.index, settings[key], others, strict=True):
            alike[tuple(rest)][value] = group
        steps, place = defaultdict(list), partial(place_in_order, key)
        for group_at in alike.values():
            for before, after in pairwise(sorted(group_at, key=place)):
                if group_at[before] != group_at[after]:
                    steps[before, after].append((group_at[before], group_at[after]))
        for before, after in sorted(steps, key=lambda step: list(map(place, step))):
            yield (key, as_typed(before), as_typed(after)), steps[before, after]


def _figures(pairs: list[tuple[np.ndarray, np.ndarray]]) -> list[float]:
    """A step's `_FIGURES`, from the games of its pairs. Each pair counts alike, on its common deals."""
    deals, changes, least, most, unknown = [], [], [], [], []
    for pair in pairs:
        before, after = lined_up([games[games["deal"] != NO_SEED] for games in pair])
        if len(before.keys):
            change = after.sample("won").means - before.sample("won").means
            unknown_before, unknown_after = (side.sample("unknown").means for side in (before, after))
            deals.append(before.keys)
            changes.append(change.mean())
            least.append(change - unknown_before)
            most.append(change + unknown_after)
            unknown.append((unknown_before + unknown_after).mean() / 2)
    if not deals:
        return []
    numbers, distinct = pd.factorize(np.concatenate(deals))
    low, high = _interval(least, numbers)[0], _interval(most, numbers)[1]
    counts = [len(changes), len(distinct)]
    return [*counts, float(np.mean(unknown)), float(np.mean(changes)), low, high, min(changes), max(changes)]


def _interval(changes: list[np.ndarray], deals: np.ndarray) -> tuple[float, float]:
    """The interval of the mean of some pairs' mean changes. `deals` numbers their deals, end to end.

    Pairs that share a deal are not independent, so each deal's deviations are averaged over the pairs before
    they are squared. As in Bonett and Price's interval, which this is for one pair, every pair gets two
    made-up deals, one gained and one lost. So a few deals that happen to agree never look certain.
    """
    padded = [np.append(each, [1, -1]) for each in changes]
    deviations = [(each - each.mean()) / len(each) for each in padded]
    of_real = np.bincount(deals, np.concatenate([each[:-2] for each in deviations]))
    of_made_up = np.sum([each[-2:] for each in deviations], axis=0)
    half = Z * math.sqrt(of_real @ of_real + of_made_up @ of_made_up) / len(changes)
    centre = float(np.mean([each.mean() for each in padded]))
    return max(-1.0, centre - half), min(1.0, centre + half)
