"""The queue that the solvers share, run as plain Python."""

import random

import numpy as np

from solistats.engine.compiled import new_box, record_type
from solistats.engine.solvers.common.bucket_queue import NO_NODE, clear_queue, pop, push, queue_type


def test_the_queue_gives_the_cheapest_node_and_of_those_the_latest():
    rng, queue, nodes = (
        random.Random(0),
        new_box(queue_type(20))[0],
        np.zeros(200, record_type(next=np.int32)),
    )
    for _ in range(5):  # each round starts with the last one's nodes still in the buckets
        clear_queue(queue)
        waiting = {}
        for index in range(len(nodes)):
            if rng.random() < 0.55:
                push(queue, nodes, index, cost := rng.randrange(25))
                waiting[index] = min(cost, 19)
            else:
                expected = min(waiting, key=lambda each: (waiting[each], -each), default=NO_NODE)
                assert pop(queue, nodes) == expected
                assert queue.cheapest == waiting.pop(expected, 20)
