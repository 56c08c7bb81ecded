"""What a plan is worth: by a small network where one has been trained, and otherwise by fixed weights.

A network adds a weighted sum of the features to the output of one hidden layer. Fixed weights use the same
record, with no hidden layer and only the first few features. benchmarks/train_heuristic.py trains networks.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, new_box, record_type
from solistats.engine.compiled.intrinsics import add_rows, scratch
from solistats.engine.players.planners.one_pack.features import FEATURES, features_of
from solistats.engine.players.planners.one_pack.plans import Counts, basic_counts, summary_of
from solistats.engine.solvers.one_pack.search.layout import Layout

NETWORKS_FILE = Path(__file__).with_name("networks.json")
WEIGHTS, HIDDEN = len(Counts._fields), 32
SCALE = 1000  # a trained network's numbers are in thousandths

NETWORK = record_type(
    is_trained=np.bool_,
    direct=(np.int32, FEATURES),
    inner=(np.int32, (FEATURES, HIDDEN)),
    bias=(np.int32, HIDDEN),
    outer=(np.int32, HIDDEN),
)
_SUMS = record_type(direct=(np.int32, (1,)), hidden=(np.int32, HIDDEN))


def new_network(tuned: dict[str, Any]) -> Box:
    """The network, or the fixed weights, that a table of networks.toml or weights.toml describes."""
    if "weights" not in tuned:
        return _trained_network(tuned["name"])
    network = new_box(NETWORK)
    network["direct"][0, :WEIGHTS] = Counts(**tuned["weights"])
    return network


@cache
def _trained_network(name: str) -> Box:
    network = new_box(NETWORK)
    network["is_trained"] = True
    for part, numbers in json.loads(NETWORKS_FILE.read_bytes())[name].items():
        network[part] = numbers
    return network


@helper
def worth(network: Record, layout: Layout, plan: Record, undrawn: int) -> float:
    """How good the position after a plan looks. `undrawn` is how many stock cards have not been seen."""
    if network.is_trained:
        return network_output(network, features_of(layout, plan, undrawn))
    counts, total = basic_counts(layout, plan, summary_of(layout, plan)), 0
    for place in range(WEIGHTS):
        total += network.direct[place] * counts[place]
    return total


@inlined
def network_output(network: Record, features: tuple[int, ...]) -> float:
    """Run the network. It sums whole numbers, so that every processor gives the same result."""
    sums, outer = scratch(_SUMS), 0
    sums.direct[0] = 0
    for unit in range(HIDDEN):
        sums.hidden[unit] = network.bias[unit]
    add_rows(sums.direct, features, network.direct)
    add_rows(sums.hidden, features, network.inner)
    for unit in range(HIDDEN):
        outer += max(sums.hidden[unit], 0) * network.outer[unit]
    return (sums.direct[0] + outer / SCALE) / SCALE
