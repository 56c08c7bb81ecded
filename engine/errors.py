"""The two ways that solistats fails on purpose."""

from collections.abc import Iterable


class InputError(ValueError):
    """The caller's input is wrong. The message is one line that names the cause."""


class RunError(RuntimeError):
    """A run that was rightly asked for could not be finished."""


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> InputError:
    return InputError(f"unknown {kind} {name!r}; choose from {', '.join(valid)}")
