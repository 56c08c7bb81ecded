"""`random` and `greedy`, after Bjarnason, Fern and Tadepalli (ICAPS 2009).

As in that paper, drawing to a stock card that has been seen, and playing it, counts as one move. Neither
player returns to a recent position. When it can reach no new card it gives up, and its line is cut back to
the point where it had the most cards home.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from solistats.engine.compiled import Record, helper, kernel, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.move_order import DRAWS, NO_MOVE, PICKER, kind_of, offer
from solistats.engine.players.planners.fair import (
    attempt_fairly,
    cards_unseen,
    hash_of_cards,
    is_among,
    look_through_stock,
    random_state_for,
)
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt, attempt_each, one_attempt
from solistats.engine.referee.legal_moves import list_legal_moves
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, LINE, Line
from solistats.engine.referee.position import Position, is_won, recycles_left
from solistats.engine.referee.rulebook import NO_LIMIT
from solistats.engine.referee.steps import record, turn_stock
from solistats.engine.rules.rules import Rules

_PATIENCE = 300  # moves without a new card, or more cards home than before
_RECENT = record_type(hashes=(np.int64, _PATIENCE))


@helper
def _plan(view: Position, tools: tuple[bool, bool, int], line: Line) -> bool:
    """Add moves to `line` until a new card shows or the game is won. False if the player gives up."""
    if look_through_stock(view, line):
        return True
    picker, recent = scratch(PICKER), scratch(_RECENT).hashes
    picker.is_greedy, worries_back, seed = tools
    picker.random_state = random_state_for(view, seed)
    view.rules.worry_back &= worries_back
    unseen, most_home, worth_keeping = cards_unseen(view), view.home, 0
    made = last_progress = 0
    while made < last_progress + _PATIENCE:
        recent[made % _PATIENCE], made = hash_of_cards(view), made + 1
        turns = _pick(picker, view, recent[: min(made, _PATIENCE)])
        if picker.move == NO_MOVE:
            break
        for _ in range(turns):
            turn_stock(view, line)
        record(view, picker.move, line)
        if cards_unseen(view) < unseen or is_won(view):
            return True
        if view.home > most_home:
            most_home, worth_keeping, last_progress = view.home, line.length, made
    line.length = worth_keeping
    return False


@helper
def _pick(picker: Record, view: Position, visited: np.ndarray) -> int:
    """Leave the next move in the picker. Returns how many draws and recycles must come before it."""
    moves, is_stock_seen = scratch(LINE), view.talon_seen == view.talon_size
    list_legal_moves(view, moves)
    picker.move = NO_MOVE
    for move in moves.moves[: moves.length]:
        if move < DRAW or not is_stock_seen:
            offer(picker, view, move, kind_of(view, move), visited)
    return _offer_stock_cards(picker, view, moves.moves[: moves.length], visited) if is_stock_seen else 0


@helper
def _offer_stock_cards(picker: Record, view: Position, offered: np.ndarray, visited: np.ndarray) -> int:
    """Offer the picker the moves that draws make possible. Returns the draws and recycles its pick needs.

    Under a pass limit, only the next card that can be played is offered, and it ranks as a draw.
    """
    ahead, turns, moves = copy_of(view), scratch(LINE), scratch(LINE)
    is_free, has_offered = recycles_left(view) == NO_LIMIT, False
    turns.length = needed = 0
    while (is_free or not has_offered) and turn_stock(ahead, turns) and ahead.recycles <= view.recycles + 1:
        list_legal_moves(ahead, moves)
        for move in moves.moves[: moves.length]:
            if move < DRAW and not is_among(move, offered):
                has_offered = True
                if offer(picker, ahead, move, kind_of(ahead, move) if is_free else DRAWS, visited):
                    needed = turns.length
        if is_free and ahead.waste == view.waste:  # it has come full circle
            break
    return needed


@kernel
def _play(tools: tuple[bool, bool, int], games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(attempt_fairly, (_plan, tools), games, attempts, patience)


@dataclass
class Random(Player):
    name = "random"
    version = "2"
    description = "Fair baseline. Any move to a new position, at random; it never worries back."
    is_greedy: ClassVar[bool] = False

    seed: int = 0

    def play(self, game: Moment) -> Attempt:
        return one_attempt(partial(self.play_all, game.rules), game.box)

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        # Where draws deal onto the columns, worrying back loses nearly every game.
        worries_back = self.is_greedy and rules.rest != "columns"
        _play((self.is_greedy, worries_back, self.seed), games, attempts, patience)


class Greedy(Random):
    name = "greedy"
    description = "Fair baseline. Prefers moves home, then moves that turn a card, then the stock."
    is_greedy = True
