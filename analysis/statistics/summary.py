"""Win rates and scores by rule set and player."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import NO_SEED
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import DEAL, GROUP, FrameRows, Rows, check_columns
from solistats.analysis.rows.swept import swept_keys, with_keys
from solistats.analysis.statistics.sampling import Sample, mean_with_interval, rate_interval
from solistats.analysis.statistics.skill import skill_gaps
from solistats.engine import InputError
from solistats.engine.options import flag, names
from solistats.engine.results.figures.first_lines import scores_first_line
from solistats.engine.results.figures.intervals import Z, win_rate_interval
from solistats.engine.results.foreign.foreign_file import empty_cells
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
    summary = summary_of(rows.groups, chain([rows.empty(columns)], rows.pieces_with_deals(columns)), by)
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
    players = identities.get("player", pd.Series("", identities.index))
    first_lines = players.map(scores_first_line).astype(bool)
    return identities.join(summary).assign(is_first_line=first_lines).reset_index(drop=True)


def _tally(pieces: Iterable[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    """Totals for each group and score: all that a summary needs, in a few hundred rows a group.

    Where games share a deal, the totals are for each deal and outcome too.
    """
    tallies: list[pd.DataFrame] = []
    kinds = [*keys, "_score", DEAL, "_is_won", "_is_unknown"]
    for rows in pieces:
        counts = rows[keys].assign(
            _score=rows.get("score", np.nan),
            _deals=1,
            _deal=rows.get(DEAL, NO_SEED),
            _is_won=rows["outcome"] == "won",
            _is_unknown=rows["outcome"] == "unknown",
            **{f"_{name}": rows[name].astype("int64") for name in _OPTIONAL if name in rows},
        )
        tallies.append(_totals([counts], kinds))
        if len(tallies) > _TALLIES_HELD and sum(map(len, tallies[1:])) > len(tallies[0]):
            tallies = [_totals(tallies, kinds)]
    return _totals(tallies, kinds)


def _totals(frames: list[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    held = [frame for frame in frames if len(frame)] or frames
    return pd.concat(held).groupby(keys, dropna=False, observed=True, as_index=False).sum()


def _summary(tally: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    score = tally["_score"].astype(float)
    tally = tally.assign(
        _wins=tally["_is_won"] * tally["_deals"],
        _unknown=tally["_is_unknown"] * tally["_deals"],
        _points=score * tally["_deals"],
        _squares=score**2 * tally["_deals"],
        _unscored=score.isna(),
    )
    totals = _totals([tally], keys)
    deals = totals["_deals"]
    interval = np.reshape(list(map(win_rate_interval, deals, totals["_wins"], totals["_unknown"])), (-1, 2))
    is_scored = totals["_unscored"] == 0
    mean = (totals["_points"] / deals).where(is_scored)
    error = np.sqrt((totals["_squares"] / deals - mean**2).clip(lower=0) / (deals - 1).where(deals > 1))
    score_interval = np.column_stack([mean - Z * error, mean + Z * error])
    for row, places in _sharing_deals(tally, keys):
        interval[row], score_interval[row] = _intervals_by_deal(tally.iloc[places])
    return totals[keys].assign(
        deals=deals,
        wins=totals["_wins"],
        unknown=totals["_unknown"],
        looped=totals.get("_looped", np.nan),
        win_rate=totals["_wins"] / deals,
        ci_low=interval[:, 0],
        ci_high=interval[:, 1],
        mean_score=mean,
        mean_score_low=score_interval[:, 0],
        mean_score_high=score_interval[:, 1],
        **{
            name: np.where(is_scored, _quantile(tally, deals.to_numpy(), share), np.nan)
            for name, share in _QUANTILES.items()
        },
        mean_foundation_cards=totals.get("_foundation_cards", np.nan) / deals,
        mean_moves=totals.get("_moves", np.nan) / deals,
    )


def _sharing_deals(tally: pd.DataFrame, keys: list[str]) -> list[tuple[int, np.ndarray]]:
    """Each row of the summary whose group repeats a deal, and its places in the tally."""
    if not (has_deal := (tally[DEAL] != NO_SEED).to_numpy()).any():
        return []
    rows = tally.groupby(keys, dropna=False, observed=True).ngroup()
    return [(row, places) for row, places in rows.groupby(rows).indices.items() if has_deal[places[0]]]


def _intervals_by_deal(tally: pd.DataFrame) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Of the win rate and of the mean score."""
    won, may_be_won, score = (
        Sample.of(values, tally[DEAL], tally["_deals"])
        for values in (
            tally["_is_won"],
            tally["_is_won"] | tally["_is_unknown"],
            tally["_score"].astype(float),
        )
    )
    return rate_interval(won, may_be_won), mean_with_interval(score)[1:]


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
