"""Choosing a planner's tuned numbers from a TOML file, by the rules of the game.

Each table of such a file has a `when`, which gives the values that some fields of `Rules` must have. There,
`passes = "plentiful"` stands for unlimited passes, or so many that they need not be saved.
"""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from solistats.engine.players.planners.fair import PLENTIFUL_PASSES
from solistats.engine.rules.rules import Rules


def has_plentiful_passes(rules: Rules) -> bool:
    return rules.passes is None or rules.passes >= PLENTIFUL_PASSES


@cache
def tuned_for(file: str, rules: Rules) -> dict[str, Any]:
    """The first table that fits the rules, with its `name`; or an empty one. `file` is under this folder."""
    for name, table in _tables(file).items():
        if all(_rule(rules, key) == value for key, value in table["when"].items()):
            return table | {"name": name}
    return {}


@cache
def _tables(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / file).read_text(encoding="utf-8"))


def _rule(rules: Rules, key: str) -> Any:
    """A rule's value as TOML spells it, with lists for tuples."""
    if key == "passes" and has_plentiful_passes(rules):
        return "plentiful"
    return json.loads(json.dumps(getattr(rules, key)))
