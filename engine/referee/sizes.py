"""Positions come in two sizes of record, and the referee is compiled separately for each that is used.

Games like Klondike use the small one (see `Rules.is_small`), so other games' rules cost them no time.
"""

from typing import Any, cast

from solistats.engine.compiled import Function, helper, intrinsic


def large_only(function: Function) -> Function:
    """Mark a helper that only large positions need. Its first argument is the position.

    Given a small position, a call to it is replaced by 0, and the helper is never compiled.
    """
    compiled = helper(function)

    def call(typing: Any, *arguments: Any) -> Any:
        from numba import types
        from numba.core import cgutils

        given = types.StarArgTuple.from_types(arguments)
        if "cleared" not in arguments[0].fields:
            return types.int64(given), lambda context, *_: context.get_constant(types.int64, 0)
        callee = typing.resolve_value_type(compiled)
        wanted = callee.get_call_type(typing, arguments, {})

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            pairs = zip(cgutils.unpack_tuple(builder, values[0]), arguments, wanted.args, strict=True)
            return context.get_function(callee, wanted)(
                builder, [context.cast(builder, *each) for each in pairs]
            )

        return wanted.return_type(given), generate

    return cast(Function, intrinsic(call))
