"""Generate the constants, tables and polynomials of the device math library.

    python tools/math_coefficients.py            rewrite coefficients.h
    python tools/math_coefficients.py --check    fail if it is not current

Each weight turns an error of the polynomial into the relative error of the function that it serves.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from generated_header import generator_command
from mpmath import mp, mpf
from polynomial_fit import Curve, fit, round_to_bits

HEADER = Path(__file__).resolve().parent.parent / "ptxc/cuda/include/ptxc/math/coefficients.h"
mp.prec = 320


class Format(NamedTuple):
    type: str
    bits: int
    literal_suffix: str
    macro_suffix: str


FLOAT = Format("float", 24, "f", "F")
DOUBLE = Format("double", 53, "", "D")


class Constant(NamedTuple):
    name: str
    value: mpf
    split: bool = True  # NAME_LOW then holds what rounding left out
    rounding: str = "n"


CONSTANTS = [
    Constant("LN2", +mp.ln2),
    Constant("LN10", +mp.ln10),
    Constant("LOG2_E", 1 / mp.ln2),
    Constant("LOG2_10", mp.ln10 / mp.ln2),
    Constant("LOG10_E", 1 / mp.ln10),
    # Rounded down, so that both parts are positive and an infinity survives its product with the pair.
    Constant("LOG10_2", mp.ln2 / mp.ln10, rounding="d"),
    Constant("PI", +mp.pi),
    Constant("HALF_PI", mp.pi / 2),
    Constant("TWO_OVER_PI", 2 / mp.pi, split=False),
    Constant("SQRT_HALF", mp.sqrt(0.5)),
    Constant("SQRT_LN2", mp.sqrt(mp.ln2), split=False),
    Constant("HALF_SQRT_PI", mp.sqrt(mp.pi) / 2, split=False),
    Constant("INVERSE_SQRT_PI", 1 / mp.sqrt(mp.pi), split=False),
    Constant("THIRD", mpf(1) / 3, split=False),
    Constant("TWELFTH", mpf(1) / 12),
    Constant("STIRLING", (mp.log(2 * mp.pi) - 1) / 2, split=False),
]


class Polynomial(NamedTuple):
    name: str
    meaning: str
    interval: tuple[float, float]
    terms: tuple[int, int]  # for float and for double; 0 where that format has no use for it
    function: Curve
    weight: Curve


def of_square(curve: Curve) -> Curve:
    """The curve as a function of v = x^2."""
    return lambda square: curve(mp.sqrt(square))


def odd_series(name: str, function: Curve, limit: float, terms: tuple[int, int]) -> Polynomial:
    """For a function that starts as x + x^3 P(x^2)."""
    return Polynomial(
        name,
        f"{name}(x) = x + x^3 P(x^2)",
        (0, limit**2),
        terms,
        of_square(lambda x: (function(x) - x) / x**3),
        of_square(lambda x: x**3 / function(x)),
    )


def even_series(name: str, function: Curve, limit: float, terms: tuple[int, int]) -> Polynomial:
    """For a function that starts as 1 + x^2 P(x^2)."""
    return Polynomial(
        name,
        f"{name}(x) = 1 + x^2 P(x^2)",
        (0, limit**2),
        terms,
        of_square(lambda x: (function(x) - 1) / x**2),
        of_square(lambda x: x**2 / function(x)),
    )


def erfcx(x: mpf) -> mpf:
    return mp.erfc(x) * mp.exp(x * x)


def erfcx_numerator(v: mpf) -> mpf:
    x = 4 * (0.5 + v) / (0.5 - v)
    return (x + 0.5) * erfcx(x)


def erfinv_ratio(v: mpf) -> mpf:
    x = mp.sqrt(-mp.expm1(-v * mp.ln2))
    return mp.erfinv(x) / x


def erfcinv_offset(v: mpf) -> mpf:
    exponent = mp.ln2 / v**4
    root = mp.findroot(lambda y: mp.log(mp.erfc(y)) + exponent, mp.sqrt(exponent), tol=1e-40)
    return root - mp.sqrt(exponent)


def lgamma_quotient(v: mpf) -> mpf:
    return mp.loggamma(2 + v) / (v * (v + 1))


def stirling_remainder(x: mpf) -> mpf:
    return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2


def complementary_exponent(
    name: str, meaning: str, interval: tuple[float, float], terms: tuple[int, int]
) -> Polynomial:
    """The logarithm of erfc, to base 2 for float, as accurate as 1 - erfc needs it."""
    unit = mp.ln2 if terms[0] else 1
    return Polynomial(
        name, meaning, interval, terms, lambda v: mp.log(mp.erfc(1 + v)) / unit, lambda v: mp.erfc(1 + v) * unit
    )


# Each interval is a little wider than its reduction needs, since the reductions round.
POLYNOMIALS = [
    Polynomial(
        "exp",
        "exp(v) = 1 + v + v^2 P(v)",
        (-0.3467, 0.3467),
        (5, 10),
        lambda v: (mp.expm1(v) - v) / v**2,
        lambda v: v**2 / mp.exp(v),
    ),
    odd_series("sinh", mp.sinh, 0.3467, (2, 5)),
    even_series("cosh", mp.cosh, 0.3467, (3, 5)),
    odd_series("tanh", mp.tanh, 0.625, (5, 0)),
    Polynomial(
        "log",
        "2 atanh(s) = 2 s + s^3 P(s^2)",
        (0, 0.1716**2),
        (3, 7),
        of_square(lambda s: 2 * (mp.atanh(s) - s) / s**3),
        lambda v: v / 2,
    ),
    Polynomial(
        "log_pair",
        "2 atanh(s / 2) = s + s^3 / 12 + s^5 P(s^2); the error is magnified as pow does",
        (0, 0.3432**2),
        (3, 7),
        of_square(lambda s: (2 * mp.atanh(s / 2) - s - s**3 / 12) / s**5),
        lambda v: 745 * v**2,
    ),
    odd_series("sin", mp.sin, 0.795, (3, 6)),
    even_series("cos", mp.cos, 0.795, (4, 7)),
    odd_series("tan", mp.tan, 0.795, (6, 14)),
    Polynomial(
        "sinpi",
        "sin(pi x) = x (PI + P(x^2)), with PI as rounded",
        (0, 0.0625),
        (4, 7),
        of_square(lambda x: mp.sinpi(x) / x),
        of_square(lambda x: x / mp.sinpi(x)),
    ),
    even_series("cospi", mp.cospi, 0.25, (4, 7)),
    odd_series("asin", mp.asin, 0.5, (5, 12)),
    odd_series("atan", mp.atan, 1, (8, 20)),
    Polynomial(
        "erf",
        "erf(x) = x + x P(x^2)",
        (0, 1),
        (7, 12),
        of_square(lambda x: mp.erf(x) / x - 1),
        of_square(lambda x: x / mp.erf(x)),
    ),
    complementary_exponent("log2_erfc", "erf(1 + v) = 1 - 2^P(v)", (0, 3), (7, 0)),
    complementary_exponent("log_erfc", "erf(1 + v) = 1 - exp(P(v))", (0, 5), (0, 19)),
    Polynomial(
        "erfcx",
        "(x + 1/2) erfcx(x) = 1/2 + P(v), where v = x / (x + 4) - 1/2",
        (-0.5, 0.5),
        (12, 25),
        lambda v: erfcx_numerator(v) - 0.5,
        lambda v: 1 / erfcx_numerator(v),
    ),
    Polynomial(
        "erfinv",
        "erfinv(x) = x + x P(v), where v = -log2(1 - x^2)",
        (0, 4.01),
        (8, 18),
        lambda v: erfinv_ratio(v) - 1,
        lambda v: 1 / erfinv_ratio(v),
    ),
    Polynomial(
        "erfcinv_seed",
        "erfcinv(x) is near sqrt(-log(x)) + P(v), where v = (-log2(x))^(-1/4)",
        (0.174, 0.67),
        (7, 0),
        erfcinv_offset,
        lambda v: 0.1 / v,
    ),
    Polynomial(
        "lgamma",
        "lgamma(2 + v) = v (v + 1) P(v)",
        (-1, 1),
        (13, 28),
        lgamma_quotient,
        lambda v: 1 / lgamma_quotient(v),
    ),
    Polynomial(
        "stirling",
        "lgamma(x) = (x - 1/2) (log(x) - 1) + STIRLING + P(1 / x^2) / x",
        (0, 0.1112),
        (3, 10),
        of_square(lambda t: stirling_remainder(1 / t) / t),
        mp.sqrt,
    ),
    Polynomial(
        "rgamma",
        "1 / gamma(1 + v) = 1 + v P(v)",
        (-0.5, 0.5),
        (8, 16),
        lambda v: (mp.rgamma(1 + v) - 1) / v,
        lambda v: v * mp.gamma(1 + v),
    ),
]


def literal(value: mpf, format_: Format) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{format_.literal_suffix}"


def constant_lines(constant: Constant) -> list[str]:
    suffixes = ["", "_LOW"] if constant.split else [""]
    if constant.name == "HALF_PI":  # the reduction of sines and cosines cancels the first two parts
        suffixes.append("_LOWEST")
    lines = []
    for format_ in (FLOAT, DOUBLE):
        rest = constant.value
        for suffix in suffixes:
            part = round_to_bits(rest, format_.bits, constant.rounding)
            rest -= part
            lines.append(f"#define __PTXC_{constant.name}{suffix}_{format_.macro_suffix} ({literal(part, format_)})")
    return lines


def two_over_pi_lines() -> list[str]:
    """Enough words for the largest double: its exponent, then the 192 bits that the reduction multiplies by."""
    count = 20
    with mp.workprec(64 * count + 64):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    words = [f"0x{(bits >> 64 * index) & (2**64 - 1):016x}ull," for index in reversed(range(count))]
    return [
        "// 2 / pi in fixed point: one word before the binary point, then the fraction.",
        "static __device__ const unsigned long long __ptxc_two_over_pi[] = {",
        *("    " + " ".join(words[start : start + 5]) for start in range(0, count, 5)),
        "};",
    ]


def polynomial_lines(polynomial: Polynomial, format_: Format, terms: int) -> list[str]:
    # sinpi adds its leading term on its own, so that its polynomial carries the rest of pi.
    offset = round_to_bits(mp.pi, format_.bits) if polynomial.name == "sinpi" else 0
    low, high = polynomial.interval
    result = fit(
        lambda v: polynomial.function(v) - offset,
        polynomial.weight,
        mpf(low),
        mpf(high),
        terms=terms,
        bits=format_.bits,
    )
    leading, *others = (literal(coefficient, format_) for coefficient in reversed(result.coefficients))
    return [
        f"// {polynomial.meaning}. Error 2^{float(mp.log(result.error, 2)):.1f} on [{low:.4g}, {high:.4g}].",
        f"__PTXC_MATH {format_.type} __ptxc_{polynomial.name}_polynomial({format_.type} v) {{",
        f"    {format_.type} p = {leading};",
        *(f"    p = __ptxc_fma(p, v, {coefficient});" for coefficient in others),
        "    return p;",
        "}",
    ]


def header_text() -> str:
    paragraphs = [
        ["// Generated by tools/math_coefficients.py. Do not edit.", "#pragma once"],
        [line for constant in CONSTANTS for line in constant_lines(constant)],
        two_over_pi_lines(),
    ]
    for polynomial in POLYNOMIALS:
        for format_, terms in zip((FLOAT, DOUBLE), polynomial.terms, strict=True):
            if terms:
                paragraphs.append(polynomial_lines(polynomial, format_, terms))
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


main = generator_command(
    __file__, HEADER, header_text, "Generate the constants, tables and polynomials of the device math library."
)


if __name__ == "__main__":
    main()
