"""Functions that ptxc's headers call for the AMD instructions that PTX cannot spell. Both CUDA front ends use them."""

from __future__ import annotations

from typing import NamedTuple

from ptxc.ir import F32, F64, I32, Builder, Type, Value


class Builtin(NamedTuple):
    intrinsic: str
    result: Type
    parameters: tuple[Type, ...]

    def build(self, b: Builder, *args: Value) -> Value:
        return b.intrinsic(self.intrinsic, self.result, *args)


BUILTINS = {
    "__ptxc_ldexpf": Builtin("ldexp", F32, (F32, I32)),
    "__ptxc_ldexp": Builtin("ldexp", F64, (F64, I32)),
    "__ptxc_frexp_mantf": Builtin("amdgcn.frexp.mant", F32, (F32,)),
    "__ptxc_frexp_mant": Builtin("amdgcn.frexp.mant", F64, (F64,)),
    "__ptxc_frexp_expf": Builtin("amdgcn.frexp.exp", I32, (F32,)),
    "__ptxc_frexp_exp": Builtin("amdgcn.frexp.exp", I32, (F64,)),
    "__ptxc_rcp_seed": Builtin("amdgcn.rcp", F64, (F64,)),
    "__ptxc_rsqrt_seed": Builtin("amdgcn.rsq", F64, (F64,)),
}
