"""A plug-in that is given as a class, such as one from a notebook's cell."""

import dis
import hashlib
import inspect
import io
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from solistats.engine.errors import InputError
from solistats.engine.players.plugins.from_source import Source
from solistats.engine.players.plugins.own_files import short_hash
from solistats.engine.results.player_names import parse_spec, spec_text

# The attributes that Python gives a class, which say nothing of how it plays.
_AUTOMATIC = re.compile(
    r"__(dict|weakref|doc|module|firstlineno|slotnames|dataclass_fields|dataclass_params)__|_abc_impl"
)


@dataclass(frozen=True)
class Pickled:
    """A class that no worker could import, pickled with the functions and values that it uses."""

    pickle: bytes
    version: str
    # The class itself, only in the user's process, where unpickling would cut it off from its globals.
    original: type | None = None
    origin = ""  # it has no file or module

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return Pickled, (self.pickle, self.version)

    def load(self) -> type:
        return self.original or _unpickled(self.pickle)

    def code_hash(self) -> str:
        return self.version


# Two pickles of one class unpickle into the same class object, so only the latest may be cached.
_unpickled = lru_cache(maxsize=1)(cloudpickle.loads)


def source_of_class(player: Callable[..., Any]) -> tuple[str, Source | Pickled, dict[str, Any]]:
    """A class's player name, source and settings. If importable, its name is `module:Class`."""
    strategy, settings = (player.func, player.keywords) if isinstance(player, partial) else (player, {})
    if not inspect.isclass(strategy) or not callable(getattr(strategy, "choose", None)):
        raise InputError(
            f"a player is a name, or a class with a choose(self, view) method, not {player!r:.80}"
        )
    if isinstance(player, partial) and player.args:
        raise InputError(f"give the settings of the player {strategy.__name__} by name")
    _, settings = parse_spec(spec_text("player", settings))
    if _can_be_imported(strategy):
        return (
            f"{strategy.__module__}:{strategy.__name__}",
            Source(strategy.__module__, strategy.__name__),
            settings,
        )
    try:
        version = short_hash(repr(list(_contents(strategy, set()))))
        return strategy.__name__, Pickled(cloudpickle.dumps(strategy), version, strategy), settings
    except Exception as error:
        raise InputError(f"cannot send the player {strategy.__name__} to workers: {error}") from None


def _can_be_imported(thing: type | FunctionType) -> bool:
    module = sys.modules.get(thing.__module__)
    return thing.__module__ != "__main__" and getattr(module, thing.__qualname__, None) is thing


def _contents(thing: Any, met: set[int]) -> Iterator[object]:
    """Yield what a class's version hashes: its bytecode, and the functions and values that it uses.

    Hashing the pickle itself will not do, as it also holds the notebook cell and line where it was typed.
    A function or class that can be imported counts by its name alone.
    """
    parts: list[Any] = []
    if isinstance(thing, type | FunctionType):
        yield thing.__name__
        if not _can_be_imported(thing) and id(thing) not in met and thing.__module__ != "builtins":
            met.add(id(thing))
            parts = _parts_of(thing)
    elif isinstance(thing, CodeType):
        parts = [thing.co_code, thing.co_names, thing.co_consts]
    elif isinstance(thing, ModuleType):
        yield thing.__name__
    elif isinstance(thing, property | staticmethod | classmethod) or hasattr(thing, "cache_info"):
        parts = [thing.fget if isinstance(thing, property) else thing.__wrapped__]
    elif isinstance(thing, dict | list | tuple | set | frozenset):
        yield len(thing)
        parts = sorted(thing, key=repr) if isinstance(thing, set | frozenset) else list(thing)
        parts += thing.values() if isinstance(thing, dict) else []
    elif isinstance(thing, str | bytes | int | float | None):
        yield thing
    elif id(thing) not in met:
        met.add(id(thing))
        is_users = not _can_be_imported(type(thing)) and type(thing).__module__ != "builtins"
        if is_users or isinstance(thing, cached_property):
            parts = [type(thing), getattr(thing, "func", None) or getattr(thing, "__dict__", None)]
        else:
            _HashingPickler(pickle := io.BytesIO()).dump(thing)
            yield hashlib.sha256(pickle.getvalue()).digest()
    for part in parts:
        yield from _contents(part, met)


class _HashingPickler(cloudpickle.Pickler):
    def persistent_id(self, thing: object) -> str | None:
        """Name our own classes and functions without their modules, so that moving one changes no version."""
        if isinstance(thing, type | FunctionType) and str(thing.__module__).startswith("solistats."):
            return thing.__qualname__
        return None


def _parts_of(thing: type | FunctionType) -> list[Any]:
    if isinstance(thing, type):
        own = {name: value for name, value in vars(thing).items() if not _AUTOMATIC.fullmatch(name)}
        return [thing.__bases__, dict(sorted(own.items()))]
    used = {name: thing.__globals__[name] for name in _names_in(thing.__code__) if name in thing.__globals__}
    enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
    return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, used, enclosed]


def _names_in(code: CodeType) -> Iterator[str]:
    """The global names that some code reads."""
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
