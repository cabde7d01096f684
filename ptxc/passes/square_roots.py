"""`sqrt.rn.f64`, rounded correctly.

LLVM's expansion ends with a Newton step, which picks the wrong neighbour where the root lies very near a midpoint.
This one ends with Tuckerman's test: of adjacent floats a < b, the root of x rounds to b exactly when x > a * b.
"""

from __future__ import annotations

from ptxc.ir import F64, I1, I32, Builder, Const, Inst, Module, Value, ops
from ptxc.ir.rewrite import rewrite
from ptxc.options import Options
from ptxc.targets import Target

_SMALL, _SCALE = 2.0**-767, 256  # below this, the residuals would underflow
_ZERO_OR_INFINITY = 0x260  # as `llvm.is.fpclass` numbers them


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        rewrite(function, {ops.SQRT: _expand})


def _expand(b: Builder, inst: Inst) -> Value:
    if inst.type is not F64 or inst.attrs.approx or inst.attrs.rounding != "rn":
        return inst
    is_small = b.fcmp("olt", inst.args[0], _SMALL)
    x = b.intrinsic("ldexp", F64, inst.args[0], b.select(is_small, Const(I32, _SCALE), 0))
    root = b.intrinsic("ldexp", F64, _nearest_root(b, x), b.select(is_small, Const(I32, -_SCALE // 2), 0))
    return b.select(b.intrinsic("is.fpclass", I1, x, Const(I32, _ZERO_OR_INFINITY)), x, root)


def _nearest_root(b: Builder, x: Value) -> Value:
    def residual(left: Value, right: Value) -> Value:
        return b.fma(b.fneg(left), right, x)

    reciprocal = b.intrinsic("amdgcn.rsq", F64, x)  # good to about 23 bits
    root, half = b.fmul(x, reciprocal), b.fmul(reciprocal, 0.5)
    error = b.fma(b.fneg(half), root, 0.5)
    root, half = b.fma(root, error, root), b.fma(half, error, half)
    root = b.fma(residual(root, root), half, root)
    # Twice the correction reaches the neighbour whenever that might be the nearer one.
    other = b.fma(residual(root, root), reciprocal, root)
    above, below = (b.intrinsic(name, F64, root, other) for name in ("maxnum", "minnum"))
    return b.select(b.fcmp("ogt", residual(root, other), 0.0), above, below)
