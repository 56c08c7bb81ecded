"""The few machine operations that compiled code needs and Numba does not offer."""

import sys
from typing import Any

from solistats.engine.compiled import intrinsic


@intrinsic
def count(_: Any, bits: Any) -> Any:
    """count(bits): how many bits are set."""
    from numba import types

    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest(_: Any, bits: Any) -> Any:
    """lowest(bits): the index of the lowest bit that is set."""
    from numba import types
    from numba.core import cgutils

    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(
        args[0], cgutils.false_bit
    )


@intrinsic
def highest(_: Any, bits: Any) -> Any:
    """highest(bits): the index of the highest bit that is set."""
    from numba import types
    from numba.core import cgutils

    return types.int64(types.int64), lambda context, builder, signature, args: builder.sub(
        args[0].type(63), builder.ctlz(args[0], cgutils.false_bit)
    )


@intrinsic
def nanoseconds(_: Any) -> Any:
    """nanoseconds(): the time on the clock behind `time.perf_counter`, read without the GIL."""
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        time = ir.IntType(64)
        if sys.version_info < (3, 13):
            kind = ir.FunctionType(time, [])
            clock = cgutils.get_or_insert_function(builder.module, kind, "_PyTime_GetPerfCounter")
            return builder.call(clock, [])
        kind, answer = (
            ir.FunctionType(cgutils.int32_t, [time.as_pointer()]),
            cgutils.alloca_once(builder, time),
        )
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyTime_PerfCounterRaw"), [answer])
        return builder.load(answer)

    return types.int64(), generate


def _allocate(context: Any, builder: Any, record: Any) -> Any:
    with builder.goto_entry_block():  # not cgutils.alloca_once, whose zero fill takes LLVM minutes
        memory = builder.alloca(context.get_data_type(record))
    memory.align = 16
    return memory


def _copy(context: Any, builder: Any, record: Any, target: Any, source: Any) -> None:
    from numba import types
    from numba.core import cgutils

    cgutils.raw_memcpy(builder, target, source, context.get_constant(types.intp, record.size), 1)


@intrinsic
def scratch(_: Any, dtype: Any) -> Any:
    """scratch(dtype): a record with undefined contents, on the stack. The caller must not return it."""
    return dtype.dtype(dtype), lambda context, builder, *_: _allocate(context, builder, dtype.dtype)


@intrinsic
def copy_of(_: Any, record: Any) -> Any:
    """copy_of(record): a copy on the stack. The caller must not return it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target = _allocate(context, builder, record)
        _copy(context, builder, record, target, args[0])
        return target

    return record(record), generate


@intrinsic
def overwrite(_: Any, target: Any, source: Any) -> Any:
    """overwrite(target, source): make one record equal another of its type."""
    from numba import types

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _copy(context, builder, target, *args)
        return context.get_dummy_value()

    return types.none(target, target), generate


@intrinsic
def as_named(_: Any, kind: Any, numbers: Any) -> Any:
    """as_named(SomeNamedTuple, numbers): build the named tuple from an array with an int64 for each field."""
    from numba import types

    named = types.NamedUniTuple(types.int64, len(kind.instance_class._fields), kind.instance_class)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(numbers)(context, builder, args[1]).data
        return builder.load(builder.bitcast(data, context.get_value_type(named).as_pointer()))

    return named(kind, numbers), generate


@intrinsic
def prefetch(_: Any, numbers: Any, index: Any) -> Any:
    """prefetch(numbers, index): start to bring an item into the processor's cache."""
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        item = builder.gep(context.make_array(numbers)(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(item, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))])
        return context.get_dummy_value()

    return types.none(numbers, types.int64), generate


@intrinsic
def add_rows(_: Any, sums: Any, multiples: Any, rows: Any) -> Any:
    """add_rows(sums, multiples, rows): sums += multiples @ rows, for a tuple and a record's int32 arrays."""
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(cgutils.int32_t, sums.shape[0])
        target, matrix = (
            builder.bitcast(context.make_array(kind)(context, builder, array).data, vector.as_pointer())
            for kind, array in ((sums, args[0]), (rows, args[2]))
        )
        total, zeros = builder.load(target, align=4), vector(None)
        for place, multiple in enumerate(cgutils.unpack_tuple(builder, args[1])):
            first = builder.insert_element(zeros, builder.trunc(multiple, vector.element), vector.element(0))
            row = builder.load(builder.gep(matrix, [cgutils.int32_t(place)]), align=4)
            total = builder.add(total, builder.mul(row, builder.shuffle_vector(first, zeros, zeros)))
        builder.store(total, target, align=4)
        return context.get_dummy_value()

    return types.none(sums, multiples, rows), generate
