"""Choosing stored rows by the same options that made them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.options import from_pandas, listed
from solistats.engine.results.player_names import parse_spec
from solistats.engine.results.provenance import Combination
from solistats.engine.results.store import AnyRows
from solistats.engine.rules.settings import parts_of_name, plain_settings, with_settings
from solistats.engine.rules.sweeps import values_of
from solistats.engine.rules.variants import VARIANTS, chosen_draw, chosen_passes, find_variant, is_rule_file

_Test = Callable[[Combination], bool]


@dataclass(frozen=True)
class Selection:
    """Which rows to take. Each option is one value, several, or None for no restriction."""

    variant: Any = None
    draw: Any = None
    passes: Any = None
    worry_back: bool | None = None
    set: Any = None
    player: Any = None

    @classmethod
    def of(cls, choices: dict[str, Any]) -> Self:
        names = [each.name for each in fields(cls)]
        if strange := [name for name in choices if name not in names]:
            raise unknown_name("choice of rows", strange[0], names)
        return cls(**choices)

    def among(self, combinations: Sequence[Combination]) -> list[Combination]:
        """The combinations that match, in the order in which the options name them."""
        options = [
            [test_for(each) for each in listed(option, setting)]
            for option, test_for in _TESTS.items()
            if (setting := getattr(self, option)) is not None
        ]
        options += [
            [partial(_has, key, each) for each in values] for key, values in values_of(self.set).items()
        ]
        chosen = list(combinations)
        for tests in options:
            chosen = list(dict.fromkeys(each for test in tests for each in chosen if test(each)))
        return chosen

    def one_in(self, results: AnyRows, any_player: bool = False) -> int:
        """The number of the one combination that matches. `any_player` takes any of a rule set's players."""
        combinations = results.combinations
        matching = self.among(combinations)
        matching = [each for each in matching if each.rules.variant == self.variant] or matching
        if len({each.rules if any_player else each for each in matching}) == 1:
            return combinations.index(matching[0])
        held = "; ".join(map(str, matching or combinations))
        fault = "several rows for that deal" if matching else "no row with those settings"
        options = "--variant, --set or --draw" if any_player else "--variant, --set, --draw or --player"
        raise InputError(f"{results.path} has {fault}; choose with {options} from: {held}")


def first_row(results: AnyRows, combination: int, column: str, value: object) -> dict[str, Any] | None:
    if column not in results.columns:
        return None
    for rows in results.read(combination):
        if (index := pc.index(rows[column], pa.scalar(value)).as_py()) >= 0:
            return rows.slice(index, 1).to_pylist()[0]
    return None


def _variant(variant: Any) -> _Test:
    """Match a variant, and those that `--set` made from it. A rule file must match in its rules too."""
    if isinstance(variant, str) and not is_rule_file(variant):
        name = variant.lower() if variant.lower() in VARIANTS else variant
        return lambda each: name in (each.rules.variant, parts_of_name(each.rules.variant)[0])
    rules = find_variant(variant)
    return lambda each: (
        (each.rules.variant, each.rules.described) == (rules.variant, rules.described)
        or (parts_of_name(each.rules.variant)[0] == rules.variant != each.rules.variant)
    )


def _has(key: str, value: object, combination: Combination) -> bool:
    """Whether the rules already have this value, so that setting it would change nothing."""
    try:
        return with_settings(combination.rules, plain_settings({key: value})) == combination.rules
    except InputError:
        return False


def _draw(draw: object) -> _Test:
    wanted = chosen_draw(draw)
    return lambda each: each.rules.draw == wanted


def _passes(passes: object) -> _Test:
    wanted = chosen_passes(passes)
    return lambda each: (each.rules.passes or "unlimited") == wanted


def _worry_back(allowed: object) -> _Test:
    if not isinstance(wanted := from_pandas(allowed), int):
        raise InputError(f"worry_back must be True or False, not {allowed!r:.80}")
    return lambda each: each.rules.worry_back == wanted


def _player(player: Any) -> _Test:
    """Match a player, whether or not its default settings are spelled out. No plug-in is loaded."""
    if hasattr(getattr(player, "func", player), "__name__") and callable(player):
        strategy, settings = getattr(player, "func", player), getattr(player, "keywords", {})
        names = {strategy.__name__, f"{strategy.__module__}:{strategy.__name__}"}
    else:
        name, settings = _name_and_settings(player)
        names = {name}

    def matches(each: Combination) -> bool:
        stored_name, chosen = _name_and_settings(each.player.name)
        return stored_name in names and chosen.items() <= settings.items() <= each.player.settings.items()

    return matches


def _name_and_settings(player: Any) -> tuple[str, dict[str, Any]]:
    """Parse a player's name if possible: rows that another program saved may call a player anything."""
    try:
        return parse_spec(player)
    except InputError:
        if isinstance(player, str):
            return player, {}
        raise


_TESTS = {"variant": _variant, "draw": _draw, "passes": _passes, "worry_back": _worry_back, "player": _player}
