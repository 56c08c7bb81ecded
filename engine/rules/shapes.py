"""Tableaux whose cards overlap. Each card has a place of its own, and places are dealt row by row."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple


class Place(NamedTuple):
    row: int  # from the apex
    across: int  # in half cards, from the left


_ROWS: dict[str, list[Sequence[int]]] = {
    "pyramid": [range(6 - row, 7 + row, 2) for row in range(7)],
    "peaks": [(3, 9, 15), (2, 4, 8, 10, 14, 16), range(1, 18, 2), range(0, 19, 2)],
}
SHAPES = ("columns", *_ROWS)


@cache
def places_in(shape: str) -> tuple[Place, ...]:
    """The places of a pyramid or of peaks, in dealing order. A game of columns has none."""
    return tuple(Place(row, across) for row, each in enumerate(_ROWS.get(shape, ())) for across in each)


def first_covers(shape: str) -> list[int]:
    """For each place, the index of the left one of the two places that overlap it, or 0 if none does."""
    numbers = {place: number for number, place in enumerate(places_in(shape))}
    return [numbers.get(Place(row + 1, across - 1), 0) for row, across in numbers]
