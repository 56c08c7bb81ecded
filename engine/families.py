"""The families of games. This is the one place that names each, and says which code serves it.

The code is named by text, and imported when it is first wanted, so a run loads only its own family.
"""

from collections.abc import Callable
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.solver import Solver


class Family(NamedTuple):
    has: Callable[[Rules], bool]
    solver: str
    planner: str


FAMILIES = (
    Family(lambda rules: rules.is_small, "one_pack.solver:OnePack", "one_pack.planner:OnePackPlanner"),
    Family(lambda rules: rules.goal == "chain", "chain.solver:Chain", "clearing.planner:ClearingPlanner"),
    Family(lambda rules: rules.goal == "pairs", "pairs.solver:Pairs", "clearing.planner:ClearingPlanner"),
    Family(lambda rules: True, "columns.solver:Columns", "columns.planner:ColumnPlanner"),
)


def family_of(rules: Rules) -> Family:
    return next(family for family in FAMILIES if family.has(rules))


@lru_cache(maxsize=16)
def solver_class(rules: Rules) -> type[Solver]:
    """Raises InputError if the solver's arguments do not cover these rules."""
    solver = resolve_name(f"solistats.engine.solvers.{family_of(rules).solver}")
    solver.check_rules(rules)
    return solver


def planner_class(rules: Rules) -> Any:
    return resolve_name(f"solistats.engine.players.planners.{family_of(rules).planner}")
