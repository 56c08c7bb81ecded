"""Fair play in the games of pairs and chains: plan up to each new card, and solve once all have been seen."""

from typing import ClassVar

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, new_box, record_type
from solistats.engine.compiled.intrinsics import as_named, count, scratch
from solistats.engine.families import solver_class
from solistats.engine.players.planners.clearing.plans import (
    MOST_NODES,
    SEARCH,
    begin_search,
    find_nodes,
    in_reach,
)
from solistats.engine.players.planners.clearing.weights import ClearingWeights, clearing_worth
from solistats.engine.players.planners.fair import play_fairly, random_state_for
from solistats.engine.players.planners.planner import WORLDS_A_SAMPLE, Plan, Planner
from solistats.engine.players.planners.strategy import Number, Strategy, declared
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.legality import is_legal
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import DRAW, LINE, RECYCLE, Line, append
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import KING, PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.solver import Solver

_MOST_PLANS = 4  # in a race
_ALL_CARDS = 0.3  # a world of pairs earns this times the share of its cards cleared, plus 1 for a win
_WIDE_MARGIN, _MOST_POINTS = 5, 0.65  # a chain's world earns or loses up to so much, by its margin in cards
_PATIENCE = 4  # after this many recycles it never draws while it can play, so that games end
_CASUAL_NOISE, _AMATEUR_NOISE = 30, 8  # times the sum of the weights' sizes
_CASUAL_SOLVES = 0.7  # `casual` looks for a win only once the tableau is down to this share of its cards
_NEVER = -1  # for `solves_from`
_QUICK_SOLVE, _FULL_SOLVE = 20_000, 1_000_000  # node limits for the solver
_TAKEN = -(1 << 62)  # the worth of a node that is not to be chosen

_SETTINGS = record_type(
    weights=(np.int64, len(ClearingWeights._fields)),
    noise=np.int64,  # the most that is added to a node's worth, at random
    seed=np.int64,
    solves_from=np.int64,  # once every card is seen, the solver takes over a tableau of at most so many cards
    nodes=np.int64,  # the most in one search
    hands_over=np.bool_,  # whether the last position was left to the solver
    searched=np.int64,
)


@helper
def _weigh_nodes(view: Position, settings: Record, search: Record) -> bool:
    """Search the view, and give each node its worth. Returns whether every position in reach was found.

    If it is time for the solver to take over, this only sets `hands_over`.
    """
    begin_search(view, search)
    is_last_run = not (search.pairs or view.rules.reserve or view.talon_size)
    settings.hands_over = not (search.blanks or is_last_run) and count(search.tableau) <= settings.solves_from
    if settings.hands_over:
        return False
    is_complete = find_nodes(search, settings.nodes)
    random_state = random_state_for(view, settings.seed) if settings.noise else 0
    for index in range(search.size if search.size > 1 else 0):
        node = search.nodes[index]
        node.worth = clearing_worth(as_named(ClearingWeights, settings.weights), search, node)
        if settings.noise:
            random_state, error = roll(random_state, settings.noise)
            node.worth += error
        if search.pairs and node.left & search.to_clear and in_reach(search, node) & search.of_rank[KING]:
            node.worth = _TAKEN  # no king is worth keeping
    if search.size > 1 and (view.recycles >= _PATIENCE or not _turn_of_stock(view, search)):
        search.nodes[0].worth = _TAKEN
    settings.searched += search.size
    return is_complete


@helper
def _turn_of_stock(view: Position, search: Record) -> int:
    """The next draw or recycle, or 0 if it is illegal or could bring up no useful card."""
    talon = search.waste | search.stock
    wanted = search.blanks if search.pairs else talon
    for rank in range(KING):
        wanted |= search.matches[rank] if search.of_rank[rank] & search.nodes[0].free else 0
    if view.recycles == view.rules.max_recycles:
        talon = search.stock
    turn = DRAW if search.stock else RECYCLE
    return turn if wanted & talon and is_legal(view, turn) else 0


@helper
def _best_node(search: Record) -> int:
    best = 0
    for index in range(search.size):
        best = index if search.nodes[index].worth > search.nodes[best].worth else best
    return best


@helper
def _take_best(view: Position, search: Record, is_complete: bool, line: Line) -> bool:
    """Write the best remaining plan into `line`, and strike it from the search. False if none is left."""
    best = _best_node(search)
    if search.nodes[best].worth == _TAKEN:
        return False
    end = _end_of_plan(search, best, is_complete)
    for index in range(search.size):
        if _end_of_plan(search, index, is_complete) == end:
            search.nodes[index].worth = _TAKEN
    node = search.nodes[end]
    line.length = node.moves
    for index in range(node.moves - 1, -1, -1):
        line.moves[index], node = node.move, search.nodes[node.before]
    node = search.nodes[end]
    if end == 0 and _turn_of_stock(view, search):
        append(line, _turn_of_stock(view, search))
    elif is_complete and not node.shows and node.left & search.to_clear and search.stock & search.blanks:
        append(line, DRAW)
    return line.length > 0


@helper
def _end_of_plan(search: Record, index: int, is_complete: bool) -> int:
    """The node where a plan for node `index` stops: at a new card, or one move in if `not is_complete`."""
    while not is_complete and search.nodes[index].moves > 1:
        index = search.nodes[index].before
    return search.nodes[index].shows if search.nodes[index].shows else index


@helper
def _plan(view: Position, settings: Record, line: Line) -> bool:
    search = scratch(SEARCH)
    is_complete = _weigh_nodes(view, settings, search)
    return not settings.hands_over and _take_best(view, search, is_complete, line)


@kernel
def _play(settings: Box, game: Box, line: Box) -> bool:
    """Play on in the game itself. Returns whether it stopped to hand over to the solver."""
    settings[0].hands_over = False
    play_fairly(_plan, settings[0], game[0], line[0])
    return settings[0].hands_over


@kernel
def _list_plans(settings: Box, view: Box, lines: np.ndarray, worths: np.ndarray) -> int:
    """Fill in the best plans and their worths, and return how many there are."""
    search, found = scratch(SEARCH), 0
    is_complete = _weigh_nodes(view[0], settings[0], search)
    while found < len(lines) and not settings[0].hands_over:
        worths[found] = search.nodes[_best_node(search)].worth
        if not _take_best(view[0], search, is_complete, lines[found]):
            break
        found += 1
    return found


@kernel
def _play_out(settings: Box, worlds: np.ndarray, handed_over: np.ndarray) -> None:
    line = scratch(LINE)
    for index in range(len(worlds)):
        settings[0].hands_over = False
        play_fairly(_plan, settings[0], worlds[index], line)
        handed_over[index] = settings[0].hands_over


class ClearingPlanner(Planner):
    weights_mean = "The points that a position earns for each thing. It heads for the one with the most."
    known_weights = declared(ClearingWeights, -20_000, 20_000)
    known_settings: ClassVar = {
        "worlds_a_sample": WORLDS_A_SAMPLE,
        "head_start": Number(
            "wins in a race for a lead in worth; 0 to give just the best plan 1", 0, 100, 0.02
        ),
    }

    def __init__(self, rules: Rules, noise_seed: int | None = None, strategy: Strategy | None = None) -> None:
        super().__init__(rules, noise_seed, strategy)
        self._unit_of_noise = int(np.abs(self.weights).sum())
        self._lines, self._worths = np.empty(_MOST_PLANS, LINE), np.empty(_MOST_PLANS, np.int64)
        self._solvers: dict[int, Solver] = {}  # by node limit

    def play(self, game: Moment) -> Attempt:
        settings, nodes = self._settings(), _QUICK_SOLVE if self.rules.has_stock else _FULL_SOLVE
        if self.noise_seed is not None:
            solves_from, nodes = round(_CASUAL_SOLVES * sum(self.rules.columns)), _QUICK_SOLVE
            settings = self._settings(solves_from, _CASUAL_NOISE, self.noise_seed)
        game, line = game.after([]), empty_line()
        if not _play(settings, game.box, line):
            return Attempt(moves_of(line))
        return Attempt(np.concatenate([moves_of(line), self._finish(game.as_seen(), nodes)]))

    def look_ahead(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        settings, line = self._settings(PACK, _AMATEUR_NOISE, seed, positions // 4), self._lines[:1]
        found = _list_plans(settings, view.box, line, self._worths)
        if settings["hands_over"].item():
            view.box["talon_seen"], settings["solves_from"] = view.box["talon_size"], _NEVER
            # With no stock the solver needs so few states that the full number would win too often.
            if len(win := self._winning_line(view, positions if view.rules.has_stock else positions // 2)):
                return win, False
            found = _list_plans(settings, view.box, line, self._worths)
        return moves_of(line)[: None if found else 0], found > 0

    def plans(self, view: Moment) -> list[Plan]:
        settings = self._settings()
        found = _list_plans(settings, view.box, self._lines, self._worths)
        if settings["hands_over"].item():
            return [Plan(line)] if len(line := self._finish(view, _FULL_SOLVE)) else []
        leads = (self._worths[:found] - self._worths[0]) / max(self._unit_of_noise, 1)
        scale = self.strategy.search["head_start"]
        head_starts = scale * leads if scale else np.arange(found) == 0
        return [Plan(moves_of(self._lines[place:]).copy(), head_starts[place]) for place in range(found)]

    def play_out(self, view: Moment, worlds: np.ndarray) -> np.ndarray:
        settings, handed_over = self._settings(), np.empty(len(worlds), bool)
        _play_out(settings, worlds, handed_over)
        self.states_searched += settings["searched"].item()
        shares = worlds["home"] / self.rules.cards_to_win
        for index in np.flatnonzero(handed_over):
            world = Moment(self.rules, worlds[index : index + 1])
            shares[index] = len(self._winning_line(world, _QUICK_SOLVE)) > 0
        if self.rules.goal == "pairs":
            return (shares == 1) + _ALL_CARDS * shares
        # A narrow win and a narrow loss differ mostly by luck, so margins tell plans apart in fewer worlds.
        spare = np.where(handed_over, 0, worlds["talon_size"] - worlds["waste"])
        margins = np.where(shares == 1, spare + 0.5, 0.5 + worlds["home"] - self.rules.cards_to_win)
        return _MOST_POINTS * margins / np.sqrt(margins**2 + _WIDE_MARGIN**2)

    def _settings(
        self, solves_from: int = PACK, noise: int = 0, seed: int = 0, nodes: int = MOST_NODES
    ) -> Box:
        settings, noise = new_box(_SETTINGS), noise * self._unit_of_noise
        settings[0] = self.weights, noise, seed, solves_from, min(nodes, MOST_NODES), False, 0
        return settings

    def _finish(self, view: Moment, nodes: int) -> np.ndarray:
        """The last moves, once every card is seen: the solver's win, or else what the plans can clear."""
        view, line = view.after([]), empty_line()
        view.position.talon_seen = view.position.talon_size
        if len(win := self._winning_line(view, nodes)):
            return win
        _play(self._settings(solves_from=_NEVER), view.box, line)
        return moves_of(line)

    def _winning_line(self, view: Moment, nodes: int) -> np.ndarray:
        """The solver's win, or an empty line if it finds none within so many nodes."""
        if nodes not in self._solvers:
            self._solvers[nodes] = solver_class(self.rules)(nodes)
        line, is_unwinnable, searched = self._solvers[nodes].solve(view)
        self.states_searched += searched
        return line if not is_unwinnable and view.after(line).won else line[:0]
