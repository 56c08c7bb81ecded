"""How the games of a checked log were lost, and whether their grades foretold it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from solistats.analysis.hardness import area_under_curve
from solistats.analysis.loading import AnyResults, rows_of
from solistats.analysis.rows import GROUP, Rows
from solistats.engine import InputError
from solistats.engine.results.intervals import wilson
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
        found.append(
            dict(
                zip(
                    _COLUMNS,
                    _line("rows", "bad", rows.bad_rows, rows.bad_rows + rows.sizes.sum()),
                    strict=True,
                )
            )
        )
    table = pd.DataFrame(found, columns=[*rows.groups, *_COLUMNS])
    return table.astype({name: "Int64" for name in ("draw", "passes") if name in table})


def is_log(rows: Rows) -> bool:
    return set(NEEDED) <= set(rows.columns)


def _tally(rows: Rows) -> pd.DataFrame:
    """How many games there are of each kind."""
    keys = [GROUP, "won", "fate", "time", "mistake", "grade", "amateur_wins"]
    tallies = [pd.DataFrame(columns=[*keys, "games"])]
    people = np.flatnonzero(rows.groups.get("player", pd.Series(PEOPLE, rows.groups.index)) == PEOPLE)
    columns = [*NEEDED, *(name for name in ("grade", "amateur_wins") if name in rows.columns)]
    for piece in rows.pieces(columns, people.tolist()):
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
    return pd.concat(tallies[1:] or tallies)


def _lines(games: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    def counts(column: str, among: pd.DataFrame = games) -> pd.Series:
        return among.groupby(column, observed=True)["games"].sum().drop("", errors="ignore")

    fates, times = counts("fate").reindex(_FATES, fill_value=0), counts("time").reindex(_TIMES, fill_value=0)
    shown = {
        "losses": fates if fates.iloc[-1] else fates.iloc[:-1],
        "turning-points": times,
        "mistakes": counts("mistake").sort_values(ascending=False, kind="stable"),
    }
    for topic, counted in shown.items():
        yield from (
            _line(topic, value, count, counted.sum()) for value, count in counted.items() if counted.sum()
        )
    played, won = (
        counts("grade", each).reindex(GRADES, fill_value=0)
        for each in (games, games[games["won"].astype(bool)])
    )
    yield from (_line("grades", grade, won[grade], played[grade]) for grade in GRADES if played[grade])
    sizes = [*won, *(played - won)]
    area = area_under_curve(
        np.repeat([*range(len(GRADES))] * 2, sizes), np.repeat([False, True], [won.sum(), sum(played - won)])
    )
    if not np.isnan(area[0]):
        yield "foretelling", "AUC of the grade", played.sum(), played.sum(), *area
    yield from _nearest_skill(games.dropna(subset="amateur_wins"))


def _nearest_skill(games: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """People's wins, and those of the skill that comes nearest to them on the same deals."""
    if played := games["games"].sum():
        people = games["games"][games["won"].astype(bool)].sum()
        wins = {
            skill: games["games"][games["amateur_wins"].str.contains(rf"\b{skill}\b")].sum()
            for skill in SKILLS
        }
        nearest = min(SKILLS, key=lambda skill: abs(wins[skill] - people))
        yield _line("skill", PEOPLE, people, played)
        yield _line("skill", amateur(nearest), wins[nearest], played)


def _line(topic: str, value: object, games: int, out_of: int) -> tuple[Any, ...]:
    return topic, value, games, out_of, games / out_of, *wilson(games, out_of)
