"""95% intervals and tests for rates, means and paired differences, allowing for games that share a deal."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from solistats.analysis.rows.deck_arrays import NO_SEED
from solistats.engine.results.figures.intervals import Z, effective_deals, wilson


@dataclass(frozen=True)
class Sample:
    """One measure of some games, such as whether each was won. The arrays have an entry for each deal.

    If `are_independent`, no two games share a deal, and an entry stands for all the games with one value.
    """

    weights: np.ndarray  # how many games the entry counts for
    means: np.ndarray
    variances: np.ndarray  # among the entry's own games
    are_independent: bool = False

    @classmethod
    def of(cls, values: ArrayLike, deals: ArrayLike, games: ArrayLike | None = None) -> "Sample":
        """Group values by deal. `deals` has each value's deal key, or NO_SEED if no games share a deal.

        `games` says how many games had each value, if not one.
        """
        values, deals = np.asarray(values, float), np.asarray(deals)
        games = np.ones(len(deals)) if games is None else np.asarray(games)
        if deals[0] == NO_SEED:
            return cls(games, values, np.zeros(len(deals)), are_independent=True)
        return cls.numbered(values, pd.factorize(deals)[0], games)

    @classmethod
    def numbered(cls, values: ArrayLike, deals: np.ndarray, games: ArrayLike | None = None) -> "Sample":
        """Like `of`, for deals that are already numbered from 0 with no gaps."""
        values, games = np.asarray(values, float), np.ones(len(deals)) if games is None else np.asarray(games)
        weights = np.bincount(deals, games)
        means = np.bincount(deals, games * values) / weights
        return cls(weights, means, np.bincount(deals, games * (values - means[deals]) ** 2) / weights)

    def __getitem__(self, deals: np.ndarray) -> "Sample":
        return Sample(self.weights[deals], self.means[deals], self.variances[deals])

    def __sub__(self, other: "Sample") -> "Sample":
        """The differences between two sides' games on the same deals."""
        return Sample(self.weights, self.means - other.means, self.variances + other.variances)

    @cached_property
    def games(self) -> int:
        return round(self.weights.sum())

    @cached_property
    def total(self) -> float:
        return float((self.weights * self.means).sum())

    @property
    def mean(self) -> float:
        return self.total / (self.games or math.nan)

    @cached_property
    def variance(self) -> float:
        """The variance of a single game's value."""
        squares = self.weights * (self.variances + (self.means - self.mean) ** 2)
        return float(squares.sum()) / (self.games or math.nan)

    @cached_property
    def size(self) -> float:
        """The effective sample size: how many games on separate deals would give as precise a mean.

        It comes from the jackknife that leaves out one deal at a time. Few deals give only a rough variance,
        so it is then multiplied by the square of z/t (to first order), as Korn and Graubard advise.
        """
        if self.are_independent:
            return self.games
        least = effective_deals(self.weights)
        if least <= 1 or not self.variances.any():
            return least
        shifts = self.weights * (self.means - self.mean) / (self.games - self.weights)
        jackknife = float(np.square(shifts).sum()) * (1 - 1 / len(shifts))
        size = self.variance / max(jackknife, self.variance / self.games)
        return max(least, size * (1 - (Z**2 + 1) / (2 * (least - 1))))


def rate_interval(won: Sample, may_be_won: Sample | None = None, z: float = Z) -> tuple[float, float]:
    """Wilson's interval. Its upper end is that of `may_be_won`, which counts unknown games as wins."""
    low, high = (wilson(each.mean * each.size, each.size, z) for each in (won, may_be_won or won))
    return low[0], high[1]


def win_rate(won: Sample, may_be_won: Sample | None = None) -> dict[str, float]:
    """A win rate and its interval, under the names that every table gives them."""
    low, high = rate_interval(won, may_be_won)
    return {"win_rate": won.mean, "ci_low": low, "ci_high": high}


def discordant(difference: Sample) -> tuple[float, float]:
    """Count the games that only the first side won, and only the second, scaled to the effective `size`."""
    if not difference.games:
        return 0, 0
    either = difference.variance + difference.mean**2
    return (
        max(0, either + difference.mean) / 2 * difference.size,
        max(0, either - difference.mean) / 2 * difference.size,
    )


def paired_difference_interval(
    only_first: float, only_second: float, deals: float, z: float = Z
) -> tuple[float, float]:
    """Bonett and Price's adjusted Wald interval for the difference of two win rates on the same deals."""
    first, second = (only_first + 1) / (deals + 2), (only_second + 1) / (deals + 2)
    half = z * math.sqrt((first + second - (first - second) ** 2) / (deals + 2))
    return max(-1.0, first - second - half), min(1.0, first - second + half)


def mcnemar(only_first: float, only_second: float) -> float:
    """The exact two-sided p-value: the chance of so uneven a split of fair coin tosses."""
    fewer, more = sorted(map(round, (only_first, only_second)))
    tosses = fewer + more
    log_ways = np.cumsum(np.log(np.arange(tosses, more, -1) / np.arange(1, fewer + 1)))
    return min(1.0, 2 * math.exp(np.logaddexp.reduce(log_ways, initial=0.0) - tosses * math.log(2)))


def mean_with_interval(sample: Sample) -> tuple[float, float, float]:
    half = Z * math.sqrt(sample.variance / (sample.size - 1)) if sample.size > 1 else math.nan
    return sample.mean, sample.mean - half, sample.mean + half


def sign_flip_test(difference: Sample) -> float:
    """The two-sided p-value of so large a sum if each sign were a coin toss, by the normal approximation.

    A t-test would claim certainty from a few deals whose differences happen to be equal. This test does not.
    """
    square = difference.variance + difference.mean**2
    return math.erfc(abs(difference.mean) * math.sqrt(difference.size / (2 * square))) if square else 1.0


def conversion(won: Sample, is_winnable: np.ndarray) -> dict[str, float]:
    """The share of games on winnable deals that were won, and its interval, as columns of a table."""
    won = won[is_winnable]
    return with_ends("conversion", (won.mean, *rate_interval(won)) if won.games else (math.nan,) * 3)


def with_ends(name: str, values: tuple[float, ...]) -> dict[str, float]:
    """Name an estimate and the two ends of its interval, as columns of a table."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
