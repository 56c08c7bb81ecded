"""`montecarlo`, the strong fair player. It compares its best plans on guesses at the unseen cards."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from solistats.engine.players.planners.planner import NO_BUDGET
from solistats.engine.players.planners.race import best_plan
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import LONGEST_LINE, MOVE, Move
from solistats.engine.rules.cards import NO_CARD
from solistats.engine.rules.rules import Rules


@dataclass
class MonteCarlo(Player):
    name = "montecarlo"
    version = "7"
    takes_strategy = True
    description = (
        "Fair and strong. Tries its plans in guesses at the unseen cards; more samples are stronger."
    )

    samples: int = 120
    seed: int = 0

    most_states = NO_BUDGET  # for one game or one piece of advice; whoever asks for advice may lower it
    states_searched = 0

    def play(self, game: Moment) -> Attempt:
        line: list[Move] = []
        before = self.states_searched
        while not game.won and (plan := self.plan(game.as_seen(), self.states_searched - before)):
            if len(line) + len(plan) > LONGEST_LINE:
                break
            line, game = line + plan, game.after(plan)
        return Attempt(np.array(line, MOVE))

    def next_moves(self, view: Moment) -> list[Move]:
        """The moves to make until a new card shows. A stock with no unknown card counts as seen."""
        view = view.after([])
        if NO_CARD not in view.board.stock:
            view.position.talon_seen = view.position.talon_size
        return [] if view.won else self.plan(view)

    def warm_up(self, rules: Rules) -> None:
        Player.warm_up(replace(self, samples=1), rules)

    def plan(self, view: Moment, states_spent: int = 0) -> list[Move]:
        """The plan that wins the race, with so many of `most_states` already spent."""
        planner = self.planner(view.rules)
        planner.states_searched, planner.most_states = states_spent, self.most_states
        planner.effort = self.samples / MonteCarlo.samples
        plan = best_plan(planner, view, ceil(self.samples * planner.worlds_a_sample), self.seed)
        self.states_searched += planner.states_searched - states_spent
        return plan
