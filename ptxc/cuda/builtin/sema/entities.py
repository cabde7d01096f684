"""What a name can stand for, beside a type or a namespace."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from ptxc import ir
from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.sema.types import FunctionType, TemplateArgument, Type

if TYPE_CHECKING:
    from ptxc.cuda.builtin.refusal import Refusal
    from ptxc.cuda.builtin.sema.scopes import Namespace, Scope
    from ptxc.cuda.builtin.sema.unit import Unit


class Variable:
    """An object, or a reference: then `address` is that of the object that it was bound to."""

    __slots__ = ("address", "align", "constant", "cv", "is_reference", "type")

    def __init__(self, type: Type, cv: int, address: ir.Value, align: int, *, is_reference: bool = False) -> None:
        self.type = type
        self.cv = cv
        self.address = address
        self.align = align
        self.is_reference = is_reference
        self.constant: ir.Const | None = None  # the value of a constant scalar


class Coordinates(NamedTuple):
    """`threadIdx` and its kin."""

    register: str
    type_name: str


class Unusable(NamedTuple):
    """A name whose declaration was refused. So is every use, since it might hide or overload anything."""

    refusal: Refusal


class HostOnly(NamedTuple):
    kind: Literal["function", "variable"]


class Body:
    """A function's braces, parsed on first use."""

    __slots__ = ("block", "tokens")

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.block: syntax.Block | None = None


class Heading(NamedTuple):
    """One declaration of a function."""

    name: Token
    specifiers: syntax.Specifiers
    declarator: syntax.Declarator
    scope: Scope
    body: Body | None
    template_parameters: tuple[syntax.TemplateParameter, ...] = ()

    @property
    def parameters(self) -> tuple[syntax.TypeName, ...]:
        signature = self.declarator.steps[-1]
        assert isinstance(signature, syntax.Signature)
        return signature.parameters


class Template:
    """A function template. Its `type` holds placeholders."""

    def __init__(self, name: Token, namespace: Namespace, type: FunctionType) -> None:
        self.name = name
        self.namespace = namespace
        self.type = type
        self.headings: list[Heading] = []


class Function:
    """A function, or an instance of a template. Only an explicit specialisation of one has headings of its own."""

    def __init__(self, name: Token, namespace: Namespace, type: FunctionType, unit: Unit) -> None:
        self.name = name
        self.namespace = namespace
        self.type = type
        self.unit = unit  # where its body is lowered
        self.headings: list[Heading] = []
        self.has_c_linkage = False
        self.template: Template | None = None
        self.arguments: tuple[TemplateArgument, ...] = ()
        self.depth = 0  # how many instantiations led to this one
        self.symbol: ir.Function | None = None
        self.state: Literal["declared", "lowering", "lowered"] = "declared"
        self.failure: Refusal | None = None  # of its body

    def has(self, word: str) -> bool:
        """Whether any declaration has this specifier."""
        return any(word in heading.specifiers.words for heading in self.all_headings)

    @property
    def all_headings(self) -> list[Heading]:
        return self.headings + self.template.headings if self.template else self.headings
