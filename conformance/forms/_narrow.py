"""CPU references for the conversions to and from floats of 8 bits or fewer, most of which the recording GPU lacks."""

import ml_dtypes
import numpy as np

SMALL = {
    "e4m3x2": ml_dtypes.float8_e4m3fn,
    "e5m2x2": ml_dtypes.float8_e5m2,
    "e2m3x2": ml_dtypes.float6_e2m3fn,
    "e3m2x2": ml_dtypes.float6_e3m2fn,
    "e2m1x2": ml_dtypes.float4_e2m1fn,
    "ue8m0x2": ml_dtypes.float8_e8m0fnu,
}


def is_small(type):
    return type in SMALL


def has_reference(m):
    return m["opcode"] == "cvt" and any(is_small(word) or word in ("rs", "tf32") for word in m.values())


def _bits(type):
    return ml_dtypes.finfo(SMALL[type]).bits


def _stride(type):
    return 4 if _bits(type) == 4 else 8


def every_code(type):
    """Pairs that have each code in each half."""
    count = 2 ** _bits(type)
    return [code % count | (37 * code + 11) % count << _stride(type) for code in range(256)]


def expectations(m, operands, dtype):
    """Keywords for the `Output`. The result's type is written first."""
    words = list(m.values())
    with np.errstate(all="ignore"):
        if "tf32" in words:
            return _to_tf32(m, operands[0])
        if "rs" in words:
            return _stochastic(m, *operands)
        small = next(filter(is_small, words))
        if "float" in dtype.name:
            return _from_small(m, small, operands[0])
        halves = np.hstack(operands[::-1]).astype(np.float32)
        codes = _scales(m, halves) if small == "ue8m0x2" else _to_small(m, small, halves)
        specified = ~np.signbit(halves).any(1) if small == "ue8m0x2" else None  # a scale has no sign
        return {"reference": codes[:, 0] | codes[:, 1] << _stride(small), "mask": specified}


def _clamped(m, x, largest):
    x = np.where(x <= 0, 0, x) if "relu" in m else x
    return np.clip(x, -largest, largest) if "satfinite" in m else x


def _to_small(m, type, x):
    codes = _clamped(m, x, float(ml_dtypes.finfo(SMALL[type]).max)).astype(SMALL[type]).view(np.uint8)
    # A NaN becomes all ones but the sign, which in the formats without one is the largest value.
    return np.where(np.isnan(x), 2 ** (_bits(type) - 1) - 1, codes).astype(int)


def _scales(m, x):
    power = (np.ceil if m["RND"] == "rp" else np.floor)(np.log2(np.abs(x).astype(float)))
    return np.where(np.isnan(x), 255, np.clip(power + 127, 0, 254 if "satfinite" in m else 255)).astype(int)


def _from_small(m, type, packed):
    codes = np.hstack([packed, packed >> _stride(type)]) & 2 ** _bits(type) - 1
    values = codes.astype(np.uint8).view(SMALL[type]).astype(float)
    return {"reference": _clamped(m, values, None), "atol": 0 if "relu" in m else None}


def _stochastic(m, upper, lower, random):
    """The random bits are added to those that are dropped."""
    x = _clamped(m, np.hstack([lower, upper]), float(ml_dtypes.finfo(ml_dtypes.bfloat16).max))
    rounded = (x.view(np.uint32) + random.view(np.uint16) & 0xFFFF0000).view(np.float32)
    return {"reference": np.where(np.isnan(x), x, rounded), "atol": 0 if "relu" in m else None}


def _to_tf32(m, x):
    wide = _clamped(m, x.astype(float), (2 - 2.0**-10) * 2.0**127)
    unit = 2.0 ** (np.maximum(np.frexp(wide)[1] - 1, -126) - 10)
    steps = wide / unit
    whole = {"rn": np.rint(steps), "rz": np.trunc(steps), "rna": np.trunc(steps + np.copysign(0.5, steps))}
    # NVIDIA's hardware turns a NaN into infinity if its payload is all in the low bits; the manual keeps it a NaN.
    specified = ~np.isnan(x) | (x.view(np.uint32) & 0x7FE000 != 0)
    return {"reference": whole[m.get("RND", "rna")] * unit, "mask": specified, "atol": 0 if "relu" in m else None}
