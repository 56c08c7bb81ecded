"""The arrays that a search of columns works in."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import helper
from solistats.engine.compiled.intrinsics import as_named
from solistats.engine.referee.position import Position
from solistats.engine.solvers.columns.costs import ColumnWeights
from solistats.engine.solvers.columns.search import FRONTIER, NODE, Search
from solistats.engine.solvers.columns.stacks import STACK, Stacks, clear_stacks
from solistats.engine.solvers.columns.state import MOST_WORDS, key_words
from solistats.engine.solvers.common.key_set import KeySet, clear_keys, key_set_sizes
from solistats.engine.solvers.common.memory import ArraySizes, allocate

Memory: TypeAlias = tuple[np.ndarray, ...]

_MOST_NODES, _MOST_WORDS, _MOST_STACKS = 2**24 - 1, 100_000_000, 2**22 - 1  # to stay within 1.5 GiB
_SPARE_STACKS = 10_000


def search_sizes(nodes: int) -> ArraySizes:
    nodes = min(nodes, _MOST_NODES)
    words, stacks = min(nodes * MOST_WORDS, _MOST_WORDS), min(4 * nodes + _SPARE_STACKS, _MOST_STACKS)
    records: ArraySizes = [(nodes, NODE), (stacks, STACK), (1, FRONTIER)]
    return key_set_sizes(nodes, words) + key_set_sizes(stacks, stacks) + records


def new_memory(node_limit: int) -> Memory:
    return allocate(search_sizes(node_limit))


@helper
def empty_search(memory: Memory, start: Position, costs: np.ndarray, nodes: int) -> Search:
    """Ready the memory for a new search from `start`, of at most so many nodes."""
    stacks = Stacks(KeySet(memory[3], memory[4], memory[5]), memory[7], start, as_named(ColumnWeights, costs))
    search = Search(stacks, KeySet(memory[0], memory[1], memory[2]), memory[6], memory[8][0])
    clear_stacks(stacks)
    clear_keys(search.known, key_words(start), min(nodes, len(search.nodes)))
    return search
