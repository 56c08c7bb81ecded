"""The searcher for Spider, and every game of columns that is not small. See docs/solver-columns.md."""

import numpy as np

from solistats.engine.compiled import Box, helper, kernel, new_box
from solistats.engine.compiled.intrinsics import as_named, copy_of, scratch
from solistats.engine.game.moment import Moment, empty_line, moves_of
from solistats.engine.game.moves import (
    ANYWHERE,
    DRAW,
    LINE,
    LONGEST_LINE,
    RECYCLE,
    Line,
    Move,
    append,
    move_to,
)
from solistats.engine.game.playing import play
from solistats.engine.game.position import CELL, HOME, TALON, Position
from solistats.engine.game.rules import Rules
from solistats.engine.searchers.column_costs import COLUMN_STYLES, Costs, column_style
from solistats.engine.searchers.column_search import FRONTIER, NODE, Search, run_search
from solistats.engine.searchers.column_stacks import STACK, Stacks, clear_stacks
from solistats.engine.searchers.column_state import (
    DEAL,
    MOST_WORDS,
    STATE,
    State,
    key_words,
    make_step,
    parts_of,
    pile_count,
    read_key,
    read_start,
    step_of,
)
from solistats.engine.searchers.column_steps import UNUSUAL
from solistats.engine.searchers.key_set import KeySet, clear_keys, key_count, key_set_bytes, new_key_set
from solistats.engine.searchers.searcher import Found, Searcher

_MOST_NODES, _MOST_WORDS, _MOST_STACKS = 2**24 - 1, 100_000_000, 2**22 - 1  # to stay within 1.5 GiB
_SPARE_STACKS = 10_000


@kernel
def _search(
    arrays: tuple[np.ndarray, ...], frontier: Box, costs: np.ndarray, game: Box, line: Box
) -> tuple[bool, int]:
    """Whether the game is proved lost, and the nodes. It writes the line to the most cards home."""
    stacks = Stacks(KeySet(arrays[0], arrays[1], arrays[2]), arrays[3], game[0], as_named(Costs, costs))
    search = Search(stacks, KeySet(arrays[4], arrays[5], arrays[6]), arrays[7], frontier[0])
    clear_stacks(stacks)
    clear_keys(search.known, key_words(game[0]), len(search.nodes))
    run_search(search)
    _write_line(search, line[0])
    return frontier[0].is_complete and frontier[0].most_home < game[0].rules.to_win, key_count(search.known)


@helper
def _write_line(search: Search, line: Line) -> None:
    """It stops short if it would be too long, and is then no win."""
    start, path, index, length = search.stacks.start, scratch(LINE), search.frontier.best, 0
    while index:
        path.moves[length % LONGEST_LINE], index, length = index, search.nodes[index].parent, length + 1
    position, real, kept = copy_of(start), scratch(STATE), scratch(STATE)
    read_start(search.stacks, real)
    line.length = 0
    while length and line.length + 2 * start.talon_size + 2 < LONGEST_LINE:
        length -= 1
        node = search.nodes[path.moves[length % LONGEST_LINE]]
        read_key(start, search.known, node.parent, kept)
        step = node.step & ~UNUSUAL
        source, target, amount = parts_of(step)
        while source == TALON != target and not start.rules.reserve and position.waste != amount:
            _play(position, DRAW if position.waste < position.talon_size else RECYCLE, line)
        source = _real_pile(start, real, kept, source, -1)
        target = _real_pile(start, real, kept, target, source)
        card = make_step(search.stacks, real, step_of(source, target, amount, step >> 18))
        named = _as_named(start, source) if start.rules.has_copies else ANYWHERE
        _play(position, DRAW if step == DEAL else move_to(card, _as_named(start, target), named), line)


@helper
def _play(position: Position, move: Move, line: Line) -> None:
    play(position, move)
    append(line, move)


@helper
def _real_pile(start: Position, real: State, kept: State, pile: int, other: int) -> int:
    """Where a pile of the sorted position lies at the table. It is not the other."""
    if pile >= HOME or (real.piles[pile] == kept.piles[pile] and pile != other):
        return pile
    place = 0 if pile < start.rules.columns else start.rules.piles
    while real.piles[place] != kept.piles[pile] or place == other:
        place += 1
    return place


@helper
def _as_named(start: Position, pile: int) -> int:
    return CELL if start.rules.piles <= pile < pile_count(start) else pile


def _sizes(node_limit: int) -> tuple[int, int, int]:
    """Nodes, words of their keys, and stacks."""
    nodes = min(node_limit, _MOST_NODES)
    return nodes, min(nodes * MOST_WORDS, _MOST_WORDS), min(4 * nodes + _SPARE_STACKS, _MOST_STACKS)


class Columns(Searcher):
    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        nodes, words, stacks = _sizes(node_limit)
        self._known = new_key_set(nodes, words)
        self._arrays = (
            *new_key_set(stacks, stacks),
            np.empty(stacks, STACK),
            *self._known,
            np.empty(nodes, NODE),
        )
        self._frontier, self._line = new_box(FRONTIER), empty_line()
        self.costs = {style: np.array(costs) for style, costs in COLUMN_STYLES.items()}

    @staticmethod
    def serves(rules: Rules) -> bool:
        return not (rules.is_small or rules.clears)

    @staticmethod
    def memory_needed(node_limit: int) -> int:
        nodes, words, stacks = _sizes(node_limit)
        records = nodes * NODE.itemsize + stacks * STACK.itemsize + FRONTIER.itemsize
        return key_set_bytes(nodes, words) + key_set_bytes(stacks, stacks) + records

    def solve(self, game: Moment) -> Found:
        costs = self.costs[column_style(game.rules)]
        is_unwinnable, nodes = _search(self._arrays, self._frontier, costs, game.box, self._line)
        return Found(moves_of(self._line).copy(), is_unwinnable, nodes)

    def nodes_so_far(self) -> int:
        return int(key_count(KeySet(*self._known)))
