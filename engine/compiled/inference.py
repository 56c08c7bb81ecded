"""Numba's type inference, without the work that it repeats. The types that it finds are the same."""

from functools import cache
from typing import Any

from numba import types
from numba.core import errors, ir
from numba.core.registry import cpu_target
from numba.core.typeinfer import ConstraintNetwork, TypeInferer
from numba.core.typing import Context, signature
from numba.extending import lower_builtin, models, register_model


class _Function(types.Function):
    """A function or operator that remembers its signatures. Numba would try each overload at every use."""

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        if self.typing_key in (min, max) and len(args) > 1 and all(map(_is_signed, args)):
            return signature(types.int64, *[types.int64] * len(args))
        known, key = vars(self).setdefault("signatures", {}), (*args, *dict(keywords).items())
        if key not in known:
            known[key] = super().get_call_type(context, args, keywords)
        return known[key]

    def get_impl_key(self, call: Any) -> Any:
        return self._impl_keys.get(call.args) or _EXTREMES[self.typing_key]


def _is_signed(kind: Any) -> bool:
    return isinstance(kind, types.Integer) and kind.signed


def _extreme(comparison: str) -> Any:
    """`min` or `max` of integers. Numba would compile a function for each list of types, in every process."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        best, *others = values
        for each in others:
            best = builder.select(builder.icmp_signed(comparison, each, best), each, best)
        return best

    return lower_builtin(emit, types.VarArg(types.int64))(emit)


_EXTREMES = {min: _extreme("<"), max: _extreme(">")}

register_model(_Function)(models.OpaqueModel)


class TypingContext(Context):
    """A view of Numba's own context, which remembers its answers."""

    def __init__(self) -> None:
        vars(self).update(vars(cpu_target.typing_context))
        self.resolve_getattr = cache(super().resolve_getattr)
        self._remembering = cache(lambda kind: _Function(kind.templates))

    def refresh(self) -> None:
        cpu_target.typing_context.refresh()

    def resolve_value_type(self, value: Any) -> Any:
        kind = self._lookup_global(value) if callable(value) else None
        return self._remembering(kind) if type(kind) is types.Function else super().resolve_value_type(value)


class _Inferer(TypeInferer):
    def constrain_statement(self, statement: Any) -> None:
        read = statement.value if isinstance(statement, ir.Assign) else statement
        variables = read.list_vars() if isinstance(read, ir.Inst) else [read] * isinstance(read, ir.Var)
        self.constraints.inputs = [self.typevars[each.name] for each in variables]
        super().constrain_statement(statement)


class _Constraints(ConstraintNetwork):
    """Numba applies every constraint in every round. This applies those whose inputs have changed."""

    inputs: Any = ()  # of the statement that is being read

    def append(self, constraint: Any) -> None:
        constraint.inputs, constraint.applied_to = self.inputs, None
        super().append(constraint)

    def propagate(self, inferer: Any) -> list[Exception]:
        failures: list[Exception] = []
        for constraint in self.constraints:
            given = [each.type for each in constraint.inputs]
            if given != constraint.applied_to:
                try:
                    constraint(inferer)
                    constraint.applied_to = given
                except errors.TypingError as error:
                    failures.append(errors.TypingError(str(error), loc=constraint.loc, highlighting=False))
        return failures


def infer_types(state: Any) -> None:
    inferer = _Inferer(state.typingctx, state.func_ir, errors.WarningsFixer(errors.NumbaWarning))
    inferer.constraints = _Constraints()
    for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
        inferer.seed_argument(name, index, kind)
    inferer.build_constraint()
    inferer.propagate()
    state.typemap, state.return_type, state.calltypes = inferer.unify()
