"""Win rates and scores by rule set and player."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.loading import AnyResults, rows_of
from solistats.analysis.rows import GROUP, FrameRows, Rows, check_columns
from solistats.analysis.skill import skill_gaps
from solistats.analysis.swept import swept_keys, with_keys
from solistats.engine import InputError
from solistats.engine.options import flag, names
from solistats.engine.results.foreign import empty_cells
from solistats.engine.results.intervals import Z, win_rate_interval
from solistats.engine.results.reviews import GRADES

NEEDED = ["outcome"]
_OPTIONAL = ["foundation_cards", "moves", "looped"]
_QUANTILES = {"score_p10": 0.1, "score_p25": 0.25, "score_median": 0.5, "score_p75": 0.75, "score_p90": 0.9}
_TALLIES_HELD = 50


def summarize(
    results: AnyResults = "results", by: str | Sequence[str] = (), *, wide: bool = False, **choices: Any
) -> pd.DataFrame:
    """One row for each rule set and player, split further by the columns in `by`.

    With `wide`, one row for each rule set, which says how much skill matters.
    """
    rows = rows_of(results, NEEDED, choices)
    by = names("by", by)
    keys = [*rows.groups, *swept_keys(rows.groups)]
    check_columns(by, dict.fromkeys([*rows.columns, *keys]))
    by = [column for column in by if column not in keys]
    if flag("wide", wide):
        if by:
            raise InputError("give --wide or --by, not both")
        return skill_gaps(rows)
    columns = list(dict.fromkeys([*by, *measured(rows)]))
    summary = summary_of(rows.groups, chain([rows.empty(columns)], rows.pieces(columns)), by)
    if "grade" in by and set(summary["grade"].dropna()) <= set(GRADES):
        summary["grade"] = pd.Categorical(summary["grade"], GRADES, ordered=True)
        summary = summary.sort_values([*keys, *by], kind="stable", ignore_index=True)
    summary.attrs["has_log"] = {"winnable", "lost_at", "mistake"} <= set(rows.columns)
    return summary


def measured(rows: Rows) -> list[str]:
    """The columns that a summary is made from."""
    has_scores = "score" in rows.columns  # a file that lacks them costs only its own groups theirs
    if has_scores and isinstance(rows, FrameRows) and not rows.all_have("score"):
        raise empty_cells("score")
    return [*NEEDED, *["score"] * has_scores, *filter(rows.all_have, _OPTIONAL)]


def summary_of(groups: pd.DataFrame, pieces: Iterable[pd.DataFrame], by: list[str]) -> pd.DataFrame:
    summary = _summary(_tally(pieces, [GROUP, *by]), [GROUP, *by])
    identities = with_keys(groups.iloc[summary.pop(GROUP)].reset_index(drop=True))
    return identities.join(summary).reset_index(drop=True)


def _tally(pieces: Iterable[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    """Totals for each group and score: all that a summary needs, in a few hundred rows a group."""
    tallies: list[pd.DataFrame] = []
    for rows in pieces:
        counts = rows[keys].assign(
            _score=rows.get("score", np.nan),
            _deals=1,
            _wins=rows["outcome"] == "won",
            _unknown=rows["outcome"] == "unknown",
            **{f"_{name}": rows[name].astype("int64") for name in _OPTIONAL if name in rows},
        )
        tallies.append(_totals([counts], [*keys, "_score"]))
        if len(tallies) > _TALLIES_HELD:
            tallies = [_totals(tallies, [*keys, "_score"])]
    return _totals(tallies, [*keys, "_score"])


def _totals(frames: list[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    held = [frame for frame in frames if len(frame)] or frames
    return pd.concat(held).groupby(keys, dropna=False, observed=True, as_index=False).sum()


def _summary(tally: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    score = tally["_score"].astype(float)
    tally = tally.assign(
        _points=score * tally["_deals"], _squares=score**2 * tally["_deals"], _unscored=score.isna()
    )
    totals = _totals([tally], keys)
    deals = totals["_deals"]
    interval = np.reshape(list(map(win_rate_interval, deals, totals["_wins"], totals["_unknown"])), (-1, 2))
    is_scored = totals["_unscored"] == 0
    mean = (totals["_points"] / deals).where(is_scored)
    error = np.sqrt((totals["_squares"] / deals - mean**2).clip(lower=0) / (deals - 1).where(deals > 1))
    return totals[keys].assign(
        deals=deals,
        wins=totals["_wins"],
        unknown=totals["_unknown"],
        looped=totals.get("_looped", np.nan),
        win_rate=totals["_wins"] / deals,
        ci_low=interval[:, 0],
        ci_high=interval[:, 1],
        mean_score=mean,
        mean_score_low=mean - Z * error,
        mean_score_high=mean + Z * error,
        **{
            name: np.where(is_scored, _quantile(tally, deals.to_numpy(), share), np.nan)
            for name, share in _QUANTILES.items()
        },
        mean_foundation_cards=totals.get("_foundation_cards", np.nan) / deals,
        mean_moves=totals.get("_moves", np.nan) / deals,
    )


def _quantile(tally: pd.DataFrame, deals: np.ndarray, share: float) -> np.ndarray:
    """Interpolated as NumPy does. The tally is sorted by group and then by score."""
    rank = share * (deals - 1)
    start, running, scores = (
        np.cumsum(deals) - deals,
        tally["_deals"].cumsum(),
        tally["_score"].to_numpy(float),
    )
    below = scores[np.searchsorted(running, start + np.floor(rank), "right")]
    above = scores[np.searchsorted(running, start + np.ceil(rank), "right")]
    return below + (above - below) * (rank % 1)
