"""What PTX 1.x to 3.x wrote otherwise, or meant otherwise."""

import numpy as np

from ptxc import Case, Output
from ptxc.conformance.probes import unwritten

# Subnormal numbers, and normal ones whose results are subnormal or exact.
X = np.array([1e-40, -1e-40, 2.0**-70, -(2.0**-125), 1.0, 4.0, 0.25, 16.0], np.float32)
T = np.arange(len(X), dtype=np.uint32)
FLUSHED = (
    *("add.f32 y, x, x", "sub.f32 y, x, 0.0", "mul.f32 y, x, x", "mad.f32 y, x, x, x", "mad.sat.f32 y, x, 1.0, x"),
    *("abs.f32 y, x", "neg.f32 y, x", "min.f32 y, x, 2.0", "max.f32 y, x, -2.0", "div.full.f32 y, x, 4.0"),
    *("set.gt.f32.f32 y, x, 0.0", "set.gt.f32.u32 y, t, 2", "slct.f32.f32 y, 1.0, 2.0, x", "slct.f32.s32 y, x, x, t"),
    *("setp.eq.f32 p, x, 0.0; selp.f32 y, 1.0, x, p", "mov.f32 y, x", "cvt.rpi.f32.f32 y, x"),
    *("cvt.rpi.s32.f32 y, x", "cvt.rpi.s64.f32 wide, x; cvt.u32.u64 y, wide"),
    "cvt.f64.f32 wide, x; mul.f64 wide, wide, 1e30; cvt.rn.f32.f64 y, wide",
    "cvt.f64.f32 wide, x; mul.f64 wide, wide, 1e-40; cvt.rn.f32.f64 y, wide",
)
EXACT = "mov.f32 y, 4.0; setp.gt.f32 p, x, 0.1; @p mov.f32 y, x"
IMPLIED = (
    *(f"{EXACT}; {text}" for text in ("div.f32 y, x, y", "rcp.f32 y, y", "sqrt.f32 y, y", "rsqrt.f32 y, y")),
    *(f"{EXACT}; lg2.f32 y, y", "ex2.f32 y, -130.0", "cos.f32 y, 0.0", "sin.f32 y, 0.0"),
    *(
        f"{EXACT}; cvt.f64.f32 wide, y; {text}; cvt.rn.f32.f64 y, wide"
        for text in ("div.f64 wide, wide, 3.0", "sqrt.f64 wide, wide", "mad.f64 wide, wide, wide, 0.1")
    ),
)
SHARED_BY_FUNCTIONS = """
.local .u32 cells[4];
.reg .u32 count, pair<2>;
.reg .pred flag;
.func step(.reg .u32 by)
.func twice(.reg .u32 by) { call step, (by); call step, (by); ret; }
.func step(.reg .u32 by)
{
    .reg .u32 old;
    ld.local.u32 old, cells[2]; add.u32 old, old, by; st.local.u32 cells[2], old;
    add.u32 count, count, pair1; not.pred flag, flag;
    ret;
}
"""
CALLS = (
    "st.local.u32 cells[2], 7; mov.u32 count, 1; mov.u32 pair1, 10; setp.lt.u32 flag, t, 2; mov.u32 y, 0",
    "call twice, (t); ld.local.u32 y, cells[2]",
    "setp.lt.u32 p, t, 4; @p call step, (t); mov.u32 y, count",
    "selp.u32 y, 1, 0, flag",
)


def cases():
    for version, target in (("1.4", "sm_13"), ("2.3", "sm_13"), ("2.3", "sm_20")):
        yield case(f"subnormals ({version}, {target})", version, target, FLUSHED)
    yield case("implied modifiers (1.3)", "1.3", "sm_13", IMPLIED, rtol=2.0**-22)  # the manual's bound for `lg2.approx`
    third = "cvt.rn.f64.u32 wide, t; add.f64 wide, wide, 0.1; mov.b64 {y, _}, wide"
    yield case("map_f64_to_f32", "1.4", "sm_10, map_f64_to_f32", [third], [(T + 0.1).view(np.uint32)[::2]])
    expected = [0 * T, 7 + 2 * T, np.where(T < 4, 31, 21), (T < 2) ^ (T < 4)]
    yield case("variables outside functions", "2.3", "sm_20", CALLS, expected, SHARED_BY_FUNCTIONS)


def case(name, version, target, statements, reference=None, declarations="", rtol=None):
    """Each statement gives a row of the output. No module has `.address_size`."""
    parameters = ".param .u64 source", ".param .s64 target"
    heading = "{ " + "; ".join(parameters) + ";" if version < "1.4" else f"({', '.join(parameters)}) {{"
    rows = "\n".join(f"{text}; st.global.b32 [out+{4 * len(X) * row}], y;" for row, text in enumerate(statements))
    text = f""".version {version}
.target {target}
{declarations}
.entry k {heading}
.reg .pred p; .reg .b32 t, x, y; .reg .b64 wide, in, out;
ld.param.u64 in, [source]; ld.param.u64 out, [target];
cvt.u32.u16 t, %tid.x; mul.wide.u32 wide, t, 4; add.u64 in, in, wide; add.u64 out, out, wide; ld.global.f32 x, [in];
{rows}
exit;
}}
"""
    result = Output(
        unwritten((len(statements), len(X)), np.float32 if rtol else np.uint32), reference=reference, rtol=rtol
    )
    return Case(name=f"old_modules/{name}", text=text, lang="ptx", grid=1, block=len(X), args=[X, result])
