"""`amateur`: a model of human mistakes. Its skill setting means the same in every game.

The amateur looks a few positions ahead with `heuristic`'s planner, and follows the plan until it has a
*lapse*. In a lapse it forgets the stock, overlooks some moves, and takes the most obvious of the rest.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box, record_type
from solistats.engine.compiled.intrinsics import overwrite, scratch
from solistats.engine.limits import MAX_SEED
from solistats.engine.players.move_order import NO_MOVE, PICKER, kind_of, offer
from solistats.engine.players.planners.fair import cards_unseen, hash_of_cards, is_among, random_state_for
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.legal_moves import list_legal_moves
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, LINE, LONGEST_LINE, Line, Move
from solistats.engine.referee.position import Position, is_won
from solistats.engine.referee.steps import record
from solistats.engine.referee.unseen import hide_unseen
from solistats.engine.rules.chance import roll


class _Skill(NamedTuple):
    positions: int  # how many it searches when it looks ahead
    lapses: int  # the chance of a lapse before each move, in thousandths
    overlooks: int  # the chance of overlooking each move in a lapse, in thousandths


_SKILLS = {
    1: _Skill(positions=24, lapses=785, overlooks=540),
    2: _Skill(positions=42, lapses=600, overlooks=425),
    3: _Skill(positions=68, lapses=425, overlooks=345),
    4: _Skill(positions=120, lapses=295, overlooks=300),
    5: _Skill(positions=220, lapses=190, overlooks=265),
    6: _Skill(positions=400, lapses=118, overlooks=230),
    7: _Skill(positions=850, lapses=66, overlooks=190),
    8: _Skill(positions=2000, lapses=32, overlooks=150),
    9: _Skill(positions=5000, lapses=11, overlooks=110),
    10: _Skill(positions=16000, lapses=2, overlooks=60),
}
_PATIENCE = 30  # times that it looks ahead without progress, before it gives up
_REMEMBERED = 64  # a lapse never returns to one of this many latest positions

_MIND = record_type(
    lapses=np.int64,
    overlooks=np.int64,
    random_state=np.int64,
    most_progress=np.int64,
    worth_keeping=np.int64,  # the length of the line when that progress was made
    idle_looks=np.int64,  # times that it has looked ahead since then
    positions_seen=np.int64,
    hashes=(np.int64, _REMEMBERED),  # of the latest positions seen
)


@kernel
def _play_on(minds: Box, game: Box, plan: np.ndarray, is_last: bool, line: Box, views: Box) -> bool:
    """Follow a plan until it ends or the amateur has a lapse, and then play the lapse's careless moves.

    Returns whether the amateur wants another plan. If so, `views` holds what it now sees.
    """
    mind, position, moves, view = minds[0], game[0], line[0], views[0]
    if moves.length + len(plan) + 4 * position.talon_size + 4 > LONGEST_LINE:
        return False
    if not mind.positions_seen:
        _look(mind, position, view)
        mind.most_progress, mind.random_state = _progress(position), random_state_for(view, mind.random_state)
    followed = 0
    while followed < len(plan) and not ((followed == 0 or plan[followed - 1] < DRAW) and _lapses(mind)):
        _make(mind, position, plan[followed], moves)
        followed += 1
    is_in_lapse = followed < len(plan)
    if is_won(position) or (is_last and not is_in_lapse):
        return False
    overwrite(view, position)
    hide_unseen(view)
    is_in_lapse |= followed > 0 and is_among(hash_of_cards(view), mind.hashes)  # to break out of a circle
    while is_in_lapse and not is_won(position):
        if not _play_carelessly(mind, position, moves, view) or moves.length > LONGEST_LINE // 2:
            return False
        is_in_lapse = _lapses(mind)
    _look(mind, position, view)
    mind.idle_looks += not (len(plan) and plan[-1] >= DRAW and followed == len(plan))
    return not is_won(position) and mind.idle_looks <= _PATIENCE


@helper
def _lapses(mind: Record) -> bool:
    mind.random_state, chance = roll(mind.random_state, 1000)
    return chance < mind.lapses


@helper
def _play_carelessly(mind: Record, position: Position, line: Line, view: Position) -> bool:
    """Play as `greedy` would, a draw at a time, until a card moves. False if no move is seen."""
    picker, moves = scratch(PICKER), scratch(LINE)
    mind.random_state, lapse_seed = roll(mind.random_state, MAX_SEED)  # so the same moves stay overlooked
    mind.random_state, picker.random_state = roll(mind.random_state, MAX_SEED)
    while True:
        _look(mind, position, view)
        picker.is_greedy, picker.move, view.rules.worry_back = True, NO_MOVE, False
        list_legal_moves(view, moves)
        for move in moves.moves[: moves.length]:
            if move >= DRAW or roll(lapse_seed + move, 1000)[1] >= mind.overlooks:
                offer(picker, view, move, kind_of(view, move), mind.hashes)
        if picker.move == NO_MOVE or line.length == LONGEST_LINE:
            return False
        waste = position.waste
        _make(mind, position, picker.move, line)
        if picker.move < DRAW or position.waste == waste:
            return True


@helper
def _make(mind: Record, position: Position, move: Move, line: Line) -> None:
    record(position, move, line)
    if _progress(position) > mind.most_progress:
        mind.most_progress, mind.worth_keeping, mind.idle_looks = _progress(position), line.length, 0


@helper
def _progress(position: Position) -> int:
    return position.home - position.talon_size - 100 * cards_unseen(position)


@helper
def _look(mind: Record, position: Position, view: Position) -> None:
    """Fill the view with what can be seen of the position, and remember having been there."""
    overwrite(view, position)
    hide_unseen(view)
    mind.hashes[mind.positions_seen % _REMEMBERED] = hash_of_cards(view)
    mind.positions_seen += 1


@dataclass
class Amateur(Player):
    name = "amateur"
    version = "5"
    takes_strategy = True
    description = (
        "Fair, with a skill from 1 to 10. Looks a little way ahead, overlooks moves, takes the obvious one, "
        "and forgets the stock."
    )

    skill: int = 5
    seed: int = 0

    def play(self, game: Moment) -> Attempt:
        planner, mind, line = self.planner(game.rules), new_box(_MIND), empty_line()
        positions, mind["lapses"], mind["overlooks"] = _SKILLS[self.skill]
        mind["random_state"] = self.seed
        game, view = game.after([]), game.after([])  # copies, which `_play_on` changes
        plan, going_on = moves_of(line), True
        while _play_on(mind, game.box, plan, not going_on, line, view.box):
            plan, going_on = planner.look_ahead(view, positions, self.seed)
        return Attempt(moves_of(line)[: None if game.won else mind["worth_keeping"].item()])
