"""A race between plans. All face the same *worlds*, each a guess at the unseen cards, until one is left."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.planners.fair import luck_from, play_fairly
from solistats.engine.players.planners.one_pack.planner import plan_quickly
from solistats.engine.players.planners.one_pack.weights import Weights
from solistats.engine.referee.moves import LINE
from solistats.engine.referee.position import POSITION, Position
from solistats.engine.referee.unseen import UNSEEN_CARDS, imagine, list_unseen
from solistats.engine.rules.chance import shuffle
from solistats.engine.solvers.one_pack.search.best_first import UNKNOWN, WON, advance
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.solve import begin_exactly

ENTRANTS = 8
WIN = 1000  # the points for a world that is won
WORLD_NODES = 2500

ENTRANT = record_type(
    after=POSITION,
    plan=np.int64,
    turned=np.int64,
    is_out=np.bool_,
    points=np.int64,  # a head start for the plan's worth, and then what each world gave
    last_points=np.int64,
    squares=(np.int64, ENTRANTS),  # by rival: the sum of the squared differences in each world
)

_LAP = 4  # worlds between two looks at the field
_LONGEST_ODDS = 3 * WIN // 2  # a plan that starts so far behind does not run
_HARDEST_WIN = 900  # a player who cannot see is less likely to find a win that is hard to find
_UNDECIDED = 600


class Style(NamedTuple):
    weights: Weights
    plays_out: bool  # worlds are played out fairly, and not solved
    cards_count: bool  # each card home is worth having, as in Vegas
    worlds: int  # the most in one race
    head_start: int  # points for a unit of the network's worth
    seed: int
    most_states: int  # after so many, the head starts decide


class Trial(NamedTuple):
    """What it takes to try a plan in a world."""

    search: Search
    network: Record
    not_training: np.ndarray
    style: Style


@helper
def race(trial: Trial, view: Position, entrants: np.ndarray) -> int:
    """The winner's place among the entrants."""
    unseen, style = scratch(UNSEEN_CARDS), trial.style
    list_unseen(view, unseen)
    luck, leader = luck_from(view, style.seed), _leader(entrants)
    for entrant in entrants:
        entrant.is_out = entrant.points < entrants[leader].points - _LONGEST_ODDS
        for rival in range(ENTRANTS):
            entrant.squares[rival] = 0
    for worlds in range(style.worlds):
        if worlds % _LAP == 0 and _thin_out(entrants, worlds) < 2:
            break
        if trial.search.tally.searched >= style.most_states:
            break
        luck = shuffle(unseen.cards, unseen.length, luck)
        for entrant in entrants:
            entrant.last_points = 0 if entrant.is_out else _points_in_world(trial, entrant.after, unseen)
            entrant.points += entrant.last_points
        for entrant in entrants:
            for rival in range(len(entrants)):
                entrant.squares[rival] += (entrant.last_points - entrants[rival].last_points) ** 2
    return _leader(entrants)


@helper
def _leader(entrants: np.ndarray) -> int:
    leader = -1
    for place in range(len(entrants)):
        if not entrants[place].is_out and (leader < 0 or entrants[place].points > entrants[leader].points):
            leader = place
    return leader


@helper
def _thin_out(entrants: np.ndarray, worlds: int) -> int:
    """Drop each plan that is unlikely to be better than the leader by 1% of a win. Returns how many stay."""
    leader, staying = _leader(entrants), 0
    for place in range(len(entrants) if worlds else 0):
        behind = entrants[leader].points - entrants[place].points + worlds * WIN // 100
        if place != leader and behind * behind > 3 * (entrants[place].squares[leader] + WIN * WIN // 8):
            entrants[place].is_out = True
    for entrant in entrants:
        staying += not entrant.is_out
    return staying


@helper
def _points_in_world(trial: Trial, after: Position, unseen: Record) -> int:
    world, search, style = copy_of(after), trial.search, trial.style
    imagine(world, unseen.cards)
    if style.plays_out:
        line = scratch(LINE)
        line.length = 0
        home = play_fairly(
            plan_quickly, (search, style.weights, trial.network, trial.not_training, 0, 0), world, line
        )
        return WIN * home // 52 if style.cards_count or home == 52 else 0
    begin_exactly(search, world, 0)
    verdict = advance(search, WORLD_NODES, None)
    if verdict == WON:
        return WIN - (WIN - _HARDEST_WIN) * search.tally.nodes // WORLD_NODES
    return _UNDECIDED if verdict == UNKNOWN else 0
