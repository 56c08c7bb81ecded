"""Win rates and scores by rule set and player."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import DEAL, GROUP, FrameRows, Rows, check_columns
from solistats.analysis.rows.rule_columns import swept_keys, with_keys
from solistats.analysis.statistics.effects import rule_effects
from solistats.analysis.statistics.sampling import Sample, mean_with_interval, win_rate, with_ends
from solistats.analysis.statistics.skill import skill_gaps
from solistats.engine import InputError
from solistats.engine.options import flag, names
from solistats.engine.results.foreign.foreign_file import empty_cells
from solistats.engine.results.player_names import scores_first_line
from solistats.engine.results.reviews import GRADES

_OPTIONAL = ["foundation_cards", "moves", "looped"]
_QUANTILES = {"score_p10": 0.1, "score_p25": 0.25, "score_median": 0.5, "score_p75": 0.75, "score_p90": 0.9}
_FIGURES = [
    *("deals", "wins", "unknown", "looped", "win_rate", "ci_low", "ci_high"),
    *("mean_score", "mean_score_low", "mean_score_high", *_QUANTILES, "mean_foundation_cards", "mean_moves"),
]
_TALLIES_HELD = 50


def summarize(
    results: AnyResults = "results",
    by: str | Sequence[str] = (),
    *,
    wide: bool = False,
    effects: bool = False,
    **choices: Any,
) -> pd.DataFrame:
    """One row for each rule set and player, split further by the columns in `by`.

    With `wide`, one row for each rule set, which says how much skill matters. With `effects`, one row for
    each player and change of one rule, which says what that change does to the win rate.
    """
    rows = rows_of(results, ["outcome"], choices)
    by = names("by", by)
    keys = [*rows.groups, *swept_keys(rows.groups)]
    check_columns(by, dict.fromkeys([*rows.columns, *keys]))
    if flag("effects", effects):
        if by or flag("wide", wide):
            raise InputError(f"give --effects or {'--by' if by else '--wide'}, not both")
        return rule_effects(rows)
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
    summary.attrs["has_log"] = rows.is_log
    return summary


def measured(rows: Rows) -> list[str]:
    """The names of the columns that a summary of these rows reads."""
    has_scores = "score" in rows.columns  # if one file has none, only its groups go without
    if has_scores and isinstance(rows, FrameRows) and not rows.all_have("score"):
        raise empty_cells("score")
    return ["outcome", *["score"] * has_scores, *filter(rows.all_have, _OPTIONAL)]


def summary_of(groups: pd.DataFrame, pieces: Iterable[pd.DataFrame], by: list[str]) -> pd.DataFrame:
    """Summarise rows by group and by the columns in `by`. There must be at least one piece."""
    keys = [GROUP, *by]
    kinds = [*keys, "_score", DEAL, "_won", "_unknown"]
    counts = tally((_to_count(piece, keys) for piece in pieces), kinds)
    starts = np.flatnonzero(np.diff(counts.groupby(keys, dropna=False, observed=True).ngroup(), prepend=-1))
    parts = np.split(np.asarray(counts.drop(columns=keys).to_records(index=False)), starts)[1:]
    summary = counts[keys].iloc[starts].reset_index(drop=True)
    summary = summary.assign(**pd.DataFrame(map(_figures, parts), columns=_FIGURES, dtype=float))
    summary = summary.astype({name: int for name in _FIGURES[:4] if summary[name].notna().all()})
    identities = with_keys(groups.iloc[summary.pop(GROUP)].reset_index(drop=True))
    players = identities.get("player", pd.Series("", identities.index))
    first_lines = players.map(scores_first_line).astype(bool)
    return identities.join(summary).assign(is_first_line=first_lines).reset_index(drop=True)


def tally(pieces: Iterable[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    """Add up the other columns for each distinct value of the `keys`, in sorted order, in little memory."""

    def totals(frames: list[pd.DataFrame]) -> pd.DataFrame:
        held = [frame for frame in frames if len(frame)] or frames
        return pd.concat(held).groupby(keys, dropna=False, observed=True, as_index=False).sum()

    tallies: list[pd.DataFrame] = []
    for piece in pieces:
        tallies.append(totals([piece]))
        if len(tallies) > _TALLIES_HELD and sum(map(len, tallies[1:])) > len(tallies[0]):
            tallies = [totals(tallies)]
    return totals(tallies)


def _to_count(piece: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """What a summary needs of each game. The names start with `_` to stay clear of a user's own columns."""
    return piece[keys].assign(
        _score=piece["score"].astype(float) if "score" in piece else np.nan,
        _games=1,
        _deal=piece.get(DEAL, 0),
        _won=piece["outcome"] == "won",
        _unknown=piece["outcome"] == "unknown",
        **{f"_{name}": piece[name].astype("int64") for name in _OPTIONAL if name in piece},
    )


def _figures(counts: np.ndarray) -> dict[str, float]:
    """One row of a summary, from its part of the tally, which is sorted by score."""
    games = counts["_games"]
    won, may_be_won, score = (
        Sample.of(values, counts[DEAL], games)
        for values in (counts["_won"], counts["_won"] | counts["_unknown"], counts["_score"])
    )
    totals = {
        name: counts[f"_{name}"].sum() for name in _OPTIONAL if f"_{name}" in (counts.dtype.names or ())
    }
    figures = {"deals": won.games, "wins": games @ counts["_won"], "unknown": games @ counts["_unknown"]}
    figures |= {"looped": totals.pop("looped", np.nan), **win_rate(won, may_be_won)}
    figures |= {f"mean_{name}": total / won.games for name, total in totals.items()}
    if not np.isnan(score.mean):
        figures |= with_ends("mean_score", mean_with_interval(score)) | _quantiles(counts["_score"], games)
    return figures


def _quantiles(scores: np.ndarray, games: np.ndarray) -> dict[str, float]:
    """The score quantiles, interpolated as NumPy does, from sorted scores and each one's count of games."""
    running = games.cumsum()
    ranks = np.array([*_QUANTILES.values()]) * (running[-1] - 1)
    below, above = scores[running.searchsorted([np.floor(ranks), np.ceil(ranks)], "right")]
    return dict(zip(_QUANTILES, below + (above - below) * (ranks % 1), strict=True))
