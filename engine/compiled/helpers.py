"""Teaches Numba to call a helper, which is compiled once for all kernels and all processes."""

import inspect
from collections.abc import Callable
from typing import Any

from numba import typeof, types
from numba.core import cgutils, compiler, errors
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin

from solistats.engine.compiled import disk, not_yet_taught
from solistats.engine.compiled.fingerprint import digest, fingerprint
from solistats.engine.compiled.linking import RETURNED, Unit
from solistats.engine.compiled.pipeline import HelperPipeline
from solistats.engine.compiled.returning import AsItIs, as_returned

_units: dict[str, Unit] = {}  # by symbol


class CompileError(Exception):
    """A helper does not compile. If this were one of Numba's errors, Numba would retry it in every caller."""


def teach_numba() -> None:
    while not_yet_taught:
        function = not_yet_taught.pop()
        if vars(function)["compiled_as"] == "intrinsic":
            numbas = intrinsic(function)
            cpu_target.typing_context.refresh()
            infer_global(function, cpu_target.typing_context.resolve_value_type(numbas))
        else:
            Helper(function).register()


class Helper:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.always_inline = function, vars(function)["compiled_as"] == "inlined"
        self._compiled: dict[tuple[Any, ...], Unit] = {}

    def __repr__(self) -> str:
        return f"{self.function.__module__}.{self.function.__qualname__}"

    def register(self) -> None:
        members = {"key": self, "generic": lambda _, args, keywords: self._type_call(args, keywords)}
        template = type(self.function.__name__, (AbstractTemplate,), members)
        infer_global(self.function, types.Function(template))
        lower_builtin(self, types.VarArg(types.Any))(self._emit_call)

    def _type_call(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        parameters = inspect.signature(self.function)
        try:
            given = parameters.bind(*args, **keywords).arguments
        except TypeError as error:
            raise errors.TypingError(f"{self}: {error}") from None
        wide = tuple(
            _widened(given[name] if name in given else typeof(parameter.default))
            for name, parameter in parameters.parameters.items()
        )
        return signature(self._unit(wide).return_type, *wide).replace(pysig=parameters)

    def _emit_call(self, context: Any, builder: Any, call: Any, values: Any) -> Any:
        unit, convention = self._unit(call.args), context.call_conv
        context.active_code_library.callees[unit.symbol] = unit
        returned = as_returned(unit.return_type)
        function_type = convention.get_function_type(returned, call.args)
        callee = cgutils.get_or_insert_function(builder.module, function_type, unit.symbol)
        result = cgutils.alloca_once(builder, function_type.args[0].pointee)
        arguments = context.get_arg_packer(call.args).as_arguments(builder, values)
        status = builder.call(callee, [result, builder.function.args[1], *arguments])
        if unit.can_raise:  # the exception is already where our own caller looks for it
            has_raised = builder.and_(*(builder.icmp_signed("!=", status, each) for each in RETURNED))
            with cgutils.if_unlikely(builder, has_raised):
                builder.ret(status)
        return context.get_returned_value(builder, returned, builder.load(result))

    def _unit(self, args: tuple[Any, ...]) -> Unit:
        if args not in self._compiled:
            symbol = entry_name(self.function, args)
            try:
                self._compiled[args] = _load(symbol) or self._compile(symbol, args)
            except errors.NumbaError as error:
                raise CompileError(f"in {self}: {error}") from None
        return self._compiled[args]

    def _compile(self, symbol: str, args: tuple[Any, ...]) -> Unit:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.enable_ssa = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", self.always_inline
        contexts = cpu_target.typing_context, cpu_target.target_context
        done = compiler.compile_extra(
            *contexts, self.function, args, None, flags, {}, pipeline_class=HelperPipeline
        )
        returned = done.signature.return_type
        if isinstance(returned, types.Optional):
            raise errors.TypingError("it returns a value on some paths, and None on others")
        return_type = returned.inner if isinstance(returned, AsItIs) else returned
        unit = done.library.as_unit(done.fndesc.mangled_name, symbol, return_type)
        if not unit.has_addresses:
            symbols = [callee.symbol for callee in unit.callees]
            disk.save(symbol, (unit.return_type, unit.can_raise, unit.size, unit.bitcode, symbols))
        _units[symbol] = unit
        return unit


def entry_name(function: Callable[..., Any], args: tuple[Any, ...]) -> str:
    """The name, in the cache and in LLVM, of a function compiled for these argument types."""
    return f"{function.__name__}-{digest(fingerprint(function), *map(_type_name, args))}"


def _type_name(kind: Any) -> str:
    if isinstance(kind, types.BaseTuple):
        return digest(str(kind), getattr(kind, "fields", None), *map(_type_name, kind))
    if isinstance(kind, types.Function) and isinstance(kind.typing_key, Helper):
        return fingerprint(kind.typing_key.function)
    return str(kind)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer) and kind.bitwidth < 64:
        return types.int64
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple([_widened(each) for each in kind])
    return kind


def _load(symbol: str) -> Unit | None:
    """A helper from the cache, or None if it or any helper that it calls is missing."""
    if symbol not in _units and (stored := disk.load(symbol)):
        return_type, can_raise, size, bitcode, symbols = stored
        callees = tuple(filter(None, map(_load, symbols)))
        if len(callees) == len(symbols):
            _units[symbol] = Unit(symbol, return_type, can_raise, size, bitcode, callees)
    return _units.get(symbol)
