"""An operand's text becomes a function that reads or writes it for a group of waves.

A *kind* is the type that an instruction gives an operand. A reader returns an array of that type that broadcasts to
[wave, lane]. It may be a view of the register file, so an instruction computes all its results before it writes any.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ptxc.sim import waves
from ptxc.sim.arrays import Array, join_words, pack_lanes, sign_extend, split, unpack_lanes
from ptxc.sim.faults import unsupported
from ptxc.sim.memory import PRIVATE_APERTURE, SHARED_APERTURE
from ptxc.sim.waves import Group

Reader = Callable[[Group], Array]
Writer = Callable[[Group, Array], None]

VECTOR, ACCUMULATOR, SCALAR = 0, 1, 2  # register files

_remembered = functools.lru_cache(maxsize=1 << 12)  # the same few operands recur, and short launches mostly decode


@dataclass(frozen=True, eq=False, slots=True)
class Kind:
    name: str
    dtype: np.dtype[Any]
    bits: np.dtype[Any]  # the unsigned type of the same width
    constants: str  # the format that an inline constant such as 0.5 takes
    width: int
    is_float: bool


def _kind(name: str, dtype: str, constants: str) -> tuple[str, Kind]:
    size = np.dtype(dtype).itemsize
    return name, Kind(name, np.dtype(dtype), np.dtype(f"u{size}"), constants, 8 * size, dtype.startswith("f"))


KINDS = dict(
    [
        _kind("u16", "u2", "f32"),
        _kind("i16", "i2", "f32"),
        _kind("f16", "f2", "f16"),
        _kind("bf16", "u2", "bf16"),
        _kind("u32", "u4", "f32"),
        _kind("i32", "i4", "f32"),
        _kind("f32", "f4", "f32"),
        _kind("u64", "u8", "f64"),
        _kind("i64", "i8", "f64"),
        _kind("f64", "f8", "f64"),
        _kind("f16bits", "u2", "f16"),  # floats that the instruction does not flush
        _kind("f16x2", "u4", "f16"),
        _kind("bf16x2", "u4", "bf16"),
        _kind("f64bits", "u8", "f64"),
    ]
)
U32, U64 = KINDS["u32"], KINDS["u64"]


class Register(NamedTuple):
    file: int
    first: int
    length: int


class Field(NamedTuple):
    """The part of a 32-bit register that an operand means."""

    shift: int
    width: int


LOW_HALF, HIGH_HALF = Field(0, 16), Field(16, 16)

REGISTER = re.compile(r"\b(v|a|s|ttmp)(?:(\d+)(?:\.[lh])?|\[(\d+):(\d+)\])")
_FILES = {"v": (VECTOR, 0), "a": (ACCUMULATOR, 0), "s": (SCALAR, 0), "ttmp": (SCALAR, waves.TTMP)}
_NAMED = {"m0": Register(SCALAR, waves.M0, 1), "src_scc": Register(SCALAR, waves.SCC, 1)} | {
    name + suffix: Register(SCALAR, first + offset, length)
    for name, first in (("vcc", waves.VCC), ("exec", waves.EXEC), ("flat_scratch", waves.FLAT_SCRATCH))
    for suffix, offset, length in (("", 0, 2), ("_lo", 0, 1), ("_hi", 1, 1))
}
_FIXED_VALUES = {
    "null": 0,
    "off": 0,
    "src_shared_base": SHARED_APERTURE << 32,
    "src_shared_limit": SHARED_APERTURE << 32 | 0xFFFF_FFFF,
    "src_private_base": PRIVATE_APERTURE << 32,
    "src_private_limit": PRIVATE_APERTURE << 32 | 0xFFFF_FFFF,
}
_INVERSE_TWO_PI = {"f16": 0x3118, "bf16": 0x3E22, "f32": 0x3E22F983, "f64": 0x3FC45F306DC9C882}
_MODIFIED = re.compile(
    r"(?P<negate>-(?=[a-z|])|neg\()?(?P<absolute>\||abs\()?(?P<extend>sext\()?(?P<core>[^|()]+)[|)]*"
)


@_remembered
def find_register(text: str) -> Register | None:
    if match := REGISTER.fullmatch(text):
        file, base = _FILES[match[1]]
        first = int(match[2] or match[3])
        return Register(file, base + first, int(match[4] or first) - first + 1)
    return _NAMED.get(text)


def register(text: str) -> Register:
    if found := find_register(text):
        return found
    raise unsupported(f"the operand `{text}`")


def _constant_bits(text: str, kind: Kind) -> int:
    if text in _FIXED_VALUES:
        return _FIXED_VALUES[text]
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    if re.fullmatch(r"-?0x[0-9a-f]+", text):
        literal = int(text, 16)
        if literal >> 32 == 0 and kind.name in ("f64", "f64bits"):
            return literal << 32  # a 32-bit literal is the high word of a double
        return literal - (1 << 32) if kind.name == "i64" and literal >> 31 == 1 else literal
    if text.startswith("0.15915494"):
        return _INVERSE_TWO_PI[kind.constants]
    if not re.fullmatch(r"-?\d\.\d", text):
        raise unsupported(f"the operand `{text}`")
    if kind.constants == "bf16":
        return int(np.float32(text).view(np.uint32)) >> 16
    return int.from_bytes(np.array(float(text), f"f{int(kind.constants[1:]) // 8}").tobytes(), "little")


def word_reader(file: int, number: int) -> Reader:
    if file == SCALAR:
        return lambda group: group.sgprs[number, group.rows]
    return lambda group: group.files[file][number, group.rows]


@_remembered
def bits_reader(text: str, kind: Kind = U32) -> Reader:
    """Reads a whole register as uint32, or a pair as uint64."""
    found = find_register(text)
    if found is None:
        width = max(kind.width, 32)
        constant = np.array([[_constant_bits(text, kind) % (1 << width)]], f"u{width // 8}")
        return lambda group: constant
    low = word_reader(found.file, found.first)
    if kind.width < 64:
        return low
    if found.length == 1:
        return lambda group: low(group).astype(np.uint64)
    high = word_reader(found.file, found.first + 1)
    return lambda group: join_words(low(group), high(group))


def _then(read: Reader, change: Callable[[Array], Array]) -> Reader:
    return lambda group: change(read(group))


@_remembered
def reader(
    text: str,
    kind: Kind = U32,
    *,
    field: Field | None = None,
    negate: bool = False,
    fetch: Callable[[str, Kind], Reader] = bits_reader,
) -> Reader:
    """Reads an operand with its modifiers. `fetch` gets the bits, and may take them from another lane."""
    match = _MODIFIED.fullmatch(text)
    if match is None:
        raise unsupported(f"the operand `{text}`")
    read = fetch(match["core"], kind)
    if match["core"].endswith(".h"):
        field = HIGH_HALF
    if field is not None:
        shift, width = field
        if match["extend"]:
            read = _then(read, lambda bits: sign_extend(bits >> shift, width))
        else:
            read = _then(read, lambda bits: bits >> shift & (1 << width) - 1)
    if kind.width == 16:
        read = _then(read, lambda bits: bits.astype(np.uint16))
    sign = 0x8000_8000 if kind.name.endswith("x2") else 1 << kind.width - 1
    if match["absolute"]:
        read = _then(read, lambda bits: bits & ~kind.bits.type(sign))
    if bool(match["negate"]) != negate:
        read = _then(read, lambda bits: bits ^ sign)
    dtype = kind.dtype
    return read if dtype == kind.bits else lambda group: read(group).view(dtype)


def lane_mask_reader(text: str, lanes: int) -> Reader:
    read = bits_reader(text, U32 if lanes == 32 else U64)
    return lambda group: unpack_lanes(read(group))


def _word_writer(file: int, number: int) -> Writer:
    def write_scalar(group: Group, words: Array) -> None:
        group.sgprs[number, group.rows] = words

    def write_exec(group: Group, words: Array) -> None:
        group.sgprs[number, group.rows] = words
        group.refresh_mask()

    if file != SCALAR:
        return lambda group, words: group.write_vector(file, number, words)
    return write_exec if number in (waves.EXEC, waves.EXEC + 1) else write_scalar


def bits_writer(text: str, width: int = 32) -> Writer:
    """Writes uint32 to a register, or uint64 to a pair. A vector register changes only in the active lanes."""
    if text == "null":
        return lambda group, bits: None
    file, first, _ = register(text)
    if width < 64:
        return _word_writer(file, first)
    write_high = _word_writer(file, first + 1)

    def write_pair(group: Group, bits: Array) -> None:
        words = split(bits, np.uint32)
        if file == SCALAR:
            group.sgprs[first, group.rows] = words[..., 0]
        else:
            group.write_vector(file, first, words[..., 0])
        write_high(group, words[..., 1])

    return write_pair


@_remembered
def writer(text: str, kind: Kind = U32, *, field: Field | None = None, rest: str = "keep") -> Writer:
    """Writes a value, converted to `kind`. The bits outside `field` are kept, "zero"ed or "extend"ed into."""
    write, dtype, bits_type = bits_writer(text, kind.width), kind.dtype, kind.bits
    if field is None and kind.width > 16:
        if dtype == bits_type:
            return lambda group, value: write(group, value.astype(dtype, copy=False))
        return lambda group, value: write(group, value.astype(dtype, copy=False).view(bits_type))
    shift, width = field or LOW_HALF
    ones = (1 << width) - 1
    read_old = bits_reader(text)

    def write_field(group: Group, value: Array) -> None:
        bits: Array = value.astype(dtype, copy=False).view(bits_type).astype(np.uint32)
        bits = (sign_extend(bits, width) if rest == "extend" else bits & ones) << shift
        write(group, bits | read_old(group) & ~np.uint32(ones << shift) if rest == "keep" else bits)

    return write_field


def lane_mask_writer(text: str, lanes: int) -> Writer:
    """Writes a boolean a lane as one bit each. Inactive lanes give zero."""
    write = bits_writer(text, lanes)

    def write_mask(group: Group, value: Array) -> None:
        write(group, pack_lanes(group.spread(value) if group.mask is None else value & group.mask))

    return write_mask
