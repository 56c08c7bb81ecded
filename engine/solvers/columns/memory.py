"""The arrays that a search of columns works in."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import helper, new_box
from solistats.engine.compiled.intrinsics import as_named
from solistats.engine.referee.position import Position
from solistats.engine.solvers.columns.costs import Costs
from solistats.engine.solvers.columns.search import FRONTIER, NODE, Search
from solistats.engine.solvers.columns.stacks import STACK, Stacks, clear_stacks
from solistats.engine.solvers.columns.state import (
    MOST_WORDS,
    key_words,
)
from solistats.engine.solvers.common.key_set import KeySet, clear_keys, key_count, key_set_bytes, new_key_set

Memory: TypeAlias = tuple[np.ndarray, ...]

_MOST_NODES, _MOST_WORDS, _MOST_STACKS = 2**24 - 1, 100_000_000, 2**22 - 1  # to stay within 1.5 GiB
_SPARE_STACKS = 10_000


def _sizes(node_limit: int) -> tuple[int, int, int]:
    """Nodes, words of their keys, and stacks."""
    nodes = min(node_limit, _MOST_NODES)
    return nodes, min(nodes * MOST_WORDS, _MOST_WORDS), min(4 * nodes + _SPARE_STACKS, _MOST_STACKS)


def memory_bytes(node_limit: int) -> int:
    nodes, words, stacks = _sizes(node_limit)
    records = nodes * NODE.itemsize + stacks * STACK.itemsize + FRONTIER.itemsize
    return key_set_bytes(nodes, words) + key_set_bytes(stacks, stacks) + records


def new_memory(node_limit: int) -> Memory:
    nodes, words, stacks = _sizes(node_limit)
    records = np.empty(nodes, NODE), np.empty(stacks, STACK), new_box(FRONTIER)
    return *new_key_set(nodes, words), *new_key_set(stacks, stacks), *records


def nodes_in(memory: Memory) -> int:
    return int(key_count(KeySet(*memory[:3])))


@helper
def empty_search(memory: Memory, start: Position, costs: np.ndarray, nodes: int) -> Search:
    """With room for at most so many nodes."""
    stacks = Stacks(KeySet(memory[3], memory[4], memory[5]), memory[7], start, as_named(Costs, costs))
    search = Search(stacks, KeySet(memory[0], memory[1], memory[2]), memory[6], memory[8][0])
    clear_stacks(stacks)
    clear_keys(search.known, key_words(start), min(nodes, len(search.nodes)))
    return search
