"""The analysis's tables with their values written out for people: headings, percentages and intervals."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from solistats.analysis.rows.rows import IDENTITY
from solistats.analysis.rows.rule_columns import home_words, is_vegas, matters, origins, rules_of, swept_keys
from solistats.analysis.statistics.skill import unknown_column
from solistats.analysis.text.labels import needed_columns, rule_set_labels, with_short_versions
from solistats.engine import InputError
from solistats.engine.results.figures.aligning import aligned
from solistats.engine.results.figures.intervals import (
    interval_text,
    percent,
    unknown_share_text,
    unknown_text,
)
from solistats.engine.results.player_names import FOOTNOTE, MARK
from solistats.engine.results.reviews import PEOPLE
from solistats.engine.rules.settings import parts_of_name

_QUANTILES = {"10%": "p10", "25%": "p25", "median": "median", "75%": "p75", "90%": "p90"}
_SCORES = ("mean score", "expected return", "score difference")
_TOPIC_WORDS = {
    "turning-points": "thrown away",
    "grades": "won, by grade",
    "foretelling": "won, by grade",
    "skill": "won, of the same deals",
}
_count = "{:,}".format


def readable(table: pd.DataFrame, *, scores: bool = False) -> pd.DataFrame:
    """Turn any table that the analysis made into a table of text, leaving out columns with no content."""
    kinds: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
        "score_median": _scores if scores else _summary,  # first, as `--by` may add a column of any name
        "skill_gap": _skill_gaps,
        "change_min": _effects,
        "out_of": _review,
        "only_first": _comparisons,
        "rank": _league,
        "auc": _predictors,
    }
    for column, write in kinds.items():  # each kind is recognised by a column of its own
        if column in table:
            return write(table)
    raise InputError("only a table that the analysis made, such as a summary, can be set out as text")


def footnote(text: pd.DataFrame) -> str:
    """The note that explains the marks in a readable table, if it has any."""
    return FOOTNOTE * any(cell.startswith(MARK) for name in _SCORES for cell in text.get(name, []))


def without_blanks(text: pd.DataFrame, *headings: str) -> pd.DataFrame:
    """Drop each of these columns whose entries are all blank or 0."""
    return text.drop(columns=[name for name in headings if name in text and set(text[name]) <= {"", "0"}])


def _summary(summary: pd.DataFrame) -> pd.DataFrame:
    cells = partial(_cells, summary)
    text = _groups(summary, "deals")
    text["deals"] = cells(_count, "deals")
    text["wins"] = cells(_count, "wins")
    text["unknown"] = cells(unknown_text, "unknown", "deals")
    text["looped"] = cells(_count, "looped")
    text["win rate"] = cells(percent, "win_rate")
    text["95% interval"] = cells(interval_text, "ci_low", "ci_high")
    text["mean score"] = _marked(summary, cells("{:.1f}".format, "mean_score"))
    text["expected return"] = _marked(summary, _estimates(summary, "mean_score")).where(is_vegas(summary), "")
    if "published" in summary:
        text["published"] = cells(percent, "published")
    return without_blanks(text, "looped", "mean score", "expected return", "published")


def _scores(summary: pd.DataFrame) -> pd.DataFrame:
    if summary["mean_score"].isna().any():
        raise InputError("a table of scores needs the column 'score' in all the rows")
    cells = partial(_cells, summary)
    text = _groups(summary, "deals")
    text["mean score"] = _marked(summary, cells("{:.1f}".format, "mean_score"))
    text["95% interval"] = cells(_span, "mean_score_low", "mean_score_high").replace("", "-")
    for heading, column in _QUANTILES.items():
        text[heading] = cells("{:.0f}".format, f"score_{column}")
    games, means = rules_of(summary), cells("{:.1f}".format, "mean_foundation_cards")
    if any(rules.clears or rules.decks > 1 for rules in games):  # so a win is not always 52 cards
        means += [f" of {rules.cards_to_win}" * bool(mean) for rules, mean in zip(games, means, strict=True)]
    for heading in dict.fromkeys(map(home_words, games)):
        text[heading] = means.where([home_words(rules) == heading for rules in games], "")
    if summary["mean_moves"].notna().all():
        text["moves"] = cells("{:.0f}".format, "mean_moves")
    return without_blanks(text, "cards home", "cards cleared")


def _skill_gaps(gaps: pd.DataFrame) -> pd.DataFrame:
    def rate(won: float, unknown: float = 0) -> str:
        return percent(won) + (f" ({unknown_share_text(unknown)} unknown)" if unknown > 0 else "")

    cells = partial(_cells, gaps)
    text = _groups(gaps, "deals")
    text["deals"] = cells(_count, "deals")
    for player in gaps.loc[:, "deals":"best"].columns[1:-1]:
        text[player] = cells(rate, player, *gaps.columns.intersection([unknown_column(player)]))
    text["skill gap"] = cells(percent, "skill_gap")
    text["95% interval"] = cells(interval_text, "skill_gap_low", "skill_gap_high")
    return without_blanks(text, "skill gap", "95% interval")


def _effects(effects: pd.DataFrame) -> pd.DataFrame:
    cells = partial(_cells, effects)
    text = _groups(effects, "pairs").rename(columns={"from_value": "from", "to_value": "to"})
    text["pairs"] = cells(_count, "pairs")
    text["deals"] = cells(_count, "deals")
    text["unknown"] = cells(lambda share: unknown_share_text(share) if share else "0", "unknown_share")
    text["change"] = cells("{:+z.2%}".format, "change")
    text["95% interval"] = cells(interval_text, "ci_low", "ci_high")
    ranges = cells("{:+z.2%} to {:+z.2%}".format, "change_min", "change_max")
    text["range over pairs"] = ranges.where(effects["pairs"] > 1, "")
    return without_blanks(text, "unknown", "range over pairs")


def _review(review: pd.DataFrame) -> pd.DataFrame:
    cells, topics = partial(_cells, review), review["topic"]
    of_games, is_auc = review[topics != "rows"], topics == "foretelling"
    is_amateur = (topics == "skill") & (review["value"] != PEOPLE)
    text = pd.DataFrame(index=review.index)
    if len(set(games := rule_set_labels(of_games))) > 1:
        text["game"] = pd.Series(games, of_games.index).reindex(review.index, fill_value="")
    text["topic"] = topics.replace(_TOPIC_WORDS)
    text[""] = review["value"].mask(is_amateur, "nearest: " + review["value"])
    text["games"] = cells("{:,} of {:,}".format, "games", "out_of").mask(is_auc, "")
    text["share"] = cells(percent, "share").mask(is_auc, cells("{:.2f}".format, "share"))
    auc_intervals = cells(partial(_span, places=2), "ci_low", "ci_high")
    text["95% interval"] = cells(interval_text, "ci_low", "ci_high").mask(is_auc, auc_intervals)
    return text


def _comparisons(comparisons: pd.DataFrame) -> pd.DataFrame:
    cells = partial(_cells, comparisons)
    text = comparisons[["first", "second"]].assign(**_paired_counts(comparisons))
    text["difference"] = cells(percent, "difference")
    text["95% interval"] = cells(interval_text, "ci_low", "ci_high")
    text["p"] = cells(_p_value, "p_value")
    text["converts"] = cells(percent, "conversion")
    text["score difference"] = _marked(comparisons, _estimates(comparisons, "score_difference"))
    return without_blanks(text, "score difference")


def _league(league: pd.DataFrame) -> pd.DataFrame:
    def time(seconds: float) -> str:
        return f"{seconds * 1000:.2g} ms" if seconds < 0.0995 else f"{seconds:.2f} s"

    def verdict(beats: bool, p: float) -> str:
        return f"{'yes' if beats else 'not shown'} (p {f'= {p:.2g}' if p >= 0.001 else '< 0.001'})"

    cells = partial(_cells, league)
    text = _groups(league, "rank").assign(**_paired_counts(league))
    text.insert(list(text).index("player"), "rank", cells(str, "rank"))
    text["win rate"] = cells(percent, "win_rate")
    text["95% interval"] = cells(interval_text, "ci_low", "ci_high")
    text["mean score"] = _marked(league, _estimates(league, "mean_score"))
    text["of winnable"] = cells(percent, "conversion")
    text["a game"] = cells(time, "mean_seconds")
    text["beats next"] = cells(verdict, "beats_next", "p_value")
    return without_blanks(text, "unknown", "mean score", "of winnable", "a game")


def _predictors(predictors: pd.DataFrame) -> pd.DataFrame:
    text = _groups(predictors, "features")
    text["features"] = predictors["features"].map(", ".join)
    text["tested on"] = _cells(predictors, _count, "deals")
    text["AUC"] = _estimates(predictors, "auc", places=2)
    return text


def comparison_in_words(found: dict[str, Any]) -> Iterator[str]:
    """The lines that `compare` prints for its one row."""
    for side in ("first", "second"):
        yield f"{side.capitalize():<8}{percent(found[f'{side}_win_rate']):>7}  {found[side]}"
    distinct = found.get("distinct_deals", found["deals"])
    games = f"{found['deals']:,} games on " * (distinct != found["deals"])
    unknown = unknown_text(found["unknown"], found["deals"])
    yield f"\n{games}{distinct:,} deals in common; {unknown} are unknown, and left out.\n"
    two_by_two = {
        "": ["first won", "first did not"],
        "second won": [_count(found["both_won"]), _count(found["only_second"])],
        "second did not": [_count(found["only_first"]), _count(found["neither_won"])],
    }
    yield aligned(two_by_two)
    if found["unknown"] == found["deals"]:
        return
    interval = interval_text(found["ci_low"], found["ci_high"])
    yield f"\nDifference: {found['difference']:+.2%} (95% interval {interval})"
    test = "McNemar's p-value, allowing for games that share a deal" if games else "McNemar's exact p-value"
    yield f"{test}: {_p_value(found['p_value'])}"
    if pd.notna(found["score_difference_low"]):
        interval = _span(found["score_difference_low"], found["score_difference_high"])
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


def _cells(table: pd.DataFrame, write: Callable[..., str], *columns: str) -> pd.Series:
    """Make a column of text by calling `write` on each row's `columns`. Blank if the first is missing."""
    rows = zip(*(table[name] for name in columns), strict=True)
    return pd.Series(["" if pd.isna(values[0]) else write(*values) for values in rows], table.index, object)


def _span(low: float, high: float, places: int = 1) -> str:
    return "-" if pd.isna(low) else f"{low:.{places}f} to {high:.{places}f}"


def _p_value(p: float) -> str:
    return f"{p:.2g}" if p > 1e-300 else "< 1e-300"


def _estimates(table: pd.DataFrame, name: str, places: int = 1) -> pd.Series:
    """A column of estimates with their intervals, such as "12.3 (11.0 to 13.6)"."""

    def write(mean: float, low: float, high: float) -> str:
        return f"{mean:.{places}f} ({_span(low, high, places)})"

    return _cells(table, write, name, f"{name}_low", f"{name}_high")


def _marked(table: pd.DataFrame, scores: pd.Series) -> pd.Series:
    """Star the scores that come from the solver's first win, not its best, if others stand beside them."""
    marks = table.get("is_first_line", pd.Series(False, table.index)).astype(bool)
    is_beside_others = "score_difference" in table or not marks.all()
    return scores.mask(marks & (scores != "") & is_beside_others, MARK + scores)


def _paired_counts(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Text columns that count deals and unknown games, and also all games if some share a deal."""
    counts = {"deals": _cells(table, _count, "deals")}
    if (table.get("distinct_deals", table["deals"]) != table["deals"]).any():
        counts = {"games": counts["deals"], "deals": _cells(table, _count, "distinct_deals")}
    return counts | {"unknown": _cells(table, unknown_text, "unknown", "deals")}


def _groups(table: pd.DataFrame, first_figure: str) -> pd.DataFrame:
    """Write out the columns to the left of a table's first figure, which say what each row is about."""
    table = with_short_versions(table)
    grouped_by = table.columns[: table.columns.get_loc(first_figure)]
    shown = [*needed_columns(table), *(column for column in grouped_by if column not in IDENTITY)]
    groups = pd.DataFrame({column: _plain(table[column]) for column in shown})
    for column in {"draw", "passes", "worry_back"} & set(shown):
        groups[column] = groups[column].where(matters(table, column), "")
    if (keys := list(swept_keys(table))) and set(keys) <= set(shown):
        # The swept keys have columns of their own, so `freecell(cells=2)` is shortened to `freecell`.
        named = table["variant"].map(lambda name: {each.partition("=")[0] for each in parts_of_name(name)[1]})
        groups["variant"] = origins(table).where(named.map(set(keys).issuperset), groups["variant"])
        groups = groups[list(dict.fromkeys(["variant", *keys, *shown]))]
    return groups


def _plain(values: pd.Series) -> pd.Series:
    if values.dtype == bool:
        return values.map({True: "yes", False: "no"})
    if values.name == "passes":
        return values.astype(object).map(lambda passes: "unlimited" if pd.isna(passes) else f"{passes:.0f}")
    return values.astype(object).map(lambda value: "" if pd.isna(value) else str(value))
