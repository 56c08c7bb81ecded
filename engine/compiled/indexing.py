"""A compiler pass that assumes that an array index is 0 or more, unless it is a constant.

Numba would test each index, to count a negative one from the end. That takes a tenth of a search's time.
"""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass


@register_pass(mutates_CFG=False, analysis_only=False)
class IndexWithoutSigns(FunctionPass):
    _name = "solistats_index_without_signs"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, call in list(state.calltypes.items()):
            is_indexing = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_indexing and call and isinstance(call.args[0], types.Array):
                del state.calltypes[node]
                array, index, *value = call.args
                state.calltypes[node] = call.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseAnonymousTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index
