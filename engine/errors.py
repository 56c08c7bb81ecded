"""The errors that solistats raises on purpose, and the logger that takes its notes to the user."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

notes = logging.getLogger("solistats")


class InputError(ValueError):
    """The caller's input is wrong. The message is one line that names the cause."""


class RunError(RuntimeError):
    """The input was fine, but the run could not be finished."""


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> InputError:
    return InputError(f"unknown {kind} {name!r}; choose from {', '.join(valid)}")


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where`, such as a file's name, in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


class WorkerDied(Exception):
    """A worker process ended before it handed back its work."""
