"""Numba's type inference, without the work that it repeats."""

from functools import cache
from typing import Any

from numba import types
from numba.core import errors, ir
from numba.core.registry import cpu_target
from numba.core.typeinfer import ConstraintNetwork, TypeInferer
from numba.core.typing import Context, signature
from numba.extending import lower_builtin, models, register_model

from solistats.engine.compiled.linking import still_has

still_has(types.Function, "get_call_type", "get_impl_key")
still_has(Context, "refresh", "resolve_value_type")
still_has(TypeInferer, "constrain_statement")


def infer_types(state: Any) -> None:
    inferer = _Inferer(state.typingctx, state.func_ir, errors.WarningsFixer(errors.NumbaWarning))
    inferer.constraints = _Constraints()
    for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
        inferer.seed_argument(name, index, kind)
    inferer.build_constraint()
    inferer.propagate()
    state.typemap, state.return_type, state.calltypes = inferer.unify()


class _Inferer(TypeInferer):
    def constrain_statement(self, statement: Any) -> None:
        source = statement.value if isinstance(statement, ir.Assign) else statement
        read = source.list_vars() if isinstance(source, ir.Inst) else [source]
        self.constraints.inputs = [self.typevars[each.name] for each in read if isinstance(each, ir.Var)]
        super().constrain_statement(statement)


class _Constraints(ConstraintNetwork):
    """Numba applies every constraint in every round. This applies only those whose inputs have changed."""

    inputs: Any = ()  # the variables read by the statement whose constraints are being added

    def append(self, constraint: Any) -> None:
        constraint.inputs, constraint.applied_to = self.inputs, None
        super().append(constraint)

    def propagate(self, inferer: Any) -> list[Exception]:
        failures = []
        for constraint in self.constraints:
            given = [each.type for each in constraint.inputs]
            if given != constraint.applied_to:
                try:
                    constraint(inferer)
                    constraint.applied_to = given
                except errors.TypingError as error:  # it may succeed once more types are known
                    failures.append(errors.TypingError(str(error), loc=constraint.loc, highlighting=False))
        return failures


class TypingContext(Context):
    """A view of Numba's own typing context, which remembers its answers."""

    def __init__(self) -> None:
        self.__dict__.update(vars(cpu_target.typing_context))
        self.resolve_getattr = cache(super().resolve_getattr)
        self._remembering = cache(lambda kind: _Function(kind.templates))

    def refresh(self) -> None:
        cpu_target.typing_context.refresh()

    def resolve_value_type(self, value: Any) -> Any:
        kind = self._lookup_global(value) if callable(value) else None
        return self._remembering(kind) if type(kind) is types.Function else super().resolve_value_type(value)


class _Function(types.Function):
    """A function or operator that remembers its signatures. Numba would try each overload at every use."""

    def __init__(self, templates: Any) -> None:
        super().__init__(templates)
        self._signatures: dict[Any, Any] = {}

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        is_min_or_max = self.typing_key in _MIN_AND_MAX and len(args) > 1
        if is_min_or_max and all(isinstance(each, types.Integer) and each.signed for each in args):
            return signature(types.int64, *[types.int64] * len(args))
        key = (*args, *dict(keywords).items())
        if key not in self._signatures:
            self._signatures[key] = super().get_call_type(context, args, keywords)
        return self._signatures[key]

    def get_impl_key(self, call: Any) -> Any:
        return self._impl_keys.get(call.args) or _MIN_AND_MAX[self.typing_key]


register_model(_Function)(models.OpaqueModel)


def _best_by(comparison: str) -> Any:
    """`min` or `max` of integers. Numba would compile a function for each list of types, in every process."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        best, *others = values
        for each in others:
            best = builder.select(builder.icmp_signed(comparison, each, best), each, best)
        return best

    return lower_builtin(emit, types.VarArg(types.int64))(emit)


_MIN_AND_MAX = {min: _best_by("<"), max: _best_by(">")}
