"""How sure a win rate is: its 95% interval, and whether a run has played enough deals."""

import math
from statistics import NormalDist

import numpy as np

Z = NormalDist().inv_cdf(0.975)


def effective_deals(games: np.ndarray) -> float:
    """Kish's effective sample size, from each deal's count of games, which are taken to end alike."""
    return float(games.sum()) ** 2 / (float(np.square(games, dtype=float).sum()) or 1)


def wilson(wins: float, deals: float, z: float = Z) -> tuple[float, float]:
    centre = (wins + z**2 / 2) / (deals + z**2)
    half = z * math.sqrt(wins * (deals - wins) / deals + z**2 / 4) / (deals + z**2)
    return 0.0 if wins == 0 else centre - half, 1.0 if wins == deals else centre + half


def win_rate_interval(
    deals: int, wins: int, unknown: int = 0, size: float | None = None
) -> tuple[float, float]:
    """The 95% interval. An unknown verdict counts as a loss for the lower end, and as a win for the upper.

    `size` is the effective sample size, if some of the deals are the same.
    """
    scale = (size or deals) / deals
    return wilson(wins * scale, deals * scale)[0], wilson((wins + unknown) * scale, deals * scale)[1]


def percent(share: float | None) -> str:
    """A share to two decimal places, or to four where two would round it up to 100%."""
    return "" if share is None or math.isnan(share) else f"{share:.{4 if 0.99995 <= share < 1 else 2}%}"


def unknown_share_text(share: float) -> str:
    """The share of unknown deals as text, which never rounds down to 0%."""
    return "<0.01%" if share < 0.0001 else percent(share)


def unknown_text(unknown: int, deals: int) -> str:
    return f"{unknown:,} ({unknown_share_text(unknown / deals)})" if unknown else "0"


def interval_text(low: float, high: float, places: int = 2) -> str:
    """An interval in percent, rounded so that it gets no narrower."""
    scale = 10**places
    low, high = math.floor(round(low * 100 * scale, 6)), math.ceil(round(high * 100 * scale, 6))
    return f"{low / scale:.{places}f}% to {high / scale:.{places}f}%"


def margin(deals: int, wins: int, unknown: int) -> float:
    """Half the width of a win rate's interval."""
    low, high = win_rate_interval(deals, wins, unknown)
    return (high - low) / 2


def is_settled(precision: float, deals: int, wins: int, unknown: int) -> bool:
    """Whether the margin is within `precision`, or so many deals are unknown that it never will be."""
    return margin(deals, wins, unknown) <= precision or wilson(unknown, deals)[0] / 2 > 0.9 * precision
