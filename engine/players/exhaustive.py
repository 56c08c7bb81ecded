"""The player that knows every card, and searches until it has a win or a proof that there is none."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from solistats.engine.families import solver_class
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.memory import enough_memory
from solistats.engine.solvers.solver import Solver

_LARGE_SEARCH = 2_000_000  # after so many nodes, the memory goes back to the system


@dataclass
class Exhaustive(Player):
    name = "exhaustive"
    version = "6"
    description = (
        "Knows every card. Ends in won, unwinnable or, at --node-limit, unknown. "
        'With optimize="moves" or "score", and an effort, it looks for the best line.'
    )
    sees_hidden = True

    def solver(self, rules: Rules) -> Solver:
        """The solver for these rules. Only the last is kept, since it holds the search's memory."""
        kind = solver_class(rules)
        kept: Any = vars(self).get("memory")
        if type(kept) is not kind:
            self.drop_memory()
            needed = (
                f"a node limit of {self.node_limit:,} takes up to {self.memory_needed(rules) >> 20:,} MiB"
            )
            with enough_memory(f"close other programs, or search less, as {needed}"):
                kept = vars(self)["memory"] = kind(self.node_limit)
        return kept

    def play(self, game: Moment) -> Attempt:
        line, is_unwinnable, nodes = self.solver(game.rules).solve(game)
        self.trim_memory(nodes)
        return Attempt(line, "unwinnable" if is_unwinnable else "unknown", nodes)

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        solver = self.solver(rules)
        if not hasattr(solver, "solve_all"):  # which solves a whole batch in one compiled call
            return super().play_all(rules, games, attempts, patience)
        attempts["nodes"] = 0
        solver.solve_all(rules, games, attempts, patience)
        self.trim_memory(attempts["nodes"].max())

    def warm_up(self, rules: Rules) -> None:
        Player.warm_up(Exhaustive(node_limit=1), rules)

    def trim_memory(self, nodes: int) -> None:
        if nodes > _LARGE_SEARCH:
            self.drop_memory()

    def nodes_so_far(self) -> int:
        solver = vars(self).get("memory")
        return solver.nodes_so_far() if solver else 0

    def memory_needed(self, rules: Rules) -> int:
        return solver_class(rules).memory_needed(self.node_limit)
