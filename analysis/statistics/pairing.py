"""Lining up several players' games on the deals that all of them played, for paired statistics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import deal_keys
from solistats.analysis.rows.rows import Rows
from solistats.analysis.statistics.sampling import Sample

_GAME = np.dtype([("deal", "i8"), ("won", "?"), ("unknown", "?"), ("score", "f4"), ("seconds", "f4")])


def games_of(rows: Rows, deal_column: str) -> list[np.ndarray]:
    """For each group, an array with a record for each game. A missing `score` or `seconds` is NaN."""
    held = list(filter(rows.all_have, ("score", "seconds")))

    def condense(piece: pd.DataFrame) -> np.ndarray:
        games = np.empty(len(piece), _GAME)
        games["deal"] = deal_keys(piece[deal_column])
        for outcome in ("won", "unknown"):
            games[outcome] = piece["outcome"] == outcome
        for column in ("score", "seconds"):
            games[column] = piece[column] if column in held else np.nan
        return games

    return rows.gather(rows.pieces([deal_column, "outcome", *held]), condense)


@dataclass(frozen=True)
class Side:
    """One player's part in a comparison. The deals that the players have in common are numbered from 0."""

    games: np.ndarray
    places: np.ndarray  # the indexes in `games` of those on the common deals
    deals: np.ndarray  # the deal number of each of those
    keys: np.ndarray  # of the common deals, sorted
    weights: np.ndarray  # how many games each deal counts for, which is the same for every side

    def sample(self, field: str) -> Sample:
        return self._sample(self.games[field])

    def may_be_won(self) -> Sample:
        """A sample of whether each game was won, with unknown games counted as wins."""
        return self._sample(self.games["won"] | self.games["unknown"])

    def _sample(self, values: np.ndarray) -> Sample:
        return replace(Sample.numbered(values[self.places], self.deals), weights=self.weights)


def lined_up(players: Sequence[np.ndarray]) -> list[Side]:
    """Keep each player's games on the deals that every player played.

    A deal's weight is the most games that any one player played on it. So each game of a log counts once, and
    a program's single game on that deal is compared with each of them. Neither side gains by replaying easy
    deals.
    """
    common = reduce(lambda deals, others: deals[is_among(deals, others)], map(distinct_deals, players))
    found = []
    for games in players:
        places = np.flatnonzero(is_among(games["deal"], common))
        found.append((games, places, np.searchsorted(common, games["deal"][places])))
    weights = reduce(np.maximum, (np.bincount(deals) for _, _, deals in found))
    return [Side(*each, common, weights) for each in found]


def distinct_deals(games: np.ndarray) -> np.ndarray:
    deals = np.sort(games["deal"])
    return np.delete(deals, np.flatnonzero(deals[1:] == deals[:-1]))


def is_among(deals: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A mask of the `deals` that are in `others`, which must be sorted. It is quicker than `np.isin`."""
    if not len(others):
        return np.zeros(len(deals), bool)
    return others[np.searchsorted(others, deals).clip(max=len(others) - 1)] == deals
