"""Checks on the values of options. The command line and Python get the same checks and messages."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from solistats.engine.errors import InputError

Value = TypeVar("Value")
Several: TypeAlias = Value | Iterable[Value]  # an option that may be repeated
FilePath: TypeAlias = str | os.PathLike[str]


def whole(option: str, value: object, least: int, most: int) -> int:
    """Check a whole number and its range. NumPy's integers are accepted, as DataFrames give them."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{option} must be a whole number from {least} to {most:,}, not {value!r:.80}")
    return int(value)


def flag(option: str, value: object) -> bool:
    """Check a true-or-false option. Text is refused, since "no" would count as true."""
    if not isinstance(plain := from_pandas(value), int | None):
        raise InputError(f"{option} must be True or False, not {value!r:.80}")
    return bool(plain)


def as_text(option: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{option} must be text, not {value!r:.80}")
    return value


def names(option: str, setting: object) -> list[Any]:
    """One name or several, as a list without repeats. None gives an empty list."""
    is_several = isinstance(setting, Iterable) and not isinstance(setting, str | bytes | Mapping)
    given = list(setting) if is_several else [] if setting is None else [setting]  # type: ignore[call-overload]
    if not all(isinstance(each, str | int) for each in given):
        raise InputError(f"{option} must be a name or a list of names, not {setting!r:.80}")
    return list(dict.fromkeys(given))


def listed(option: str, setting: object) -> list[Any]:
    """The value or values of a repeatable option, as a list. An empty list is refused."""
    if isinstance(setting, str | Mapping | type) or not isinstance(setting, Iterable):
        return [setting]
    if not (values := list(setting)):
        raise InputError(f"the list for {option} is empty")
    return values


def file_path(option: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{option} must be a file's path, not {value!r:.80}")
    return Path(value).expanduser()


def from_pandas(value: Any) -> Any:
    """A value from a DataFrame as plain Python, with None for a null and an int for a whole float.

    Pandas turns a null into NA or NaN, and turns whole numbers into floats if their column has a null.
    """
    value = value.item() if getattr(value, "shape", None) == () else value
    if type(value).__name__ == "NAType" or (isinstance(value, float) and math.isnan(value)):
        return None
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value
