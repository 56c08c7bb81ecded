"""What a study found, in a few sentences."""

from collections.abc import Iterator

import pandas as pd

from solistats.analysis.labels import labels, player_labels, rule_set_labels
from solistats.analysis.rows import IDENTITY
from solistats.analysis.rule_sets import is_vegas
from solistats.engine.results.intervals import interval_text, percent
from solistats.engine.results.player_names import is_solver


def findings(summary: pd.DataFrame, league: pd.DataFrame) -> list[str]:
    """`summary` has the published figures."""
    summary = summary.assign(game=rule_set_labels(summary), name=player_labels(summary))
    solves = summary["player"].map(is_solver).astype(bool)
    solved = summary[solves].sort_values("deals", kind="stable").drop_duplicates("game", keep="last")
    return [
        *_winnability(solved.sort_values("win_rate")),
        *_agreement(solved.dropna(subset="published")),
        *_players(summary[~solves], league),
        *_draw_counts(solved if len(solved) else summary),
        *_vegas(summary[~solves & is_vegas(summary)]),
        *_unknown(summary),
    ]


def _range(rows: pd.DataFrame) -> str:
    """Of win rates, sorted."""
    ends = [
        f"{'at least ' * bool(row['unknown'])}{percent(row['win_rate'])} "
        f"(95% interval {interval_text(row['ci_low'], row['ci_high'])}) in {row['game']}"
        for row in (rows.iloc[0], rows.iloc[-1])
    ]
    return ends[0] if len(rows) == 1 else f"from {ends[0]}, to {ends[1]}"


def _winnability(solved: pd.DataFrame) -> Iterator[str]:
    is_open = solved["unknown"] > solved["deals"] / 2  # its rate is the solver's, more than the game's
    if len(known := solved[~is_open]):
        verb = "is" if len(known) == 1 else "runs"
        yield f"With every card known, the share of deals that can be won {verb} {_range(known)}."
    if is_open.any():
        games = "; ".join(solved["game"][is_open])
        yield f"The solver settled too few deals to tell how many can be won in {games}."


def _agreement(known: pd.DataFrame) -> Iterator[str]:
    known = known[known["unknown"] < known["deals"] / 10]  # or nearly any figure would agree
    margin = known["published_margin"]
    apart = known[
        (known["published"] + margin < known["ci_low"]) | (known["published"] - margin > known["ci_high"])
    ]
    if len(known) == 1:
        verdict = "lies outside" if len(apart) else "agrees with"
        row = known.iloc[0]
        yield (
            f"The published share of winnable deals in {row['game']}, {percent(row['published'])}, "
            f"{verdict} the 95% interval found here."
        )
    elif len(known):
        compared = f"The share of winnable deals has been published for {len(known)} of these rule sets."
        if apart.empty:
            yield f"{compared} Each figure agrees with the 95% interval found here."
            return
        which = "; ".join(f"{row['game']} ({percent(row['published'])})" for _, row in apart.iterrows())
        yield (
            f"{compared} The published figure lies outside the 95% interval found here for {which}. "
            "Chance alone does that to about one figure in twenty."
        )


def _leader(league: pd.DataFrame) -> Iterator[str]:
    """Besides the solver: the player who most often heads the league."""
    solves = league["player"].map(is_solver).astype(bool)
    is_sure = league["beats_next"].fillna(False) & ~solves.shift(-1, fill_value=False)
    rivals = league.assign(game=rule_set_labels(league), name=player_labels(league), is_sure=is_sure)[~solves]
    firsts = rivals[rivals.duplicated("game", keep=False)].drop_duplicates("game")
    if firsts.empty:
        return
    if not firsts["is_sure"].any():
        yield "Leaving the solver aside, no player leads by more than chance on the deals that all met."
        return
    name = firsts[firsts["is_sure"]]["name"].value_counts().index[0]
    led = firsts[firsts["is_sure"] & (firsts["name"] == name)].sort_values("win_rate")
    where = f" in {len(led)} of {len(firsts)} rule sets" * (len(firsts) > 1)
    yield (
        f"Leaving the solver aside, {name} is the best player{where}, by more than chance. "
        f"Of the deals that all the players met, it wins {_range(led)}."
    )


def _players(played: pd.DataFrame, league: pd.DataFrame) -> Iterator[str]:
    if len(league) and (said := list(_leader(league))):
        yield from said
    elif len(played):
        name = played["name"][played["ci_low"].idxmax()]
        yield f"The player {name} wins {_range(played[played['name'] == name].sort_values('win_rate'))}."


def _draw_counts(rows: pd.DataFrame) -> Iterator[str]:
    """The largest change that the intervals bear out."""
    changes = []
    rows = rows.sort_values("draw", kind="stable")
    for name, same in rows.groupby(pd.Index(labels(rows, [each for each in IDENTITY if each != "draw"]))):
        first, last = same.iloc[0], same.iloc[-1]
        if first["ci_low"] > last["ci_high"] or last["ci_low"] > first["ci_high"]:
            change = 100 * (last["win_rate"] - first["win_rate"])
            words = (
                f"Going from draw {first['draw']} to draw {last['draw']} "
                f"{'raises' if change > 0 else 'lowers'} the win rate by {abs(change):.1f} "
                f"percentage points ({name})."
            )
            changes.append((abs(change), words))
    yield from [words for _, words in sorted(changes)[-1:]]


def _vegas(played: pd.DataFrame) -> Iterator[str]:
    if len(played := played.dropna(subset="mean_score_low")):
        best = played.loc[played["mean_score"].idxmax()]
        yield (
            f"Under Vegas scoring, the player {best['name']} averages {best['mean_score']:+.1f} a game "
            f"(95% interval {best['mean_score_low']:+.1f} to {best['mean_score_high']:+.1f}) "
            f"in {best['game']}."
        )


def _unknown(summary: pd.DataFrame) -> Iterator[str]:
    if unknown := summary["unknown"].sum():
        games = "1 game" if unknown == 1 else f"{unknown:,} games"
        yield (
            f"The solver left {games} unknown, as its search reached the limit set for it. "
            "An unknown game counts as lost at an interval's lower end, and as won at its upper end."
        )
