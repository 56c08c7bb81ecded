"""A search in progress: its nodes, its running totals, and the arrays that it works in."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, record_type
from solistats.engine.solvers.common.bucket_queue import NO_NODE as NO_NODE
from solistats.engine.solvers.common.bucket_queue import queue_type

NODE = record_type(
    linked=np.int64,
    high=np.int64,
    low=np.int64,
    reach=np.int64,  # the talon cards in reach that no earlier visit to the state had
    covered=np.int64,  # on a state's first node, the reach of all its visits; else 0
    parent=np.int32,
    next=np.int32,  # in the queue
)

SIMILAR_COUNTERS = 1 << 19
SMALL_COUNTERS = 1 << 12
MOST_WAITING = 32
FEWEST_SLOTS = 1 << 11

TALLY = record_type(
    nodes=np.int64,
    room=np.int64,  # how many nodes there may be
    overflowed=np.bool_,  # a state was dropped for want of room, so the search proves nothing
    spent=np.int64,  # the nodes of all searches of the loose game, forgotten ones included
    searched=np.int64,  # the nodes of earlier searches in this memory
    slots=np.int64,  # how many of the hash table's slots are in use
    expanding=np.int64,  # the node whose moves are being tried
    inherited=np.int64,  # the cost that it passes on
    best=np.int64,  # the node with most cards home
    best_home=np.int64,
    waiting=np.int64,  # how many visits are noted and not yet made
    visits=(np.int64, (MOST_WAITING, 5)),  # each a state, its reach and its hash
    queue=queue_type(1024),
    parts=(np.int32, (3, SMALL_COUNTERS)),  # see inherited.py
    trust=(np.int8, SMALL_COUNTERS),  # see lost.py
)


class Search(NamedTuple):
    layout: Record
    tally: Record
    nodes: np.ndarray
    slots: np.ndarray  # the hash table
    counters: np.ndarray  # counts of similar states: those with the same unmoved column cards and foundations
