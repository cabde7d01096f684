"""Functions, module variables and the module that holds them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ptxc.diagnostics import Diagnostic, Span
from ptxc.ir.types import VOID, Space, Type, pointer
from ptxc.ir.values import Argument, Block, Inst, Value, Variable


class Symbol(Value):
    """A function or a module variable. As a value it is its own address."""

    __slots__ = ("name", "source_name", "span")

    def __init__(self, name: str, space: Space, span: Span | None) -> None:
        self.type = pointer(space)
        self.name = name
        self.source_name: str | None = None  # where demangling the name would not give it
        self.span = span

    def __repr__(self) -> str:
        return f"@{self.name}"


class Relocation(NamedTuple):
    """Eight bytes of an initialiser that hold an address."""

    offset: int
    symbol: Symbol
    addend: int = 0
    generic: bool = True  # or the address within the symbol's own state space


class Global(Symbol):
    """A variable outside functions. A shared one of size 0 is the dynamic shared memory; a local one is a thread's."""

    __slots__ = ("align", "data", "is_far", "is_managed", "read_only", "relocations", "size")

    def __init__(self, name: str, space: Space, size: int, align: int, span: Span | None = None) -> None:
        super().__init__(name, space, span)
        self.size = size
        self.align = align
        self.data = b""  # the first bytes; the rest are zero
        self.relocations: list[Relocation] = []
        self.is_far = False  # its address is loaded from a table, not computed from the program counter
        self.is_managed = False  # `__managed__`: a program's host code uses it too
        self.read_only = False  # not even the host writes it, so it needs no symbol and LLVM may fold its loads

    @property
    def is_visible_to_host(self) -> bool:
        return self.type.space not in (Space.SHARED, Space.LOCAL) and not self.read_only


class Parameter(NamedTuple):
    """A kernel parameter as the host passes it. `ptxc.objects.note` lists the types."""

    name: str
    type: str
    size: int
    align: int
    restrict: bool = False


class Function(Symbol):
    """A kernel has one `Parameter` an argument. The argument for "bytes" points at them, in const space."""

    __slots__ = (
        "arguments",
        "blocks",
        "compiled_as",
        "flushes_f32",
        "inline",
        "is_kernel",
        "max_threads",
        "named_variables",
        "parameters",
        "required_block",
        "result",
    )

    def __init__(
        self,
        name: str,
        arguments: Sequence[Type],
        result: Type = VOID,
        *,
        kernel: bool = False,
        span: Span | None = None,
    ) -> None:
        super().__init__(name, Space.GENERIC, span)
        self.arguments = [Argument(type) for type in arguments]
        self.result = result
        self.is_kernel = kernel
        self.blocks: list[Block] = []  # the first is the entry, and nothing branches to it
        self.parameters: list[Parameter] = []
        self.compiled_as: tuple[str, ...] = ()  # how `--kernel` spelled this instance of a template
        self.max_threads: int | None = None
        self.required_block: tuple[int, int, int] | None = None
        self.inline: Literal["always", "never"] | None = None
        self.flushes_f32 = False  # runs with the hardware flushing f32 subnormals
        self.named_variables: dict[str, Variable] = {}  # hidden state, such as the carry flag

    def parameter_offsets(self) -> list[int]:
        offsets, end = [], 0
        for parameter in self.parameters:
            offsets.append(end + -end % parameter.align)
            end = offsets[-1] + parameter.size
        return offsets

    def insts(self) -> Iterator[Inst]:
        for block in self.blocks:
            yield from block.insts

    def replace_uses(self, replacements: Mapping[Value, Value]) -> None:
        """A replacement may itself be replaced."""
        if not replacements:
            return
        untouched = replacements.keys().isdisjoint
        for block in self.blocks:
            for inst in block.insts:
                if not untouched(inst.args):
                    inst.args = [resolved(arg, replacements) for arg in inst.args]
                if inst.guard is not None:
                    inst.guard = resolved(inst.guard, replacements)


def resolved(value: Value, replacements: Mapping[Value, Value]) -> Value:
    while value in replacements:
        value = replacements[value]
    return value


class Module:
    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.globals: list[Global] = []
        self.diagnostics: list[tuple[Symbol, Diagnostic]] = []

    @property
    def kernels(self) -> list[Function]:
        return [function for function in self.functions if function.is_kernel]

    def report(self, symbol: Symbol, diagnostic: Diagnostic) -> None:
        """An error blocks every kernel that reaches `symbol`; a note concerns them. See `blocked_kernels`."""
        self.diagnostics.append((symbol, diagnostic))
