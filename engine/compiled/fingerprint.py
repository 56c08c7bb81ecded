"""A hash of a function's code and of all that it reads, through any depth of calls.

Numba freezes globals into compiled code, so their values count, wherever they were defined.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from opcode import EXTENDED_ARG, opmap
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
_LIBRARIES = ("builtins", "math", "numba", "numpy", "operator")  # their versions name the cache folder
_known: dict[FunctionType, str] = {}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def fingerprint(function: Callable[..., Any]) -> str:
    return _describe(function, (), ())


def _describe(value: Any, attributes: tuple[str, ...], within: tuple[Any, ...]) -> str:
    """Text that changes whenever the value does.

    `attributes` are the names that may be read from it, if it is a module. `within` holds the values that are
    being described already, to catch recursion.
    """
    if value is None or isinstance(value, int | float | str | bytes | np.dtype):
        return repr(value)
    if isinstance(value, np.ndarray | np.generic):
        return digest(value.dtype, value.shape, value.strides, hashlib.sha256(value.tobytes()).digest())
    if isinstance(value, tuple):
        return digest(*(_describe(each, attributes, within) for each in (type(value), *value)))
    if isinstance(value, frozenset):
        return digest(*sorted(map(repr, value)))
    if isinstance(value, CodeType):
        constants = _describe(value.co_consts, (), within)
        return digest(value.co_code, value.co_names, value.co_varnames, value.co_argcount, constants)
    if isinstance(value, type):
        contents = getattr(value, "_fields", None) or getattr(value, "__members__", None)  # tuple or enum
        return digest(value.__module__, value.__qualname__, contents)
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] in _LIBRARIES or value in within:
            return value.__name__
        found = [vars(value)[name] for name in attributes if name in vars(value)]
        return _describe(tuple(found), attributes, (*within, value))
    if isinstance(value, FunctionType):
        return _describe_function(value, within)
    return digest(pickle.dumps(value))


def _describe_function(function: FunctionType, within: tuple[Any, ...]) -> str:
    name = f"{function.__module__}.{function.__qualname__}"
    if name.partition(".")[0] in _LIBRARIES:
        return name
    if function in within:
        raise TypeError(f"compiled code must not recurse, and {name} does")
    if function not in _known:
        code = function.__code__
        read = (
            code,
            function.__defaults__,
            getattr(function, "compiled_as", None),
            *(cell.cell_contents for cell in function.__closure__ or ()),
            *(function.__globals__.get(each) for each in _globals_read(code)),
        )
        _known[function] = digest(name, _describe(read, code.co_names, (*within, function)))
    return _known[function]


def _globals_read(code: CodeType) -> Iterator[str]:
    """The names of the globals that the code reads. `dis` lists the same, but is too slow for every start."""
    high = 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | low) >> 1]
        high = (high | low) << 8 if operation == EXTENDED_ARG else 0
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)
