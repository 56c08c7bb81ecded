"""`random` and `greedy` in the large games, where they choose among the referee's own moves.

Neither returns to a position, or worries back. A stretch of moves that leads to no progress is not played.
"""

import numpy as np

from solistats.engine.compiled import helper, kernel, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.planners.fair import attempt_fairly, is_among
from solistats.engine.referee.attempts import attempt_each
from solistats.engine.referee.legal_moves import list_legal_moves
from solistats.engine.referee.legality import place_of
from solistats.engine.referee.moves import DRAW, LINE, Line, Move, append, moved_card, target_pile
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import (
    CELL,
    HOME,
    Position,
    cards_face_down,
    is_column,
    lies_built,
    top_card,
)
from solistats.engine.referee.position_keys import KEY, hash_of, write_key
from solistats.engine.rules.cards import suit_of
from solistats.engine.rules.chance import roll

_PATIENCE = 300  # moves without progress
_VISITED = record_type(marks=(np.int64, _PATIENCE))
NO_MOVE = -1
SURE = 1000  # a chance

# The greedy order
_TURNS_AND_HOME, _HOME, _TURNS, _JOINS_SUIT, _FROM_STOCK, _BUILDS, _DRAWS, _OTHER, _POINTLESS = range(9)


@helper
def _plan(view: Position, tools: tuple[bool, int], line: Line) -> bool:
    is_greedy, seed = tools
    luck, before, visited = roll(seed, 1)[0] ^ mark_of(view), _progress(view), scratch(_VISITED)
    for taken in range(_PATIENCE):
        visited.marks[taken] = mark_of(view)
        move, luck = choose_move(view, is_greedy, luck, visited.marks[: taken + 1], 0, 0)
        if move == NO_MOVE:
            break
        play(view, move)
        append(line, move)
        if _progress(view) != before:
            return True
    line.length = 0
    return False


@helper
def _progress(view: Position) -> tuple[int, int, int, int]:
    """It changes whenever a card shows, and can never change back."""
    return view.home, cards_face_down(view), view.talon_size, view.talon_seen


@helper
def choose_move(
    view: Position, is_greedy: bool, luck: int, visited: np.ndarray, overlooks: int, blind_spot: int
) -> tuple[Move, int]:
    """`overlooks` is the chance of missing a card's move. One blind spot hides the same moves each time."""
    moves = scratch(LINE)
    list_legal_moves(view, moves)
    best, best_rank = NO_MOVE, 0
    for move in moves.moves[: moves.length]:
        if overlooks and move < DRAW and roll(blind_spot + move, SURE)[1] < overlooks:
            continue
        place = _greedy_place(view, move)
        luck, rank = roll(luck, 1 << 30)
        rank += place * is_greedy << 30
        if place != _POINTLESS and (best == NO_MOVE or rank < best_rank) and _is_new(view, move, visited):
            best, best_rank = move, rank
    return best, luck


@helper
def _greedy_place(view: Position, move: Move) -> int:
    if move >= DRAW:
        return _DRAWS
    (source, row), target = place_of(view, move), target_pile(move)
    is_from_column = source < view.rules.columns
    turns = is_from_column and 0 < row == view.face_down[source]
    if not is_column(target) and target != CELL:
        return _TURNS_AND_HOME if turns else _HOME
    if not is_from_column:
        return _POINTLESS if source == HOME else _FROM_STOCK
    if turns:
        return _TURNS
    if target == CELL or view.heights[target] == 0:
        return _POINTLESS if row == 0 and target != CELL else _OTHER
    card, is_built = moved_card(move), lies_built(view, source, row)
    is_in_suit = is_built and suit_of(view.rows[row - 1, source] ^ card) == 0
    if suit_of(top_card(view, target) ^ card) == 0 and not is_in_suit:
        return _JOINS_SUIT
    return _OTHER if is_built else _BUILDS


@helper
def _is_new(view: Position, move: Move, visited: np.ndarray) -> bool:
    position = copy_of(view)
    play(position, move)
    return not is_among(mark_of(position), visited)


@helper
def mark_of(position: Position) -> int:
    key = scratch(KEY)
    write_key(position, key)
    return hash_of(key.words)


@kernel
def play_by_moves(is_greedy: bool, seed: int, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(attempt_fairly, (_plan, (is_greedy, seed)), games, attempts, patience)
