"""Lets a helper return a tuple that holds records. Numba would try to copy them, where we want addresses."""

from typing import Any

from numba import types
from numba.core import ir
from numba.extending import lower_cast, models, register_model


class AsItIs(types.Type):
    """A value that is returned in the form that it has inside a function."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        super().__init__(f"AsItIs({inner})")

    @property
    def key(self) -> Any:
        return self.inner


@register_model(AsItIs)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: AsItIs) -> None:
        super().__init__(manager, kind, manager.lookup(kind.inner).get_value_type())


@lower_cast(types.BaseTuple, AsItIs)
def _wrap(context: Any, builder: Any, source: Any, target: AsItIs, value: Any) -> Any:
    return context.cast(builder, value, source, target.inner)


def as_returned(kind: Any) -> Any:
    return AsItIs(kind) if isinstance(kind, types.BaseTuple) else kind


def return_tuples_as_they_are(state: Any) -> None:
    state.return_type = as_returned(state.return_type)
    for block in state.func_ir.blocks.values():
        if isinstance(block.terminator, ir.Return):  # its value is made by a cast
            del state.typemap[block.terminator.value.name]
            state.typemap[block.terminator.value.name] = state.return_type
