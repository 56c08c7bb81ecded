"""95% intervals and tests for rates, means and paired differences, allowing for games that share a deal."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from solistats.engine.results.figures.intervals import Z, effective_deals, wilson


@dataclass(frozen=True)
class Sample:
    """One measure of some games, such as whether each was won. The arrays have an entry for each deal."""

    weights: np.ndarray  # how many games the deal counts for
    means: np.ndarray
    variances: np.ndarray  # among the deal's own games

    @classmethod
    def of(cls, values: ArrayLike, deals: ArrayLike, games: ArrayLike | None = None) -> "Sample":
        """`deals` names the deal of each value, and `games` says how many games had it, if not one."""
        return cls.numbered(values, pd.factorize(np.asarray(deals))[0], games)

    @classmethod
    def numbered(cls, values: ArrayLike, deals: np.ndarray, games: ArrayLike | None = None) -> "Sample":
        """The same, for deals that are numbered from 0 with no gaps."""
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
        """Of one game."""
        squares = self.weights * (self.variances + (self.means - self.mean) ** 2)
        return float(squares.sum()) / (self.games or math.nan)

    @cached_property
    def size(self) -> float:
        """The effective sample size: how many games on separate deals would give as sure a mean.

        It comes from the jackknife that leaves out a deal at a time. As Korn and Graubard do, it is cut by
        the square of z/t (to first order), since few deals give only a rough variance.
        """
        least = effective_deals(self.weights)
        if least <= 1 or not self.variances.any():
            return least
        shifts = self.weights * (self.means - self.mean) / (self.games - self.weights)
        jackknife = float(np.square(shifts).sum()) * (1 - 1 / len(shifts))
        size = self.variance / max(jackknife, self.variance / self.games)
        return max(least, size * (1 - (Z**2 + 1) / (2 * (least - 1))))


def rate_interval(won: Sample, may_be_won: Sample | None = None, z: float = Z) -> tuple[float, float]:
    """Wilson's interval. Its upper end is that of `may_be_won`, which counts unknown games as wins."""
    upper = may_be_won or won
    return wilson(won.mean * won.size, won.size, z)[0], wilson(upper.mean * upper.size, upper.size, z)[1]


def discordant(difference: Sample) -> tuple[float, float]:
    """Of a difference in wins: how many games only the first side won, and only the second, out of `size`."""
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
    """The two-sided p-value of so large a sum, were each sign a coin toss, by the normal curve.

    Unlike a t-test it cannot be sure from a few deals, whose differences may well be equal.
    """
    square = difference.variance + difference.mean**2
    return math.erfc(abs(difference.mean) * math.sqrt(difference.size / (2 * square))) if square else 1.0


def conversion(won: Sample, is_winnable: np.ndarray) -> dict[str, float]:
    """The share of games on winnable deals that were won."""
    won = won[is_winnable]
    return with_ends("conversion", (won.mean, *rate_interval(won)) if won.games else (math.nan,) * 3)


def with_ends(name: str, values: tuple[float, ...]) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
