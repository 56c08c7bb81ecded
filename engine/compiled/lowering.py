"""Writes a function as LLVM's instructions, with short cuts for what our code does most.

Numba takes some fifty instructions for `position.pile[card]`, which are slow to write and to optimise away.
An index is assumed to be 0 or more, unless it is a constant. Numba would test each, to count a negative one
from the end, and that takes a tenth of a search's time.
"""

from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower
from numba.np import arrayobj

_DATA = 4  # the place of the items' address in Numba's struct for an array


class Lowering(Lower):
    def lower_block(self, block: Any) -> None:
        """As Numba's, but it does not prepare an error message for every statement."""
        self._cur_ir_block = block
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

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind), name=name)

    def lower_expr(self, wanted: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(wanted, types.NestedArray):
            record = self.typeof(expression.value.name)
            if isinstance(record, types.Record):
                return self._array_in(expression.value, record.offset(expression.attr), wanted)
        return super().lower_expr(wanted, expression)

    def lower_getitem(self, wanted: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        if (item := self._address(array, index, call)) is None:
            return super().lower_getitem(wanted, expression, array, index, call)
        value = arrayobj.load_item(self.context, self.builder, call.args[0], item)
        return self.context.cast(self.builder, value, call.args[0].dtype, wanted)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> None:
        if (item := self._address(array, index, call)) is None:
            super().lower_setitem(array, index, value, call)
        else:
            stored = self._cast_var(value, call.args[0].dtype)
            arrayobj.store_item(self.context, self.builder, call.args[0], stored, item)

    def _array_in(self, record: Any, offset: int, kind: Any) -> Any:
        """An array that is a field of a record. All but its address is constant."""
        struct = self.context.get_value_type(kind)
        array = struct([None, None, kind.nitems, kind.size, None, kind.shape, kind.strides])
        item_type = self.context.get_data_type(kind.dtype)
        data = cgutils.get_record_member(self.builder, self.loadvar(record.name), offset, item_type)
        return self.builder.insert_value(array, data, _DATA)

    def _address(self, array: Any, index: Any, call: Any) -> Any:
        """The address of an item in a plain row of items, or None if it takes Numba to find it."""
        kind = call.args[0]
        is_row = isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (1, "C")
        given = self.typeof(index.name)
        is_plain = call.args[1] == types.uintp or getattr(given, "literal_value", -1) in range(2**31)
        if not (is_row and isinstance(given, types.Integer) and is_plain) or self.context.enable_boundscheck:
            return None
        data = self.builder.extract_value(self.loadvar(array.name), _DATA)
        return self.builder.gep(data, [self._cast_var(index, types.uintp)])


def drop_signs_of_indexes(state: Any) -> None:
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
