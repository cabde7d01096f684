"""C++ types, with the sizes that they have in CUDA on 64-bit Linux.

A type never holds its own `const` or `volatile`: whatever has the type does, as `cv` bits. Those of an array stand for
its elements'.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ptxc import ir

if TYPE_CHECKING:
    from ptxc.cuda.builtin.sema.layout import Layout
    from ptxc.cuda.builtin.sema.scopes import Scope

CONST, VOLATILE, RESTRICT = 1, 2, 4
ANONYMOUS_NAMESPACE = "_GLOBAL__N_1"


class Type:
    __slots__ = ()


class Fundamental(Type):
    """Each exists once. `code` is its letter in a mangled name."""

    def __init__(self, name: str, code: str) -> None:
        self.name = name
        self.code = code


class Number(Fundamental):
    """`rank` orders the usual arithmetic conversions. A `bool` is one bit as a value, and a byte in memory."""

    def __init__(self, name: str, code: str, held_as: ir.Type, rank: int, *, signed: bool = True) -> None:
        super().__init__(name, code)
        self.ir = held_as
        self.size = held_as.size
        self.rank = rank
        self.is_signed = signed
        self.is_float = held_as.kind == "float"

    def holds(self, number: int) -> bool:
        limit = 1 << (self.ir.bits - self.is_signed)
        return (-limit if self.is_signed else 0) <= number < limit


VOID = Fundamental("void", "v")
NULLPTR = Fundamental("decltype(nullptr)", "Dn")
AUTO = Fundamental("auto", "Da")
BOOL = Number("bool", "b", ir.I1, 0, signed=False)
CHAR = Number("char", "c", ir.I8, 1)
SIGNED_CHAR = Number("signed char", "a", ir.I8, 1)
UNSIGNED_CHAR = Number("unsigned char", "h", ir.I8, 1, signed=False)
SHORT = Number("short", "s", ir.I16, 2)
UNSIGNED_SHORT = Number("unsigned short", "t", ir.I16, 2, signed=False)
INT = Number("int", "i", ir.I32, 3)
UNSIGNED = Number("unsigned int", "j", ir.I32, 3, signed=False)
LONG = Number("long", "l", ir.I64, 4)
UNSIGNED_LONG = Number("unsigned long", "m", ir.I64, 4, signed=False)
LONG_LONG = Number("long long", "x", ir.I64, 5)
UNSIGNED_LONG_LONG = Number("unsigned long long", "y", ir.I64, 5, signed=False)
FLOAT = Number("float", "f", ir.F32, 6)
DOUBLE = Number("double", "d", ir.F64, 7)
PROMOTED_INTEGERS = (INT, UNSIGNED, LONG, UNSIGNED_LONG, LONG_LONG, UNSIGNED_LONG_LONG)
FUNDAMENTALS = {
    type.name: type
    for type in (
        VOID,
        AUTO,
        BOOL,
        CHAR,
        SIGNED_CHAR,
        UNSIGNED_CHAR,
        SHORT,
        UNSIGNED_SHORT,
        *PROMOTED_INTEGERS,
        FLOAT,
        DOUBLE,
    )
}


@dataclass(frozen=True, slots=True)
class Placeholder(Type):
    """A template's parameter, in its signature. With no index it is anything else that depends on one."""

    index: int | None


@dataclass(frozen=True, slots=True)
class Pointer(Type):
    to: Type
    cv: int = 0


@dataclass(frozen=True, slots=True)
class Reference(Type):
    to: Type
    cv: int = 0


@dataclass(frozen=True, slots=True)
class Array(Type):
    element: Type
    length: int | Placeholder | None


@dataclass(frozen=True, slots=True)
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...]
    is_variadic: bool = False


class Tagged(Type):
    """A type that a declaration makes. `members` is the scope of its braces."""

    def __init__(self, name: str | None, around: Scope) -> None:
        self.name = name
        self.around = around
        self.members = around.nested(self)

    @property
    def path(self) -> tuple[str, ...] | None:
        """The qualified name, where there is one outside any function."""
        outer = self.around.path
        return None if outer is None or self.name is None else (*outer, self.name)

    @property
    def is_from_library(self) -> bool:
        return self.around.namespace.unit.is_library


class Record(Tagged):
    """A struct or a union."""

    def __init__(self, name: str | None, around: Scope, *, is_union: bool) -> None:
        super().__init__(name, around)
        self.is_union = is_union
        self.layout: Layout | None = None
        self.find_definition: Callable[[], None] = lambda: None


class Enum(Tagged):
    def __init__(self, name: str | None, around: Scope, *, is_scoped: bool, fixed: Number | None) -> None:
        super().__init__(name, around)
        self.is_scoped = is_scoped
        self.is_fixed = fixed is not None
        self.underlying = fixed or INT
        self.promoted = promoted(self.underlying)


class Qualified(NamedTuple):
    type: Type
    cv: int = 0


class Constant(NamedTuple):
    """An enumerator, or a template's argument that is no type."""

    type: Number | Enum
    value: int


TemplateArgument = Qualified | Constant


def promoted(type: Number) -> Number:
    return INT if type.rank < INT.rank else type


def common_type(left: Number, right: Number) -> Number:
    """The usual arithmetic conversions, for promoted operands."""
    high, low = (left, right) if left.rank >= right.rank else (right, left)
    if high.is_float or not high.is_signed or low.is_signed or high.size > low.size:
        return high
    return PROMOTED_INTEGERS[PROMOTED_INTEGERS.index(high) + 1]


def as_number(type: Type) -> Number | None:
    """The type itself, or what underlies an enumeration."""
    return type if isinstance(type, Number) else type.underlying if isinstance(type, Enum) else None


def is_arithmetic(type: Type) -> bool:
    """With the enumerations that convert to numbers by themselves."""
    return isinstance(type, Number) or (isinstance(type, Enum) and not type.is_scoped)


def is_integral(type: Type) -> bool:
    """With all enumerations."""
    return isinstance(type, Enum) or (isinstance(type, Number) and not type.is_float)


def is_scalar(type: Type) -> bool:
    return isinstance(type, Number | Pointer | Enum) or type is NULLPTR


def is_small_float(type: Type) -> bool:
    """In CUDA these two are classes with constructors. The library gives them as a struct and `__ptxc_convert`."""
    return isinstance(type, Record) and type.name in ("__half", "__nv_bfloat16") and type.is_from_library


def tagged_in(type: Type) -> Tagged | None:
    """The struct or enumeration at the bottom of any pointers, references and arrays."""
    while isinstance(type, Pointer | Reference | Array):
        type = type.element if isinstance(type, Array) else type.to
    return type if isinstance(type, Tagged) else None


def value_type(type: Type) -> ir.Type:
    """Of a scalar or a reference."""
    number = as_number(type)
    return number.ir if number else ir.types.pointer(ir.Space.GENERIC)


def stored_type(type: Type) -> ir.Type:
    return ir.I8 if type is BOOL else value_type(type)


def decayed(type: Type, cv: int) -> Type:
    if isinstance(type, Array):
        return Pointer(type.element, cv)
    return Pointer(type) if isinstance(type, FunctionType) else type


def spelled(type: Type, cv: int = 0) -> str:
    """For messages."""
    words = " ".join(word for bit, word in ((CONST, "const"), (VOLATILE, "volatile")) if cv & bit)
    if isinstance(type, Pointer | Reference):
        target = spelled(type.to, type.cv)
        return f"{target}{' ' * (target[-1] != '*')}{'*' if isinstance(type, Pointer) else '&'}{words}"
    if isinstance(type, Array):
        element, bracket, bounds = spelled(type.element, cv).partition("[")
        return f"{element}[{type.length if isinstance(type.length, int) else ''}]{bracket}{bounds}"
    if isinstance(type, FunctionType):
        return f"{spelled(type.result)}({', '.join(map(spelled, type.parameters))})"
    name = type.name or "(unnamed type)" if isinstance(type, Fundamental | Tagged) else "T"
    return f"{words} {name}".lstrip()
