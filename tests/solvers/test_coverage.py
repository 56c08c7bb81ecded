"""A solver takes only the rules that its arguments cover, and all rules that can be played are covered."""

import random
from contextlib import suppress
from copy import copy
from dataclasses import asdict, dataclass, fields, replace
from itertools import product

import pytest
from examples import any_rules

from solistats.engine import solve
from solistats.engine.errors import InputError
from solistats.engine.families import solver_class
from solistats.engine.limits import MAX_DRAW, MOST_CELLS, MOST_COLUMNS
from solistats.engine.rules.keys import WORDED
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant

ONE_OF_EACH_FAMILY = [find_variant(name) for name in ("klondike", "spider", "golf", "pyramid")]
EACH_FAMILY = pytest.mark.parametrize("rules", ONE_OF_EACH_FAMILY, ids=lambda rules: rules.variant)


@EACH_FAMILY
@pytest.mark.parametrize("key", ["build", "unit", "gap", "deal", "rest", "base", "goal", "decks"])
def test_a_made_up_value_is_refused(rules, key):
    made_up = copy(rules)
    vars(made_up)[key] = "sideways"  # as if the checks on rules had learned of it
    with pytest.raises(InputError, match=f"^no solver has been proved right for .* with {key} = sideways$"):
        solver_class(made_up)


@EACH_FAMILY
def test_a_made_up_key_is_refused(rules):
    @dataclass(frozen=True, eq=False)
    class WithJokers(Rules):
        jokers: int = 0

    with pytest.raises(InputError, match=r"with jokers = 2$"):
        solver_class(WithJokers(**asdict(rules), jokers=2))


def test_solve_tells_the_user_of_rules_that_are_not_covered(monkeypatch):
    monkeypatch.setitem(WORDED, "base", ("ace", "dealt", "seven"))
    with pytest.raises(InputError, match=r"^no solver has been proved right for mine with base = seven$"):
        solve(1, variant={"name": "mine", "base": "seven"})


@EACH_FAMILY
def test_a_solver_lists_just_the_keys_of_the_rules(rules):
    assert solver_class(rules).covers.keys() == {field.name for field in fields(Rules)}


def test_all_rules_that_can_be_played_are_covered():
    """Coverage goes key by key, so it is enough to try every value of each key in each family."""
    values = {
        **WORDED,
        **{field.name: (False, True) for field in fields(Rules) if field.type is bool},
        "draw": range(1, MAX_DRAW + 1),
        "cells": range(MOST_CELLS + 1),
        "columns": [(2,) * columns for columns in range(3, MOST_COLUMNS + 1)],
        "passes": (None, 1, 2),
        "decks": (1, 2),
        "suits": (4, 2, 1),
        "heel": (0, 1, 13),
    }
    rng, solvers = random.Random(0), set()
    starts = [*ONE_OF_EACH_FAMILY, find_variant("canfield"), *(any_rules(rng) for _ in range(8))]
    for start, key in product(starts, values):
        for value in values[key]:
            rules = start
            with suppress(InputError):
                rules = replace(start, **{key: value})
            solvers.add(solver_class(rules))
    assert len(solvers) == 4
