"""Numba's compiler, with only the steps that our code needs."""

from functools import cache
from typing import Any

from numba.core import errors, typed_passes, untyped_passes
from numba.core.analysis import dead_branch_prune
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.rewrites import rewrite_registry
from numba.core.ssa import reconstruct_ssa

from solistats.engine.compiled.inference import TypingContext, infer_types
from solistats.engine.compiled.linking import HelperLibrary, KernelLibrary, still_has
from solistats.engine.compiled.lowering import Lowering, drop_signs_of_indexes
from solistats.engine.compiled.returning import return_tuples_as_they_are

still_has(typed_passes.NativeLowering, "lowering_class")

_typing_context = cache(TypingContext)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Compile(typed_passes.NativeLowering):
    """All the steps from bytecode to LLVM, in one pass.

    Numba's own passes would each work out again where every variable is last used. Only reference counting
    needs that, and our code has none.
    """

    _name = "solistats_compile"
    lowering_class = Lowering

    def run_pass(self, state: Any) -> bool:
        if state.func_id.code.co_exceptiontable:
            raise errors.TypingError("compiled code must not use `try` or `with`")
        untyped_passes.TranslateByteCode().run_pass(state)
        untyped_passes.FixupArgs().run_pass(state)
        dead_branch_prune(state.func_ir, state.args)
        rewrite_registry.apply("before-inference", state)
        state.func_ir = reconstruct_ssa(state.func_ir)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        infer_types(state)
        state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
        typed_passes.InlineOverloads().run_pass(state)
        drop_signs_of_indexes(state)
        if isinstance(state.library, HelperLibrary):
            return_tuples_as_they_are(state)
        super().run_pass(state)
        return typed_passes.NoPythonBackend().run_pass(state)


class HelperPipeline(CompilerBase):
    library_class: type = HelperLibrary

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.typingctx = state.targetctx.typing_context = _typing_context()
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        manager = PassManager("nopython")
        manager.add_pass(_Compile)
        manager.finalize()
        return [manager]


class KernelPipeline(HelperPipeline):
    library_class = KernelLibrary
