"""How `montecarlo` picks a plan: it plays each out in the same *worlds*, or guesses at the unseen cards.

A plan is dropped once it is clearly behind the leader, so the time goes to the close choices.
"""

import numpy as np

from solistats.engine.compiled import Box, kernel
from solistats.engine.compiled.intrinsics import overwrite, scratch
from solistats.engine.limits import MAX_SEED
from solistats.engine.players.planners.fair import random_state_for
from solistats.engine.players.planners.planner import Plan, Planner
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import Move
from solistats.engine.referee.playing import play_moves
from solistats.engine.referee.unseen import UNSEEN_CARDS, imagine, list_unseen
from solistats.engine.rules.chance import roll, shuffle

_LONGEST_LAP = 128  # worlds between two comparisons of the plans
_HOPELESS = 1.5  # a plan whose head start is so many points behind the best does not run
_CLEARLY_BEHIND = 1.7  # standard errors


def best_plan(planner: Planner, view: Moment, most_worlds: int, seed: int) -> list[Move]:
    """The moves of the plan that wins the race. It stops early if the planner's budget of states runs out."""
    plans = planner.plans(view)
    if len(plans) < 2:
        return plans[0].moves.tolist() if plans else []
    totals = np.array([plan.head_start for plan in plans], float)
    running = np.flatnonzero(totals >= totals.max() - _HOPELESS)
    points, totals, played = np.zeros((len(running), 0)), totals[running], 0
    while len(running) > 1 and played < most_worlds and not planner.is_hurried:
        # The first laps are short, so that a small budget is not overshot by much.
        worlds = min(max(played, 1), max(planner.lap, played // 4), _LONGEST_LAP, most_worlds - played)
        lap = _lap(planner, view, [plans[each] for each in running], seed, range(played, played + worlds))
        points, totals, played = np.hstack([points, lap]), totals + lap.sum(axis=1), played + worlds
        if played >= planner.lap:
            leader = totals.argmax()
            variance = ((points - points[leader]) ** 2).sum(axis=1) + planner.least_variance
            stays = totals[leader] - totals + planner.least_gain * played <= _CLEARLY_BEHIND * variance**0.5
            stays[leader] = True
            running, points, totals = running[stays], points[stays], totals[stays]
    return plans[running[totals.argmax()]].moves.tolist()


def _lap(planner: Planner, view: Moment, plans: list[Plan], seed: int, numbers: range) -> np.ndarray:
    """The points of each plan in each of the worlds that have these numbers."""
    worlds = np.ndarray((len(plans), len(numbers)), view.box.dtype)
    for plan, row in zip(plans, worlds, strict=True):
        guess_worlds(view.box, plan.moves, seed, numbers.start, row)
    return planner.play_out(view, worlds.ravel()).reshape(worlds.shape)


@kernel
def guess_worlds(view: Box, plan: np.ndarray, seed: int, first: int, worlds: np.ndarray) -> None:
    """Fill `worlds` with guesses at the unseen cards, numbered from `first`, and play the plan in each."""
    unseen, random_state = scratch(UNSEEN_CARDS), random_state_for(view[0], seed)
    for index in range(len(worlds)):
        list_unseen(view[0], unseen)
        shuffle(unseen.cards, unseen.length, roll(random_state ^ first + index, MAX_SEED)[1])
        overwrite(worlds[index], view[0])
        imagine(worlds[index], unseen.cards)
        play_moves(worlds[index], plan)
