"""The searcher for Klondike, FreeCell and their kin. `search/` finds its verdict, and `lines/` its moves."""

from solistats.engine.compiled import Box, kernel
from solistats.engine.game.moment import Moment, empty_line, moves_of
from solistats.engine.game.rules import Rules
from solistats.engine.lines.tidy import drop_needless_hops, write_line
from solistats.engine.search.best_first import UNWINNABLE
from solistats.engine.search.loose import LOOSE_NODES
from solistats.engine.search.memory import Memory, bytes_for, new_memory, search_in
from solistats.engine.search.solve import most_relaxed_nodes, solve
from solistats.engine.searchers.searcher import Found, Searcher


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


class OnePack(Searcher):
    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        sizes = node_limit, most_relaxed_nodes(node_limit), LOOSE_NODES
        self.exact, self.relaxed, self.loose = (new_memory(nodes, is_solver=True) for nodes in sizes)

    @staticmethod
    def serves(rules: Rules) -> bool:
        return rules.is_small

    @staticmethod
    def memory_needed(node_limit: int) -> int:
        relaxed = most_relaxed_nodes(node_limit)
        shared = bytes_for(node_limit - relaxed) + bytes_for(relaxed)
        return max(bytes_for(node_limit), shared) + bytes_for(LOOSE_NODES)

    def solve(self, game: Moment) -> Found:
        line = empty_line()
        verdict, nodes = _solve_for_line(
            self.exact, self.relaxed, self.loose, game.box, self.node_limit, line
        )
        return Found(moves_of(line), verdict == UNWINNABLE, nodes)

    def nodes_so_far(self) -> int:
        return sum(tally["nodes"].item() for _, tally, *_ in (self.exact, self.relaxed, self.loose))
