"""A kernel's first call: load it from the cache, or else lock its entry, tell the user, and compile it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from numba.core import sigutils
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from solistats.engine.compiled import disk
from solistats.engine.compiled.helpers import entry_name, teach_numba
from solistats.engine.compiled.linking import still_has
from solistats.engine.compiled.notice import notice
from solistats.engine.compiled.pipeline import KernelPipeline

_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

still_has(CPUDispatcher, "compile", "_compilation_chain_init_hook")
still_has(NullCache, "load_overload", "save_overload")


class Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, locals={}, targetoptions=dict(_OPTIONS), pipeline_class=KernelPipeline)
        still_has(self, "_cache")
        self._cache = _Cache(function)

    def _compilation_chain_init_hook(self) -> None:
        """Do nothing. Numba would search every installed package for extensions, and we use none."""

    def compile(self, sig: Any) -> Any:
        with global_compiler_lock, _collector_paused(), self._cache.until_compiled:
            return _with_room_for_calls(super().compile, sig)


class _Cache(NullCache):
    """Numba's way in to our disk cache. A miss takes the lock and starts the "Compiling" notice."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.until_compiled = ExitStack()

    def load_overload(self, sig: Any, context: Any) -> Any:
        name = self._name(sig)
        stored = disk.load(name)
        if stored is None:
            self.until_compiled.enter_context(notice())
            self.until_compiled.enter_context(disk.locked(name))
            stored = disk.load(name)
        if stored is None:
            teach_numba()
            return None
        needs_runtime, parts = stored
        if needs_runtime:  # seldom, and it is slow to start
            rtsys.initialize(context)
        return CompileResult._rebuild(context, *parts)

    def save_overload(self, sig: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # those are addresses, valid in this process only
            disk.save(self._name(sig), (result.library.needs_runtime(), result._reduce()))

    def _name(self, sig: Any) -> str:
        return entry_name(self._function, tuple(sigutils.normalize_signature(sig)[0]))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would walk the compiler's millions of objects again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _with_room_for_calls(function: Callable[[Any], Any], argument: Any) -> Any:
    """Make a call from a frame so large that CPython takes one block of memory for all the frames above it.

    It usually takes 16 KB at a time, and gives each block back at once. The compiler recurses deeply, and
    would spend a tenth of its time asking the system for them.
    """
    return function(argument)


_with_room_for_calls.__code__ = _with_room_for_calls.__code__.replace(co_stacksize=2**16)
