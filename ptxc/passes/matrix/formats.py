"""Factors of a type that the hardware lacks, rewritten in one that it has.

Each word becomes one or more words, so that the dot products of A's and B's add up to that of the originals. Where in
the words an element lands does not matter, as long as both factors agree.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Sequence

from ptxc.ir import F16, F32, I32, Builder, Const, Value, floats, ops
from ptxc.ir.types import vector

Types = tuple[str, str]  # of the left factor, and of the right one
_Rewrite = Callable[[Builder, Value, Types, int], list[Value]]  # the number is the side: 0 for left, 1 for right
_EACH_BYTE = 0x01010101
_EACH_HALF = 0x00010001


class Conversion:
    def __init__(self, types: Types, native: Container[Types]) -> None:
        self._steps: list[tuple[_Rewrite, Types]] = []
        while types not in native:
            rewrite, result = _next_step(types, native)
            self._steps.append((rewrite, types))
            types = result
        self.types = types
        self.widens_f16 = any(rewrite is _f16_to_f32 for rewrite, _ in self._steps)

    def apply(self, b: Builder, words: Sequence[Value], side: int) -> list[Value]:
        for rewrite, types in self._steps:
            words = [piece for word in words for piece in rewrite(b, word, types, side)]
        return list(words)


def _next_step(types: Types, native: Container[Types]) -> tuple[_Rewrite, Types]:
    left, right = types
    match left:
        case "b1":
            return _bits_to_bytes, ("s8", "s8")
        case "s4" | "u4":
            return _nibbles_to_bytes, ("s8", "s8")
        case "s8" | "u8":
            return _to_signed_bytes, ("s8", "s8")
        case "e4m3" | "e5m2":
            # Every e4m3 is a normal f16, so even an instruction that flushes subnormals is exact.
            flushing = "normal f16", "normal f16"
            return _fp8_to_f16, flushing if left == right == "e4m3" and flushing in native else ("f16", "f16")
        case "f16":
            return _f16_to_f32, ("f32", "f32")
        case "bf16":
            return _bf16_to_f32, ("f32", "f32")
        case "tf32":
            return (_tf32_to_f32, ("f32", "f32")) if ("f32", "f32") in native else (_tf32_to_bf16, ("bf16", "bf16"))
    raise ValueError(f"no way to multiply {left} by {right}")


def _bits_to_bytes(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    return [b.and_(b.lshr(word, bit), _EACH_BYTE) for bit in range(8)]


def _nibbles_to_bytes(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    nibbles = [b.and_(b.lshr(word, shift), 0x0F * _EACH_BYTE) for shift in (0, 4)]
    if types[side] == "u4":
        return nibbles
    return [b.xor(b.add(b.xor(each, 0x08 * _EACH_BYTE), 0x78 * _EACH_BYTE), 0x80 * _EACH_BYTE) for each in nibbles]


def _to_signed_bytes(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    """An unsigned byte is s + 128 for a signed s, and 128 y is 64 y + 64 y, or -128 ~y - 128."""

    def each_byte(number: int) -> Value:
        return Const(I32, number % 256 * _EACH_BYTE)

    if types[side] == "s8":
        return [word] * 3
    signed = b.xor(word, each_byte(0x80))
    if types[1 - side] == "s8":
        return [signed, each_byte(64), each_byte(64)]
    if side == 0:
        return [signed, b.not_(signed), each_byte(-128), each_byte(-128)]
    return [signed, each_byte(-128), b.not_(signed), each_byte(-126)]


def _fp8_to_f16(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    upper_bytes = [b.and_(each, 0xFF00 * _EACH_HALF) for each in (b.shl(word, 8), word)]
    return upper_bytes if types[side] == "e5m2" else [_e4m3_to_f16(b, pair) for pair in upper_bytes]


def _e4m3_to_f16(b: Builder, pair: Value) -> Value:
    magnitude = b.and_(b.lshr(pair, 1), 0x3F80 * _EACH_HALF)
    nan = b.and_(b.add(magnitude, 0x80 * _EACH_HALF), 0x4000 * _EACH_HALF)  # only all ones carry this far
    unscaled = b.or_(b.or_(magnitude, nan), b.and_(pair, 0x8000 * _EACH_HALF))
    return b.as_bits(b.fmul(b.bitcast(unscaled, vector(F16, 2)), 256.0))


def _f16_to_f32(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    return [b.as_bits(b.cast(ops.FPEXT, half, F32)) for half in b.unpack(b.bitcast(word, vector(F16, 2)))]


def _bf16_to_f32(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    return [b.shl(word, 16), b.and_(word, 0xFFFF0000)]


def _tf32_to_f32(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    """NVIDIA's hardware ignores the low 13 bits."""
    return [b.and_(word, 0xFFFFE000)]


def _tf32_to_bf16(b: Builder, word: Value, types: Types, side: int) -> list[Value]:
    """A tf32 is the sum of two bf16. An infinity must not meet the other factor's lower part, which may be zero.

    A tf32's last bit can be an eighth of the least bf16. So a lower part meets an upper one scaled up, and that one
    scaled down.
    """
    whole = b.bitcast(b.and_(word, 0xFFFFE000), F32)
    scaled_upper = b.and_(b.as_bits(b.fmul(whole, 0.125)), 0xFFFF0000)
    upper = b.fmul(b.bitcast(scaled_upper, F32), 8.0)
    infinite = b.fcmp("oeq", floats.magnitude(b, whole), math.inf)
    lower = b.select(infinite, 0.0, b.fsub(whole, upper))
    scaled_upper, scaled_lower = b.select(infinite, 0, scaled_upper), b.fmul(lower, 8.0)

    def pair(low: Value, high: Value) -> Value:
        return b.intrinsic("amdgcn.perm", I32, b.as_bits(high), b.as_bits(low), Const(I32, 0x07060302))

    if side == 0:
        return [pair(upper, scaled_upper), pair(scaled_lower, lower)]
    return [pair(upper, scaled_lower), pair(scaled_upper, lower)]
