"""The memory that a search works in. It is reserved once, and touched only as the search grows."""

from typing import NamedTuple, TypeAlias

import numpy as np

from solistats.engine.compiled import Box, Record, helper, new_box, pasted, record_type
from solistats.engine.solver.layout import LAYOUT

NODE = record_type(
    linked=np.int64,
    high=np.int64,
    low=np.int64,
    reach=np.int32,  # what this visit adds to the state's earlier ones
    covered=np.int32,  # on a state's first node, the reach of all its visits; else 0
    parent=np.int32,
    next=np.int32,  # in the frontier's bucket
)
NO_NODE = -1

PRIORITIES = 1024
MOST_CELLS = 1 << 19
FEWEST_SLOTS = 1 << 11

TALLY = record_type(
    nodes=np.int64,
    room=np.int64,  # how many nodes there may be
    overflowed=np.bool_,  # a state was dropped for want of room, so the search proves nothing
    spent=np.int64,  # by the loose game on all its questions, forgotten nodes included
    slots=np.int64,  # how many are in use
    expanding=np.int64,
    best=np.int64,  # the node with most cards home
    best_home=np.int64,
    first_priority=np.int64,
    buckets=(np.int32, PRIORITIES),
)


class Search(NamedTuple):
    layout: Record
    tally: Record
    nodes: np.ndarray
    slots: np.ndarray  # the hash table
    cells: np.ndarray  # how many states share their unmoved column cards and foundations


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


@pasted
def search_in(memory: Memory) -> Search:
    layout, tally, nodes, slots, cells = memory
    return Search(layout[0], tally[0], nodes, slots, cells)


def reserve_memory(nodes: int) -> Memory:
    return (
        new_box(LAYOUT),
        new_box(TALLY),
        np.empty(nodes, NODE),
        np.empty(slots_for(nodes), np.int64),
        np.empty(MOST_CELLS, np.int32),
    )
