"""Turns the records that `vprintf.ptx` wrote into the text that C's printf would give.

A record is its size in 32 bits, then a copy of the format with each argument spliced in after the character that
consumed it: 8 bytes after a `*` or a conversion letter, or a terminated copy of the string after `s`. The device and
this module must agree on which characters continue a conversion, and on which end it and take an argument.
"""

from __future__ import annotations

import math
import re
import struct
from typing import NamedTuple

_SIZE = struct.Struct("<I")
_VALUE_BYTES = 8
_TEXT = re.compile(rb"[^%\0]*")
_MODIFIERS = re.compile(rb"[-+ #'.0-9hljztL]*")
_SPECIFICATION = re.compile(r"([-+ #0']*)([1-9][0-9]{0,9})?(?:\.(-?[0-9]{0,10}))?(hh|h|ll|l|j|z|t|L)?")
_TAKES_A_VALUE = "diouxXcpneEfFgGaA"
_INTEGER_BITS = {"hh": 8, "h": 16, None: 32}  # every other length is 64 bits
_MAX_FIELD = 2**16  # a garbage `*` width must not cost gigabytes


class _Conversion(NamedTuple):
    flags: str
    width: int
    precision: int | None
    length: str | None
    letter: str


def format_records(buffer: bytes) -> bytes:
    pieces: list[bytes] = []
    position = 0
    while position + _SIZE.size <= len(buffer):
        (size,) = _SIZE.unpack_from(buffer, position)
        if size <= _SIZE.size:  # the place of the first record that did not fit
            break
        _format_record(_Reader(buffer[position + _SIZE.size : position + size]), pieces)
        position += size
    return b"".join(pieces)


class _Reader:
    """Past the end it reads zeros, so a record that a fault cut short just ends."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def take(self, count: int) -> bytes:
        self._position += count
        return self._data[self._position - count : self._position].ljust(count, b"\0")

    def match(self, pattern: re.Pattern[bytes]) -> bytes:
        found = pattern.match(self._data, self._position)
        return self.take(len(found[0])) if found else b""

    def string(self) -> bytes:
        end = self._data.find(b"\0", self._position)
        return self.take(max(end - self._position, 0) + 1)[:-1]


def _format_record(record: _Reader, pieces: list[bytes]) -> None:
    while True:
        pieces.append(record.match(_TEXT))
        if record.take(1) == b"\0":
            return
        modifiers = record.match(_MODIFIERS).decode()
        while (letter := record.take(1).decode("latin-1")) == "*":
            number = int.from_bytes(record.take(_VALUE_BYTES)[:4], "little", signed=True)
            modifiers += str(number) + record.match(_MODIFIERS).decode()
        if letter == "\0":
            pieces.append(f"%{modifiers}".encode())
            return
        value = record.string() if letter == "s" else record.take(_VALUE_BYTES) if letter in _TAKES_A_VALUE else b""
        pieces.append(_convert(modifiers, letter, value))


def _convert(modifiers: str, letter: str, value: bytes) -> bytes:
    if letter == "%":
        return b"%"
    parts = _SPECIFICATION.fullmatch(modifiers)
    if parts is None or letter not in _TAKES_A_VALUE + "s":
        return f"%{modifiers}{letter}".encode("latin-1")  # as glibc leaves what it does not understand
    flags, width, digits, length = parts.groups()
    precision = None if digits is None or digits.startswith("-") else min(int(digits or 0), _MAX_FIELD)
    conversion = _Conversion(flags, min(int(width or 0), _MAX_FIELD), precision, length, letter)
    return _text(conversion, value).encode("latin-1")


def _text(conversion: _Conversion, value: bytes) -> str:
    letter = conversion.letter
    if letter == "n":
        return ""
    if letter in "sc":
        return _pad(conversion, "", value[: 1 if letter == "c" else conversion.precision].decode("latin-1"))
    if letter in "eEfFgGaA":
        return _floating(conversion, struct.unpack("<d", value)[0])
    if letter != "p":
        return _integer(conversion, value)
    if not any(value):
        return _pad(conversion, "", "(nil)")
    return _integer(conversion._replace(flags=conversion.flags + "#", length="l", letter="x"), value)


def _integer(conversion: _Conversion, value: bytes) -> str:
    flags, _, precision, length, letter = conversion
    number = int.from_bytes(value[: _INTEGER_BITS.get(length, 64) // 8], "little", signed=letter in "di")
    digits = "" if number == 0 and precision == 0 else format(abs(number), letter if letter in "oxX" else "d")
    digits = digits.zfill(precision or 0)
    prefix = _sign(flags, number < 0) if letter in "di" else ""
    if "#" in flags and letter == "o" and not digits.startswith("0"):
        digits = "0" + digits
    if "#" in flags and letter in "xX" and number:
        prefix = "0" + letter
    return _pad(conversion, prefix, digits, zeros=precision is None)


def _floating(conversion: _Conversion, number: float) -> str:
    flags, _, precision, _, letter = conversion
    prefix = _sign(flags, math.copysign(1, number) < 0)
    if not math.isfinite(number):
        digits = "nan" if math.isnan(number) else "inf"
    elif letter in "aA":
        prefix, digits = prefix + "0x", _hexadecimal(abs(number), precision, "#" in flags)
    else:
        digits = f"%{'#' * ('#' in flags)}.{6 if precision is None else precision}{letter}" % abs(number)
    text = _pad(conversion, prefix, digits, zeros=math.isfinite(number))
    return text.upper() if letter.isupper() else text


def _hexadecimal(number: float, precision: int | None, keep_point: bool) -> str:
    mantissa, exponent = number.hex().removeprefix("0x").split("p")
    digits = mantissa.replace(".", "").rstrip("0") or "0"
    if precision is not None:
        kept, dropped = digits[: precision + 1].ljust(precision + 1, "0"), digits[precision + 1 :]
        if dropped > "8" or (dropped == "8" and int(kept[-1], 16) % 2):  # to nearest, ties to even
            kept = format(int(kept, 16) + 1, "x").zfill(precision + 1)
        digits = kept
    return f"{digits[0]}{'.' * (keep_point or len(digits) > 1)}{digits[1:]}p{exponent}"


def _sign(flags: str, negative: bool) -> str:
    return "-" if negative else "+" if "+" in flags else " " if " " in flags else ""


def _pad(conversion: _Conversion, prefix: str, digits: str, *, zeros: bool = False) -> str:
    if "-" in conversion.flags:
        return (prefix + digits).ljust(conversion.width)
    if zeros and "0" in conversion.flags:
        return prefix + digits.rjust(conversion.width - len(prefix), "0")
    return (prefix + digits).rjust(conversion.width)
