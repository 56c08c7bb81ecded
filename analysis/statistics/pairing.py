"""Lining up the deals that several players met."""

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
    """For each group, a small record of each game. `score` and `seconds` are NaN if the rows lack them."""
    held = list(filter(rows.all_have, ("score", "seconds")))

    def condense(piece: pd.DataFrame) -> np.ndarray:
        games = np.empty(len(piece), _GAME)
        games["deal"] = deal_keys(piece[deal_column])
        for outcome in ("won", "unknown"):
            games[outcome] = piece["outcome"] == outcome
        for column in ("score", "seconds"):
            games[column] = piece[column] if column in held else np.nan
        return games

    return rows.gathered([deal_column, "outcome", *held], condense)


@dataclass(frozen=True)
class Side:
    """A player's games on the deals that it shares with its rivals. Those deals are numbered from 0."""

    games: np.ndarray
    places: np.ndarray  # of the games that are on those deals
    deals: np.ndarray  # the number of the deal of each
    weights: np.ndarray  # how many games each deal counts for, which is the same for every side

    def sample(self, field: str) -> Sample:
        return self._sample(self.games[field])

    def may_be_won(self) -> Sample:
        """Counts unknown games as wins."""
        return self._sample(self.games["won"] | self.games["unknown"])

    def _sample(self, values: np.ndarray) -> Sample:
        return replace(Sample.numbered(values[self.places], self.deals), weights=self.weights)


def lined_up(players: Sequence[np.ndarray]) -> list[Side]:
    """All the games on the deals that every player met.

    A deal counts as often as the player who met it most played it. So each game of a log counts once, and a
    program's one game stands against each of them: neither side gains by having met easy deals more often.
    """
    common = reduce(lambda deals, others: deals[_is_among(deals, others)], map(distinct_deals, players))
    found = []
    for games in players:
        places = np.flatnonzero(_is_among(games["deal"], common))
        found.append((games, places, np.searchsorted(common, games["deal"][places])))
    weights = reduce(np.maximum, (np.bincount(deals) for _, _, deals in found))
    return [Side(*each, weights) for each in found]


def distinct_deals(games: np.ndarray) -> np.ndarray:
    deals = np.sort(games["deal"])
    return np.delete(deals, np.flatnonzero(deals[1:] == deals[:-1]))


def _is_among(deals: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`others` is sorted."""
    if not len(others):
        return np.zeros(len(deals), bool)
    return others[np.searchsorted(others, deals).clip(max=len(others) - 1)] == deals
