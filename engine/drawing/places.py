"""Where the piles of a layout lie on the drawn table."""

from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import TypeAlias

from solistats.engine.families import family_of
from solistats.engine.rules.rules import Rules

Point: TypeAlias = tuple[int, int]

CARD_WIDTH, CARD_HEIGHT, MARGIN = 88, 120, 12
FACE_UP_PITCH = 34
_PITCH = 98
_HALF_CARD, _OVERLAP_PITCH = 45, 54  # across and down, in a pyramid or peaks
_CAPTION = 40  # the room above a row for its words or numbers
ROW_PITCH = CARD_HEIGHT + _CAPTION  # from the lowest card of one row of columns to the next row
_FEWEST_SLOTS, _MOST_SLOTS_IN_SMALL_PRINT, _MOST_SLOTS_ON_A_PHONE = 7, 8, 10


@dataclass(frozen=True)
class Places:
    width: int
    print_size: float  # of a card's corner: a wide table is shown smaller, so its print is larger
    stock: Point
    waste: Point  # or the chain, or the count of deals
    draw_button: Point | None  # only if the stock lies face up, as a tap on it then picks its card
    fanned: int  # how many of the waste's cards show
    foundations: list[Point]  # a clearing game has one, for the cards that leave
    cells: list[Point]
    reserve: list[Point]
    heel: Point
    columns: list[Point]  # a second row of them gives way when the first grows: see svg.py


def _left(slot: float) -> int:
    return MARGIN + round(slot * _PITCH)


def _slots_across(rules: Rules) -> int:
    """How many cards wide the tableau is. Over ten columns lie in two rows, to be large enough on a phone."""
    if rules.places:
        return max(place.across for place in rules.places) // 2 + 1
    columns = len(rules.columns) + bool(rules.heel)
    return ceil(columns / 2) if columns > _MOST_SLOTS_ON_A_PHONE else columns


def _tableau(rules: Rules, indent: float, top: int, print_size: float) -> list[Point]:
    across, first = _slots_across(rules), bool(rules.heel)
    if rules.places:
        left = _left(indent + (across - 1) / 2) - (across - 1) * _HALF_CARD
        return [
            (left + place.across * _HALF_CARD, top + place.row * _OVERLAP_PITCH) for place in rules.places
        ]
    covered = max(0, max(rules.columns[:across]) - 1) + (rules.build != "none")  # with room to build one
    drop = round(FACE_UP_PITCH * print_size * covered) + ROW_PITCH
    return [
        (_left(indent + slot % across), top + slot // across * drop)
        for slot in range(first, first + len(rules.columns))
    ]


def _foundation_slots(rules: Rules, slots: int) -> list[float]:
    """Where the foundations lie: at the right, suit by suit. A chain lies by its stock, or in the middle."""
    if (home := family_of(rules).drawing.home) == "chain":
        return [1 if rules.has_stock else max((slots - 1) / 2, min(rules.cells, slots - 1))]
    suits = (0,) if home == "one pile" else rules.foundation_suits
    order = sorted(range(len(suits)), key=suits.__getitem__)
    return [slots - len(suits) + order.index(foundation) for foundation in range(len(suits))]


@cache
def places_of(rules: Rules) -> Places:
    """Lay the table out. The cells share the top row if they fit, and a reserve has rows of its own."""
    drawing = family_of(rules).drawing
    fanned = 3 if drawing.fans_waste or rules.draw > 1 else 1
    first_cell, homes = (2 + (fanned > 1)) * rules.has_stock, 4 * rules.decks
    slots = max(_slots_across(rules), first_cell + homes, rules.cells, _FEWEST_SLOTS)
    print_size = (
        1 if slots <= _MOST_SLOTS_IN_SMALL_PRINT else 1.2 if slots <= _MOST_SLOTS_ON_A_PHONE else 1.35
    )
    top = MARGIN
    if first_cell + rules.cells + homes > slots:
        first_cell, top = 0, top + CARD_HEIGHT + MARGIN
    cells = [(_left(first_cell + cell), top) for cell in range(rules.cells)]
    top += CARD_HEIGHT + _CAPTION
    reserve = [
        (_left(index % slots), top + index // slots * round(44 * print_size))
        for index in range(rules.cards_left_over * (rules.rest == "reserve"))
    ]
    if reserve:
        top = reserve[-1][1] + CARD_HEIGHT + _CAPTION
    indent = (slots - _slots_across(rules)) / 2
    has_button = drawing.shows_stock and rules.has_stock
    return Places(
        width=_left(slots - 1) + CARD_WIDTH + MARGIN,
        print_size=print_size,
        stock=(_left(0), MARGIN),
        waste=(_left(1 + has_button), MARGIN),
        draw_button=(_left(1), MARGIN) if has_button else None,
        fanned=fanned,
        foundations=[(_left(slot), MARGIN) for slot in _foundation_slots(rules, slots)],
        cells=cells,
        reserve=reserve,
        heel=(_left(0), top),
        columns=_tableau(rules, indent, top, print_size),
    )
