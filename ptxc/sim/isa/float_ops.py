"""Floating-point arithmetic, vector and scalar.

The hardware's reciprocals, roots, logarithms and sines are approximations whose exact bits are not published. The
f16 and f32 ones are rounded correctly here. The f64 ones are only as good as the manual promises, about 24 bits.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ptxc.sim import floats
from ptxc.sim.arrays import Array, split
from ptxc.sim.isa import division
from ptxc.sim.isa.integer_ops import define_comparison
from ptxc.sim.isa.table import Compute, FloatMode, Table

TABLE = Table()
define = TABLE.define
modal = functools.partial(define, modal=True)

_COMPARISONS: dict[str, Compute] = {
    "f": lambda a, b: (a == b) & False,
    "lt": np.less,
    "eq": np.equal,
    "le": np.less_equal,
    "gt": np.greater,
    "lg": lambda a, b: (a < b) | (a > b),
    "ge": np.greater_equal,
    "o": lambda a, b: (a == a) & (b == b),
}
_NEGATIONS = {"f": "t tru", "o": "u"}


def _lesser(a: Array, b: Array) -> Array:
    """Of two numbers, with -0 below +0."""
    return np.where((a < b) | ((a == b) & np.signbit(a)), a, b)


def _greater(a: Array, b: Array) -> Array:
    return np.where((a > b) | ((a == b) & np.signbit(b)), a, b)


def _skipping_nan(choose: Compute) -> Compute:
    def compute(mode: FloatMode, a: Array, b: Array) -> Array:
        result = np.where(np.isnan(b), a, choose(a, b))
        if not np.count_nonzero(np.isnan(a) | np.isnan(b)):
            return result
        if mode.ieee:
            result = np.where(floats.is_signalling(a), a, np.where(floats.is_signalling(b), b, result))
        return np.where(np.isnan(result), floats.quiet(result), result)

    return compute


def _propagating_nan(choose: Compute) -> Compute:
    return lambda mode, a, b: np.where(
        np.isnan(a), floats.quiet(a), np.where(np.isnan(b), floats.quiet(b), choose(a, b))
    )


minimum_number, maximum_number = _skipping_nan(_lesser), _skipping_nan(_greater)


def _nested(outer: Compute, inner: Compute) -> Compute:
    return lambda mode, a, b, c: outer(mode, inner(mode, a, b), c)


def _median(mode: FloatMode, a: Array, b: Array, c: Array) -> Array:
    largest = _greater(_greater(a, b), c)
    median = np.where(largest == a, _greater(b, c), np.where(largest == b, _greater(a, c), _greater(a, b)))
    return np.where(
        np.isnan(a) | np.isnan(b) | np.isnan(c), _nested(minimum_number, minimum_number)(mode, a, b, c), median
    )


def _in_class(dtype: Any) -> Compute:
    def compute(bits: Array, classes: Array) -> Any:
        a = bits.view(dtype)
        magnitude = np.where(np.isinf(a), 3, np.where(a == 0, 0, 2 - floats.is_denormal(a)))
        signed = np.where(np.signbit(a), 5 - magnitude, 6 + magnitude)
        return classes >> np.where(np.isnan(a), ~floats.is_signalling(a), signed) & 1 == 1

    return compute


def _fraction(a: Array) -> Any:
    return np.minimum(a - np.floor(a), np.nextafter(a.dtype.type(1), a.dtype.type(0)))


def _approximate(function: Compute) -> Compute:
    def compute(a: Array) -> Array:
        result: Array = function(floats.widen(a))
        if a.dtype != np.float64:
            return result.astype(a.dtype)
        # The lowest bits stay: Newton's iteration cannot find them for a divisor just below a power of two.
        coarse = (result.view(np.uint64) & ~np.uint64(0x1FFF_FF00)).view(np.float64)
        return np.where(np.isnan(result), result, coarse)

    return compute


def _sine_of_turns(turns: Array) -> Any:
    half_turns = np.rint(2 * turns)
    sine = np.sin(2 * np.pi * (turns - half_turns / 2))
    return np.where(turns == 0, turns, np.where(half_turns % 2 == 1, -sine, sine) + 0.0)


def _cosine_of_turns(turns: Array) -> Any:
    return _sine_of_turns(0.25 - np.abs(turns - np.rint(turns)))


_APPROXIMATIONS: dict[str, Compute] = {
    "rcp": lambda a: 1 / a,
    "rcp_iflag": lambda a: 1 / a,
    "sqrt": np.sqrt,
    "rsq": lambda a: 1 / np.sqrt(a),
    "exp": np.exp2,
    "log": np.log2,
}
_ROUNDINGS: dict[str, Compute] = {"floor": np.floor, "ceil": np.ceil, "trunc": np.trunc, "rndne": np.rint}


def _add(mode: FloatMode, a: Array, b: Array) -> Array:
    return floats.add(a, b, mode.rounding)


def _multiply(mode: FloatMode, a: Array, b: Array) -> Array:
    return floats.multiply(a, b, mode.rounding)


def _fma(mode: FloatMode, a: Array, b: Array, c: Array) -> Array:
    return floats.fma(a, b, c, mode.rounding)


def _unfused(mode: FloatMode, a: Array, b: Array, c: Array) -> Array:
    return floats.flush(_add(mode, floats.flush(_multiply(mode, floats.flush(a), floats.flush(b))), floats.flush(c)))


def _subtract(mode: FloatMode, a: Array, b: Array) -> Any:
    return a - b if mode.rounding == floats.NEAREST else _add(mode, a, -b)


def _negated(compare: Compute) -> Compute:
    return lambda a, b: ~compare(a, b)


def _define_comparisons(kind: str) -> None:
    for name, compare in _COMPARISONS.items():
        opposites = dict.fromkeys(_NEGATIONS.get(name, f"n{name}").split(), _negated(compare))
        for spelling, test in {name: compare, **opposites}.items():
            define_comparison(TABLE, f"{spelling}_{kind}", f"{kind} {kind}", test)
            define(f"s_cmp_{spelling}_{kind}", f"u32@scc <- {kind} {kind}", test)
    sources = {"f16": "f16bits u16", "f32": "u32 u32", "f64": "f64bits u32"}[kind]
    define_comparison(TABLE, f"class_{kind}", sources, _in_class(f"float{kind[1:]}"))


def _define_arithmetic(kind: str) -> None:
    one, two, three = (f"{kind} <-" + f" {kind}" * count for count in (1, 2, 3))

    def spell(*stems: str) -> str:
        return " ".join(f"{unit}_{stem}_{kind}" for stem in stems for unit in "vs")

    modal(spell("add"), two, _add)
    modal(spell("sub"), two, _subtract)
    modal(spell("subrev"), two, lambda mode, a, b: _subtract(mode, b, a))
    modal(spell("mul"), two, _multiply)
    modal(spell("fma", "fmaak", "fmamk"), three, _fma)
    modal(spell("fmac"), f"{three}@dst", _fma)
    modal(spell("mad", "madak", "madmk"), three, _unfused)
    modal(spell("mac"), f"{three}@dst", _unfused)
    modal(spell("med3", "med3_num"), three, _median)
    for low, high, suffixes, least, most in (
        ("min", "max", ("", "_num"), minimum_number, maximum_number),
        ("minimum", "maximum", ("",), _propagating_nan(_lesser), _propagating_nan(_greater)),
    ):
        for suffix in suffixes:
            for name, other, this, that in ((low, high, least, most), (high, low, most, least)):
                modal(spell(f"{name}{suffix}"), two, this)
                modal(spell(f"{name}3{suffix}"), three, _nested(this, this))
                modal(spell(f"{name}{other}{suffix}"), three, _nested(that, this))
    for name, function in _ROUNDINGS.items():
        define(spell(name), one, function)
    for name, function in _APPROXIMATIONS.items():
        define(f"v_{name}_{kind} v_s_{name}_{kind}", one, _approximate(function), flushes=kind == "f32")
    exponent = "i16" if kind == "f16" else "i32"
    define(f"v_fract_{kind}", one, _fraction)
    define(f"v_sin_{kind}", one, _approximate(_sine_of_turns))
    define(f"v_cos_{kind}", one, _approximate(_cosine_of_turns))
    define(f"v_frexp_mant_{kind}", one, lambda a: np.frexp(a)[0])
    define(f"v_frexp_exp_{exponent}_{kind}", f"{exponent} <- {kind}", lambda a: np.frexp(a)[1] * np.isfinite(a))
    modal(f"v_ldexp_{kind}", f"{one} {exponent}", lambda mode, a, power: floats.ldexp(a, power, mode.rounding))
    define(f"v_div_fixup_{kind}", three, division.fix_up)


def _zero_wins(compute: Compute) -> Compute:
    """DirectX 9's rule: zero times anything is +0."""

    def legacy(mode: FloatMode, a: Array, b: Array, *addend: Array) -> Array:
        return np.where((a == 0) | (b == 0), addend[0] if addend else 0, compute(mode, a, b, *addend))

    return legacy


def pair_values(words: Array, kind: str) -> Array:
    """Packed f16 or bf16 as float64, along a new last axis."""
    halves = split(words, np.uint16)
    return floats.widen(halves.view(np.float16) if kind == "f16" else floats.from_bfloat(halves))


def _dot2(kind: str) -> Compute:
    return lambda a, b, c: ((pair_values(a, kind) * pair_values(b, kind)).sum(axis=-1) + c).astype(c.dtype)


for _kind in ("f16", "f32", "f64"):
    _define_comparisons(_kind)
    _define_arithmetic(_kind)
for _kind in ("f32", "f64"):
    define(f"v_div_scale_{_kind}", f"{_kind} mask <- {_kind} {_kind} {_kind}", division.scale)
    modal(f"v_div_fmas_{_kind}", f"{_kind} <- {_kind} {_kind} {_kind} mask@vcc", division.scaled_fma)
for _kind in ("f16", "bf16"):
    define(f"v_dot2_f32_{_kind}", f"f32 <- {_kind}x2 {_kind}x2 f32", _dot2(_kind))
    define(f"v_dot2c_f32_{_kind} v_dot2acc_f32_{_kind}", f"f32 <- {_kind}x2 {_kind}x2 f32@dst", _dot2(_kind))

define("v_dot2_f16_f16", "f16 <- f16x2 f16x2 f16", _dot2("f16"))
define(
    "v_dot2_bf16_bf16",
    "bf16 <- bf16x2 bf16x2 bf16",
    lambda a, b, c: floats.to_bfloat(_dot2("bf16")(a, b, floats.from_bfloat(c))),
)
define("v_trig_preop_f64", "f64 <- f64 u32", division.two_over_pi_segment)
modal("v_mul_legacy_f32 v_mul_dx9_zero_f32", "f32 <- f32 f32", _zero_wins(_multiply))
modal("v_fma_legacy_f32 v_fma_dx9_zero_f32", "f32 <- f32 f32 f32", _zero_wins(_fma))
modal("v_fmac_legacy_f32 v_fmac_dx9_zero_f32", "f32 <- f32 f32 f32@dst", _zero_wins(_fma))
for _name in ("fma", "mad", "div_fixup"):
    TABLE[f"v_{_name}_legacy_f16"] = TABLE[f"v_{_name}_f16"]
