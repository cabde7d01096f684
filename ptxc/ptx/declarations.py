"""What a declaration's qualifiers add up to, and how values of that shape pass between functions."""

from __future__ import annotations

import math
from typing import NamedTuple

from ptxc.diagnostics import Code, Span
from ptxc.diagnostics.catalog import inputs
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import refuse
from ptxc.ir import I32, I64, VOID, Builder, Space, Type, Value
from ptxc.ir.limits import MAX_PARAMETER_BYTES
from ptxc.ir.types import array, integer, pointer, struct, vector
from ptxc.ptx.names import Storage
from ptxc.ptx.syntax import Declaration, Signature
from ptxc.ptx.types import TYPES, PtxType

LINKAGES = ("visible", "extern", "weak", "common")
OPAQUE_TYPES = ("texref", "surfref", "samplerref", "tex")
_SPACES = ("reg", "param", "local", "shared", "global", "const")
_VECTORS = {"v2": 2, "v4": 4, "v8": 8}
_OTHER_QUALIFIERS = (*LINKAGES, "attribute", "managed", "ptr")
_MAX_ALIGNMENT = 1 << 24
_MAX_BYTES = 1 << 40
_MAX_DIMENSIONS = 64


class Shape(NamedTuple):
    space: str
    type: PtxType
    lanes: int  # of a vector; 1 for a scalar
    dimensions: tuple[int | None, ...]
    align: int

    @property
    def element_size(self) -> int:
        return self.type.ir.size * self.lanes

    @property
    def index_unit(self) -> int:
        """The bytes of a step in `a[i]`. For ptxas that is one scalar, even in an array of vectors."""
        return self.type.ir.size

    @property
    def size(self) -> int:
        """0 for an array of unknown size."""
        return self.element_size * math.prod(extent or 0 for extent in self.dimensions)

    @property
    def is_unsized(self) -> bool:
        return None in self.dimensions

    @property
    def is_scalar(self) -> bool:
        return self.lanes == 1 and not self.dimensions

    @property
    def element_type(self) -> PtxType:
        """A vector counts as its bits."""
        bits = 8 * self.element_size
        return self.type if self.lanes == 1 else PtxType(f"b{bits}", "b", integer(bits))


def shape_of(declaration: Declaration, span: Span | None) -> Shape:
    name, words = declaration.name, declaration.qualifiers

    def bad(problem: str, code: Code = codes.BAD_DECLARATION) -> Exception:
        return refuse(code, f"`{name}` {problem}", span)

    if any(word in OPAQUE_TYPES for word in words):
        raise refuse(codes.TEXTURES, "textures and surfaces are not supported", span)
    if any(word.startswith("const[") for word in words):
        raise refuse(codes.UNSUPPORTED_DECLARATION, "constant banks are not supported", span)
    own = words[: words.index("ptr")] if "ptr" in words else words
    spaces = [word for word in own if word in _SPACES]
    types = [TYPES[word] for word in words if word in TYPES]
    for word in words:
        if word not in TYPES and word not in _VECTORS and word not in (*_SPACES, *_OTHER_QUALIFIERS):
            raise bad(f"has the unknown qualifier `.{word}`")
    if len(spaces) != 1 or len(types) != 1:
        raise bad("needs one state space and one type")
    if "." in name or len(declaration.dimensions) > _MAX_DIMENSIONS or None in declaration.dimensions[1:]:
        raise bad("has a bad name or bad dimensions")
    if spaces[0] == "reg" and declaration.dimensions:
        raise bad("is a register, so it cannot be an array")
    if types[0].kind == "pred" and (spaces[0] != "reg" or any(word in _VECTORS for word in words)):
        raise bad("is a predicate, so it must be a scalar register")
    if declaration.initialiser is not None and spaces[0] not in ("global", "const"):
        raise bad("has an initialiser, which only .global and .const variables may")
    lanes = next((_VECTORS[word] for word in words if word in _VECTORS), 1)
    align = types[0].ir.size * lanes if declaration.align is None else declaration.align
    if align.bit_count() != 1 or align > _MAX_ALIGNMENT:
        raise bad(f"has the alignment {align}, which is not a power of two up to {_MAX_ALIGNMENT}")
    shape = Shape(spaces[0], types[0], lanes, declaration.dimensions, max(align, types[0].ir.size))
    limit = MAX_PARAMETER_BYTES if shape.space == "param" else _MAX_BYTES
    if max(shape.size, shape.align) > limit:
        raise bad(f"takes {shape.size} bytes, and the limit is {limit}", inputs.TOO_LARGE)
    return shape


def passing_type(size: int) -> Type:
    """Only the size counts, so that a call through a prototype agrees with its target whatever their PTX types."""
    return I32 if size <= 4 else I64 if size == 8 else array(I32, -(-size // 4))


def signature_shapes(signature: Signature, span: Span | None) -> tuple[list[Shape], list[Shape]]:
    """Of a device function's results, and of its parameters."""
    results, parameters = ([shape_of(item, span) for item in items] for items in signature[:2])
    for shape in (*results, *parameters):
        if shape.space not in ("reg", "param"):
            raise refuse(codes.BAD_DECLARATION, "a function's parameters are .reg or .param", span)
    if any(shape.is_unsized for shape in (*results, *parameters[:-1])):
        raise refuse(codes.BAD_DECLARATION, "only a function's last parameter may be an array with no size", span)
    return results, parameters


def argument_type(shape: Shape) -> Type:
    """The rest of a variadic function's arguments stay in the caller's frame."""
    return pointer(Space.LOCAL) if shape.is_unsized else passing_type(shape.size)


def result_type(results: list[Shape]) -> Type:
    types = [passing_type(shape.size) for shape in results]
    return VOID if not types else types[0] if len(types) == 1 else struct(*types)


def param_storage(b: Builder, shape: Shape) -> Storage:
    """Whole words, so that the parameter can be passed with one load."""
    address = b.alloca(I32, max(-(-shape.size // 4), 1), max(shape.align, 8))
    return Storage(address, shape.size, shape.index_unit, is_param=True)


def to_passed(b: Builder, value: Value) -> Value:
    passed = passing_type(value.type.size)
    if passed.kind == "array":
        return b.pack(b.unpack(b.bitcast(value, vector(I32, passed.count))), passed)
    return b.resize(b.as_bits(value), passed)


def from_passed(b: Builder, value: Value, type: Type) -> Value:
    return b.bitcast(
        b.pack(b.unpack(value)) if value.type.kind == "array" else b.resize(value, integer(type.bits)), type
    )
