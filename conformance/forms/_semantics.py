"""What the PTX manual promises about each register-to-register instruction, beyond what a recording shows.

That is: which results it leaves open, how far an approximation may stray, and CPU references for the instructions
that the recording GPU lacks. Operands arrive as typed arrays, with a last axis for the two halves of a pair.
"""

import decimal
import math

import ml_dtypes
import numpy as np

ROUNDED = ("add", "sub", "mul", "fma", "mad", "div", "rcp", "cvt")
FUNCTIONS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "fma": lambda a, b, c: a * b + c,
    "mad": lambda a, b, c: a * b + c,
    "div": np.divide,
    "rcp": np.reciprocal,
    "cvt": lambda a: a,
    "sqrt": np.sqrt,
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "ex2": np.exp2,
    "lg2": np.log2,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
}


def is_float(dtype):
    return "float" in dtype.name


def is_approximate(m):
    return "approx" in m or "full" in m


def target_for(m, operands):
    """The oldest of the suite's targets that has this instruction."""
    words = set(m.values())
    is_mixed = m["opcode"] in ("add", "sub", "fma") and "S" in m
    has_three = m["opcode"] in ("min", "max") and operands == 3
    is_new_tf32 = {"tf32", "satfinite"} <= words and "rna" not in words
    from_halves = {
        "f16x2": ("e2m3x2", "e3m2x2", "e2m1x2"),
        "bf16x2": ("e4m3x2", "e5m2x2", "e2m3x2", "e3m2x2", "e2m1x2"),
    }
    if m.get("D") in from_halves.get(m.get("S"), ()):
        return "sm_100f"
    is_new_type = words & {"f32x2", "e2m3x2", "e3m2x2", "e2m1x2", "ue8m0x2"}
    return "sm_100a" if is_mixed or has_three or is_new_tf32 or is_new_type or "rs" in words else "sm_90"


def expectations(m, operands, dtype):
    """Keywords for the `Output` of an instruction's first result."""
    opcode = m["opcode"]
    with np.errstate(all="ignore"):
        if not is_float(dtype):
            return {"mask": _defined_integers(opcode, operands)}
        if is_approximate(m):
            return _approximation(m, _widened(m, operands), dtype)
        found = {"mask": _defined_floats(m, operands, dtype)}
        if "sat" in m or "relu" in m:
            found["atol"] = 0  # the manual does not say which zero
        if dtype == np.float32 and opcode in ("add", "sub", "mul", "fma", "mad"):
            found["reference"] = _arithmetic(m, _widened(m, operands))
        elif dtype == np.float32 and opcode in ("min", "max") and "xorsign" not in m:
            found["reference"] = _extreme(m, _widened(m, operands))
        return found


def _widened(m, operands):
    wide = [operand.astype(np.float64) for operand in operands]
    if "ftz" not in m:
        return wide
    return [_flushed(value, operand.dtype) for value, operand in zip(wide, operands, strict=True)]


def _smallest_normal(dtype):
    return float(ml_dtypes.finfo(dtype).smallest_normal)


def _flushed(values, dtype):
    return np.where(np.abs(values) < _smallest_normal(dtype), np.copysign(0, values), values)


def _defined_integers(opcode, operands):
    if opcode in ("div", "rem"):
        a, b = operands
        return (b != 0) & ~((a == np.iinfo(a.dtype).min) & (b == -1))
    if opcode in ("bfe", "bfi") and operands[0].itemsize == 8:  # the manual and NVIDIA's hardware disagree beyond
        return (operands[-2] < 256) & (operands[-1] < 256)
    return None


def _defined_floats(m, operands, dtype):
    if "ftz" not in m or dtype == np.float64 or m["opcode"] not in ROUNDED or not is_float(operands[0].dtype):
        return None
    if m["opcode"] == "cvt" and (operands[0].dtype, dtype) == (np.float32, np.float16):
        # The manual flushes a subnormal input here, and NVIDIA's hardware does not.
        return (operands[0] == 0) | ~(np.abs(operands[0]) < _smallest_normal(np.float32))
    # Whether a result that rounds up to the smallest normal number counts as subnormal is not specified.
    size = np.abs(FUNCTIONS[m["opcode"]](*_widened(m, operands))) / _smallest_normal(dtype)
    return ~((size < 1) & (size > 1 - float(ml_dtypes.finfo(dtype).eps)))


def _arithmetic(m, operands):
    """A correctly rounded f32 sum or product. f64 holds every product exactly, and two-sum gives the sum's error."""
    match m["opcode"], operands:
        case "add", (a, c):
            product = a
        case "sub", (a, c):
            product, c = a, -c
        case "mul", (a, b):
            product, c = a * b, np.copysign(0, a * b)
        case _, (a, b, c):
            product = a * b
    rounding = m.get("RND", "rn")
    total = -(-product - c) if rounding == "rm" else product + c  # these differ in the sign of an exact zero
    from_c = total - product
    error = np.nan_to_num((product - (total - from_c)) + (c - from_c))
    is_even = total.view(np.uint64) % 2 == 0
    odd = np.where((error != 0) & is_even, np.nextafter(total, error * np.inf), total)  # safe to round again
    result = _rounded(odd, rounding)
    if "ftz" in m:
        result = _flushed(result, np.float32)
    return np.clip(np.nan_to_num(result), 0, 1) if "sat" in m else result


def _rounded(exact, rounding):
    nearest = exact.astype(np.float32)
    below = np.where(nearest > exact, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    above = np.where(nearest < exact, np.nextafter(nearest, np.float32(np.inf)), nearest)
    return {"rn": nearest, "rm": below, "rp": above, "rz": np.where(exact < 0, above, below)}[rounding]


def _extreme(m, operands):
    choose = min if m["opcode"] == "min" else max

    def one(*values):
        numbers = [abs(value) if "abs" in m else value for value in values if not math.isnan(value)]
        if not numbers or ("NaN" in m and len(numbers) < len(values)):
            return math.nan
        return choose(numbers, key=lambda value: (value, math.copysign(1, value)))

    return np.vectorize(one)(*operands)


def _approximation(m, operands, dtype):
    """The function itself is the reference, with the error bound that the manual gives for the instruction."""
    opcode, x, info = m["opcode"], operands[-1], ml_dtypes.finfo(dtype)
    exact = _exact_rsqrt(x) if opcode == "rsqrt" else FUNCTIONS[opcode](*operands)
    defined = np.ones(x.shape, bool)
    if opcode in ("sin", "cos"):
        defined = ~np.isfinite(x) | (np.abs(x) <= 100 * math.pi)
    elif opcode == "div" and "approx" in m:
        exact = np.where(np.abs(x) > 2.0**126, operands[0] * np.copysign(0, x), exact)
        defined = (x == 0) | ~(np.abs(x) < _smallest_normal(dtype))
    elif dtype == np.float64 and "ftz" in m:  # only the upper word is read, and there some NaNs look like infinity
        defined = ~np.isnan(x) | (x.view(np.uint64) >> 32 & 0xFFFFF != 0)
    reference, bound = _bounded(m, x, exact, dtype)
    # An error within the bound may carry a result over either end of the range.
    ends = [float(info.max), *([_smallest_normal(dtype)] if "ftz" in m else [])]
    for end in ends:
        defined &= ~(np.abs(np.abs(exact) / end - 1) < max(2.0**-18, 2 * float(info.eps)))
    reference = _flushed(reference, dtype) if "ftz" in m else reference
    return {"reference": reference, "atol": np.nan_to_num(bound, posinf=0), "mask": defined}


def _bounded(m, x, exact, dtype):
    """The value that the error is measured from, and the largest error."""
    opcode, info = m["opcode"], ml_dtypes.finfo(dtype)

    def ulps(count):  # NVIDIA counts them from the correctly rounded result
        nearest = exact.astype(dtype)
        return nearest.astype(np.float64), count * np.abs(np.spacing(nearest)).astype(np.float64)

    def relative(power):  # no result can be closer than the subnormal numbers lie
        return exact, np.maximum(np.abs(exact) * 2.0**power, float(info.smallest_subnormal))

    match opcode, dtype.name:
        case "tanh", "float32":
            return relative(-11)
        case "tanh", half:  # for bf16 the manual says 2**-8, which an H200 exceeds by 0.007% at 0x3f3f
            return exact, np.full(x.shape, 2.0 ** (-10.987 if half == "float16" else -7.999))
        case "ex2", "float16" | "bfloat16":
            return relative(-9.9 if dtype == np.float16 else -7)
        case "rcp" | "rsqrt", "float64":
            # The manual gives no bound. The `.ftz` forms read and write 20 bits; nvcc needs 1 ulp of the other.
            return relative(-19) if "ftz" in m else ulps(1)
        case "sin" | "cos", _:
            return exact, np.where(np.abs(x) <= 2 * math.pi, 2.0**-20.5, 2.0**-14.7)
        case "lg2", _:
            return exact, 2.0**-22 * np.where((x > 0.5) & (x < 2), 1, np.abs(exact))
        case "sqrt" | "rsqrt", _:
            return relative(-23 if opcode == "sqrt" else -22.9)
    return ulps({"rcp": 1, "div": 2, "ex2": 2}[opcode])


def _exact_rsqrt(x):
    """Correctly rounded to f64, which a root and a division in f64 would not be."""
    result = 1 / np.sqrt(x)
    ordinary = np.isfinite(x) & (x > 0)
    with decimal.localcontext(prec=40):
        result[ordinary] = [float(1 / decimal.Decimal(value).sqrt()) for value in x[ordinary].tolist()]
    return result
