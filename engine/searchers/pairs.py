"""The searcher for Pyramid, and every other game whose cards leave in pairs."""

from solistats.engine.game.moment import Moment, empty_line, moves_of
from solistats.engine.game.rules import Rules
from solistats.engine.searchers.pairs_memo import memo_bytes, new_memo, nodes_in
from solistats.engine.searchers.pairs_search import clear_most
from solistats.engine.searchers.searcher import Found, Searcher

_MOST_KEYS = 30_000_000  # to stay within 1.5 GiB


class Pairs(Searcher):
    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        self._memo, self._line = new_memo(min(node_limit, _MOST_KEYS)), empty_line()

    @staticmethod
    def serves(rules: Rules) -> bool:
        return rules.goal == "pairs"

    @staticmethod
    def memory_needed(node_limit: int) -> int:
        return memo_bytes(min(node_limit, _MOST_KEYS))

    def solve(self, game: Moment) -> Found:
        is_complete = clear_most(self._memo, self.node_limit, game.box, True, self._line)
        line = moves_of(self._line).copy()
        return Found(line, is_complete and not game.after(line).won, nodes_in(self._memo))

    def nodes_so_far(self) -> int:
        return nodes_in(self._memo)
