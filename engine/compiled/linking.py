"""Helpers stay as LLVM bitcode. A kernel links in each that it reaches, once, and makes the machine code.

Left alone, Numba would optimise every helper with a copy of all its callees, and make machine code for it.
"""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from llvmlite import binding as llvm
from numba.core import cgutils
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.codegen import JITCodeLibrary
from numba.core.runtime import rtsys

# LLVM would inline even a huge helper into its only caller, and there optimise it all over again.
_MOST_INLINED = 10_000  # instructions; beside so much work, a call costs little
RETURNED = (RETCODE_OK, RETCODE_NONE)  # the status of a function that did not raise


def still_has(numbas: object, *names: str) -> None:
    """Fail if Numba has dropped a name that we override, as the override would then be ignored in silence."""
    for name in names:
        if not hasattr(numbas, name):
            raise ImportError(f"solistats overrides {name}, which this version of Numba does not have")


still_has(JITCodeLibrary, "add_ir_module", "_finalize_specific", "finalize", "_get_module_for_linking")


@dataclass(frozen=True, eq=False)
class Unit:
    """One helper, compiled for one list of argument types."""

    symbol: str
    return_type: Any
    can_raise: bool
    size: int  # the instructions that a call may inline, with those of its callees
    bitcode: bytes
    callees: tuple["Unit", ...]
    has_addresses: bool = False  # it holds the address of a large or strided global array, so is not cached


class _Library(JITCodeLibrary):
    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.callees: dict[str, Unit] = {}


class HelperLibrary(_Library):
    def add_ir_module(self, module: Any) -> None:
        """Take the helper's one module, as Numba wrote it."""
        function, *_ = defined = [each for each in module.functions if each.blocks]
        instructions = [each for owner in defined for block in owner.blocks for each in block.instructions]
        statuses = (each.return_value for each in instructions if each.opname == "ret")
        self.can_raise = any(status not in RETURNED for status in statuses)
        called = (self.callees.get(each.callee.name) for each in instructions if each.opname == "call")
        self.size = len(instructions) + sum(unit.size for unit in called if unit)
        if self.size > _MOST_INLINED and "alwaysinline" not in function.attributes:
            function.attributes.add("noinline")
            self.size = 0
        self._final_module = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))
        self._final_module.verify()

    def as_unit(self, numbas_name: str, symbol: str, return_type: Any) -> Unit:
        """The helper as bitcode. Only `symbol` stays visible, as Numba's names differ between processes."""
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            if library is not rtsys.library:  # every kernel has it
                module.link_in(library._get_module_for_linking(), preserve=True)
        self._finalize_dynamic_globals()
        function = module.get_function(numbas_name)
        function.name = symbol
        for each in (*module.functions, *module.global_variables):
            if not each.is_declaration and each.name != symbol:
                each.linkage = "internal"
        manager, builder = self._codegen._function_pass_manager()
        manager.run(function, builder)
        callees, has_addresses = tuple(self.callees.values()), bool(self._dynamic_globals)
        bitcode = module.as_bitcode()
        return Unit(symbol, return_type, self.can_raise, self.size, bitcode, callees, has_addresses)


class KernelLibrary(_Library):
    def finalize(self) -> None:
        units = _reached_from(self.callees.values(), {})
        for unit in units.values():
            self._final_module.link_in(llvm.parse_bitcode(unit.bitcode))
        self._dynamic_globals += [symbol for symbol, unit in units.items() if unit.has_addresses]
        for symbol in units:
            self._final_module.get_function(symbol).linkage = "internal"
        super().finalize()

    def needs_runtime(self) -> bool:
        return any(function.name.upper().startswith("NRT_") for function in self._final_module.functions)

    def _get_module_for_linking(self) -> Any:
        """Nothing links to a kernel, so only its symbols are cached: its bitcode is slow to read again."""
        module = self._final_module
        defined = [
            each.name for each in (*module.functions, *module.global_variables) if not each.is_declaration
        ]
        return llvm.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in defined if name))

    def _finalize_specific(self) -> None:
        with _interrupt_deferred():
            super()._finalize_specific()


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """LLVM hands over machine code in a callback, where Ctrl-C would be swallowed and the code lost."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    interrupted = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if interrupted.is_set():
            signal.raise_signal(signal.SIGINT)


def _reached_from(units: Iterable[Unit], found: dict[str, Unit]) -> dict[str, Unit]:
    for unit in units:
        if unit.symbol not in found:
            found[unit.symbol] = unit
            _reached_from(unit.callees, found)
    return found
