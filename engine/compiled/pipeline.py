"""Numba's compiler, with only the passes that our code needs."""

from typing import Any

from numba.core import typed_passes, untyped_passes
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager

from solistats.engine.compiled.indexing import IndexWithoutSigns
from solistats.engine.compiled.linking import HelperLibrary, KernelLibrary
from solistats.engine.compiled.returning import ReturnTuplesAsTheyAre

_FRONT_END = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    IndexWithoutSigns,
    typed_passes.IRLegalization,
)
_BACK_END = (typed_passes.NativeLowering, typed_passes.NoPythonBackend)


class HelperPipeline(CompilerBase):
    library_class: type = HelperLibrary
    passes: tuple[Any, ...] = (*_FRONT_END, ReturnTuplesAsTheyAre, *_BACK_END)

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        manager = PassManager("nopython")
        for each in self.passes:
            manager.add_pass(each, each.name())
        manager.finalize()
        return [manager]


class KernelPipeline(HelperPipeline):
    library_class = KernelLibrary
    passes = (*_FRONT_END, *_BACK_END)
