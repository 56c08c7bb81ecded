"""`random` and `greedy`, after Bjarnason, Fern and Tadepalli (ICAPS 2009).

As there, any stock card that draws can reach counts as one move. Neither player returns to a position. When
it runs out of moves without turning a card, it keeps only the moves up to its most cards home.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from solistats.engine.compiled import Record, helper, kernel, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.plain_baselines import play_by_moves
from solistats.engine.players.planners.fair import attempt_fairly, is_among, look_through_stock, luck_from
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt, attempt_each, one_attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, LINE, Line, append
from solistats.engine.referee.position import (
    HOME,
    Position,
    cards_face_down,
    is_column,
    is_won,
)
from solistats.engine.referee.steps import (
    FOUNDATION,
    Step,
    beneath,
    destination,
    list_steps,
    rehearse,
    stepping_card,
    take_step,
)
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.rules import Rules

_PATIENCE = 300  # steps without a new card
_VISITED = record_type(marks=(np.int64, _PATIENCE + 1))
_DRAW_UNSEEN, _NO_STEP = -1, -2

# The greedy order. Drawing unseen cards arises only under a pass limit.
_TURNS_AND_HOME, _HOME, _TURNS, _FROM_STOCK, _DRAWS, _WORRIES_BACK, _OTHER = range(7)


@helper
def _plan(view: Position, tools: tuple[bool, int], line: Line) -> bool:
    is_greedy, seed = tools
    if look_through_stock(view, line):
        return True
    luck, face_down = luck_from(view, seed), cards_face_down(view)
    visited = scratch(_VISITED)
    most_home, worth_keeping = view.home, 0
    for taken in range(_PATIENCE):
        visited.marks[taken] = _mark(view)
        step, luck = _choose(view, is_greedy, luck, visited.marks[: taken + 1])
        if step == _NO_STEP:
            break
        if step == _DRAW_UNSEEN:
            append(line, DRAW)
            return True
        take_step(view, step, line)
        if cards_face_down(view) < face_down or is_won(view):
            return True
        if view.home > most_home:
            most_home, worth_keeping = view.home, line.length
    line.length = worth_keeping
    return False


@helper
def _choose(view: Position, is_greedy: bool, luck: int, visited: np.ndarray) -> tuple[Step, int]:
    steps = scratch(LINE)
    list_steps(view, is_greedy, steps)
    if view.talon_seen < view.talon_size:
        append(steps, _DRAW_UNSEEN)
    best, best_rank = _NO_STEP, 0
    for index in range(steps.length):
        step = steps.moves[index]
        luck, rank = roll(luck, 1 << 30)
        if is_greedy:
            rank += _greedy_place(view, step) << 30
        if (best == _NO_STEP or rank < best_rank) and _leads_somewhere_new(view, step, visited):
            best, best_rank = step, rank
    return best, luck


@helper
def _greedy_place(view: Position, step: Step) -> int:
    if step == _DRAW_UNSEEN:
        return _DRAWS
    card = stepping_card(step)
    pile = view.pile[card]
    turns = is_column(pile) and 0 < view.row[card] == view.face_down[pile]
    if destination(step) == FOUNDATION:
        return _TURNS_AND_HOME if turns else _HOME
    if not is_column(pile):
        return _WORRIES_BACK if pile == HOME else _FROM_STOCK
    return _TURNS if turns else _OTHER


@helper
def _leads_somewhere_new(view: Position, step: Step, visited: np.ndarray) -> bool:
    if step == _DRAW_UNSEEN:
        return True
    position = copy_of(view)
    rehearse(position, step)
    return not is_among(_mark(position), visited)


@helper
def _mark(position: Record) -> int:
    """A hash of what every card lies on."""
    mark = 0
    for card in range(PACK):
        mark = mark * 1_000_003 + beneath(position, card)
    return mark


@kernel
def _play(is_greedy: bool, seed: int, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(attempt_fairly, (_plan, (is_greedy, seed)), games, attempts, patience)


@dataclass
class Random(Player):
    name = "random"
    description = "Fair baseline. Any move to a new position, at random; it never worries back."
    is_greedy: ClassVar[bool] = False

    seed: int = 0

    def play(self, game: Moment) -> Attempt:
        return one_attempt(partial(self.play_all, game.rules), game.box)

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        (_play if rules.is_small else play_by_moves)(self.is_greedy, self.seed, games, attempts, patience)


class Greedy(Random):
    name = "greedy"
    description = "Fair baseline. Prefers moves home, then moves that turn a card, then the stock."
    is_greedy = True
