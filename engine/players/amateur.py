"""`amateur`: a model of how people fall short, with one dial. The dial means the same in every game.

It *glances* a few positions ahead with `heuristic`'s planner, and follows the plan until it *lapses*. In a
lapse it forgets the stock, overlooks some moves, and takes the most obvious of the rest.
"""

from dataclasses import dataclass

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box, record_type
from solistats.engine.compiled.intrinsics import copy_of, overwrite
from solistats.engine.players.heuristic import Heuristic
from solistats.engine.players.plain_baselines import NO_MOVE, SURE, choose_move, mark_of
from solistats.engine.players.planners.fair import is_among
from solistats.engine.players.planners.families import planner_of
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, LONGEST_LINE, Line, Move
from solistats.engine.referee.position import Position, cards_face_down, is_won
from solistats.engine.referee.steps import record
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.chance import roll

# By skill: the positions in a glance; and, in thousandths, the chance of a lapse before each move, and that
# of overlooking a move in it.
_DIAL = [
    (24, 785, 540),
    (42, 600, 425),
    (68, 425, 345),
    (120, 295, 300),
    (220, 190, 265),
    (400, 118, 230),
    (850, 66, 190),
    (2000, 32, 150),
    (5000, 11, 110),
    (16000, 2, 60),
]
_PATIENCE = 30  # times that it stops to think, without progress
_REMEMBERED = 64  # of the latest positions, to which it will not lapse back

_MIND = record_type(
    lapses=np.int64,
    overlooks=np.int64,
    luck=np.int64,
    progress=np.int64,  # the most so far
    worth_keeping=np.int64,  # the moves that it took
    idle=np.int64,
    marked=np.int64,
    marks=(np.int64, _REMEMBERED),
)


@kernel
def _play_on(minds: Box, game: Box, plan: np.ndarray, is_last: bool, line: Box, view: Box) -> bool:
    """Follow a plan, as far as any lapse. True if it then wants a glance at the view."""
    mind, position, moves = minds[0], game[0], line[0]
    if moves.length + len(plan) + 4 * position.talon_size + 4 > LONGEST_LINE:
        return False
    if not mind.marked:
        mind.progress = _progress(position)
        mind.luck = roll(mind.luck, 1 << 62)[1] ^ _look(mind, position, view[0])
    followed = 0
    while followed < len(plan) and not ((followed == 0 or plan[followed - 1] < DRAW) and _lapses(mind)):
        _make(mind, position, plan[followed], moves)
        followed += 1
    is_astray = followed < len(plan)
    if is_won(position) or (is_last and not is_astray):
        return False
    is_astray |= _has_been_at(mind, position) and followed > 0
    while is_astray and not is_won(position):
        if not _play_carelessly(mind, position, moves, view[0]) or moves.length > LONGEST_LINE // 2:
            return False
        is_astray = _lapses(mind)
    _look(mind, position, view[0])
    mind.idle += not (len(plan) and plan[-1] >= DRAW and followed == len(plan))
    return not is_won(position) and mind.idle <= _PATIENCE


@helper
def _lapses(mind: Record) -> bool:
    mind.luck, chance = roll(mind.luck, SURE)
    return chance < mind.lapses


@helper
def _play_carelessly(mind: Record, position: Position, line: Line, view: Position) -> bool:
    """Until a card moves. False if it sees no move, even on turning the stock, and so gives up."""
    mind.luck, blind_spot = roll(mind.luck, 1 << 62)
    while True:
        _look(mind, position, view)
        marks = mind.marks[: min(mind.marked, _REMEMBERED)]
        move, mind.luck = choose_move(view, True, mind.luck, marks, mind.overlooks, blind_spot)
        if move == NO_MOVE or line.length == LONGEST_LINE:
            return False
        waste = position.waste
        _make(mind, position, move, line)
        if move < DRAW or position.waste == waste:
            return True


@helper
def _make(mind: Record, position: Position, move: Move, line: Line) -> None:
    record(position, move, line)
    if _progress(position) > mind.progress:
        mind.progress, mind.worth_keeping, mind.idle = _progress(position), line.length, 0


@helper
def _progress(position: Position) -> int:
    unseen = cards_face_down(position) + position.talon_size - position.talon_seen
    return position.home - position.talon_size - 100 * unseen


@helper
def _look(mind: Record, position: Position, view: Position) -> int:
    """Fill the view, and remember it by the mark that is returned."""
    overwrite(view, position)
    hide_unseen(view)
    mark = mind.marks[mind.marked % _REMEMBERED] = mark_of(view)
    mind.marked += 1
    return mark


@helper
def _has_been_at(mind: Record, position: Position) -> bool:
    view = copy_of(position)
    hide_unseen(view)
    return is_among(mark_of(view), mind.marks[: min(mind.marked, _REMEMBERED)])


@dataclass
class Amateur(Heuristic):
    name = "amateur"
    version = "1"
    description = (
        "Fair, with a skill from 1 to 10. Looks a little way ahead, overlooks moves, takes the obvious one, "
        "and forgets the stock."
    )

    skill: int = 5
    seed: int = 0

    play_all = Player.play_all

    def play(self, game: Moment) -> Attempt:
        rules, mind, line = game.rules, new_box(_MIND), empty_line()
        positions, mind["lapses"], mind["overlooks"] = _DIAL[self.skill - 1]
        mind["luck"] = self.seed
        glance = self.kit_for(rules).glance if rules.is_small else planner_of(self, rules).glance
        table, view = game.after([]), game.after([])
        plan, going_on = moves_of(line), True
        while _play_on(mind, table.box, plan, not going_on, line, view.box):
            plan, going_on = glance(view, positions, self.seed)
        return Attempt(moves_of(line)[: None if table.won else mind["worth_keeping"].item()])
