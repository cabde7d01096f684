"""A module's `.version`, `.target` and `.address_size`, and what old ones change in the meaning of an instruction."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from ptxc.diagnostics import Source
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import refuse
from ptxc.ptx import syntax

NEWEST_MAJOR_VERSION = 9
_FLUSHING = (
    *("add", "sub", "mul", "mad", "div", "abs", "neg", "min", "max", "set", "setp", "slct", "cvt"),
    *("rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2"),
)
# What PTX before 1.4 left unsaid.
_IMPLIED = {
    **{f"{opcode}.f32": "approx" for opcode in ("div", "rcp", "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2")},
    **{f"{opcode}.f64": "rn" for opcode in ("div", "rcp", "sqrt", "mad")},
    "rsqrt.f64": "approx",
}
_UNROUNDED_MAD = re.compile(r"mad(\.ftz|\.sat)*\.f32(\.ftz|\.sat)*")


class Header(NamedTuple):
    version: tuple[int, int] = (NEWEST_MAJOR_VERSION, 0)
    is_sm_1x: bool = False
    is_opencl: bool = False
    has_address_size: bool = True  # without one, addresses have 64 bits too, unless the code shows otherwise

    @property
    def is_old(self) -> bool:
        return self.is_sm_1x or self.version < (3, 2)


def read_header(items: Sequence[syntax.Item], source: Source) -> Header:
    """`map_f64_to_f32` has no effect, as in ptxas for every GPU that has f64."""
    directives = {item.name: item for item in items if isinstance(item, syntax.Directive)}
    for wanted in ("version", "target"):
        if wanted not in directives:
            message = f"the module has no `.{wanted}` directive"
            raise refuse(codes.BAD_HEADER, message, syntax.span_of(source, items[0]))
    span = syntax.span_of(source, directives["version"])
    version = re.fullmatch(r"(\d{1,3})\.(\d{1,9})", directives["version"].arguments[0])
    if version is None:
        raise refuse(codes.BAD_HEADER, "a version reads like `8.0`", span)
    if int(version[1]) > NEWEST_MAJOR_VERSION:
        raise refuse(codes.VERSION, f"PTX {version[0]} is newer than ptxc knows", span)
    size, target = directives.get("address_size"), directives["target"].arguments
    if size and size.arguments != ("64",):
        message = "32-bit addressing is not supported"
        raise refuse(codes.ADDRESS_SIZE, message, syntax.span_of(source, size), help="write `.address_size 64`")
    is_sm_1x = any(re.fullmatch(r"(sm|compute)_1\d", word) for word in target)
    return Header((int(version[1]), int(version[2])), is_sm_1x, "texmode_independent" in target, size is not None)


@functools.lru_cache(maxsize=4096)
def modern_spelling(spelling: str, header: Header) -> str:
    """An instruction of an old module, with the modifiers that ptxas takes it to have."""
    opcode, *words = spelling.replace(".const[0]", ".const").split(".")
    if header.version < (1, 4) and spelling in _IMPLIED:
        words.insert(0, _IMPLIED[spelling])
    elif _UNROUNDED_MAD.fullmatch(spelling):
        words.insert(0, "rn")
    if header.is_sm_1x and _flushes_on_sm_1x(opcode, words, header):
        words.insert(0, "ftz")
    return ".".join((opcode, *words))


def _flushes_on_sm_1x(opcode: str, words: list[str], header: Header) -> bool:
    if opcode not in _FLUSHING or "f32" not in words or "ftz" in words:
        return False
    if opcode == "cvt":
        return header.version > (1, 4) or not any(word.endswith("64") for word in words)
    return opcode not in ("set", "slct") or [word for word in words if word[-1:].isdigit()][-1] == "f32"
