"""A small network that says what a plan is worth. benchmarks/train_heuristic.py trains one for each game."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, new_box, record_type
from solistats.engine.compiled.intrinsics import add_rows, scratch
from solistats.engine.players.planners.one_pack.features import FEATURES, features_of
from solistats.engine.players.planners.one_pack.plans import turned_card
from solistats.engine.rules.chance import roll
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search

HIDDEN = 32
SCALE = 1000  # the weights are in thousandths

NETWORK = record_type(
    is_used=np.bool_,
    plan_nodes=np.int64,
    direct=(np.int32, FEATURES),
    inner=(np.int32, (FEATURES, HIDDEN)),
    bias=(np.int32, HIDDEN),
    outer=(np.int32, HIDDEN),
    # Only in training: the state of the dice, and how many plans are on the list.
    luck=np.int64,
    listed=np.int64,
)
# In training, each plan that was weighed. `part` is 1 for the first of a choice, plus 2 for the one taken.
WEIGHED = record_type(features=(np.int8, FEATURES), part=np.int8)
NOT_TRAINING = np.zeros(0, WEIGHED)

_SUMS = record_type(direct=(np.int32, (1,)), hidden=(np.int32, HIDDEN))
_FILE = "networks.json"

# The states searched for a choice of plan: in earnest, and when playing out a guess at the unseen cards.
_PLAN_NODES = {
    "klondike-draw1": (200, 50),
    "klondike-draw3": (280, 100),
    "vegas-draw1": (1000, 200),
    "vegas-draw3": (1000, 300),
    "whitehead-one-pass": (160, 60),
    "yukon": (2500, 200),
    "northwest-territory": (400, 200),
}


def _building(rules: Rules) -> tuple[str, ...]:
    return rules.build, rules.unit, rules.gap, rules.deal


def network_name(rules: Rules) -> str | None:
    """Which network plays by these rules, if one was trained on a game that is near enough."""
    game = _building(rules)
    if rules.is_classic and game == ("opposite-colour", "run", "king", "face-down"):
        if rules.passes is None:
            return f"klondike-draw{1 if rules.draw == 1 else 3}"
        if (rules.draw, rules.passes) in ((1, 1), (3, 3)):
            return f"vegas-draw{rules.draw}"
    for name in ("yukon", "northwest-territory"):
        if (*game, rules.layout) == (*_building(like := find_variant(name)), like.layout):
            return name
    is_whitehead = rules.is_classic and game == ("same-colour", "same-suit", "any", "open")
    return "whitehead-one-pass" if is_whitehead and (rules.draw, rules.passes) == (1, 1) else None


@cache
def network_for(rules: Rules, hurried: bool = False) -> Box:
    box = new_box(NETWORK)
    if name := network_name(rules):
        box["is_used"], box["plan_nodes"] = True, _PLAN_NODES[name][hurried]
        for part, numbers in json.loads(files(__package__).joinpath(_FILE).read_bytes())[name].items():
            box[part] = numbers
    return box


@helper
def best_by_network(network: Record, search: Search, undrawn: int, weighed: np.ndarray) -> int:
    """Of the plans that turn a card, and of the rest too while there is a new card to draw."""
    best, most, first, taken = NO_NODE, 0.0, network.listed, network.listed
    for index in range(search.tally.nodes):
        if undrawn or turned_card(search.layout, search.nodes[index]):
            features = features_of(search.layout, search.nodes[index], undrawn)
            value = network_worth(network, features)
            if len(weighed):
                value += _note(network, features, weighed)
            if best == NO_NODE or value > most:
                best, most, taken = index, value, network.listed - 1
    if network.listed > first + 1:
        weighed[first].part += 1
        weighed[taken].part += 2
    else:
        network.listed = first
    return best


@inlined
def network_worth(network: Record, features: tuple[int, ...]) -> float:
    """In whole numbers, which add up the same on any processor and in any order."""
    sums, outer = scratch(_SUMS), 0
    sums.direct[0] = 0
    for unit in range(HIDDEN):
        sums.hidden[unit] = network.bias[unit]
    add_rows(sums.direct, features, network.direct)
    add_rows(sums.hidden, features, network.inner)
    for unit in range(HIDDEN):
        outer += max(sums.hidden[unit], 0) * network.outer[unit]
    return (sums.direct[0] + outer / SCALE) / SCALE


@helper
def _note(network: Record, features: tuple[int, ...], weighed: np.ndarray) -> float:
    """List a plan, and return the Gumbel noise that makes the choice a draw from the softmax."""
    entry = weighed[network.listed]
    network.listed, entry.part = network.listed + 1, 0
    for place in range(FEATURES):
        entry.features[place] = features[place]
    network.luck, chance = roll(network.luck, 1 << 30)
    return -np.log(-np.log((chance + 0.5) / (1 << 30)))
