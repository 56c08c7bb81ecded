"""The strong fair player. It races its best few plans through guesses at the unseen cards."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from solistats.engine.compiled import Box, helper, kernel
from solistats.engine.compiled.intrinsics import copy_of, overwrite
from solistats.engine.players.planners.fair import look_through_stock, play_fairly
from solistats.engine.players.planners.families import planner_of
from solistats.engine.players.planners.one_pack.features import features_of
from solistats.engine.players.planners.one_pack.network import (
    NOT_TRAINING,
    network_for,
    network_name,
    network_worth,
)
from solistats.engine.players.planners.one_pack.plans import search_plans, turned_card, worth, write_plan
from solistats.engine.players.planners.one_pack.race import (
    ENTRANT,
    ENTRANTS,
    WIN,
    WORLD_NODES,
    Style,
    Trial,
    race,
)
from solistats.engine.players.planners.one_pack.weights import weights_for
from solistats.engine.players.planners.rollouts import best_plan
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import LONGEST_LINE, MOVE, Line, Move
from solistats.engine.referee.playing import play_moves
from solistats.engine.referee.position import Position
from solistats.engine.rules.cards import NO_CARD
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.one_pack.search.memory import Memory, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search

_USUAL_NODES = 1000
_MOST_NODES = 200_000  # to find any plan at all, or a win once every card is known
_MOST_ALIKE = 4  # entrants that turn the same card
_POINTS_A_WEIGHT = 15
_WORLDS_A_SAMPLE = {  # so that a game takes under half a second
    "vegas-draw1": 4,
    "vegas-draw3": 5,
    "klondike-draw3": 2,
    "klondike-draw1": 2,
    "whitehead-one-pass": 0.25,
}
_NO_BUDGET = 2**62


@helper
def _plan(view: Position, tools: tuple[Search, Trial, np.ndarray], line: Line) -> bool:
    search, trial, entrants = tools
    if look_through_stock(view, line):
        return True
    with_stand_ins = copy_of(view)
    stock_unseen = search_plans(search, with_stand_ins, _USUAL_NODES)
    entrants = entrants[: _shortlist(search, trial, view.talon_size - view.talon_seen, entrants)]
    for entrant in entrants:
        write_plan(search, entrant.plan, with_stand_ins, stock_unseen, line)
        overwrite(entrant.after, view)
        play_moves(entrant.after, line.moves[: line.length])
    plan = entrants[race(trial, view, entrants)].plan if len(entrants) else NO_NODE
    return write_plan(search, plan, with_stand_ins, stock_unseen, line)


@helper
def _shortlist(search: Search, trial: Trial, undrawn: int, entrants: np.ndarray) -> int:
    """Enter the plans worth most, but not too many that turn the same card. Returns how many."""
    entered, layout = 0, search.layout
    for index in range(search.tally.nodes):
        plan = search.nodes[index]
        turned = turned_card(layout, plan)
        if not (turned or undrawn):
            continue
        if trial.network.is_used:
            points = int(
                trial.style.head_start * network_worth(trial.network, features_of(layout, plan, undrawn))
            )
        else:
            points = _POINTS_A_WEIGHT * worth(trial.style.weights, layout, plan)
        alike, place, weakest = 0, -1, 0
        for other in range(entered):
            if entrants[other].points < entrants[weakest].points:
                weakest = other
            if entrants[other].turned == turned:
                alike += 1
                if place < 0 or entrants[other].points < entrants[place].points:
                    place = other
        if alike < _MOST_ALIKE:
            place = entered if entered < len(entrants) else weakest
        if place == entered or points > entrants[place].points:
            entered, entrant = max(entered, place + 1), entrants[place]
            entrant.plan, entrant.turned, entrant.points, entrant.is_out = index, turned, points, False
    return entered


@kernel
def _play(
    memories: tuple[Memory, Memory, np.ndarray],
    network: Box,
    not_training: np.ndarray,
    style: Style,
    one_plan: bool,
    game: Box,
    line: Box,
) -> int:
    """Returns the states that it searched."""
    search, trying = search_in(memories[0]), search_in(memories[1])
    search.tally.searched = search.tally.nodes = trying.tally.searched = trying.tally.nodes = 0
    tools = search, Trial(trying, network[0], not_training, style), memories[2]
    if one_plan:
        _plan(copy_of(game[0]), tools, line[0])
    else:
        play_fairly(_plan, tools, game[0], line[0])
    return search.tally.searched + search.tally.nodes + trying.tally.searched + trying.tally.nodes


@dataclass
class MonteCarlo(Player):
    name = "montecarlo"
    version = "3"
    description = (
        "Fair and strong. Tries its plans in guesses at the unseen cards; more samples are stronger."
    )

    samples: int = 120
    seed: int = 0

    most_states = _NO_BUDGET  # for one answer; whoever asks for advice may lower it
    states_searched = 0

    @cached_property
    def _memories(self) -> tuple[Memory, Memory, np.ndarray]:
        planning = new_memory(min(_MOST_NODES, max(self.most_states, WORLD_NODES)))
        return planning, new_memory(WORLD_NODES + 500), np.zeros(ENTRANTS, ENTRANT)

    def play(self, game: Moment) -> Attempt:
        if game.rules.is_small:
            return Attempt(self._moves(game, one_plan=False))
        line: list[Move] = []
        most_states = self.states_searched + self.most_states
        while not game.won and (plan := self._family_plan(game.as_seen(), most_states)):
            if len(line) + len(plan) > LONGEST_LINE:
                break
            line, game = line + plan, game.after(plan)
        return Attempt(np.array(line, MOVE))

    def next_moves(self, view: Moment) -> list[Move]:
        """One plan, for a position whose unknown cards are already blank. It may use all that is not."""
        view = view.after([])
        if NO_CARD not in view.board.stock:
            view.position.talon_seen = view.position.talon_size
        if view.rules.is_small:
            return self._moves(view, one_plan=True).tolist()
        return [] if view.won else self._family_plan(view, self.states_searched + self.most_states)

    def _family_plan(self, view: Moment, most_states: int) -> list[Move]:
        planner = planner_of(self, view.rules)
        planner.states_searched = self.states_searched
        plan = best_plan(planner, view, ceil(self.samples * planner.worlds_a_sample), self.seed, most_states)
        self.states_searched = planner.states_searched
        return plan

    def _moves(self, game: Moment, one_plan: bool) -> np.ndarray:
        line, network, style = empty_line(), network_for(game.rules, hurried=True), self._style(game.rules)
        self.states_searched += _play(self._memories, network, NOT_TRAINING, style, one_plan, game.box, line)
        return moves_of(line)

    def _style(self, rules: Rules) -> Style:
        """Solving a guess says nothing of a loss, and under a pass limit its wins need a seer."""
        name = network_name(rules)
        plays_out = rules.passes is not None and name is not None
        return Style(
            weights_for(rules),
            plays_out,
            cards_count=rules.scoring == "vegas",
            worlds=ceil(self.samples * _WORLDS_A_SAMPLE.get(name or "", 1)),
            head_start=WIN // 10 if plays_out else WIN // 3 if rules.draw == 1 else WIN // 5,
            seed=self.seed,
            most_states=self.most_states,
        )
