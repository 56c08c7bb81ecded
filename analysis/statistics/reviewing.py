"""How the games of a checked log were lost, and whether the deals' grades predicted it."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import NO_SEED
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import DEAL, GROUP, LOG_COLUMNS, Rows
from solistats.analysis.statistics.hardness import area_under_curve
from solistats.analysis.statistics.sampling import Sample, rate_interval
from solistats.analysis.statistics.summary import tally
from solistats.engine import InputError
from solistats.engine.results.reviews import GRADES, PEOPLE, SKILLS, amateur

TOPICS = {
    "losses": "How games were lost",
    "turning-points": "When a game was thrown away",
    "mistakes": "What lost a game that could be won",
    "grades": "Wins by the deal's grade",
}
_FATES = ["never winnable", "thrown away", "given up", "not settled"]
_LAST_MOVES = [5, 10, 20, 40, 80]  # of each stage of a game
_STAGES = [*(f"in moves {last + 1} to {end}" for last, end in pairwise([0, *_LAST_MOVES])), "after move 80"]
_COLUMNS = ["topic", "value", "games", "out_of", "share", "ci_low", "ci_high"]


def review(results: AnyResults = "results", **choices: Any) -> pd.DataFrame:
    """How the games of a checked log were won and lost: a row for each rule set, `topic` and `value`.

    If some of the log's rows could not be read as games, a last row counts them.
    """
    rows = rows_of(results, (), choices)
    if not rows.is_log:
        raise InputError("these rows are of no log; `solistats check --from` judges one")
    found = [
        rows.groups.loc[group].to_dict() | dict(zip(_COLUMNS, line, strict=True))
        for group, games in _tally(rows).groupby(GROUP)
        for line in _lines(games)
    ]
    if rows.bad_rows:
        bad, total = rows.bad_rows, rows.bad_rows + rows.sizes.sum()
        counted = "rows", "bad", bad, total, bad / total, np.nan, np.nan  # an exact count has no interval
        found.append(dict(zip(_COLUMNS, counted, strict=True)))
    table = pd.DataFrame(found, columns=[*rows.groups, *_COLUMNS])
    return table.astype({name: "Int64" for name in ("draw", "passes") if name in table})


def _tally(rows: Rows) -> pd.DataFrame:
    """Count the games that people played, in the column `games`, for each distinct set of the `keys`.

    `fate` is why a game was not won, such as "thrown away". `stage` is the range of move numbers in which the
    losing move fell.
    """
    keys = [GROUP, DEAL, "won", "fate", "stage", "mistake", "grade", "amateur_wins"]
    people = np.flatnonzero(rows.groups.get("player", pd.Series(PEOPLE, rows.groups.index)) == PEOPLE)
    columns = ["outcome", *LOG_COLUMNS, *(name for name in ("grade", "amateur_wins") if name in rows.columns)]

    def kinds(piece: pd.DataFrame) -> pd.DataFrame:
        piece = piece.reindex(columns=list(dict.fromkeys([*columns, *keys])))
        lost_at, is_won = piece["lost_at"].astype(float), piece["outcome"] == "won"
        is_winnable = piece["winnable"].astype("boolean").fillna(False).astype(bool)
        fates = [is_won, lost_at == 0, lost_at > 0, is_winnable]
        return piece[keys].assign(
            won=is_won,
            fate=np.select(fates, ["", *_FATES[:3]], _FATES[3]),
            stage=np.where(lost_at > 0, np.take(_STAGES, np.searchsorted(_LAST_MOVES, lost_at)), ""),
            amateur_wins=piece["amateur_wins"].map(str, na_action="ignore"),
            games=1,
        )

    pieces = chain([rows.empty(columns)], rows.pieces_with_deals(columns, people.tolist()))
    return tally(map(kinds, pieces), keys)


def _lines(games: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """The rows of one rule set's review, from its part of the tally."""

    def among(column: str) -> pd.DataFrame:
        return games[games[column].notna() & (games[column] != "")]

    mistakes = among("mistake").groupby("mistake", observed=True)["games"].sum()
    shown = {
        "losses": ("fate", _FATES if (games["fate"] == _FATES[-1]).any() else _FATES[:-1]),
        "turning-points": ("stage", _STAGES),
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
    """Two review rows: people's wins, and `amateur`'s at the skill nearest to them on the same deals."""
    if len(games):
        people = games["games"][games["won"].astype(bool)].sum()
        won = {skill: games["amateur_wins"].str.contains(rf"\b{skill}\b") for skill in SKILLS}
        nearest = min(SKILLS, key=lambda skill: abs(games["games"][won[skill]].sum() - people))
        yield _line("skill", PEOPLE, games, games["won"])
        yield _line("skill", amateur(nearest), games, won[nearest])


def _line(topic: str, value: object, games: pd.DataFrame, is_counted: pd.Series) -> tuple[Any, ...]:
    sample = Sample.of(is_counted, games[DEAL], games["games"])
    return topic, value, round(sample.total), sample.games, sample.mean, *rate_interval(sample)
