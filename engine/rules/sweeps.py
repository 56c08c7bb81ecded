"""A sweep: every combination of the values that are given for some keys."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.options import as_text, listed, names
from solistats.engine.rules.settings import Settings, plain_key, typed_setting

MOST_COMBINATIONS = 1000
_LISTS = ("columns", "face_down")


def values_of(settings: object) -> dict[str, list[Any]]:
    """The values that the option `set` gives for each key.

    The option is a mapping from keys to a value or a list of values, or else texts such as `cells=2,3`.
    """
    if isinstance(settings, Mapping):
        pairs = list(settings.items())
    else:
        pairs = [_typed_values(as_text("a setting", each)) for each in names("set", settings)]
    values: dict[str, list[Any]] = {}
    for typed, setting in pairs:
        key, found = plain_key(typed), listed(f"--set {typed}", setting)
        if key in _LISTS:
            found = found if any(map(_is_list, found)) or not _is_list(setting) else [found]
        else:
            found = [each for value in found for each in (value if _is_list(value) else [value])]
        values[key] = list({repr(each): each for each in [*values.get(key, []), *found]}.values())
    return values


def combinations_of(settings: object, times: int) -> list[Settings]:
    """Every combination of the values. Refused if their number, multiplied by `times`, is too large."""
    values = values_of(settings)
    if values and (count := times * math.prod(map(len, values.values()))) > MOST_COMBINATIONS:
        raise InputError(f"that makes {count:,} combinations of rules, and {MOST_COMBINATIONS:,} is the most")
    return [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]


def one_combination(settings: object) -> Settings:
    values = values_of(settings)
    if several := [key for key, each in values.items() if len(each) > 1]:
        raise InputError(f"--set {several[0]} takes one value here; only simulate plays several")
    return {key: each[0] for key, each in values.items()}


def _typed_values(text: str) -> tuple[str, Any]:
    """Parse KEY=VALUE, where commas separate several values, unless one value of the key may hold them."""
    key, value = typed_setting(text)
    if isinstance(value, str) and "," in value and plain_key(key) not in ("name", "points", *_LISTS):
        return key, [typed_setting(f"{key}={each}")[1] for each in value.split(",")]
    return key, value


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)
