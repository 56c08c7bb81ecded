"""Fair play in Klondike, FreeCell and their kin: take the best-looking way to turn the next card."""

from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, record_type
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.players.planners.fair import (
    attempt_fairly,
    look_through_stock,
    play_fairly,
    random_state_for,
)
from solistats.engine.players.planners.one_pack.network import (
    KNOWN_WEIGHTS,
    check_network,
    features_for,
    new_network,
    worth,
)
from solistats.engine.players.planners.one_pack.plans import search_plans, turned_card, write_plan
from solistats.engine.players.planners.planner import WORLDS_A_SAMPLE, Plan, Planner
from solistats.engine.players.planners.strategy import Number, Strategy, has_plentiful_passes
from solistats.engine.referee.attempts import LOST, UNKNOWN, WON, Attempt, attempt_each, one_attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import LINE, Line, append
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.chance import roll
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.freecell.search import QuickSearch, suits_quick_search
from solistats.engine.solvers.one_pack.lines.tidy import write_line
from solistats.engine.solvers.one_pack.search.best_first import advance
from solistats.engine.solvers.one_pack.search.memory import Memory, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.solve import begin_exactly

_NOISE = 150  # the most that `casual` adds to a plan's worth
_TURNS_A_CARD = 1 << 30  # by the fixed weights, any plan that turns a card beats any that does not

# For a race
_MOST_PLANS, _MOST_ALIKE = 8, 4  # in all, and that turn the same card
_MOST_RACE_NODES = 200_000  # to find any plan at all, or a win
_WORLD_NODES, _WORLD_ROOM = 2500, 3000  # to solve one world
_HARDEST_WIN = 0.9  # points for a win that took all of _WORLD_NODES, as a fair player may well miss it
_UNDECIDED = 0.6  # points for a world that the solver could not decide
_CANDIDATE = record_type(node=np.int64, turned=np.int64, worth=np.float64, line=LINE)


@helper
def _plan(view: Position, tools: tuple[Search, Record, int, int, int], line: Line) -> bool:
    """Write the best plan that turns a card or draws an unseen one. False if these moves end the game."""
    search, network, nodes, noise, seed = tools
    if look_through_stock(view, line):
        return True
    random_state = random_state_for(view, seed) if noise else 0
    undrawn = search_plans(search, view, nodes)
    best, most = NO_NODE, 0.0
    for index in range(search.tally.nodes if search.layout.unseen else 0):
        turns = turned_card(search.layout, search.nodes[index]) != 0
        if turns or undrawn:
            random_state, error = roll(random_state, noise + 1)
            value = worth(network, search.layout, search.nodes[index], undrawn) + error
            value += _TURNS_A_CARD * (turns and not network.is_trained)
            if best == NO_NODE or value > most:
                best, most = index, value
    return write_plan(search, best, view, undrawn, line)


@kernel
def _play(
    memory: Memory,
    network: Box,
    nodes: int,
    noise: int,
    seed: int,
    games: np.ndarray,
    attempts: np.ndarray,
    patience: int,
) -> None:
    tools = search_in(memory), network[0], nodes, noise, seed
    attempt_each(attempt_fairly, (_plan, tools), games, attempts, patience)


@helper
def _play_with_all_seen(search: Search, game: Position, line: Line) -> tuple[int, int]:
    """Play a deal with no face-down cards: look through the stock, then search for a win.

    This compiles far sooner than playing by plans.
    """
    view, plan = copy_of(game), scratch(LINE)
    look_through_stock(view, line)
    for move in line.moves[: line.length]:
        play(view, move)
    begin_exactly(search, view, 0)
    advance(search, len(search.nodes) + 1, None)
    plan.length = 0
    write_line(search, search.tally.best, view, plan, True)
    for move in plan.moves[: plan.length]:
        append(line, move)
    return LOST, 0


@kernel
def _play_openly(memory: Memory, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
    attempt_each(_play_with_all_seen, search_in(memory), games, attempts, patience)


@kernel
def _look_ahead(
    layout: Box,
    tally: Box,
    nodes: np.ndarray,
    slots: np.ndarray,
    counters: np.ndarray,
    network: Box,
    plan_nodes: int,
    view: Box,
    line: Box,
) -> bool:
    """Plan for `amateur`. The memory comes as five arguments, as Numba is slow to recognise a tuple."""
    search = search_in((layout, tally, nodes, slots, counters))
    if _plan(view[0], (search, network[0], plan_nodes, 0, 0), line[0]):
        return True
    is_cut_short = search.tally.overflowed and search.tally.best_home < PACK
    if is_cut_short:
        write_plan(search, search.tally.expanding or search.tally.nodes - 1, view[0], 0, line[0])
    return is_cut_short


@kernel
def _list_plans(memory: Memory, network: Box, nodes: int, views: Box, candidates: np.ndarray) -> int:
    """Fill in the candidates for a race, and return how many there are."""
    search, view = search_in(memory), copy_of(views[0])
    candidates[0].worth = candidates[0].line.length = 0
    if look_through_stock(view, candidates[0].line):
        return 1
    undrawn, found = search_plans(search, view, nodes), 0
    for index in range(search.tally.nodes):
        turned = turned_card(search.layout, search.nodes[index])
        if turned or undrawn:
            value = worth(network[0], search.layout, search.nodes[index], undrawn)
            place = _place_to_fill(candidates, found, turned)
            if place == found or value > candidates[place].worth:
                found, candidate = max(found, place + 1), candidates[place]
                candidate.node, candidate.turned, candidate.worth = index, turned, value
    for place in range(max(found, 1)):
        write_plan(
            search, candidates[place].node if found else NO_NODE, view, undrawn, candidates[place].line
        )
    return found or int(candidates[0].line.length > 0)


@helper
def _place_to_fill(candidates: np.ndarray, found: int, turned: int) -> int:
    """The index in `candidates` for a plan that turns this card: a free one, or the weakest to replace."""
    alike, weakest, weakest_alike = 0, 0, 0
    for place in range(found):
        if candidates[place].worth < candidates[weakest].worth:
            weakest = place
        if candidates[place].turned == turned:
            if not alike or candidates[place].worth < candidates[weakest_alike].worth:
                weakest_alike = place
            alike += 1
    if alike == _MOST_ALIKE:
        return weakest_alike
    return found if found < len(candidates) else weakest


@kernel
def _solve_worlds(memory: Memory, worlds: np.ndarray, points: np.ndarray) -> None:
    search = search_in(memory)
    for index in range(len(worlds)):
        begin_exactly(search, worlds[index], 0)
        verdict = advance(search, _WORLD_NODES, None)
        for_a_win = 1 - (1 - _HARDEST_WIN) * search.tally.nodes / _WORLD_NODES
        points[index] = for_a_win if verdict == WON else _UNDECIDED * (verdict == UNKNOWN)


@kernel
def _play_worlds(memory: Memory, network: Box, nodes: int, worlds: np.ndarray) -> None:
    tools, line = (search_in(memory), network[0], nodes, 0, 0), scratch(LINE)
    for index in range(len(worlds)):
        play_fairly(_plan, tools, worlds[index], line)


class OnePackPlanner(Planner):
    """Rates plans by its strategy's network, or by fixed weights if that has none."""

    weights_mean = "The points that a plan earns for each thing after it. It takes the plan with the most."
    known_weights = KNOWN_WEIGHTS
    known_settings: ClassVar = {
        "nodes": Number("positions that heuristic searches for each choice of plan", 1, 10_000, 200),
        "training_nodes": Number("the most positions for a choice while it trains", 1, 1000, 200),
        "open_nodes": Number("with no stock or face-down card, the solver's limit; 0 to plan", 0, 4_000_000),
        "race_nodes": Number("positions that montecarlo searches, at 120 samples", 1, 100_000, 1000),
        "worlds_a_sample": WORLDS_A_SAMPLE,
        "head_start": Number(
            "the wins that a plan starts a race with, for each unit of its worth", 0, 100, 0.333
        ),
        "playout_nodes": Number("positions for a choice as a guess is played out; 0 to solve it", 0, 2000),
        "doubt": Number(
            "added to the variance of a lead in a race; more keeps plans in longer", 0, 100, 0.125
        ),
    }
    weights_for, check_network = staticmethod(features_for), staticmethod(check_network)

    needs_known_waste = True
    lap = 4

    def __init__(self, rules: Rules, noise_seed: int | None = None, strategy: Strategy | None = None) -> None:
        super().__init__(rules, noise_seed, strategy)
        self._search, self._network = self.strategy.search, new_network(self.strategy, rules)
        self.least_variance = self._search["doubt"]
        # A race that keeps plans in for longer can also tell smaller gains apart.
        self.least_gain = 0.01 / max(1, 8 * self.least_variance) ** 0.5
        sees_stock = has_plentiful_passes(rules) if rules.has_stock else self._search["open_nodes"] > 0
        self._sees_all = rules.deal == "open" and sees_stock
        self._quick_search = QuickSearch() if suits_quick_search(rules) else None

    def play(self, game: Moment) -> Attempt:
        return one_attempt(self.play_all, game.box)

    def play_all(self, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        noise = (0, 0) if self.noise_seed is None else (_NOISE, self.noise_seed)
        by_plans = partial(_play, self._memory, self._network, self._search["nodes"], *noise)
        if self._sees_all:
            _play_openly(self._memory, games, attempts, patience)
        elif self._quick_search:
            self._quick_search.play_first(by_plans, games, attempts, patience)
        else:
            by_plans(games, attempts, patience)

    def look_ahead(self, view: Moment, positions: int, seed: int) -> tuple[np.ndarray, bool]:
        memory, line = _with_room_for(positions, self._memory), empty_line()
        going_on = _look_ahead(*memory, self._network, self._search["nodes"], view.box, line)
        return moves_of(line), going_on

    def plans(self, view: Moment) -> list[Plan]:
        memory = _with_room_for(max(self.most_states, _WORLD_NODES), self._race_memory)
        candidates = np.ndarray(_MOST_PLANS, _CANDIDATE)
        nodes = max(self._search["nodes"], round(self._search["race_nodes"] * self.effort))
        found = _list_plans(memory, self._network, nodes, view.box, candidates)
        self._count_states()
        lines, head_starts = candidates["line"], self._search["head_start"] * candidates["worth"][:found]
        return [Plan(moves_of(lines[place:]), head_starts[place]) for place in range(found)]

    def play_out(self, view: Moment, worlds: np.ndarray) -> np.ndarray:
        memory, points = _with_room_for(_WORLD_ROOM, self._race_memory), np.empty(len(worlds))
        if self._search["playout_nodes"]:
            _play_worlds(memory, self._network, self._search["playout_nodes"], worlds)
            points[:] = worlds["home"] / PACK if self.rules.scoring == "vegas" else worlds["home"] == PACK
        else:
            _solve_worlds(memory, worlds, points)
        self._count_states()
        return points

    @cached_property
    def _memory(self) -> Memory:
        """The search memory. Its size limits the search for a win, or for any plan at all.

        Where runs move and there is a stock, a win is nearly always found soon or not at all.
        """
        rules, nodes = self.rules, 100_000
        if rules.has_stock and rules.unit in ("run", "same-suit") and not rules.cells:
            nodes = 10_000 if not self._sees_all else 3000 if rules.draw == 1 else nodes
        elif self._sees_all and not rules.has_stock:
            nodes = self._search["open_nodes"]
        return new_memory(nodes, is_solver=self._sees_all)

    @cached_property
    def _race_memory(self) -> Memory:
        return new_memory(_MOST_RACE_NODES)

    def _count_states(self) -> None:
        tally = self._race_memory[1]
        self.states_searched += tally["searched"].item() + tally["nodes"].item()
        tally["searched"] = tally["nodes"] = 0


def _with_room_for(most_nodes: int, memory: Memory) -> Memory:
    layout, tally, nodes, slots, counters = memory
    return layout, tally, nodes[:most_nodes], slots, counters
