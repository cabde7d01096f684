"""The types and values of number, character and string literals."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Sequence

from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import ill_formed, outside
from ptxc.cuda.builtin.sema.types import CHAR, DOUBLE, FLOAT, INT, PROMOTED_INTEGERS, UNSIGNED_LONG_LONG, Number
from ptxc.ir import F32, F64, Const
from ptxc.ir.values import float_bits

_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9][0-9]*)(u?l{0,2}|l{1,2}u)")
_FLOAT = re.compile(
    r"((?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d+)?|0x(?:[0-9a-f]+\.?[0-9a-f]*|\.[0-9a-f]+)p[+-]?\d+)([fl]?)"
)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))", re.DOTALL)
_NAMED_ESCAPES = dict(zip(b"abefnrtv", b"\a\b\x1b\f\n\r\t\v", strict=True))
_LONGEST_NUMBER = 2000


@functools.lru_cache(maxsize=4096)
def number(text: str) -> tuple[Number, Const]:
    """Of a number or a character."""
    if text[-1] == "'":
        return _character(text)
    plain = text.lower().replace("'", "")
    if len(plain) <= _LONGEST_NUMBER and plain.isascii():
        if found := _INTEGER.fullmatch(plain):
            return _integer(*found.groups())
        if found := _FLOAT.fullmatch(plain):
            return _float(*found.groups())
    raise ill_formed(f"`{text[:40]}` is not a number")


def _integer(digits: str, suffix: str) -> tuple[Number, Const]:
    is_decimal = digits[0] != "0"
    value = int(digits, 0 if is_decimal or digits[1:2] in ("x", "b") else 8)
    for type in PROMOTED_INTEGERS[2 * suffix.count("l") :]:
        is_allowed = not type.is_signed if "u" in suffix else type.is_signed or not is_decimal
        if type.holds(value) and (is_allowed or type is UNSIGNED_LONG_LONG):
            return type, Const(type.ir, value)
    raise ill_formed("this number is too large for any integer type")


def _float(digits: str, suffix: str) -> tuple[Number, Const]:
    if suffix == "l":
        raise outside("`long double`")
    try:
        value = float.fromhex(digits) if digits.startswith("0x") else float(digits)
    except OverflowError:
        value = math.inf
    if not suffix:
        return DOUBLE, Const(F64, float_bits(F64, value))
    below, above = (float_bits(F32, math.nextafter(value, end)) for end in (0.0, math.inf))
    if below != above and value:  # rounding to double may have landed on a tie between two floats
        side = _compare(digits, value)
        value = math.nextafter(value, math.inf * side) if side and float_bits(F64, value) % 2 == 0 else value
    return FLOAT, Const(F32, float_bits(F32, value))


def _compare(digits: str, value: float) -> int:
    from fractions import Fraction

    if digits.startswith("0x"):
        significand, exponent = digits[2:].split("p")
        whole, _, fraction = significand.partition(".")
        exact = int(whole + fraction, 16) * Fraction(2) ** (int(exponent) - 4 * len(fraction))
    else:
        exact = Fraction(digits)
    return (exact > value) - (exact < value)


def _character(text: str) -> tuple[Number, Const]:
    if text[0] != "'":
        raise outside("wide characters")
    data = _unescaped(text[1:-1])
    type = CHAR if len(data) == 1 else INT
    return type, Const(type.ir, int.from_bytes(data, "big"))


def string(pieces: Sequence[Token]) -> bytes:
    """Without the final zero."""
    data = b""
    for piece in pieces:
        prefix, _, text = piece.text[:-1].partition('"')
        if prefix.removeprefix("u8") == "R":
            data += text[text.index("(") + 1 : text.rindex(")")].encode(errors="surrogateescape")
        elif prefix in ("", "u8"):
            data += _unescaped(text)
        else:
            raise outside("wide strings", piece)
    return data


def _unescaped(text: str) -> bytes:
    def byte(escape: re.Match[bytes]) -> bytes:
        octal, hexadecimal, letter = escape.groups()
        if letter in (b"u", b"U", b"N", b"x", b"o"):
            raise outside(f"the escape `\\{letter.decode()}` in this form")
        code = _NAMED_ESCAPES.get(letter[0], letter[0]) if letter else int(octal or hexadecimal, 8 if octal else 16)
        if code > 0xFF:
            raise ill_formed("this escape does not fit a `char`")
        return bytes([code])

    return _ESCAPE.sub(byte, text.encode(errors="surrogateescape"))
