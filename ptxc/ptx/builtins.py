"""Functions that the CUDA front ends call for what PTX cannot spell: some AMD instructions, and C++'s division."""

from __future__ import annotations

from typing import NamedTuple

from ptxc.ir import F32, F64, I32, I64, Builder, Type, Value, ops
from ptxc.ir.ops import Op


class Builtin(NamedTuple):
    intrinsic: str
    result: Type
    parameters: tuple[Type, ...]
    op: Op = ops.INTRINSIC

    def build(self, b: Builder, *args: Value) -> Value:
        return b.intrinsic(self.intrinsic, self.result, *args, op=self.op)


BUILTINS = {
    "__ptxc_ldexpf": Builtin("ldexp", F32, (F32, I32)),
    "__ptxc_ldexp": Builtin("ldexp", F64, (F64, I32)),
    "__ptxc_frexp_mantf": Builtin("amdgcn.frexp.mant", F32, (F32,)),
    "__ptxc_frexp_mant": Builtin("amdgcn.frexp.mant", F64, (F64,)),
    "__ptxc_frexp_expf": Builtin("amdgcn.frexp.exp", I32, (F32,)),
    "__ptxc_frexp_exp": Builtin("amdgcn.frexp.exp", I32, (F64,)),
    "__ptxc_rcp_seed": Builtin("amdgcn.rcp", F64, (F64,)),
    "__ptxc_rsqrt_seed": Builtin("amdgcn.rsq", F64, (F64,)),
    **{
        f"__ptxc_{name}{type.bits}": Builtin(name, type, (type, type), ops.DIVIDE)
        for name in ("sdiv", "udiv", "srem", "urem")
        for type in (I32, I64)
    },
}
