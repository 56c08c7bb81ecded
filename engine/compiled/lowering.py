"""Writes a function as LLVM's instructions, with short cuts for what our code does most.

Numba takes some fifty instructions for `position.pile[card]`, which are slow to write and to optimise away.
"""

from typing import Any

from llvmlite.ir import MDValue
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.lowering import Lower

from solistats.engine.compiled.linking import still_has

still_has(Lower, "pre_lower", "lower_block", "alloca", "lower_expr", "lower_getitem", "lower_setitem")


class Lowering(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        graph = compute_cfg_from_blocks(self.func_ir.blocks)
        self._ends_of_loops = {
            self.blocks[label]
            for loop in graph.loops().values()
            for label, _ in graph.predecessors(loop.header)
            if label in loop.body
        }

    def lower_block(self, block: Any) -> None:
        """As Numba's, but it does not prepare an error message for every statement."""
        for statement in block.body:
            self.loc = statement.loc
            if not isinstance(statement, ir.Assign):
                self.lower_inst(statement)
                continue
            name = statement.target.name
            value = self.lower_assign(self.typeof(name), statement)
            if name in self._singly_assigned_vars:  # and read only in this block
                self._blk_local_varmap[name] = value
            else:
                self.builder.store(value, self.getvar(name))
        if block in self._ends_of_loops:
            self.builder.block.terminator.set_metadata("llvm.loop", _short_loop(self.module))

    def alloca(self, name: str, kind: Any) -> Any:
        """As Numba's, but it does not describe the variable for a debugger."""
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind), name=name)

    def lower_expr(self, wanted: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(wanted, types.NestedArray):
            record = self.typeof(expression.value.name)
            if isinstance(record, types.Record) and record.typeof(expression.attr) == wanted:
                return self._array_in(expression.value, record.offset(expression.attr), wanted)
        return super().lower_expr(wanted, expression)

    def lower_getitem(self, wanted: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        if (item := self._address(array, index, call)) is None:
            return super().lower_getitem(wanted, expression, array, index, call)
        value = self.context.unpack_value(self.builder, call.args[0].dtype, item)
        return self.context.cast(self.builder, value, call.args[0].dtype, wanted)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> None:
        if (item := self._address(array, index, call)) is None:
            super().lower_setitem(array, index, value, call)
        else:
            kind = call.args[0].dtype
            self.context.pack_value(self.builder, kind, self._cast_var(value, kind), item)

    def _array_in(self, record: Any, offset: int, kind: Any) -> Any:
        """An array that is a field of a record. All but its address is constant."""
        model, item_type = self.context.data_model_manager[kind], self.context.get_data_type(kind.dtype)
        known = {"nitems": kind.nitems, "itemsize": kind.size, "shape": kind.shape, "strides": kind.strides}
        array = model.get_value_type()([known.get(field) for field in model._fields])
        data = cgutils.get_record_member(self.builder, self.loadvar(record.name), offset, item_type)
        return model.set(self.builder, array, data, "data")

    def _address(self, array: Any, index: Any, call: Any) -> Any:
        """The address of one item of a contiguous 1-D array. None for other indexing, which Numba does."""
        kind, given = call.args[0], self.typeof(index.name)
        is_row = isinstance(kind, types.Array) and (kind.ndim, kind.layout, kind.aligned) == (1, "C", True)
        is_constant = isinstance(given, types.IntegerLiteral)
        counts_from_start = given.literal_value >= 0 if is_constant else call.args[1] == types.uintp
        if not (is_row and counts_from_start) or self.context.enable_boundscheck:
            return None
        data = self.context.data_model_manager[kind].get(self.builder, self._cast_var(array, kind), "data")
        return self.builder.gep(data, [self._cast_var(index, types.uintp)])


def _short_loop(module: Any) -> Any:
    """Hints that a loop is short, as over columns or cards, so that LLVM does not make copies of its body.

    LLVM still vectorises the loop, and unrolls it if the number of rounds is a constant.
    """
    unrolling = module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    interleaving = module.add_metadata(["llvm.loop.interleave.count", cgutils.int32_t(1)])
    hints = MDValue(module, [], name=str(len(module.metadata)))
    hints.operands = hints, unrolling, interleaving  # LLVM knows a loop by a node that begins with itself
    return hints


def drop_signs_of_indexes(state: Any) -> None:
    """Assume that an array index is 0 or more, unless it is a constant.

    Numba would test each index, to count a negative one from the end. That takes a tenth of a search's time.
    """
    for node, call in list(state.calltypes.items()):
        is_indexing = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
        if is_indexing and call and isinstance(call.args[0], types.Array):
            del state.calltypes[node]
            array, index, *value = call.args
            state.calltypes[node] = call.replace(args=(array, _unsigned(index), *value))


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseAnonymousTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index
