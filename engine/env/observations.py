"""Observations: what a fair player has seen, as arrays.

A card's *number* is its index in a sorted deck. Copies of a card take their numbers in the order that they
lie on the table, so a number tells nothing of the deal, nor of the cards unseen.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import copy_of
from solistats.engine.limits import MOST_PILES, SMALL_COLUMNS
from solistats.engine.referee.position import CELL, HOME, TALON, UNSEEN, Position, has_copies
from solistats.engine.referee.sizes import large_only
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.cards import NO_CARD, PACK, Card, rank_of, suit_of
from solistats.engine.rules.rules import Rules

Observation: TypeAlias = dict[str, np.ndarray]

# Where a card is. A blank observation has them all unseen.
_UNSEEN, _STOCK, _WASTE, _FOUNDATION, _CELL, _RESERVE, FIRST_COLUMN = range(7)
_SOURCES = np.array([UNSEEN, UNSEEN, TALON, HOME, CELL, TALON], np.int8)  # as a move names those places


def _observation_type(packs: int, piles: int) -> np.dtype:
    return record_type(
        place=(np.int8, packs * PACK),  # by card
        under=(np.int8, packs * PACK),  # by card: how many lie under it
        over=(np.int8, packs * PACK),  # by card: how many lie on it
        heights=(np.int8, piles),
        face_down=(np.int8, piles),
        foundations=(np.int8, 4 * packs),
        stock=(np.int8, (1,)),
        waste=(np.int8, (1,)),
        recycles=(np.int32, (1,)),
        score=(np.int32, (1,)),
    )


OBSERVATION, LARGE_OBSERVATION = _observation_type(1, SMALL_COLUMNS), _observation_type(2, MOST_PILES)


def pile_count(rules: Rules) -> int:
    return len(rules.columns) + bool(rules.heel)


def blank_observations(games: int, rules: Rules) -> np.ndarray:
    record = OBSERVATION if rules.is_small else LARGE_OBSERVATION
    return np.ndarray(games, record, np.zeros(games * record.itemsize, np.uint8))


def by_name(observations: np.ndarray, rules: Rules) -> Observation:
    """The observations as a dictionary of arrays, each with a row for each game."""
    named = {name: observations[name] for name in OBSERVATION.names or ()}
    lengths = dict.fromkeys(("heights", "face_down"), pile_count(rules))
    if not rules.is_small:
        lengths |= dict.fromkeys(("place", "under", "over"), rules.deck_size)
        lengths["foundations"] = 4 * rules.decks
    return named | {name: named[name][:, :length] for name, length in lengths.items()}


def first_game(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: rows[0] for name, rows in arrays.items()}


@helper
def write_observation(position: Position, seen: Record) -> None:
    """Fill a blank observation with what has been seen of a position."""
    view = copy_of(position)
    hide_unseen(view)
    for column in range(view.rules.piles):
        height = seen.heights[column] = view.heights[column]
        seen.face_down[column] = view.face_down[column]
        height += _overlapping(view, column)
        for row in range(view.face_down[column], view.heights[column]):
            _show(view, seen, view.rows[row, column], FIRST_COLUMN + column, row, height)
    if not _show_large_home(view, seen):
        for suit in range(4):
            height = seen.foundations[suit] = view.foundations[suit]
            for rank in range(height):
                _show(view, seen, 4 * rank + suit, _FOUNDATION, rank, height)
    for cell in range(view.rules.cells):
        _show(view, seen, view.cells[cell], _CELL, 0, 1)
    _show_talon(view, seen)
    seen.recycles[0], seen.score[0] = view.recycles, view.score


@large_only
def _overlapping(view: Position, column: int) -> int:
    cover = view.rules.covers[column]
    return view.heights[cover] + view.heights[cover + 1] if cover else 0


@large_only
def _show_large_home(view: Position, seen: Record) -> bool:
    for foundation in range(view.rules.foundations):
        height = seen.foundations[foundation] = view.foundations[foundation]
        for under in range(height):
            card = 4 * ((view.base + under) % 13) + view.rules.suits[foundation]
            _show(view, seen, card, _FOUNDATION, under, height)
    for under in range(view.cleared_size):
        _show(view, seen, view.cleared[under], _FOUNDATION, under, view.cleared_size)
    return True


@helper
def _show_talon(view: Position, seen: Record) -> None:
    if view.rules.reserve:
        for index in range(view.talon_size):
            _show(view, seen, view.talon[index], _RESERVE, 0, 1)
        return
    stock, waste = view.talon_size - view.waste, view.waste
    seen.stock[0], seen.waste[0] = stock, waste
    for index in range(waste):
        _show(view, seen, view.talon[index], _WASTE, index, waste)
    for index in range(waste, view.talon_seen):
        _show(view, seen, view.talon[index], _STOCK, view.talon_size - 1 - index, stock)


@helper
def _show(view: Position, seen: Record, card: Card, place: int, under: int, height: int) -> None:
    if card != NO_CARD:
        number = _spare_number(view, seen, card) if has_copies(view) else card
        seen.place[number], seen.under[number], seen.over[number] = place, under, height - 1 - under


# Copies


@large_only
def card_numbered(position: Position, number: int) -> Card:
    return number % PACK & ~3 | position.rules.suits[suit_of(number)]


@helper
def _number_in_rank(card: Card, index: int) -> int:
    """The number of one of the cards of this card's rank, of which each pack has four."""
    return PACK * (index // 4) + 4 * rank_of(card) + index % 4


@large_only
def _spare_number(view: Position, seen: Record, card: Card) -> int:
    for index in range(view.rules.foundations):
        number = _number_in_rank(card, index)
        if view.rules.suits[index] == suit_of(card) and seen.place[number] == _UNSEEN:
            return number
    return card


@helper
def source_of_copy(seen: Record, number: int) -> int:
    place = seen.place[number]
    return place - FIRST_COLUMN if place >= FIRST_COLUMN else _SOURCES[place]


@large_only
def number_of_copy(position: Position, seen: Record, card: Card, source: int) -> int:
    """The number of the copy that a move from this pile takes: the least covered, or -1 if none is seen."""
    meant = -1
    for index in range(position.rules.foundations * (source != UNSEEN)):
        number = _number_in_rank(card, index)
        is_there = position.rules.suits[index] == suit_of(card) and source_of_copy(seen, number) == source
        if is_there and (meant < 0 or seen.over[number] < seen.over[meant]):
            meant = number
    return meant
