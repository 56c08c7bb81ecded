"""How solistats uses Numba. `docs/compiled-code.md` has the rules for writing compiled code.

A *kernel* is compiled code that Python calls. A *helper* is compiled into the kernels that call it.
Both work on integers and on *records* (NumPy structs, passed by address), and never allocate: that
lets them run without Numba's reference counting, and without the GIL.
Numba is slow to import, so that waits for the first call of a kernel.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Record: TypeAlias = Any
Box: TypeAlias = np.ndarray  # an array of one record, which Python passes to a kernel ten times faster

not_yet_taught: list[Callable[..., Any]] = []  # helpers that Numba learns of only when it must compile
rather_than_wait: list[Callable[[], object]] = []  # what to do while another process compiles a kernel


def record_type(**fields: Any) -> np.dtype:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def new_box(dtype: np.dtype) -> Box:
    return np.ndarray(1, dtype, bytearray(dtype.itemsize))  # np.zeros is slow on structs


def helper(function: Function) -> Function:
    """Lets compiled code call the function. Python can still call it, uncompiled."""
    return _mark(function, "helper")


def inlined(function: Function) -> Function:
    """Mark a helper to be always inlined. Use it on a hot path, where LLVM finds the helper too large."""
    return _mark(function, "inlined")


def intrinsic(function: Callable[..., Any]) -> Any:
    """As Numba's `intrinsic`: the function returns a signature, and a way to write its machine code."""
    return _mark(function, "intrinsic")


def _mark(function: Function, kind: str) -> Function:
    vars(function)["compiled_as"] = kind
    not_yet_taught.append(function)
    return function


def kernel(function: Function) -> Function:
    """Mark compiled code that Python calls. The first call compiles it, or loads it from the cache."""

    @cache
    def compiled() -> Any:
        from solistats.engine.compiled.kernels import Kernel

        found = Kernel(function)
        if function.__globals__.get(function.__name__) is call:
            function.__globals__[function.__name__] = found  # later calls from its module go straight to it
        return found

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    return cast(Function, call)
