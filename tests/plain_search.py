"""The plain search, for any rules: best-first over the referee's own moves, with nothing pruned.

It is slow, and too simple to be wrong, so the tests check the fast solvers against it.
"""

import numpy as np

from solistats.engine.compiled import Box, Record, helper, kernel, record_type
from solistats.engine.compiled.intrinsics import copy_of, overwrite, scratch
from solistats.engine.referee.legal_moves import list_legal_moves
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import LINE, LONGEST_LINE, MOVE, Line, Move
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import Position, cards_face_down, goes_on
from solistats.engine.referee.position_keys import KEY, MOST_WORDS, key_words, write_key
from solistats.engine.solvers.common.key_set import (
    FULL,
    KeySet,
    clear_keys,
    key_count,
    key_set_sizes,
    number_for,
)
from solistats.engine.solvers.common.memory import allocate
from solistats.engine.solvers.solver import Found

_NODE = record_type(parent=np.int32, move=MOVE, depth=np.int32, next=np.int32)  # the next in its queue
_NO_NODE = -1
_COSTS = 4096
_FRONTIER = record_type(
    queues=(np.int32, _COSTS),  # by cost; the latest comes first
    cheapest=np.int64,
    best=np.int64,  # the node with most cards home
    most_home=np.int64,
    is_complete=np.bool_,  # no position has been dropped
)
_MOST_NODES, _MOST_WORDS = 12_000_000, 2**27  # to stay within 1.5 GiB


@kernel
def _search(
    arrays: tuple[np.ndarray, ...], nodes: np.ndarray, words: int, game: Box, line: Box
) -> tuple[bool, int]:
    """Whether the game is proved lost, and the nodes. It writes the line to the most cards home."""
    known, start, frontier = KeySet(arrays[0], arrays[1], arrays[2]), game[0], scratch(_FRONTIER)
    clear_keys(known, words, len(nodes))
    for cost in range(_COSTS):
        frontier.queues[cost] = _NO_NODE
    frontier.cheapest, frontier.most_home, frontier.is_complete = _COSTS, -1, True
    _visit(known, nodes, frontier, start, _NO_NODE, 0)
    position, after, moves, last = copy_of(start), copy_of(start), scratch(LINE), 0
    while frontier.cheapest < _COSTS and frontier.most_home < start.rules.to_win and frontier.is_complete:
        index = frontier.queues[frontier.cheapest]
        if index == _NO_NODE:
            frontier.cheapest += 1
            continue
        frontier.queues[frontier.cheapest] = nodes[index].next
        _go_to(nodes, index, last, start, position, moves)
        last = index
        list_legal_moves(position, moves)
        for move in moves.moves[: moves.length]:
            overwrite(after, position)
            play(after, move)
            _visit(known, nodes, frontier, after, index, move)
    _write_path(nodes, frontier.best, line[0])
    return frontier.is_complete and frontier.most_home < start.rules.to_win, key_count(known)


@helper
def _visit(
    known: KeySet, nodes: np.ndarray, frontier: Record, position: Position, parent: int, move: Move
) -> None:
    key, depth = scratch(KEY), 0 if parent == _NO_NODE else nodes[parent].depth + 1
    write_key(position, key)
    new = key_count(known)
    index = FULL if depth > LONGEST_LINE else number_for(known, key.words)
    frontier.is_complete &= index != FULL
    if index != new:
        return
    node, cost = nodes[index], min(_COSTS - 1, 4 * _disorder(position) + depth // 2)
    node.parent, node.move, node.depth, node.next = parent, move, depth, frontier.queues[cost]
    frontier.queues[cost], frontier.cheapest = index, min(frontier.cheapest, cost)
    if position.home > frontier.most_home:
        frontier.best, frontier.most_home = index, position.home


@helper
def _go_to(nodes: np.ndarray, index: int, last: int, start: Position, position: Position, path: Line) -> None:
    """Make `position`, which is the last node's, this node's."""
    if index and nodes[index].parent == last:
        play(position, nodes[index].move)
        return
    overwrite(position, start)
    _write_path(nodes, index, path)
    for move in path.moves[: path.length]:
        play(position, move)


@helper
def _write_path(nodes: np.ndarray, index: int, path: Line) -> None:
    path.length = nodes[index].depth
    while index:
        path.moves[nodes[index].depth - 1] = nodes[index].move
        index = nodes[index].parent


@helper
def _disorder(position: Position) -> int:
    """Only the order of the search depends on this."""
    rules = position.rules
    total = 2 * (rules.to_win - position.home) + cards_face_down(position)
    for column in range(rules.columns):
        for row in range(1, position.heights[column]):
            card, under = position.rows[row, column], position.rows[row - 1, column]
            total += (
                2 - goes_on(position, card, under, rules.build) - goes_on(position, card, under, rules.unit)
            )
    return total + 2 * position.talon_size * (rules.build != 0)


def _sizes(node_limit: int) -> tuple[int, int]:
    return min(node_limit, _MOST_NODES), min(node_limit * MOST_WORDS, _MOST_WORDS)


class Plain:
    def __init__(self, node_limit: int) -> None:
        self.node_limit = node_limit
        nodes, words = _sizes(node_limit)
        self._known, self._nodes = allocate(key_set_sizes(nodes, words)), np.empty(nodes, _NODE)

    def solve(self, game: Moment) -> Found:
        line = empty_line()
        is_unwinnable, nodes = _search(self._known, self._nodes, key_words(game.rules), game.box, line)
        return Found(moves_of(line), is_unwinnable, nodes)
