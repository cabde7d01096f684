"""Types, constants, names and metadata, as LLVM's text spells them."""

from __future__ import annotations

import functools
import re
import struct

from ptxc.ir import BF16, F16, F32, F64, Const, Space, Type
from ptxc.support.source_text import encode

_FLOATS = {F16: "half", BF16: "bfloat", F32: "float", F64: "double"}
_NEEDS_ESCAPE = re.compile(rb"[^ !#-\[\]-~]")


@functools.lru_cache(maxsize=1024)
def type_text(type: Type) -> str:
    match type.kind:
        case "float":
            return _FLOATS[type]
        case "pointer":
            return "ptr" if type.space is Space.GENERIC else f"ptr addrspace({type.space.value})"
        case "vector":
            return f"<{type.count} x {type_text(type.members[0])}>"
        case "array":
            return f"[{type.count} x {type_text(type.members[0])}]"
        case "struct":
            return "{" + ", ".join(map(type_text, type.members)) + "}"
        case "int" | "void":
            return type.name


def constant_text(constant: Const) -> str:
    type, bits = constant.type, constant.bits
    if type.kind == "int":
        return str(bits)
    if bits == 0:
        return "zeroinitializer"
    if type.kind == "pointer":
        return f"inttoptr (i{type.bits} {bits} to {type_text(type)})"
    if type.kind == "vector":
        element = type.members[0]
        members = (constant_text(Const(element, bits >> index * element.bits)) for index in range(type.count))
        return "<" + ", ".join(f"{type_text(element)} {member}" for member in members) + ">"
    if type.bits == 16:
        return f"0x{'H' if type is F16 else 'R'}{bits:04X}"
    return f"0x{_as_double(bits) if type is F32 else bits:016X}"


def _as_double(bits: int) -> int:
    """LLVM writes a float as a double. Converting a NaN in hardware would quieten it."""
    if bits >> 23 & 0xFF == 0xFF:
        return bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    return int.from_bytes(struct.pack("<d", *struct.unpack("<f", bits.to_bytes(4, "little"))), "little")


def quoted(text: str | bytes) -> str:
    """Whatever the text holds, it stays one string."""
    data = encode(text) if isinstance(text, str) else text
    return '"' + _NEEDS_ESCAPE.sub(lambda found: b"\\%02X" % found[0][0], data).decode() + '"'


class Metadata:
    """A module's numbered metadata nodes."""

    def __init__(self) -> None:
        self._nodes: list[str] = []
        self._numbers: dict[str, str] = {}

    def node(self, text: str) -> str:
        if text not in self._numbers:
            self._numbers[text] = self.distinct(text)
        return self._numbers[text]

    def distinct(self, text: str, *, refers_to_itself: bool = False) -> str:
        """A node of its own. One that refers to itself gives only its other operands."""
        name = f"!{len(self._nodes)}"
        self._nodes.append(f"{name} = " + (f"distinct !{{{name}, {text}}}" if refers_to_itself else text))
        return name

    def lines(self) -> list[str]:
        return self._nodes
