"""A player's `View` in the environment's terms, so that a trained policy can be a plug-in."""

import numpy as np

from solistats.engine.compiled import Box, kernel
from solistats.engine.env.actions import NO_MOVE, action_count, mark_legal, move_for
from solistats.engine.env.checks import chosen_action
from solistats.engine.env.observations import (
    Observation,
    blank_observations,
    by_name,
    first_game,
    write_observation,
)
from solistats.engine.errors import InputError
from solistats.engine.notation.move_text import move_text
from solistats.engine.positions.base import BasePosition
from solistats.engine.positions.pieces import Move, move_on
from solistats.engine.rules.rules import Rules


def observe(view: BasePosition) -> tuple[Observation, np.ndarray]:
    """The observation and the action mask that the environment gives in a `View` or a `Game`."""
    rules = _rules_of(view)
    seen, mask = blank_observations(1, rules), np.zeros(action_count(rules), np.int8)
    _observe(view._moment.box, seen, mask)
    return first_game(by_name(seen, rules)), mask


def move_of(view: BasePosition, action: int) -> Move:
    """The move that a legal action makes."""
    number = chosen_action(action, action_count(_rules_of(view)))
    move = _move_for(view._moment.box, number)
    if move == NO_MOVE:
        raise InputError(f"action {action} is no move here; choose one that the mask allows")
    if not view._moment.then(move):
        raise InputError(f"action {action} is {move_text(move)}, which is not legal here")
    return move_on(view._moment, view._board, move)


def _rules_of(view: BasePosition) -> Rules:
    if not isinstance(view, BasePosition):
        raise InputError(f"a View or a Game is needed, not {type(view).__name__}")
    return view.rules


@kernel
def _observe(game: Box, seen: Box, mask: np.ndarray) -> None:
    write_observation(game[0], seen[0])
    mark_legal(game[0], seen[0], mask)


@kernel
def _move_for(game: Box, action: int) -> int:
    return move_for(game[0], action)
