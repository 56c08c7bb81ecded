"""What a plan is worth: by a small network where one has been trained, and otherwise by fixed weights.

A network adds a weighted sum of the features to the output of one hidden layer. Fixed weights use the same
record, with no hidden layer and only the first few features.
"""

import tomllib
from pathlib import Path

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, new_box, record_type
from solistats.engine.compiled.intrinsics import add_rows, scratch
from solistats.engine.errors import InputError, unknown_name
from solistats.engine.players.planners.one_pack.features import FEATURES, features_of
from solistats.engine.players.planners.one_pack.plans import Counts, basic_counts, summary_of
from solistats.engine.players.planners.strategy import Number, Strategy, declared
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.one_pack.search.layout import Layout

WEIGHTS, HIDDEN = len(Counts._fields), 32
SCALE = 1000  # a trained network's numbers are in thousandths
LARGEST = 100_000  # of any of its numbers, so that no sum overflows 32 bits

_BASIC = declared(Counts, -LARGEST, LARGEST)
_MORE = tomllib.loads(Path(__file__).with_name("features.toml").read_text(encoding="utf-8"))
KNOWN_WEIGHTS = _BASIC | {
    name: Number(meaning, -LARGEST, LARGEST) for part in _MORE.values() for name, meaning in part.items()
}

NETWORK = record_type(
    is_trained=np.bool_,
    direct=(np.int32, FEATURES),
    inner=(np.int32, (FEATURES, HIDDEN)),
    bias=(np.int32, HIDDEN),
    outer=(np.int32, HIDDEN),
)
_SUMS = record_type(direct=(np.int32, (1,)), hidden=(np.int32, HIDDEN))


def features_for(rules: Rules, has_network: bool = True) -> dict[str, Number]:
    """The features that `features_of` counts under these rules, in its order; or just the basic counts."""
    if not has_network:
        return _BASIC
    unused = _MORE["talon" if rules.unit == "group" else "groups"]
    return {name: each for name, each in KNOWN_WEIGHTS.items() if name not in unused}


def check_network(strategy: Strategy) -> None:
    if not strategy.network and (extra := [name for name in strategy.weights if name not in _BASIC]):
        raise InputError(f"the weight {extra[0]} counts only in a file that has a [network]")
    for name, row in strategy.network.items():
        if name not in ("bias", "output", *KNOWN_WEIGHTS):
            raise unknown_name("row of the network", name[:40], ["bias", "output", "a weight's name"])
        if not isinstance(row, list) or len(row) != HIDDEN:
            raise InputError(f"the network's {name} must be a list of {HIDDEN} numbers")
        for number in row:
            Number("", -LARGEST, LARGEST).checked(f"each number of the network's {name}", number)


def new_network(strategy: Strategy, rules: Rules) -> Box:
    """A strategy's weights, and its network if it has one, for compiled code."""
    network, names, zeros = new_box(NETWORK), features_for(rules), [0] * HIDDEN
    network["is_trained"] = bool(strategy.network)
    network["direct"] = [strategy.weights.get(name, 0) for name in names]
    network["inner"] = [strategy.network.get(name, zeros) for name in names]
    network["bias"], network["outer"] = (strategy.network.get(name, zeros) for name in ("bias", "output"))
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
