"""Rules as the keys of a rule file: reading typed values, changing some keys, and naming the result."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from numbers import Integral
from typing import Any, TypeAlias

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.rules.keys import KLONDIKES_LAYOUT, SETTLED_BY_GOAL, WORDED
from solistats.engine.rules.points import Points, changed_points, named_tables
from solistats.engine.rules.rules import Rules

Settings: TypeAlias = Mapping[str, Any]
AnySettings: TypeAlias = Settings | str | Sequence[str]  # a text is KEY=VALUE

KEYS = ("name", *(each.name for each in fields(Rules) if each.name != "variant"))
OWN_COLUMNS = ("draw", "passes", "worry_back")  # a results row has a column for each of these
_EVENTS = tuple(f"points.{event}" for event in Points._fields)
_LONGEST_NAME = 60


def plain_key(typed: object, others: Sequence[str] = ()) -> str:
    key = str(typed).strip().lower().replace("-", "_")
    if key not in (*KEYS, *_EVENTS, *others):
        raise unknown_name("key", str(typed)[:40], _EVENTS if key.startswith("points.") else [*KEYS, *others])
    return key


def plain_settings(typed: Settings, others: Sequence[str] = ()) -> dict[str, Any]:
    """Tidy the keys and values that a user typed, so that they can be the fields of a `Rules`."""
    settings: dict[str, Any] = {}
    for typed_key, value in typed.items():
        if (key := plain_key(typed_key, others)) in settings:
            raise InputError(f"{key} is set twice")
        if isinstance(value, str) and key != "name":
            value = re.sub(r"[\s_]+", "-", value.strip().lower()).replace("color", "colour")
            value = "AS" if value == "as" else value
        elif isinstance(value, Integral) and not isinstance(value, bool):  # NumPy's, in a mapping
            value = int(value)
        settings[key] = None if key == "passes" and value == "unlimited" else value
    if "name" in settings:
        settings["variant"] = settings.pop("name")
    if events := {key.removeprefix("points."): settings.pop(key) for key in _EVENTS if key in settings}:
        if "points" in settings:
            raise InputError("points is set twice")
        settings["points"] = events
    return settings


def typed_setting(text: str) -> tuple[str, Any]:
    """Parse KEY=VALUE. A word needs no quotes, and a list of numbers needs no brackets."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(f"write a setting as KEY=VALUE, such as cells=2, not {text!r:.80}")
    if key.lower() != "name":
        with suppress(ValueError, RecursionError):
            return key, json.loads(
                f"[{value}]" if re.fullmatch(r"\d+(\s*,\s*\d+)+", value) else value.lower()
            )
    return key, value.strip("'\"")


def with_settings(rules: Rules, settings: Settings) -> Rules:
    """The rules with some keys changed, as if in their rule file. `plain_settings` has tidied them."""
    goal = str(settings.get("goal"))
    implied: dict[str, Any] = dict(SETTLED_BY_GOAL.get(goal, {}))
    if "shape" in settings and rules.places:
        implied["columns"] = KLONDIKES_LAYOUT["columns"]
    for key, overruled in {"deal": "face_down", "passes": "passes_at_draw_1", "scoring": "points"}.items():
        implied |= {overruled: None} if key in settings else {}
    if "points" in settings and rules.points and "scoring" not in settings:
        settings = {**settings, "points": changed_points(rules.points, settings["points"])}
    return replace(rules, **implied | dict(settings))


def settings_of(rules: Rules) -> dict[str, Any]:
    """Every key of the rules except the name, each with its value as a user would type it."""
    settings = {key: getattr(rules, key) for key in KEYS if key not in ("name", "points")}
    settings |= {"passes": rules.passes or "unlimited", "columns": None if rules.places else rules.columns}
    return settings | _events_of(rules.points_table)


def _events_of(points: Points) -> dict[str, Any]:
    return {key: "none" if each is None else each for key, each in zip(_EVENTS, points, strict=True)}


def varying_keys(rule_sets: Sequence[Rules]) -> list[str]:
    """The keys whose values differ between the rule sets.

    Keys that have their own column in a results row are left out. So are the points, if they differ only
    because `scoring` does.
    """
    each = list(map(settings_of, rule_sets))
    has_points = any(rules.points for rules in rule_sets)
    keys = [key for key in each[0] if not key.startswith(OWN_COLUMNS) and (has_points or key not in _EVENTS)]
    return [key for key in keys if len({settings[key] for settings in each}) > 1]


def place_in_order(key: str, value: Any) -> tuple[int, Any]:
    """Sort a key's values: words as the manual lists them, `none` before numbers, and `unlimited` after."""
    if key in WORDED:
        return 0, list(WORDED[key]).index(value)
    return {None: -1, "none": -1, "unlimited": 1}.get(value, 0), value or 0


def as_typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=str)


def named_after(origin: Rules, rules: Rules) -> Rules:
    """Name changed rules by their changes, as in `freecell(cells=2)`. A long name ends in a hash."""
    points = origin.points or named_tables(rules.goal)[rules.scoring]
    usual, settings = settings_of(origin) | _events_of(points), settings_of(rules)
    keys = [key for key in settings if settings[key] != usual[key] and not key.startswith(OWN_COLUMNS)]
    changes = ", ".join(f"{key}={as_typed(settings[key])}" for key in keys if settings[key] is not None)
    name = f"{origin.variant}({changes})" if changes else origin.variant
    if len(name) > _LONGEST_NAME:
        ending = f"...{hashlib.sha256(name.encode()).hexdigest()[:6]})"
        name = name[: _LONGEST_NAME - len(ending)] + ending
    return replace(rules, variant=name)


def parts_of_name(name: str) -> tuple[str, list[str]]:
    """Split a name such as `freecell(cells=2)` into its variant and its list of changes."""
    found = re.fullmatch(r"(.+?)\(([\w.-]+\s*=.*)\)", name, re.DOTALL)
    return (found[1], re.split(r",\s*(?=[\w.-]+\s*=)", found[2])) if found else (name, [])


def rule_lines(rules: Rules) -> list[str]:
    """The lines of a rule file that gives these rules, except for their name."""
    stored = {
        *rules.as_dict(),
        *_EVENTS * bool(rules.points),
        *["passes_at_draw_1"] * bool(rules.passes_at_draw_1),
    }
    return [f"{key} = {json.dumps(value)}" for key, value in settings_of(rules).items() if key in stored]
