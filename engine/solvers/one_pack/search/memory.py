"""The memory that a search works in. It is reserved once, and touched only as the search grows."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Box, helper, inlined, new_box
from solistats.engine.solvers.one_pack.search.costs import STYLES
from solistats.engine.solvers.one_pack.search.layout import LAYOUT
from solistats.engine.solvers.one_pack.search.records import (
    FEWEST_SLOTS,
    NODE,
    SIMILAR_COUNTERS,
    TALLY,
    Search,
)


@helper
def is_crowded(nodes: int, slots: int) -> bool:
    return 8 * nodes > 5 * slots


@helper
def grown(slots: int) -> int:
    """Small tables grow in longer strides, to be rebuilt less often."""
    return 4 * slots if slots < 1 << 21 else 2 * slots


def slots_for(nodes: int) -> int:
    slots = FEWEST_SLOTS
    while is_crowded(nodes, slots):
        slots = grown(slots)
    return slots


def bytes_for(nodes: int) -> int:
    return nodes * NODE.itemsize + slots_for(nodes) * 8


Memory: TypeAlias = tuple[Box, Box, np.ndarray, np.ndarray, np.ndarray]  # a Search, as Python holds it


@inlined
def search_in(memory: Memory) -> Search:
    layout, tally, nodes, slots, counters = memory
    return Search(layout[0], tally[0], nodes, slots, counters)


def new_memory(nodes: int, is_solver: bool = False) -> Memory:
    layout = new_box(LAYOUT)
    layout["costs"], layout["is_solver"] = list(STYLES.values()), is_solver
    return (
        layout,
        new_box(TALLY),
        np.empty(nodes, NODE),
        np.empty(slots_for(nodes), np.int64),
        np.empty(SIMILAR_COUNTERS, np.int32),
    )
