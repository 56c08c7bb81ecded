"""Where each card lies on the drawn table, and the drawing itself."""

from collections.abc import Iterator
from functools import cache
from math import ceil
from typing import NamedTuple

import jinja2

from solistats.engine.drawing.places import (
    CARD_HEIGHT,
    CARD_WIDTH,
    FACE_UP_PITCH,
    MARGIN,
    ROW_PITCH,
    Point,
    places_of,
)
from solistats.engine.families import family_of
from solistats.engine.notation.move_text import SUIT_SYMBOLS, card_label
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import NO_CARD, PACK, Card, suit_of
from solistats.engine.rules.rules import Rules

_FACE_DOWN_PITCH, _WASTE_PITCH, _HEEL_PITCH = 22, 44, 5
_TALLEST = 560  # a longer column is squeezed,
_TIGHTEST = 0.88  # but never so far that a corner is hidden


class Spot(NamedTuple):
    card: Card
    x: int
    y: int
    face_up: bool
    pile: str  # as in the notation, or else stock, waste, reserve or heel
    row: int  # higher rows are drawn over lower ones


def spots(board: Board, rules: Rules) -> list[Spot]:
    """Where each card is drawn, in drawing order: the stock first, and each pile from the bottom up."""
    return [*_beside_the_tableau(board, rules), *_in_the_tableau(board, rules)]


def _beside_the_tableau(board: Board, rules: Rules) -> Iterator[Spot]:
    places, drawing = places_of(rules), family_of(rules).drawing
    for row, card in enumerate(reversed(board.stock)):
        yield Spot(card, *places.stock, drawing.shows_stock and row == len(board.stock) - 1, "stock", row)
    first_fanned, (x, y) = max(0, len(board.waste) - places.fanned), places.waste
    for row, card in enumerate(board.waste):
        yield Spot(card, x + _WASTE_PITCH * max(0, row - first_fanned), y, True, "waste", row)
    homes = board.foundation_piles if drawing.home == "foundations" else [list(board.cleared)]
    for home, point in zip(homes, places.foundations, strict=True):
        yield from (Spot(card, *point, True, "F", row) for row, card in enumerate(home))
    for pile, cards, points in (("C", board.cells, places.cells), ("reserve", board.reserve, places.reserve)):
        yield from (
            Spot(card, *points[row], True, pile, row) for row, card in enumerate(cards) if card is not None
        )
    x, y = places.heel
    for row, card in enumerate(board.heel):
        yield Spot(card, x, y + _HEEL_PITCH * row, row == len(board.heel) - 1, "heel", row)


def _in_the_tableau(board: Board, rules: Rules) -> list[Spot]:
    places, laid = places_of(rules), list[Spot]()
    for index, (column, down) in enumerate(zip(board.columns, board.face_down, strict=True)):
        (x, y), lowest = places.columns[index], rules.places[index].row if rules.places else 0
        drops = [
            _FACE_DOWN_PITCH * min(row, down) + FACE_UP_PITCH * places.print_size * max(0, row - down)
            for row in range(len(column))
        ]
        squeeze = min(1, max(_TIGHTEST, (_TALLEST - CARD_HEIGHT) / max([1, *drops])))
        y = _top_of_column(y, laid, rules)
        for row, card in enumerate(column):
            laid.append(
                Spot(card, x, y + round(drops[row] * squeeze), row >= down, str(index + 1), lowest + row)
            )
    return laid


def _top_of_column(usual: int, laid: list[Spot], rules: Rules) -> int:
    """A second row of columns lies at its usual height, or lower if the first has grown. So in felt.js."""
    columns = places_of(rules).columns
    if rules.places or usual == columns[0][1]:
        return usual
    above = (spot for spot in laid if spot.pile.isdigit() and columns[int(spot.pile) - 1][1] < usual)
    return max([usual, *(spot.y + ROW_PITCH for spot in above)])


def table_size(laid: list[Spot], rules: Rules) -> tuple[int, int]:
    places = places_of(rules)
    lowest = max(_top_of_column(places.columns[-1][1], laid, rules), *(spot.y for spot in laid))
    return places.width, lowest + CARD_HEIGHT + MARGIN


def _marked_slots(board: Board, rules: Rules) -> list[tuple[Point, str, str]]:
    """The outlines of the stock and the foundations, each with its symbol and the name of its pile."""
    places, base = places_of(rules), card_label(4 * board.base)[:-1] * (rules.base == "dealt")
    marks = [base + SUIT_SYMBOLS[suit] for suit in rules.foundation_suits] if places.foundations[1:] else [""]
    has_pass_left = rules.has_waste and board.recycles + 1 != rules.passes
    return [
        *[(places.stock, "↻" * has_pass_left, "stock")] * rules.has_stock,
        *((point, mark, "F") for point, mark in zip(places.foundations, marks, strict=True)),
    ]


@cache
def templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("solistats.engine.drawing", ".")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def table_svg(board: Board, rules: Rules, *, blank: bool = False) -> str:
    """The table as SVG, with its styles inline so that a notebook can show it.

    A page asks for `blank` cards, and its script draws each face when the card is shown.
    """
    places, laid = places_of(rules), spots(board, rules)
    width, height = table_size(laid, rules)
    labels = {card: card_label(card) for card in range(PACK)} | {NO_CARD: "? "}
    return (
        templates()
        .get_template("table.svg")
        .render(
            width=width,
            height=height,
            card_width=CARD_WIDTH,
            card_height=CARD_HEIGHT,
            size=places.print_size,
            rules=rules,
            slots=_marked_slots(board, rules),
            places=places,
            tops=[_top_of_column(y, laid, rules) for _, y in places.columns],
            deals=ceil(len(board.stock) / len(rules.columns)),
            cards=[
                (spot, labels[card][:-1], labels[card][-1], card != NO_CARD and suit_of(card) > 1)
                for spot in laid
                for card in [NO_CARD if blank else spot.card]
            ],
        )
    )
