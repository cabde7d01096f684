"""Types. Each is made once, so compare them with `is`. Integers have no sign; operations do."""

from __future__ import annotations

import enum
from typing import Literal

Kind = Literal["void", "int", "float", "pointer", "vector", "array", "struct"]


class Space(enum.Enum):
    """PTX's state spaces. The values are AMDGPU's address spaces."""

    GENERIC = 0
    GLOBAL = 1
    SHARED = 3
    CONST = 4  # also a kernel's parameters
    LOCAL = 5


class Type:
    __slots__ = ("bits", "count", "kind", "members", "name", "space")

    def __init__(
        self,
        name: str,
        kind: Kind,
        bits: int,
        members: tuple[Type, ...] = (),
        count: int = 1,
        space: Space = Space.GENERIC,
    ) -> None:
        self.name = name
        self.kind = kind
        self.bits = bits
        self.members = members  # a struct's fields, or the one element type of a vector or array
        self.count = count
        self.space = space

    @property
    def size(self) -> int:
        return (self.bits + 7) // 8

    @property
    def scalar(self) -> Type:
        """A vector's element, or the type itself."""
        return self.members[0] if self.kind == "vector" else self

    def member(self, index: int) -> Type:
        return self.members[index if self.kind == "struct" else 0]

    def with_scalar(self, scalar: Type) -> Type:
        """The same shape, of other elements."""
        return vector(scalar, self.count) if self.kind == "vector" else scalar

    def __repr__(self) -> str:
        return self.name


_made: dict[str, Type] = {}


def _intern(made: Type) -> Type:
    return _made.setdefault(made.name, made)


def integer(bits: int) -> Type:
    return _made.get(f"i{bits}") or _intern(Type(f"i{bits}", "int", bits))


def pointer(space: Space) -> Type:
    return _POINTERS[space]


def vector(element: Type, count: int) -> Type:
    return _intern(Type(f"<{count}x{element.name}>", "vector", element.bits * count, (element,), count))


def array(element: Type, count: int) -> Type:
    return _intern(Type(f"[{count}x{element.name}]", "array", element.bits * count, (element,), count))


def struct(*fields: Type) -> Type:
    """Several values as one, for returning them. It is never kept in memory."""
    name = "{" + ";".join(field.name for field in fields) + "}"
    return _intern(Type(name, "struct", sum(field.bits for field in fields), fields, len(fields)))


VOID = Type("void", "void", 0)
I1, I8, I16, I32, I64, I128 = map(integer, (1, 8, 16, 32, 64, 128))
F16, BF16 = Type("f16", "float", 16), Type("bf16", "float", 16)
F32, F64 = Type("f32", "float", 32), Type("f64", "float", 64)
_POINTERS = {
    space: Type(f"ptr.{space.name.lower()}", "pointer", 32 if space in (Space.SHARED, Space.LOCAL) else 64, space=space)
    for space in Space
}
NAMED_TYPES = {named.name: named for named in (VOID, F16, BF16, F32, F64, *_POINTERS.values())}


def integer_range(bits: int, *, signed: bool) -> tuple[int, int]:
    return (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) if signed else (0, (1 << bits) - 1)
