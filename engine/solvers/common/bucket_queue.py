"""A priority queue of nodes with small integer costs. Among equals, the one pushed last comes first.

Each cost has a *bucket*: a list of nodes, linked by their `next` fields.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type

NO_NODE = -1


def queue_type(buckets: int) -> np.dtype:
    # No bucket below `cheapest` holds a node. Those from `used` up are cleared only when they are needed.
    return record_type(cheapest=np.int64, used=np.int64, heads=(np.int32, buckets))


@helper
def clear_queue(queue: Record) -> None:
    queue.cheapest, queue.used = len(queue.heads), 0


@inlined
def push(queue: Record, nodes: np.ndarray, index: int, cost: int) -> None:
    """Queue a node at a cost of 0 or more. Costs that are too high share the last bucket."""
    cost = min(cost, len(queue.heads) - 1)
    if cost >= queue.used:
        for bucket in range(queue.used, cost + 1):
            queue.heads[bucket] = NO_NODE
        queue.used = cost + 1
    nodes[index].next, queue.heads[cost] = queue.heads[cost], index
    queue.cheapest = min(queue.cheapest, cost)


@inlined
def pop(queue: Record, nodes: np.ndarray) -> int:
    """Remove the cheapest node and return it, or NO_NODE. `queue.cheapest` is left at that node's cost."""
    for cost in range(queue.cheapest, queue.used):
        index = queue.heads[cost]
        if index != NO_NODE:
            queue.heads[cost], queue.cheapest = nodes[index].next, cost
            return index
    queue.cheapest = len(queue.heads)
    return NO_NODE
