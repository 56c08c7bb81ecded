"""Results in the words and number formats that people read."""

import pandas as pd

from solistats.analysis.intervals import interval_text
from solistats.analysis.loading import IDENTITY

_ALWAYS_SHOWN = ["variant", "draw", "player"]


def telling_columns(summary: pd.DataFrame) -> list[str]:
    """The identity columns that a reader needs to tell these rows apart, or to know their rules."""

    def varies(column: str, within: str) -> bool:
        return column in summary and (summary.groupby(within)[column].nunique() > 1).any()

    needed = {
        "passes": summary["passes"].notna().any(),
        "worry_back": not summary["worry_back"].all(),
        "rules": varies("rules", within="variant"),
        "player_version": varies("player_version", within="player"),
    }
    return [column for column in IDENTITY if column in _ALWAYS_SHOWN or needed[column]]


def readable_summary(summary: pd.DataFrame) -> pd.DataFrame:
    """A summary as text, without the columns that say nothing."""
    groups = [
        column for column in summary.columns[: summary.columns.get_loc("deals")] if column not in IDENTITY
    ]
    table = pd.DataFrame({column: _plain(summary[column]) for column in [*telling_columns(summary), *groups]})
    for count in ("deals", "wins", "unknown", "looped"):
        if count != "looped" or summary[count].any():
            table[count] = summary[count].map("{:,}".format)
    table["win rate"] = summary["win_rate"].map("{:.2%}".format)
    table["95% interval"] = list(map(interval_text, summary["ci_low"], summary["ci_high"]))
    table["mean score"] = summary["mean_score"].map("{:.1f}".format)
    return table


def _plain(values: pd.Series) -> pd.Series:
    missing = "unlimited" if values.name == "passes" else ""
    if values.dtype == bool:
        return values.map({True: "yes", False: "no"})
    if values.name == "passes":
        values = values.astype("Int64")
    return values.astype(object).map(lambda value: missing if pd.isna(value) else str(value))
