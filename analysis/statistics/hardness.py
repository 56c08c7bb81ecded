"""What makes a deal hard: the features that suit each rule set, and how well they predict a loss."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.features.column_features import (
    BUILDING_FEATURES,
    FEATURES,
    count_features,
    features_for,
)
from solistats.analysis.rows.deck_arrays import deal_keys
from solistats.analysis.rows.frames import AnyTable, as_frame
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import DEAL, GROUP, FrameRows, Rows
from solistats.analysis.rows.rule_columns import rules_of
from solistats.analysis.statistics.sampling import with_ends
from solistats.analysis.statistics.summary import measured, summary_of
from solistats.engine import InputError
from solistats.engine.results.figures.intervals import Z, effective_deals

_ALWAYS_GIVEN = _CHOSEN = 4  # features for each rule set
_NEARLY_CONSTANT = 0.9  # a feature with one value in this share of the deals is never chosen


def deal_features(results: AnyTable) -> pd.DataFrame:
    """The same rows, with a column for each feature of their games' opening deals."""
    frame = as_frame(results)
    rows = FrameRows(frame, ["deck"])
    counted = [each for piece in rows.pieces(["deck"]) for _, each in _counted(rows, piece)]
    values = pd.concat(counted or [pd.DataFrame(columns=list(BUILDING_FEATURES), dtype=int)]).sort_index()
    if len(values) < len(frame) or values.isna().any(axis=None):
        values = values.astype("Int64").reindex(range(len(frame)))
    return frame.assign(**{name: values[name].array for name in FEATURES if name in values})


def loss_predictors(results: AnyResults = "results", **choices: Any) -> pd.DataFrame:
    """For each rule set and player, the best four `features`, and how well they predict a loss.

    The features are chosen and weighted on half of the deals, and `auc` is measured on the other half.
    """
    rows = rows_of(results, ["deck", "outcome"], choices).sample(["deck", "outcome"])
    found: dict[int, dict[str, Any]] = {}
    if rows.groups.empty:
        raise InputError("there are no rows")
    for games, features in _counted(rows, pd.concat(rows.pieces(["deck", "outcome"]))):
        groups = sorted(set(games[GROUP]))
        deals = deal_keys(games["deck"])
        is_held_out = deals >= 0  # the key is a hash, so its sign splits the deals at random
        is_lost, is_known = (games["outcome"] != "won").to_numpy(), (games["outcome"] != "unknown").to_numpy()
        own = [is_known & (games[GROUP] == group).to_numpy() for group in groups]
        fits = [_covariance(features[each & ~is_held_out], is_lost[each & ~is_held_out]) for each in own]
        is_varied = features.eq(features.median()).mean() < _NEARLY_CONSTANT
        chosen = _choose(fits, np.flatnonzero(is_varied).tolist() or [0])
        for group, each, fit in zip(groups, own, fits, strict=True):
            is_tested = each & is_held_out
            risk = features[is_tested].to_numpy()[:, chosen] @ _weights(fit, chosen)
            found[group] = {"features": list(features.columns[chosen]), "deals": len(risk)}
            found[group] |= with_ends("auc", area_under_curve(risk, is_lost[is_tested], deals[is_tested]))
    table = rows.groups.join(pd.DataFrame.from_dict(found, "index"))
    return table.sort_values(list(rows.groups), ignore_index=True)


def win_rate_by_feature(results: AnyResults = "results", **choices: Any) -> pd.DataFrame:
    """A summary row for each rule set, player, `feature` and `value`.

    The features are the rule set's own best four, marked as `chosen`, and the first four of its kind of game.
    """
    rows = rows_of(results, ["deck", "outcome"], choices)
    predictors = loss_predictors(rows) if len(rows.groups) else rows.groups.assign(features=None)
    return rates_by_feature(rows, predictors)


def rates_by_feature(rows: Rows, predictors: pd.DataFrame, always: int = _ALWAYS_GIVEN) -> pd.DataFrame:
    """Summarise by each rule set's `predictors`, and by the first `always` features of its kind of game."""
    keys, columns = list(rows.groups), measured(rows)
    chosen = rows.groups.merge(predictors, "left", keys)["features"].dropna()
    rules, names = rules_of(rows.groups), list(FEATURES)
    given = {group: {*features_for(rules[group])[:always], *own} for group, own in chosen.items()}

    def pieces() -> Iterator[pd.DataFrame]:
        yield rows.empty(columns).assign(feature=0, value=0)
        for piece in rows.pieces_with_deals(["deck", *columns], chosen.index):
            yield pd.concat(
                part[[GROUP, DEAL, *columns]].assign(feature=names.index(name), value=values[name].to_numpy())
                for part, values in _counted(rows, piece, given)
                for name in values
            )

    rates = summary_of(rows.groups.assign(_chosen=chosen.map(" ".join)), pieces(), ["feature", "value"])
    rates["feature"] = [names[each] for each in rates["feature"]]
    own = rates.pop("_chosen").map(str.split)
    rates["chosen"] = [name in each for name, each in zip(rates["feature"], own, strict=True)]
    return rates


def _counted(
    rows: Rows, piece: pd.DataFrame, names: dict[Any, set[str]] | None = None
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Split a piece by rule set, and count each part's features: all of them, or those in `names`."""
    rules = rules_of(rows.groups)
    for _, part in piece.groupby(rows.rule_set_numbers().to_numpy()[piece[GROUP]]):
        group = part[GROUP].iloc[0]
        yield part, count_features(part["deck"], rules[group], names[group] if names else None)


def _covariance(features: pd.DataFrame, is_lost: np.ndarray) -> np.ndarray:
    """The covariance matrix of the features and, in the last row and column, of losing."""
    values = np.column_stack([features, is_lost])
    return np.cov(values, rowvar=False) if len(values) > 1 else np.zeros((values.shape[1],) * 2)


def _weights(covariance: np.ndarray, chosen: list[int]) -> np.ndarray:
    """The least-squares weights with which the chosen features predict a loss."""
    return np.linalg.lstsq(covariance[np.ix_(chosen, chosen)], covariance[chosen, -1], rcond=None)[0]


def _choose(fits: list[np.ndarray], candidates: list[int]) -> list[int]:
    """Forward selection: keep adding the feature that explains the most variance in the players' losses."""
    chosen: list[int] = []

    def explained_with(feature: int) -> float:
        tried = [*chosen, feature]
        return round(
            sum(_weights(fit, tried) @ fit[tried, -1] / fit[-1, -1] for fit in fits if fit[-1, -1]), 9
        )

    for _ in candidates[:_CHOSEN]:
        chosen.append(max((each for each in candidates if each not in chosen), key=explained_with))
    return chosen


def area_under_curve(
    risk: np.ndarray, is_lost: np.ndarray, deals: np.ndarray | None = None
) -> tuple[float, float, float]:
    """The chance that a lost deal is rated riskier than a won one, with Hanley and McNeil's interval.

    `deals` has each game's deal key, if games may share a deal.
    """
    lost, won = float(is_lost.sum()), float((~is_lost).sum())
    if min(lost, won) < 10:
        return (math.nan,) * 3
    area = (pd.Series(risk.round(9)).rank()[is_lost].sum() - lost * (lost + 1) / 2) / (lost * won)
    if deals is not None:
        lost, won = (
            effective_deals(np.unique(deals[own], return_counts=True)[1]) for own in (is_lost, ~is_lost)
        )
    spread = (lost - 1) * (area / (2 - area) - area**2) + (won - 1) * (2 * area**2 / (1 + area) - area**2)
    half = Z * math.sqrt((area * (1 - area) + spread) / (lost * won))
    return area, max(0.0, area - half), min(1.0, area + half)
