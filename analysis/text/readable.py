"""Results in the words and number formats that people read."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from solistats.analysis.rows.rows import IDENTITY
from solistats.analysis.rows.rule_columns import has_bearing, home_words, is_vegas, rules_of
from solistats.analysis.rows.swept import origins, swept_keys
from solistats.analysis.statistics.skill import unknown_column
from solistats.analysis.text.labels import rule_set_labels, telling_columns
from solistats.engine import InputError
from solistats.engine.results.figures.first_lines import FOOTNOTE, MARK
from solistats.engine.results.figures.intervals import (
    interval_text,
    percent,
    unknown_share_text,
    unknown_text,
)
from solistats.engine.results.reviews import PEOPLE
from solistats.engine.rules.settings import parts_of_name

_QUANTILES = {"10%": "p10", "25%": "p25", "median": "median", "75%": "p75", "90%": "p90"}
_SCORES = ("mean score", "expected return", "score difference")
_TOPIC_WORDS = {
    "losses": "losses",
    "turning-points": "thrown away",
    "mistakes": "mistakes",
    "grades": "won, by grade",
    "foretelling": "won, by grade",
    "skill": "won, of the same deals",
    "rows": "rows",
}


def readable(table: pd.DataFrame, *, scores: bool = False) -> pd.DataFrame:
    """Any table of the analysis as text, without the columns that say nothing."""
    if "score_median" in table:  # first, as a summary may be split by a column of any name
        return _scores(table) if scores else _summary(table)
    if "skill_gap" in table:
        return _skill_gaps(table)
    if "out_of" in table:
        return _review(table)
    if "only_first" in table:
        return _comparisons(table)
    if "rank" not in table and "auc" not in table:
        raise InputError("only a table that the analysis made, such as a summary, can be set out as text")
    return _league(table) if "rank" in table else _predictions(table)


def footnote(text: pd.DataFrame) -> str:
    """What the marks in a readable table mean, if it has any."""
    return FOOTNOTE * any(cell.startswith(MARK) for name in _SCORES for cell in text.get(name, []))


def _marked(table: pd.DataFrame, scores: Iterable[str]) -> list[str]:
    """Marks the scores that are of the solver's first line, if others stand beside them."""
    marks = table.get("is_first_line", pd.Series(False, table.index))
    is_beside_others = "score_difference" in table or not marks.all()
    return [
        MARK * bool(cell and mark and is_beside_others) + cell
        for cell, mark in zip(scores, marks, strict=True)
    ]


def _counts(table: pd.DataFrame) -> dict[str, list[str]]:
    """Of the games, and of the deals if some games share one."""
    counts = {"deals": table["deals"]}
    if (table.get("distinct_deals", table["deals"]) != table["deals"]).any():
        counts = {"games": table["deals"], "deals": table["distinct_deals"]}
    return {heading: list(map("{:,}".format, values)) for heading, values in counts.items()}


def _unknown(table: pd.DataFrame) -> list[str]:
    return list(map(unknown_text, table["unknown"], table["deals"]))


def rate_text(rate: float, unknown_share: float) -> str:
    return percent(rate) + (f" ({unknown_share_text(unknown_share)} unknown)" if unknown_share > 0 else "")


def _summary(summary: pd.DataFrame) -> pd.DataFrame:
    table = _groups(summary, "deals")
    for count in ("deals", "wins", "unknown", "looped"):
        if count != "looped" or summary[count].any():
            table[count] = _unknown(summary) if count == "unknown" else summary[count].map("{:,}".format)
    table["win rate"] = summary["win_rate"].map(percent)
    table["95% interval"] = list(map(interval_text, summary["ci_low"], summary["ci_high"]))
    if (is_scored := summary["mean_score"].notna()).any() or summary.empty:
        table["mean score"] = _marked(
            summary, summary["mean_score"].map("{:.1f}".format).where(is_scored, "")
        )
    if (vegas := is_vegas(summary) & is_scored).any():
        returns = table["mean score"] + " (" + _spans(summary, "mean_score") + ")"
        table["expected return"] = returns.where(vegas, "")
    if "published" in summary and summary["published"].notna().any():
        table["published"] = summary["published"].map(percent)
    return table


def _skill_gaps(gaps: pd.DataFrame) -> pd.DataFrame:
    table = _groups(gaps, "deals")
    table["deals"] = gaps["deals"].map("{:,}".format)
    for player in gaps.loc[:, "deals":"best"].columns[1:-1]:
        table[player] = list(map(rate_text, gaps[player], gaps.get(unknown_column(player), [0] * len(gaps))))
    if gaps["skill_gap"].isna().all():
        return table
    table["skill gap"] = gaps["skill_gap"].map(percent)
    ends = zip(gaps["skill_gap_low"], gaps["skill_gap_high"], strict=True)
    table["95% interval"] = ["" if pd.isna(low) else interval_text(low, high) for low, high in ends]
    return table


def _scores(summary: pd.DataFrame) -> pd.DataFrame:
    if summary["mean_score"].isna().any():
        raise InputError("a table of scores needs the column 'score' in all the rows")
    table = _groups(summary, "deals")
    table["mean score"] = _marked(summary, summary["mean_score"].map("{:.1f}".format))
    table["95% interval"] = _spans(summary, "mean_score")
    for heading, column in _QUANTILES.items():
        table[heading] = summary[f"score_{column}"].map("{:.0f}".format)
    if summary["mean_foundation_cards"].notna().all():
        table = table.assign(**_cards_home(summary))
    if summary["mean_moves"].notna().all():
        table["moves"] = summary["mean_moves"].map("{:.0f}".format)
    return table


def _cards_home(summary: pd.DataFrame) -> dict[str, list[str]]:
    """A column for cards home, and one for cards cleared. Each says of how many, unless all are of a pack."""
    games = rules_of(summary)
    says_of = any(rules.clears or rules.decks > 1 for rules in games)
    cells = [
        (home_words(rules), f"{mean:.1f}" + f" of {rules.cards_to_win}" * says_of)
        for rules, mean in zip(games, summary["mean_foundation_cards"], strict=True)
    ]
    return {heading: [cell * (own == heading) for own, cell in cells] for heading in dict(cells)}


def _review(review: pd.DataFrame) -> pd.DataFrame:
    is_game, is_area = review["topic"] != "rows", review["topic"] == "foretelling"
    games = pd.Series(rule_set_labels(review[is_game]), review.index[is_game], str).reindex(
        review.index, fill_value=""
    )
    is_rival = (review["topic"] == "skill") & (review["value"] != PEOPLE)
    counts = review["games"].map("{:,}".format) + " of " + review["out_of"].map("{:,}".format)
    intervals = list(map(interval_text, review["ci_low"], review["ci_high"]))
    areas = [
        f"{low:.2f} to {high:.2f}" for low, high in zip(review["ci_low"], review["ci_high"], strict=True)
    ]
    return pd.DataFrame(
        {
            "game": games,
            "topic": review["topic"].map(_TOPIC_WORDS),
            "": review["value"].mask(is_rival, "nearest: " + review["value"]),
            "games": counts.where(~is_area, ""),
            "share": review["share"].map(percent).where(~is_area, review["share"].map("{:.2f}".format)),
            "95% interval": pd.Series(intervals, review.index, str).where(~is_area, areas),
        }
    ).drop(columns=["game"] * (games[is_game].nunique() < 2))


def _comparisons(comparisons: pd.DataFrame) -> pd.DataFrame:
    table = comparisons[["first", "second"]].assign(**_counts(comparisons), unknown=_unknown(comparisons))
    table["difference"] = comparisons["difference"].map(percent)
    table["95% interval"] = list(map(interval_text, comparisons["ci_low"], comparisons["ci_high"]))
    table["p"] = comparisons["p_value"].map(p_value_text)
    table["converts"] = comparisons["conversion"].map(percent)
    if comparisons["score_difference"].notna().any():
        table["score difference"] = _marked(comparisons, _mean_and_span(comparisons, "score_difference"))
    return table


def _league(league: pd.DataFrame) -> pd.DataFrame:
    table = _groups(league, "rank")
    table.insert(list(table).index("player"), "rank", league["rank"].map(str))
    table = table.assign(**_counts(league))
    if league["unknown"].any():
        table["unknown"] = _unknown(league)
    table["win rate"] = league["win_rate"].map(percent)
    table["95% interval"] = list(map(interval_text, league["ci_low"], league["ci_high"]))
    if league["mean_score"].notna().any():
        table["mean score"] = _marked(league, _mean_and_span(league, "mean_score"))
    if league["conversion"].notna().any():
        table["of winnable"] = league["conversion"].map(percent)
    if league["mean_seconds"].notna().any():
        table["a game"] = league["mean_seconds"].map(_time)
    table["beats next"] = [
        "" if pd.isna(beats) else f"{'yes' if beats else 'not shown'} (p {_equals(p_value)})"
        for beats, p_value in zip(league["beats_next"], league["p_value"], strict=True)
    ]
    return table


def _predictions(found: pd.DataFrame) -> pd.DataFrame:
    table = _groups(found, "features")
    table["features"] = found["features"].map(", ".join)
    table["tested on"] = found["deals"].map("{:,}".format)
    table["AUC"] = _mean_and_span(found, "auc", places=2)
    return table


def comparison_in_words(found: dict[str, Any], counts_table: str) -> Iterator[str]:
    for side in ("first", "second"):
        yield f"{side.capitalize():<8}{percent(found[f'{side}_win_rate']):>7}  {found[side]}"
    distinct = found.get("distinct_deals", found["deals"])
    games = f"{found['deals']:,} games on " * (distinct != found["deals"])
    unknown = unknown_text(found["unknown"], found["deals"])
    yield f"\n{games}{distinct:,} deals in common; {unknown} are unknown, and left out.\n"
    yield counts_table
    if found["unknown"] == found["deals"]:
        return
    interval = interval_text(found["ci_low"], found["ci_high"])
    yield f"\nDifference: {found['difference']:+.2%} (95% interval {interval})"
    test = "McNemar's p-value, allowing for games that share a deal" if games else "McNemar's exact p-value"
    yield f"{test}: {p_value_text(found['p_value'])}"
    if pd.notna(found["score_difference_low"]):
        interval = f"{found['score_difference_low']:.1f} to {found['score_difference_high']:.1f}"
        yield f"Difference in score: {found['score_difference']:+.1f} a deal (95% interval {interval})"
        if found.get("is_first_line"):
            yield FOOTNOTE.removeprefix(MARK)
    if pd.notna(found["conversion"]):
        interval = interval_text(found["conversion_low"], found["conversion_high"])
        yield f"Winnable deals converted: {found['conversion']:.2%} (95% interval {interval})"
    for side in ("first", "second"):
        if examples := found[f"only_{side}_examples"]:
            which = f"the {side} won more often" if games else f"only the {side} won"
            yield f"Deals that {which}: {', '.join(map(str, examples))}"


def p_value_text(p_value: float) -> str:
    return f"{p_value:.2g}" if p_value > 1e-300 else "< 1e-300"


def _equals(p_value: float) -> str:
    return f"= {p_value:.2g}" if p_value >= 0.001 else "< 0.001"


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.2g} ms" if seconds < 0.0995 else f"{seconds:.2f} s"


def _spans(table: pd.DataFrame, name: str, places: int = 1) -> pd.Series:
    ends = zip(table[f"{name}_low"], table[f"{name}_high"], strict=True)
    spans = ["-" if pd.isna(low) else f"{low:.{places}f} to {high:.{places}f}" for low, high in ends]
    return pd.Series(spans, table.index, str)


def _mean_and_span(table: pd.DataFrame, name: str, places: int = 1) -> list[str]:
    pairs = zip(table[name], _spans(table, name, places), strict=True)
    return ["" if pd.isna(mean) else f"{mean:.{places}f} ({span})" for mean, span in pairs]


def _groups(table: pd.DataFrame, first_measure: str) -> pd.DataFrame:
    grouped_by = table.columns[: table.columns.get_loc(first_measure)]
    shown = [*telling_columns(table), *(column for column in grouped_by if column not in IDENTITY)]
    groups = pd.DataFrame({column: _plain(table[column]) for column in shown})
    for column in {"draw", "passes", "worry_back"} & set(shown):
        groups[column] = groups[column].where(has_bearing(table, column), "")
    if (keys := list(swept_keys(table))) and set(keys) <= set(shown):  # so a name need not repeat them
        told = table["variant"].map(lambda name: {each.partition("=")[0] for each in parts_of_name(name)[1]})
        groups["variant"] = origins(table).where(told.map(set(keys).issuperset), groups["variant"])
        groups = groups[list(dict.fromkeys(["variant", *keys, *shown]))]
    return groups


def _plain(values: pd.Series) -> pd.Series:
    missing = "unlimited" if values.name == "passes" else ""
    if values.dtype == bool:
        return values.map({True: "yes", False: "no"})
    if values.name == "passes":
        values = values.astype("Int64")
    return values.astype(object).map(lambda value: missing if pd.isna(value) else str(value))
