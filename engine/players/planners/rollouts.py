"""A race between a family's plans. Each is played out fairly in the same *worlds*, or guesses at the view."""

from collections.abc import Callable
from typing import Any

import numpy as np

from solistats.engine.compiled import inlined
from solistats.engine.compiled.intrinsics import copy_of, overwrite, scratch
from solistats.engine.limits import MAX_SEED
from solistats.engine.players.planners.fair import luck_from, play_fairly
from solistats.engine.players.planners.planner import FamilyPlanner
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import LINE
from solistats.engine.referee.playing import play_moves
from solistats.engine.referee.position import Position
from solistats.engine.referee.unseen import UNSEEN_CARDS, imagine, list_unseen
from solistats.engine.rules.chance import roll, shuffle

_FIRST_LAP, _LONGEST_LAP = 12, 128  # worlds between two looks at the field
_HEAD_START = 1.0  # for the planner's own choice
_SURE = 1.7  # standard errors behind the leader


@inlined
def play_in_world(
    planner: Callable[..., bool],
    tools: Any,
    view: Position,
    plan: np.ndarray,
    seed: int,
    world: int,
    end: Position,
) -> None:
    """Guess the unseen cards, follow the plan, and play on fairly to the `end`."""
    unseen, line = scratch(UNSEEN_CARDS), scratch(LINE)
    list_unseen(view, unseen)
    shuffle(unseen.cards, unseen.length, roll(luck_from(view, seed) ^ world, MAX_SEED)[1])
    start = copy_of(view)
    imagine(start, unseen.cards)
    play_moves(start, plan)
    line.length = 0
    play_fairly(planner, tools, start, line)
    overwrite(end, start)
    play_moves(end, line.moves[: line.length])


def best_plan(
    planner: FamilyPlanner, view: Moment, most_worlds: int, seed: int, most_states: int
) -> list[int]:
    """The race stops early once the planner has searched `most_states` in all."""
    plans = planner.plans(view, planner.states_searched >= most_states)
    points, head_starts = np.zeros((len(plans), 0)), _HEAD_START * (np.arange(len(plans)) == 0)
    running, leader, run = np.arange(len(plans)), 0, 0
    while len(running) > 1 and run < most_worlds and planner.states_searched < most_states:
        worlds = range(run, min(run + min(max(run // 2, _FIRST_LAP), _LONGEST_LAP), most_worlds))
        lap = np.array([planner.play_out(view, plans[each], seed, worlds) for each in running])
        points, run = np.hstack([points, lap]), worlds.stop
        totals = points.sum(axis=1) + head_starts[running]
        first = totals.argmax()
        spread = ((points - points[first]) ** 2).sum(axis=1)
        stays = (totals[first] - totals) ** 2 <= _SURE**2 * (spread + _HEAD_START)
        leader, running, points = running[first], running[stays], points[stays]
    return plans[leader].tolist() if plans else []
