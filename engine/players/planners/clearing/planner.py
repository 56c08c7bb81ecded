"""Fair play in the clearing games. It plans up to each new card, and searches for a win once all are seen."""

from functools import cached_property

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box, record_type
from solistats.engine.compiled.intrinsics import as_named, count, scratch
from solistats.engine.families import solver_class
from solistats.engine.players.planners.clearing.plans import (
    MOST_STEPS,
    SKETCH,
    draw_sketch,
    find_steps,
    in_reach,
)
from solistats.engine.players.planners.clearing.weights import (
    ClearingWeights,
    clearing_weights,
    clearing_worth,
)
from solistats.engine.players.planners.fair import luck_from, play_fairly
from solistats.engine.players.planners.planner import FamilyPlanner
from solistats.engine.players.planners.rollouts import play_in_world
from solistats.engine.referee.legality import is_legal
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, RECYCLE, Line, append
from solistats.engine.referee.position import LARGE_POSITION, Position
from solistats.engine.rules.cards import KING, PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.solver import Solver

_ENTRANTS = 4
_ALL_CARDS = 0.3  # their points in a race
_PATIENCE = 4  # recycles, after which no move is put off, or the wait might never end
_CASUAL_NOISE, _GLANCE_NOISE = 30, 8  # times the sum of the weights' sizes
_CASUAL_SIGHT = 0.7  # of the tableau
_NEVER = -1  # a sight at which not even an empty tableau is handed over
_QUICK_NODES, _MOST_NODES = 20_000, 1_000_000
_TAKEN = -(1 << 62)

_MANNER = record_type(
    weights=(np.int64, len(ClearingWeights._fields)),
    noise=np.int64,
    seed=np.int64,
    sight=np.int64,  # with every card seen, a solver takes over a tableau of at most so many
    steps=np.int64,  # the most in one look
    hands_over=np.bool_,  # at the last look
    searched=np.int64,
)


@helper
def _weigh_steps(view: Position, manner: Record, sketch: Record) -> bool:
    """Says whether it found them all. It finds none in a position that it hands over."""
    draw_sketch(view, sketch)
    is_last_run = not (sketch.pairs or view.rules.reserve or view.talon_size)
    manner.hands_over = not (sketch.blanks or is_last_run) and count(sketch.tableau) <= manner.sight
    if manner.hands_over:
        return False
    is_whole = find_steps(sketch, manner.steps)
    luck = luck_from(view, manner.seed) if manner.noise else 0
    for index in range(sketch.size if sketch.size > 1 else 0):
        step = sketch.steps[index]
        step.worth = clearing_worth(as_named(ClearingWeights, manner.weights), sketch, step)
        if manner.noise:
            luck, whim = roll(luck, manner.noise)
            step.worth += whim
        if sketch.pairs and step.left & sketch.to_clear and in_reach(sketch, step) & sketch.of_rank[KING]:
            step.worth = _TAKEN  # no king is worth keeping
    if sketch.size > 1 and (view.recycles >= _PATIENCE or not _turn_of_stock(view, sketch)):
        sketch.steps[0].worth = _TAKEN
    manner.searched += sketch.size
    return is_whole


@helper
def _turn_of_stock(view: Position, sketch: Record) -> int:
    """A draw or a recycle, or 0 if it could bring nothing."""
    talon = sketch.waste | sketch.stock
    wanted = sketch.blanks if sketch.pairs else talon
    for rank in range(KING):
        wanted |= sketch.mates[rank] if sketch.of_rank[rank] & sketch.steps[0].free else 0
    if view.recycles == view.rules.max_recycles:
        talon = sketch.stock
    turn = DRAW if sketch.stock else RECYCLE
    return turn if wanted & talon and is_legal(view, turn) else 0


@helper
def _take_best(view: Position, sketch: Record, is_whole: bool, line: Line) -> bool:
    """Write the best plan that has not been taken. False if there is none."""
    best = 0
    for index in range(sketch.size):
        best = index if sketch.steps[index].worth > sketch.steps[best].worth else best
    if sketch.steps[best].worth == _TAKEN:
        return False
    end = _end_of_plan(sketch, best, is_whole)
    for index in range(sketch.size):
        if _end_of_plan(sketch, index, is_whole) == end:
            sketch.steps[index].worth = _TAKEN
    step = sketch.steps[end]
    line.length = step.moves
    for index in range(step.moves - 1, -1, -1):
        line.moves[index], step = step.move, sketch.steps[step.before]
    step = sketch.steps[end]
    if end == 0 and _turn_of_stock(view, sketch):
        append(line, _turn_of_stock(view, sketch))
    elif is_whole and not step.shows and step.left & sketch.to_clear and sketch.stock & sketch.blanks:
        append(line, DRAW)
    return line.length > 0


@helper
def _end_of_plan(sketch: Record, index: int, is_whole: bool) -> int:
    """A plan stops at a new card, and after one move if the look was cut short."""
    while not is_whole and sketch.steps[index].moves > 1:
        index = sketch.steps[index].before
    return sketch.steps[index].shows if sketch.steps[index].shows else index


@helper
def _plan(view: Position, manner: Record, line: Line) -> bool:
    sketch = scratch(SKETCH)
    is_whole = _weigh_steps(view, manner, sketch)
    return not manner.hands_over and _take_best(view, sketch, is_whole, line)


@kernel
def _play(manner: Box, game: Box, line: Box) -> None:
    play_fairly(_plan, manner[0], game[0], line[0])


@kernel
def _list_plans(manner: Box, view: Box, lines: np.ndarray) -> int:
    sketch, found = scratch(SKETCH), 0
    is_whole = _weigh_steps(view[0], manner[0], sketch)
    while (
        found < len(lines)
        and not manner[0].hands_over
        and _take_best(view[0], sketch, is_whole, lines[found])
    ):
        found += 1
    return found


@kernel
def _play_out(
    manner: Box, view: Box, plan: np.ndarray, seed: int, first: int, ends: np.ndarray, handed_over: np.ndarray
) -> None:
    for index in range(len(ends)):
        manner[0].hands_over = False
        play_in_world(_plan, manner[0], view[0], plan, seed, first + index, ends[index])
        handed_over[index] = manner[0].hands_over


class ClearingPlanner(FamilyPlanner):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.weights = clearing_weights(rules)
        self._weights_size = int(np.abs(self.weights).sum())
        ends_in_search = rules.goal == "pairs" and rules.passes != 1
        self.worlds_a_sample = 0.25 if ends_in_search else 2
        self._solvers: dict[int, Solver] = {}

    def play(self, game: Moment) -> np.ndarray:
        return self._play(game, self._manner(), _QUICK_NODES if self.rules.has_stock else _MOST_NODES)

    def play_casually(self, game: Moment, seed: int) -> np.ndarray:
        noise = _CASUAL_NOISE * self._weights_size
        sight = round(_CASUAL_SIGHT * sum(self.rules.columns))
        return self._play(game, self._manner(sight, noise, seed), _QUICK_NODES)

    def glance(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        noise, line = _GLANCE_NOISE * self._weights_size, self._lines[:1]
        manner = self._manner(PACK, noise, seed, min(MOST_STEPS, positions // 4))
        found = _list_plans(manner, view.box, line)
        if manner["hands_over"].item():
            view.box["talon_seen"], manner["sight"] = view.box["talon_size"], _NEVER
            if len(win := self._win(view, positions)):
                return win, False
            found = _list_plans(manner, view.box, line)
        return moves_of(line)[: None if found else 0], found > 0

    def plans(self, view: Moment, is_hurried: bool) -> list[np.ndarray]:
        manner = self._manner()
        found = _list_plans(manner, view.box, self._lines)
        if manner["hands_over"].item():
            return [line] if len(line := self._finish(view, _MOST_NODES)) else []
        return [moves_of(self._lines[index:]).copy() for index in range(found)]

    def play_out(self, view: Moment, plan: np.ndarray, seed: int, worlds: range) -> np.ndarray:
        manner, ends = self._manner(), np.empty(len(worlds), LARGE_POSITION)
        handed_over = np.empty(len(worlds), bool)
        _play_out(manner, view.box, plan, seed, worlds.start, ends, handed_over)
        self.states_searched += manner["searched"].item()
        home = ends["home"].astype(int)
        for index in np.flatnonzero(handed_over):
            is_won = len(self._win(Moment(self.rules, ends[index : index + 1]), _QUICK_NODES))
            home[index] = self.rules.cards_to_win if is_won else 0
        shares = home / self.rules.cards_to_win
        return (shares == 1) + _ALL_CARDS * shares

    @cached_property
    def _lines(self) -> np.ndarray:
        return np.empty(_ENTRANTS, empty_line().dtype)

    def _manner(self, sight: int = PACK, noise: int = 0, seed: int = 0, steps: int = MOST_STEPS) -> Box:
        manner = new_box(_MANNER)
        manner[0] = self.weights, noise, seed, sight, steps, False, 0
        return manner

    def _play(self, game: Moment, manner: Box, nodes: int) -> np.ndarray:
        line = empty_line()
        _play(manner, game.box, line)
        if not manner["hands_over"].item():
            return moves_of(line)
        return np.concatenate([moves_of(line), self._finish(game.after(moves_of(line)).as_seen(), nodes)])

    def _finish(self, view: Moment, nodes: int) -> np.ndarray:
        """With every card seen: a win, or else what planning can clear."""
        view = view.after([])
        view.position.talon_seen = view.position.talon_size
        return win if len(win := self._win(view, nodes)) else self._play(view, self._manner(sight=_NEVER), 0)

    def _win(self, view: Moment, nodes: int) -> np.ndarray:
        """No moves, if none is found."""
        if nodes not in self._solvers:
            self._solvers[nodes] = solver_class(self.rules)(nodes)
        line, is_unwinnable, searched = self._solvers[nodes].solve(view)
        self.states_searched += searched
        return line if not is_unwinnable and view.after(line).won else line[:0]
