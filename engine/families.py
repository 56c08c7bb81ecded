"""The families of games, and the solver, planner, features and drawing that each uses.

Classes are named as strings, and imported when first wanted, so a run loads only its own family's code.
"""

from collections.abc import Callable
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from solistats.engine.rules.rules import Rules


class Drawing(NamedTuple):
    """What sets a family's table apart. Its columns, cells and reserve are drawn from the rules."""

    home: Literal["foundations", "chain", "one pile"] = "foundations"  # where the cards that leave play lie
    shows_stock: bool = False  # the stock's top card lies face up
    fans_waste: bool = False  # three cards of the waste show, even at draw 1


class Family(NamedTuple):
    has: Callable[[Rules], bool]
    solver: str  # a class in solvers/
    planner: str  # a key of PLANNERS
    features: str  # which set of analysis/features/ describes its deals
    drawing: Drawing = Drawing()


# Each planner's folder in players/planners/, and its class.
PLANNERS = {"one_pack": "OnePackPlanner", "clearing": "ClearingPlanner", "columns": "ColumnPlanner"}

# A rule set belongs to the first family whose `has` returns true for it.
FAMILIES = {
    "Klondike and FreeCell": Family(
        lambda rules: rules.is_small,
        solver="one_pack.solver:OnePack",
        planner="one_pack",
        features="building",
        drawing=Drawing(fans_waste=True),
    ),
    "Golf": Family(
        lambda rules: rules.goal == "chain",
        solver="chain.solver:Chain",
        planner="clearing",
        features="chain",
        drawing=Drawing("chain"),
    ),
    "Pyramid": Family(
        lambda rules: rules.goal == "pairs",
        solver="pairs.solver:Pairs",
        planner="clearing",
        features="pairs",
        drawing=Drawing("one pile", shows_stock=True),
    ),
    "Spider": Family(
        lambda rules: rules.goal == "whole-suits",
        solver="columns.solver:Columns",
        planner="columns",
        features="suits",
    ),
    "Other games of columns": Family(
        lambda rules: True,
        solver="columns.solver:Columns",
        planner="columns",
        features="building",
    ),
}


def family_of(rules: Rules) -> Family:
    return next(family for family in FAMILIES.values() if family.has(rules))


@lru_cache(maxsize=16)
def solver_class(rules: Rules) -> Any:
    """The family's subclass of `Solver`. Rules for which its reasoning does not hold are refused."""
    solver = _imported(f"solvers.{family_of(rules).solver}")
    solver.check_rules(rules)
    return solver


def planner_class(rules: Rules) -> Any:
    return planner_named(family_of(rules).planner)


def planner_named(name: str) -> Any:
    return _imported(f"players.planners.{name}.planner:{PLANNERS[name]}")


@lru_cache
def _imported(name: str) -> Any:
    return resolve_name(f"solistats.engine.{name}")
