"""Each built-in player's lines, and the solver's state totals, on fixed deals, pinned to its version.

Stored rows are extended only by the version that made them, so a change of play needs a new version. Raise the
player's `version`, and add its digests to released/lines.json. Never change those that are there.
"""

import hashlib
import json
from pathlib import Path

import pytest

from solistats.engine import replay
from solistats.engine.players.registry import BUILT_IN

RELEASED = Path(__file__).parents[1] / "released"
RULE_SETS = {
    "klondike": {},
    "klondike, draw 1": {"draw": 1},
    "klondike, draw 1, one pass": {"draw": 1, "passes": 1},
    "klondike, no worry-back": {"worry_back": False},
    "whitehead, one pass": {"variant": "whitehead", "passes": 1},
}
ON_KLONDIKES_LAYOUT = {*RULE_SETS, "whitehead", "vegas", "saratoga", "trigon", "thumb-and-pouch", "smokey"}


def pinned(file, name):
    return json.loads((RELEASED / file).read_text())[name][BUILT_IN[name].version]


def played(name, label):
    """A label that is not one of RULE_SETS is a variant."""
    deals = 2 if name == "montecarlo" else 25 if label in ON_KLONDIKES_LAYOUT else 6
    player, rules = name.replace("carlo", "carlo(samples=8)"), RULE_SETS.get(label, {"variant": label})
    return [replay(seed, player=player, node_limit=20_000, **rules) for seed in range(3, 3 + deals)]


def digest(name, label):
    return hashlib.sha256(json.dumps([each.line for each in played(name, label)]).encode()).hexdigest()[:12]


def states(label):
    return sum(each.as_dict()["nodes"] for each in played("exhaustive", label))


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_player_plays_as_its_version_did(name):
    digests = pinned("lines.json", name)
    assert len(digests) >= 25 and {label: digest(name, label) for label in digests} == digests


def test_the_solver_meets_as_many_states_as_its_version_did():
    totals = pinned("states.json", "exhaustive")
    assert len(totals) >= 25 and {label: states(label) for label in totals} == totals
