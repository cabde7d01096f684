"""The syntax tree. Every node has a token that places it; nothing in it changes after parsing."""

from __future__ import annotations

from typing import NamedTuple, Union

from ptxc.cuda.builtin.parse.tokens import Token

# Expressions


class Literal(NamedTuple):
    token: Token  # a number, a character, `true`, `false` or `nullptr`


class Text(NamedTuple):
    token: Token
    pieces: tuple[Token, ...]  # adjacent string literals


class Name(NamedTuple):
    token: Token
    arguments: tuple[TypeName | Expression, ...] | None = None  # of a template


class Prefix(NamedTuple):
    token: Token
    operand: Expression


class Postfix(NamedTuple):
    token: Token
    operand: Expression


class Binary(NamedTuple):
    token: Token  # also the comma
    left: Expression
    right: Expression


class Assignment(NamedTuple):
    token: Token
    target: Expression
    value: Expression | Braces


class Conditional(NamedTuple):
    token: Token
    condition: Expression
    if_true: Expression
    if_false: Expression


class Call(NamedTuple):
    token: Token
    callee: Expression
    arguments: tuple[Expression | Braces, ...]


class Subscript(NamedTuple):
    token: Token
    base: Expression
    position: Expression


class Member(NamedTuple):
    token: Token  # the member's name
    owner: Expression
    through_pointer: bool


class Cast(NamedTuple):
    token: Token  # the keyword of a C++ cast, or `(`
    type: TypeName
    operand: Expression


class Construction(NamedTuple):
    """`T(a)`, `T{a, b}` and `(T){a, b}`."""

    token: Token
    type: TypeName
    initializer: Braces | Parentheses


class Measure(NamedTuple):
    token: Token  # `sizeof` or `alignof`
    subject: TypeName | Expression


class Grouped(NamedTuple):
    """A name or a member in parentheses, which `decltype` and argument-dependent lookup tell from a bare one."""

    token: Token
    inner: Expression


Expression = Union[  # noqa: UP007
    Literal, Text, Name, Prefix, Postfix, Binary, Assignment, Conditional, Call, Subscript, Member, Cast, Construction,
    Measure, Grouped,
]  # fmt: skip


class Braces(NamedTuple):
    token: Token
    items: tuple[Expression | Braces | Designated, ...]


class Designated(NamedTuple):
    token: Token  # the member's name
    value: Expression | Braces


class Parentheses(NamedTuple):
    token: Token
    items: tuple[Expression | Braces, ...]


Initializer = Expression | Braces | Parentheses

# Declarations


class Attribute(NamedTuple):
    token: Token
    name: str  # "aligned", "launch_bounds"...
    arguments: tuple[TypeName | Expression, ...]


class Record(NamedTuple):
    token: Token  # `struct` or `union`
    name: Token | None
    members: tuple[Declaration | StaticAssertion, ...] | None
    attributes: tuple[Attribute, ...]


class Enumeration(NamedTuple):
    token: Token
    name: Token | None
    is_scoped: bool
    base: str | Name | None
    enumerators: tuple[tuple[Token, Expression | None], ...] | None


class Decltype(NamedTuple):
    token: Token
    subject: Expression


class Specifiers(NamedTuple):
    token: Token
    base: str | Name | Record | Enumeration | Decltype  # a string is `auto` or a fundamental type's usual spelling
    words: frozenset[str] = frozenset()  # "const", "static", "__shared__", '"C"'...
    attributes: tuple[Attribute, ...] = ()


class Pointer(NamedTuple):
    token: Token  # `*` or `&`
    qualifiers: frozenset[str]


class Bound(NamedTuple):
    token: Token
    length: Expression | None


class Signature(NamedTuple):
    token: Token
    parameters: tuple[TypeName, ...]
    is_variadic: bool = False
    result: TypeName | None = None  # after `->`


class Declarator(NamedTuple):
    name: Token | None = None
    steps: tuple[Pointer | Bound | Signature, ...] = ()  # to apply to the specifiers' type, in order
    arguments: tuple[TypeName | Expression, ...] | None = None  # of a template's instance
    attributes: tuple[Attribute, ...] = ()
    initializer: Initializer | None = None
    width: Expression | None = None  # of a bit-field


class TypeName(NamedTuple):
    """Also a parameter, whose declarator may have a name and a default value."""

    token: Token
    specifiers: Specifiers
    declarator: Declarator


class Declaration(NamedTuple):
    token: Token
    specifiers: Specifiers
    declarators: tuple[Declarator, ...]


class Using(NamedTuple):
    token: Token
    is_directive: bool
    alias: Token | None = None  # of a namespace, which `token` then names


class StaticAssertion(NamedTuple):
    token: Token
    condition: Expression
    message: Text | None


class TemplateParameter(NamedTuple):
    name: Token | None
    type: TypeName | None  # None for a type parameter
    default: TypeName | Expression | None


class Template(NamedTuple):
    token: Token
    parameters: tuple[TemplateParameter, ...] | None  # none for a specialisation; None for an explicit instantiation
    declaration: Declaration


# Statements. An expression is one too.


class Block(NamedTuple):
    token: Token
    statements: tuple[Statement, ...]


class If(NamedTuple):
    token: Token
    is_constexpr: bool
    condition: Expression
    then: Statement
    otherwise: Statement | None


class Loop(NamedTuple):
    token: Token  # `for`, `while` or `do`
    start: Statement | None
    condition: Expression | None
    step: Expression | None
    body: Statement
    unroll: Expression | bool = False  # `#pragma unroll`, and its count if it has one


class Switch(NamedTuple):
    token: Token
    subject: Expression
    body: Statement


class Case(NamedTuple):
    token: Token
    value: Expression | None  # None for `default`


class Label(NamedTuple):
    token: Token


class Jump(NamedTuple):
    token: Token  # `break`, `continue`, or the label of a `goto`


class Return(NamedTuple):
    token: Token
    value: Expression | Braces | None


class AsmOperand(NamedTuple):
    constraint: Text
    value: Expression


class Asm(NamedTuple):
    token: Token
    template: Text
    outputs: tuple[AsmOperand, ...]
    inputs: tuple[AsmOperand, ...]
    is_extended: bool  # with a colon, which makes `%` an escape


Statement = (
    Expression | Declaration | Using | StaticAssertion | Block | If | Loop | Switch | Case | Label | Jump | Return | Asm
)
