"""How the games of a checked log were lost, and whether their grades foretold it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import NO_SEED
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import DEAL, GROUP, Rows
from solistats.analysis.statistics.hardness import area_under_curve
from solistats.analysis.statistics.sampling import Sample, rate_interval
from solistats.engine import InputError
from solistats.engine.results.figures.intervals import wilson
from solistats.engine.results.reviews import GRADES, PEOPLE, SKILLS, amateur

NEEDED = ["outcome", "winnable", "lost_at", "mistake"]
TOPICS = {
    "losses": "How games were lost",
    "turning-points": "When a game was thrown away",
    "mistakes": "What lost a game that could be won",
    "grades": "Wins by the deal's grade",
}
_FATES = ["never winnable", "thrown away", "given up", "not settled"]
_LAST_MOVES = [5, 10, 20, 40, 80]
_TIMES = [
    *(
        f"in moves {last + 1} to {next_last}"
        for last, next_last in zip([0, *_LAST_MOVES], _LAST_MOVES, strict=False)
    ),
    "after move 80",
]
_COLUMNS = ["topic", "value", "games", "out_of", "share", "ci_low", "ci_high"]


def review(results: AnyResults = "results", **choices: Any) -> pd.DataFrame:
    """For each rule set of a checked log, a row for each `value` of each `topic`. One counts bad rows."""
    rows = rows_of(results, (), choices)
    if not is_log(rows):
        raise InputError("these rows are of no log; `solistats check --from` judges one")
    found = [
        rows.groups.loc[group].to_dict() | dict(zip(_COLUMNS, line, strict=True))
        for group, games in _tally(rows).groupby(GROUP)
        for line in _lines(games)
    ]
    if rows.bad_rows:
        bad, total = rows.bad_rows, rows.bad_rows + rows.sizes.sum()
        found.append(
            dict(zip(_COLUMNS, ("rows", "bad", bad, total, bad / total, *wilson(bad, total)), strict=True))
        )
    table = pd.DataFrame(found, columns=[*rows.groups, *_COLUMNS])
    return table.astype({name: "Int64" for name in ("draw", "passes") if name in table})


def is_log(rows: Rows) -> bool:
    return set(NEEDED) <= set(rows.columns)


def _tally(rows: Rows) -> pd.DataFrame:
    """How many games there are of each kind."""
    keys = [GROUP, DEAL, "won", "fate", "time", "mistake", "grade", "amateur_wins"]
    tallies = [pd.DataFrame(columns=[*keys, "games"])]
    people = np.flatnonzero(rows.groups.get("player", pd.Series(PEOPLE, rows.groups.index)) == PEOPLE)
    columns = [*NEEDED, *(name for name in ("grade", "amateur_wins") if name in rows.columns)]
    for piece in rows.pieces_with_deals(columns, people.tolist()):
        lost_at, is_won = piece["lost_at"].astype(float), piece["outcome"] == "won"
        fates = [
            is_won,
            lost_at == 0,
            lost_at > 0,
            piece["winnable"].astype("boolean").fillna(False).astype(bool),
        ]
        kinds = piece.assign(
            won=is_won,
            fate=np.select(fates, ["", *_FATES[:3]], _FATES[3]),
            time=np.where(lost_at > 0, np.take(_TIMES, np.searchsorted(_LAST_MOVES, lost_at)), ""),
            grade=piece.get("grade"),
            amateur_wins=piece["amateur_wins"].map(str, na_action="ignore")
            if "amateur_wins" in piece
            else None,
        )
        tallies.append(kinds.groupby(keys, dropna=False, observed=True).size().reset_index(name="games"))
    return pd.concat(tallies[1:] or tallies, ignore_index=True)


def _lines(games: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    def among(column: str) -> pd.DataFrame:
        return games[games[column].notna() & (games[column] != "")]

    mistakes = among("mistake").groupby("mistake", observed=True)["games"].sum()
    shown = {
        "losses": ("fate", _FATES if (games["fate"] == _FATES[-1]).any() else _FATES[:-1]),
        "turning-points": ("time", _TIMES),
        "mistakes": ("mistake", list(mistakes.sort_values(ascending=False, kind="stable").index)),
    }
    for topic, (column, values) in shown.items():
        if len(own := among(column)):
            yield from (_line(topic, value, own, own[column] == value) for value in values)
    graded = games[games["grade"].isin(GRADES)]
    for grade in GRADES:
        if len(own := graded[graded["grade"] == grade]):
            yield _line("grades", grade, own, own["won"])
    risk, won, deals = (
        np.repeat(np.asarray(column, int), graded["games"])
        for column in (graded["grade"].astype(str).map(GRADES.index), graded["won"], graded[DEAL])
    )
    area = area_under_curve(risk, won == 0, None if NO_SEED in deals else deals)
    if not np.isnan(area[0]):
        yield "foretelling", "AUC of the grade", len(risk), len(risk), *area
    yield from _nearest_skill(games.dropna(subset="amateur_wins"))


def _nearest_skill(games: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """People's wins, and those of the skill that comes nearest to them on the same deals."""
    if len(games):
        people = games["games"][games["won"].astype(bool)].sum()
        won = {skill: games["amateur_wins"].str.contains(rf"\b{skill}\b") for skill in SKILLS}
        nearest = min(SKILLS, key=lambda skill: abs(games["games"][won[skill]].sum() - people))
        yield _line("skill", PEOPLE, games, games["won"])
        yield _line("skill", amateur(nearest), games, won[nearest])


def _line(topic: str, value: object, tally: pd.DataFrame, is_counted: pd.Series) -> tuple[Any, ...]:
    sample = Sample.of(is_counted, tally[DEAL], tally["games"])
    games, out_of = round(sample.total), sample.games
    interval = wilson(games, out_of) if tally[DEAL].iloc[0] == NO_SEED else rate_interval(sample)
    return topic, value, games, out_of, games / out_of, *interval
