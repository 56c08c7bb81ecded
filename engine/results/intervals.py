"""How sure a win rate is: its 95% interval, and whether a run has played enough deals."""

import math
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson(wins: int, deals: int) -> tuple[float, float]:
    centre = (wins + Z**2 / 2) / (deals + Z**2)
    half = Z * math.sqrt(wins * (deals - wins) / deals + Z**2 / 4) / (deals + Z**2)
    return 0.0 if wins == 0 else centre - half, 1.0 if wins == deals else centre + half


def win_rate_interval(deals: int, wins: int, unknown: int = 0) -> tuple[float, float]:
    """An unknown verdict counts as a loss for the lower end, and as a win for the upper."""
    return wilson(wins, deals)[0], wilson(wins + unknown, deals)[1]


def percent(share: float | None) -> str:
    """With more places where it would round up to 100%."""
    return "" if share is None or math.isnan(share) else f"{share:.{4 if 0.99995 <= share < 1 else 2}%}"


def interval_text(low: float, high: float, places: int = 2) -> str:
    """In percent, rounded outward."""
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
