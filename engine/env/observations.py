"""Observations: what a fair player has seen, as arrays."""

from typing import TypeAlias

import numpy as np
from gymnasium import spaces

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import copy_of
from solistats.engine.game.cards import NO_CARD, Card
from solistats.engine.game.position import Position
from solistats.engine.game.rules import Rules
from solistats.engine.game.unseen import hide_unseen
from solistats.engine.limits import SMALL_COLUMNS

Observation: TypeAlias = dict[str, np.ndarray]

# Where a card is. A blank observation has them all unseen.
_UNSEEN, _STOCK, _WASTE, _FOUNDATION, _CELL, _RESERVE, _FIRST_COLUMN = range(7)

OBSERVATION = record_type(
    place=(np.int8, 52),  # by card
    under=(np.int8, 52),  # by card: how many lie under it
    over=(np.int8, 52),  # by card: how many lie on it
    heights=(np.int8, SMALL_COLUMNS),
    face_down=(np.int8, SMALL_COLUMNS),
    foundations=(np.int8, 4),
    stock=(np.int8, (1,)),
    waste=(np.int8, (1,)),
    recycles=(np.int32, (1,)),
    score=(np.int32, (1,)),
)


def observation_space(rules: Rules) -> spaces.Space:
    columns, widest = len(rules.columns), np.iinfo(np.int32)
    return spaces.Dict(
        place=spaces.Box(_UNSEEN, _FIRST_COLUMN + columns - 1, (52,), np.int8),
        under=spaces.Box(0, 51, (52,), np.int8),
        over=spaces.Box(0, 51, (52,), np.int8),
        heights=spaces.Box(0, 52, (columns,), np.int8),
        face_down=spaces.Box(0, 51, (columns,), np.int8),
        foundations=spaces.Box(0, 13, (4,), np.int8),
        stock=spaces.Box(0, 52, (1,), np.int8),
        waste=spaces.Box(0, 52, (1,), np.int8),
        recycles=spaces.Box(0, widest.max, (1,), np.int32),
        score=spaces.Box(widest.min, widest.max, (1,), np.int32),
    )


def blank_observations(games: int) -> np.ndarray:
    return np.ndarray(games, OBSERVATION, np.zeros(games * OBSERVATION.itemsize, np.uint8))


def by_name(observations: np.ndarray, rules: Rules) -> Observation:
    """Each array has a row for each game."""
    named = {name: observations[name] for name in OBSERVATION.names or ()}
    return named | {name: named[name][:, : len(rules.columns)] for name in ("heights", "face_down")}


def first_game(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: rows[0] for name, rows in arrays.items()}


@helper
def write_observation(position: Position, seen: Record) -> None:
    """Into a blank one."""
    view = copy_of(position)
    hide_unseen(view)
    for column in range(view.rules.columns):
        height = seen.heights[column] = view.heights[column]
        seen.face_down[column] = view.face_down[column]
        for row in range(view.face_down[column], height):
            _show(seen, view.rows[row, column], _FIRST_COLUMN + column, row, height)
    for suit in range(4):
        height = seen.foundations[suit] = view.foundations[suit]
        for rank in range(height):
            _show(seen, 4 * rank + suit, _FOUNDATION, rank, height)
    for cell in range(view.rules.cells):
        _show(seen, view.cells[cell], _CELL, 0, 1)
    _show_talon(view, seen)
    seen.recycles[0], seen.score[0] = view.recycles, view.score


@helper
def _show_talon(view: Position, seen: Record) -> None:
    if view.rules.reserve:
        for index in range(view.talon_size):
            _show(seen, view.talon[index], _RESERVE, 0, 1)
        return
    stock, waste = view.talon_size - view.waste, view.waste
    seen.stock[0], seen.waste[0] = stock, waste
    for index in range(waste):
        _show(seen, view.talon[index], _WASTE, index, waste)
    for index in range(waste, view.talon_seen):
        _show(seen, view.talon[index], _STOCK, view.talon_size - 1 - index, stock)


@helper
def _show(seen: Record, card: Card, place: int, under: int, height: int) -> None:
    if card != NO_CARD:
        seen.place[card], seen.under[card], seen.over[card] = place, under, height - 1 - under
