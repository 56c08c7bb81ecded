"""The player that knows every card, and searches until it has a win or a proof that there is none."""

from dataclasses import dataclass
from functools import cached_property

from solistats.engine.compiled import kernel
from solistats.engine.errors import InputError
from solistats.engine.game.game import Game, empty_line, moves_of
from solistats.engine.game.moves import Line
from solistats.engine.game.position import Position
from solistats.engine.players.player import Attempt, Player
from solistats.engine.solver.memory import Search, bytes_for, new_search
from solistats.engine.solver.search import UNWINNABLE
from solistats.engine.solver.solve import most_relaxed_nodes, solve
from solistats.engine.solver.tidy import write_line

_LARGE_SEARCH = 2_000_000  # after so many nodes, the memory goes back to the system


@kernel
def _solve_for_line(
    exact: Search, relaxed: Search, position: Position, node_limit: int, line: Line
) -> tuple[int, int]:
    verdict, nodes = solve(exact, relaxed, position, node_limit)
    write_line(exact, exact.tally.best, position, line)
    return verdict, nodes


@dataclass
class Exhaustive(Player):
    name = "exhaustive"
    description = "Knows every card. Ends in won, unwinnable or, at --node-limit, unknown."
    sees_hidden = True

    @cached_property
    def searches(self) -> tuple[Search, Search]:
        try:
            return new_search(self.node_limit), new_search(most_relaxed_nodes(self.node_limit))
        except MemoryError:
            raise InputError(
                f"a node limit of {self.node_limit:,} needs {self.memory_needed() / 2**30:.0f} GiB of memory"
            ) from None

    def play(self, game: Game) -> Attempt:
        line = empty_line()
        verdict, nodes = _solve_for_line(*self.searches, game.position, self.node_limit, line)
        if nodes > _LARGE_SEARCH:
            del self.searches
        return Attempt(moves_of(line), "unwinnable" if verdict == UNWINNABLE else "unknown", nodes)

    def memory_needed(self) -> int:
        relaxed = most_relaxed_nodes(self.node_limit)
        return max(bytes_for(self.node_limit), bytes_for(self.node_limit - relaxed) + bytes_for(relaxed))
