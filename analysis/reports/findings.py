"""What a study found, in a few sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from solistats.analysis.rows.rows import IDENTITY
from solistats.analysis.rows.rule_columns import is_vegas, origins, swept_keys
from solistats.analysis.text.labels import labels, player_labels, rule_set_labels
from solistats.engine.results.figures.intervals import interval_text, percent, unknown_share_text
from solistats.engine.results.player_names import is_solver
from solistats.engine.results.reviews import GAVE_UP, NOT_SETTLED, PEOPLE

_MOST_LISTED = 5  # rule sets in one sentence, or keys with a sentence each


def findings(
    summary: pd.DataFrame,
    league: pd.DataFrame,
    effects: pd.DataFrame,
    unfair: set[str],
    review: pd.DataFrame | None = None,
) -> list[str]:
    """The sentences that open the report.

    `summary` must have been through `with_published`. The `unfair` players see hidden cards, and are not in
    `league`. `effects` is from `rule_effects`. `review` is that of a log, if the rows hold one.
    """
    summary = summary.assign(game=rule_set_labels(summary), name=player_labels(summary))
    fair = summary[~summary["player"].isin(unfair)]
    solves = summary["player"].map(is_solver).astype(bool)
    solved = summary[solves].sort_values("deals", kind="stable").drop_duplicates("game", keep="last")
    ranked = ranked_rule_sets(summary, unfair)
    best_rules, changes = list(_sweep(ranked)), list(_effects(effects, ranked.iloc[0]))
    return [
        *([] if review is None else _losses(review, summary)),
        *(changes + best_rules if best_rules else []),
        *_winnability(solved.sort_values("win_rate")),
        *_agreement(solved.dropna(subset="published")),
        *_players(fair, league, summary),
        *([] if best_rules else changes),
        *_vegas(fair[is_vegas(fair)]),
        *_unknown(summary, solves),
    ]


def ranked_rule_sets(summary: pd.DataFrame, unfair: set[str]) -> pd.DataFrame:
    """One player's rows of a summary, the most often won first, with its `name` and each `game` in words.

    Of the players who played the most rule sets, it is the best fair one, or the best of all if none is fair.
    """
    summary = summary.assign(game=rule_set_labels(summary), name=player_labels(summary))
    players = [rows for _, rows in summary.groupby("name")]
    best = max(
        players, key=lambda rows: (len(rows), unfair.isdisjoint(rows["player"]), rows["win_rate"].mean())
    )
    return best.sort_values("win_rate", ascending=False, kind="stable")


def _losses(review: pd.DataFrame, summary: pd.DataFrame) -> Iterator[str]:
    """Say how many of a log's games were thrown away, and by what mistake."""
    fates, mistakes = (
        review[review["topic"] == topic].groupby("value", sort=False)["games"].sum()
        for topic in ("losses", "mistakes")
    )
    if fates.empty:
        return
    thrown, games = fates.pop("thrown away"), summary["deals"][summary["player"] == PEOPLE].sum()
    at_least = "at least " * bool(thrown and fates.get("not settled"))
    others = ", ".join(f"{count:,} {fate}" for fate, count in fates.items() if count)
    yield (
        f"People threw away {at_least}{thrown:,} of {_counted(games, 'game')} ({percent(thrown / games)}), "
        "by a move that lost a game that could be won." + f" The other losses: {others}." * bool(others)
    )
    if len(mistakes := mistakes.drop([GAVE_UP, NOT_SETTLED], errors="ignore").nlargest(3)):
        listed = ", ".join(f"“{mistake}” ({_counted(count, 'game')})" for mistake, count in mistakes.items())
        yield f"The most common {'mistake was' if len(mistakes) == 1 else 'mistakes were'} {listed}."


def _sweep(ranked: pd.DataFrame) -> Iterator[str]:
    """Say which rule set of a sweep is won most often, and by how much."""
    keys, best = swept_keys(ranked), ranked.iloc[0]
    if len(ranked) < 2 or (keys.columns.empty and origins(ranked).nunique() > 1):
        return
    wins, among = _wins(best["name"]), f"{len(ranked):,} rule sets"
    if (behind := ranked[ranked["win_rate"] < best["win_rate"]]).empty:
        yield f"{wins} equally often in all {among}: {_rate(best)}."
        return
    ties = len(ranked) - len(behind) - 1
    tied = f", tied with {_counted(ties, 'other')}" * bool(ties)
    leads = [
        f"{100 * (best['win_rate'] - row['win_rate']):.1f} percentage points "
        f"more than in the {place}, {row['game']}" + f" ({_unknown_share(row)})" * bool(row["unknown"])
        for place, row in (("next best", behind.iloc[0]), ("worst", behind.iloc[-1]))
    ]
    lead = leads[0] if len(behind) == 1 else "; and ".join(leads)
    yield f"The best of the {among} is {best['game']}{tied}. {wins} {_rate(best)} there, which is {lead}."
    if close := (behind["ci_high"] >= best["ci_low"]).sum():
        yield (
            f"The best rule set's interval overlaps that of {_counted(close, 'rule set')} behind it, "
            "so more deals may change the order."
        )


def _effects(effects: pd.DataFrame, leader: pd.Series) -> Iterator[str]:
    """Say which changes of one rule move the win rate most: the `leader`'s win rate, if it has any."""
    if effects.empty:
        return
    is_leader = effects["player"] == leader["player"]
    effects = effects.assign(name=labels(effects), size=effects["change"].abs())
    effects = effects[is_leader] if is_leader.any() else effects
    clear = effects[(effects["ci_low"] > 0) | (effects["ci_high"] < 0)]
    largest = clear.sort_values("size", ascending=False, kind="stable").drop_duplicates("key")
    for row in largest[:_MOST_LISTED].itertuples():
        notes = f"{row.name}; 95% interval {interval_text(row.ci_low, row.ci_high)}"
        if row.unknown_share:
            notes += f"; {unknown_share_text(row.unknown_share)} unknown"
        elif row.change_min != row.change_max:
            notes += f"; {row.change_min:+z.1%} to {row.change_max:+z.1%} as the other rules vary"
        yield (
            f"Changing {row.key} from {row.from_value} to {row.to_value} "
            f"{'raises' if row.change > 0 else 'lowers'} the win rate by {'about ' * bool(row.unknown_share)}"
            f"{100 * row.size:.1f} percentage points ({notes})."
        )
    if unclear := [key for key in effects["key"].unique() if key not in set(clear["key"])]:
        whose = f" of {leader['player']}" * bool(is_leader.any())
        yield f"These deals do not show whether changing {' or '.join(unclear)} moves the win rate{whose}."


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * int(count != 1)}"


def _some(rule_sets: Iterable[str]) -> str:
    """List the first few rule sets, and count the rest."""
    names = list(rule_sets)
    rest = names[_MOST_LISTED:]
    return "; ".join(names[:_MOST_LISTED]) + f"; and {len(rest):,} more" * bool(rest)


def _wins(name: str) -> str:
    return "People win" if name == PEOPLE else f"The player {name} wins"


def _rate(row: pd.Series) -> str:
    unknown = f"; {_unknown_share(row)}" if row["unknown"] else ""
    interval = interval_text(row["ci_low"], row["ci_high"])
    return f"{'at least ' * bool(unknown)}{percent(row['win_rate'])} (95% interval {interval}{unknown})"


def _range(rows: pd.DataFrame) -> str:
    """Describe the lowest and the highest win rate of some rows, which are sorted by it."""
    ends = [f"{_rate(row)} in {row['game']}" for row in (rows.iloc[0], rows.iloc[-1])]
    return ends[0] if len(rows) == 1 else f"from {ends[0]}, to {ends[1]}"


def _unknown_share(row: pd.Series) -> str:
    return f"{unknown_share_text(row['unknown'] / row['deals'])} unknown"


def _winnability(solved: pd.DataFrame) -> Iterator[str]:
    is_open = solved["unknown"] > solved["deals"] / 2  # such a rate says more of the solver than the game
    if len(known := solved[~is_open]):
        verb = "is" if len(known) == 1 else "runs"
        yield f"With every card known, the share of deals that can be won {verb} {_range(known)}."
    if is_open.any():
        games = _some(f"{row['game']} ({_unknown_share(row)})" for _, row in solved[is_open].iterrows())
        yield f"The solver settled too few deals to tell how many can be won in {games}."


def _agreement(known: pd.DataFrame) -> Iterator[str]:
    """Say whether the published figures lie within the intervals found here."""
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
        which = _some(f"{row['game']} ({percent(row['published'])})" for _, row in apart.iterrows())
        yield (
            f"{compared} The published figure lies outside the 95% interval found here for {which}. "
            "Chance alone does that to about one figure in twenty."
        )


def _leaders(league: pd.DataFrame, summary: pd.DataFrame) -> Iterator[str]:
    """Name the player who most often leads a league, or the players who share the lead."""
    # The labels come from the summary, so that they also differ from those of rule sets with no league.
    league = league.merge(summary[[*IDENTITY, "game", "name"]], on=IDENTITY)
    rivalries = [players for _, players in league.groupby("game", sort=False) if len(players) > 1]
    heads: defaultdict[tuple[str, ...], list[pd.DataFrame]] = defaultdict(list)
    for players in rivalries:
        if (beats_next := players["beats_next"].fillna(False).to_numpy(bool)).any():
            head = players.iloc[: beats_next.argmax() + 1]
            heads[tuple(sorted(head["name"]))].append(head)
    if not heads:
        if rivalries:
            yield "Of the fair players, none leads by more than chance on the deals that all of them played."
        return
    names = max(heads, key=lambda each: (len(heads[each]), -len(each)))
    led = pd.concat(heads[names]).sort_values("win_rate")
    where = f" in {len(heads[names]):,} of {len(rivalries):,} rule sets" * (len(rivalries) > 1)
    if len(names) == 1:
        lead, who = f"{names[0]} is the best{where}, by more than chance", "it wins"
    else:
        listed = f"{', '.join(names[:-1])} and {names[-1]}"
        lead, who = f"{listed} share the lead{where}, ahead of the next by more than chance", "they win"
    if len(led.drop_duplicates(["game", "win_rate"])) == 1:
        led = led.iloc[:1]
    yield f"Of the fair players, {lead}. Of the deals that all of them played, {who} {_range(led)}."


def _players(played: pd.DataFrame, league: pd.DataFrame, summary: pd.DataFrame) -> Iterator[str]:
    if len(league) and (said := list(_leaders(league, summary))):
        yield from said
    elif len(played):
        name = played["name"][played["ci_low"].idxmax()]
        yield f"{_wins(name)} {_range(played[played['name'] == name].sort_values('win_rate'))}."


def _vegas(played: pd.DataFrame) -> Iterator[str]:
    if len(played := played.dropna(subset="mean_score_low")):
        best = played.loc[played["mean_score"].idxmax()]
        yield (
            f"Under Vegas scoring, the player {best['name']} averages {best['mean_score']:+.1f} a game "
            f"(95% interval {best['mean_score_low']:+.1f} to {best['mean_score_high']:+.1f}) "
            f"in {best['game']}."
        )


def _unknown(summary: pd.DataFrame, solves: pd.Series) -> Iterator[str]:
    if unknown := summary["unknown"].sum():
        games = _counted(unknown, "game")
        share = unknown_share_text(unknown / summary["deals"][summary["unknown"].gt(0) | solves].sum())
        yield (
            f"The solver left {games} unknown ({share} of its games), as its search reached its limit. "
            "An unknown game counts as lost at an interval's lower end, and as won at its upper end."
        )
