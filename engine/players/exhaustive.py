"""The player that knows every card, and searches until it has a win or a proof that there is none."""

from dataclasses import dataclass
from functools import cached_property

from solistats.engine.compiled import Box, kernel
from solistats.engine.game.moment import Moment, empty_line, moves_of
from solistats.engine.lines.tidy import drop_needless_hops, write_line
from solistats.engine.players.player import Attempt, Player
from solistats.engine.search.best_first import UNWINNABLE
from solistats.engine.search.loose import LOOSE_NODES
from solistats.engine.search.memory import Memory, bytes_for, enough_memory, reserve_memory, search_in
from solistats.engine.search.solve import most_relaxed_nodes, solve

_LARGE_SEARCH = 2_000_000  # after so many nodes, the memory goes back to the system


@kernel
def _solve_for_line(
    exact: Memory, relaxed: Memory, loose: Memory, game: Box, node_limit: int, line: Box
) -> tuple[int, int]:
    search = search_in(exact)
    verdict, nodes = solve(search, search_in(relaxed), search_in(loose), game[0], node_limit)
    write_line(search, search.tally.best, game[0], line[0], False)
    while drop_needless_hops(game[0], line[0]):
        pass
    return verdict, nodes


@dataclass
class Exhaustive(Player):
    name = "exhaustive"
    version = "2"
    description = (
        "Knows every card. Ends in won, unwinnable or, at --node-limit, unknown. "
        'With optimize="moves" or "score", and an effort, it looks for the best line.'
    )
    sees_hidden = True

    @cached_property
    def memory(self) -> tuple[Memory, ...]:
        sizes = self.node_limit, most_relaxed_nodes(self.node_limit), LOOSE_NODES
        needed = f"a node limit of {self.node_limit:,} takes up to {self.memory_needed() >> 20:,} MiB"
        with enough_memory(f"close other programs, or search less, as {needed}"):
            return tuple(reserve_memory(nodes, is_solver=True) for nodes in sizes)

    def play(self, game: Moment) -> Attempt:
        line = empty_line()
        exact, relaxed, loose = self.memory
        verdict, nodes = _solve_for_line(exact, relaxed, loose, game.box, self.node_limit, line)
        self.trim_memory(nodes)
        return Attempt(moves_of(line), "unwinnable" if verdict == UNWINNABLE else "unknown", nodes)

    def trim_memory(self, nodes: int) -> None:
        if nodes > _LARGE_SEARCH:
            self.drop_memory()

    def nodes_so_far(self) -> int:
        return sum(tally["nodes"].item() for _, tally, *_ in vars(self).get("memory", ()))

    def memory_needed(self) -> int:
        relaxed = most_relaxed_nodes(self.node_limit)
        shared = bytes_for(self.node_limit - relaxed) + bytes_for(relaxed)
        return max(bytes_for(self.node_limit), shared) + bytes_for(LOOSE_NODES)
