"""A *strategy* is the data that a planner plays by: weights, search settings, and perhaps a network.

It is kept in a TOML file, which docs/training.md describes. A user's file and the built-in ones, under
strategies/, have the same format, and `solistats train` writes both. Nothing in a file is ever run.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from solistats.engine.errors import InputError, located, unknown_name
from solistats.engine.families import PLANNERS, family_of, planner_named
from solistats.engine.files import decode, read_file
from solistats.engine.players.planners.fair import PLENTIFUL_PASSES
from solistats.engine.results.provenance import STRATEGIES_MET, strategy_hash
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import parse_toml

RULE_KEYS = ("layout", *(each.name for each in fields(Rules) if each.name not in ("variant", "points")))
_TABLES = ("rules", "search", "weights", "network", "training")
_BUILT_IN = Path(__file__).with_name("strategies")
_LARGEST_FILE_MB = 1


class Number(NamedTuple):
    """A weight or a search setting, as its planner declares it. It is whole unless its default is a float."""

    meaning: str
    least: float
    most: float
    default: float = 0  # for a file that leaves it out

    def checked(self, name: str, value: Any) -> Any:
        kind = type(self.default)
        if type(value) not in (int, kind) or not self.least <= value <= self.most:
            wanted = f"a {'whole ' * (kind is int)}number from {self.least:,} to {self.most:,}"
            raise InputError(f"{name} must be {wanted}, not {value!r:.40}")
        return kind(value)


def declared(weights: Any, least: int, most: int) -> dict[str, Number]:
    """The weights of a NamedTuple whose fields are each `Annotated` with a line of meaning."""
    return {name: Number(hint.__metadata__[0], least, most) for name, hint in weights.__annotations__.items()}


@dataclass(frozen=True)
class Strategy:
    planner: str  # a key of PLANNERS
    rules: dict[str, Any]  # the values that a game's rules must have; any other key may have any value
    search: dict[str, Any]
    weights: dict[str, int]  # one that is left out is 0
    network: dict[str, list[int]]  # rows with a number for each hidden unit: `bias`, `output` and features
    training: dict[str, Any] = field(default_factory=dict, compare=False)  # how it was made

    @classmethod
    def of(cls, data: Any) -> Self:
        """Check what a file held, and make a strategy of it."""
        if not isinstance(data, dict) or "planner" not in data:
            raise InputError(
                "it is not a player's file, as it names no planner; `solistats train` writes one"
            )
        if unknown := [key for key in data if key not in ("planner", *_TABLES)]:
            raise unknown_name("key", unknown[0][:40], ["planner", *_TABLES])
        if data["planner"] not in list(PLANNERS):
            raise unknown_name("planner", str(data["planner"])[:40], PLANNERS)
        if wrong := [key for key in _TABLES if not isinstance(data.get(key, {}), dict)]:
            raise InputError(f"{wrong[0]} must be a table, under the heading [{wrong[0]}]")
        if unknown := [key for key in data.get("rules", {}) if key not in RULE_KEYS]:
            raise unknown_name("rule", unknown[0][:40], RULE_KEYS)
        planner = planner_named(data["planner"])
        weights = _checked("weight", data.get("weights", {}), planner.known_weights)
        strategy = cls(
            data["planner"],
            _plain(data.get("rules", {})),
            _checked("search setting", data.get("search", {}), planner.known_settings),
            {name: weight for name, weight in weights.items() if weight},
            data.get("network", {}),
            _plain(data.get("training", {})),
        )
        commands = strategy.training.get("commands", [])
        if not isinstance(commands, list) or not all(isinstance(each, str) for each in commands):
            raise InputError("commands must be a list of texts")
        planner.check_network(strategy)
        return strategy

    @cached_property
    def data(self) -> dict[str, Any]:
        """All that bears on its play, in the form that `of` takes."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.compare}

    @cached_property
    def version(self) -> str:
        return strategy_hash(self.data)

    def check_rules(self, rules: Rules) -> None:
        """Raise an InputError if this strategy is for other rules."""
        if key := _first_misfit(self.rules, rules):
            theirs, ours = _as_toml(self.rules[key]), _as_toml(rule_value(rules, key))
            raise InputError(f"it is for rules with {key} = {theirs:.200}, but {rules} has {key} = {ours}")
        if self.planner != family_of(rules).planner:
            raise InputError(f"it is for the planner {self.planner}, which does not play {rules}")
        known = planner_named(self.planner).weights_for(rules)
        if idle := [name for name in self.weights if name not in known]:
            raise InputError(f"its weight {idle[0]} counts nothing in {rules}")

    def as_text(self, weights: Mapping[str, Number]) -> str:
        """The text of its file, which lists each of these weights with its meaning."""
        planner = planner_named(self.planner)
        return "\n".join(
            [
                "# A player for `solistats simulate --player FILE`. You may edit it: see docs/training.md.",
                f"planner = {_as_toml(self.planner)}",
                *_table("training", "How it was made. This has no bearing on its play.", self.training),
                *_table("rules", "It plays only games whose rules have these values.", self.rules),
                *_table("search", "How it searches.", self.search, planner.known_settings),
                *_table("weights", planner.weights_mean, self.weights, weights),
                *_table("network", "A hidden layer, whose output is added to the weights'.", self.network),
                "",
            ]
        )


def read_strategy(path: Path) -> Strategy:
    with located(str(path)):
        return Strategy.of(parse_toml(decode(read_file(path, _LARGEST_FILE_MB, "a player's file"))))


def find_strategy(name: str, stored_version: str = "") -> Strategy:
    """The strategy that a player's setting names: a file, which may be followed by `#` and a hash.

    If results have given us the strategy with that hash, or with the stored one, the file is not read.
    """
    file, wanted = found.groups() if (found := re.fullmatch(r"(.+)#([0-9a-f]{12})", name)) else (name, "")
    if (version := wanted or stored_version) in STRATEGIES_MET:
        with located(f"the stored copy of {file}"):
            return _strategy_met(version)
    strategy = read_strategy(Path(file).expanduser())
    if wanted and wanted != strategy.version:
        raise InputError(f"{file} has changed, from version {wanted} to {strategy.version}")
    return strategy


@cache
def _strategy_met(version: str) -> Strategy:
    return Strategy.of(STRATEGIES_MET[version])


@cache
def built_in_strategy(rules: Rules, is_general: bool = False) -> Strategy:
    """Of the built-in strategies that fit these rules, the one that names the most rules.

    With `is_general`, it is not one that was trained for a single layout, as all those with a network are.
    """
    files = _built_in_files(family_of(rules).planner)
    allowed = ((wanted, text) for wanted, text in files if not (is_general and "layout" in wanted))
    return Strategy.of(parse_toml(next(text for wanted, text in allowed if not _first_misfit(wanted, rules))))


@cache
def _built_in_files(planner: str) -> list[tuple[dict[str, Any], str]]:
    """Each file's rules and text, with the most rules first. Only its head is parsed, which is quick."""
    texts = [path.read_text(encoding="utf-8") for path in sorted((_BUILT_IN / planner).glob("*.toml"))]
    files = [(parse_toml(text.partition("\n[search]")[0]).get("rules", {}), text) for text in texts]
    return sorted(files, key=lambda each: -len(each[0]))


def has_plentiful_passes(rules: Rules) -> bool:
    return rules.passes is None or rules.passes >= PLENTIFUL_PASSES


def rule_value(rules: Rules, key: str) -> Any:
    """A rule as a strategy spells it. Passes are "plentiful" if there are too many to be worth saving."""
    if key == "passes" and has_plentiful_passes(rules):
        return "plentiful"
    return str(rules.points) if key == "scoring" and rules.points else _plain(getattr(rules, key))


def _first_misfit(wanted: Mapping[str, Any], rules: Rules) -> str | None:
    return next((key for key, value in wanted.items() if rule_value(rules, key) != value), None)


def _checked(kind: str, values: Mapping[str, Any], known: Mapping[str, Number]) -> dict[str, Any]:
    if unknown := [name for name in values if name not in known]:
        raise unknown_name(kind, unknown[0][:40], known)
    return {name: each.checked(name, values.get(name, each.default)) for name, each in known.items()}


def _plain(value: Any) -> Any:
    """A value with lists for its tuples, and text for its dates."""
    return json.loads(json.dumps(value, default=str))


def _table(name: str, about: str, values: Mapping[str, Any], known: Any = None) -> Iterator[str]:
    if values or known:
        yield f"\n# {about}\n[{name}]"
    for key in known or values:
        line = f"{key} = {_as_toml(values.get(key, 0))}"
        yield f"{line:<34}  # {known[key].meaning}" if known else line


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_as_toml(each)}" for key, each in value.items()) + "}"
    return "".join(each if each.isprintable() else "?" for each in json.dumps(value, ensure_ascii=False))
