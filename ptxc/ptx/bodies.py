"""The statements of a function: scopes, labels, declarations and guards. An error costs one statement, not the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ptxc.diagnostics import Diagnostic, Origin, Source, Span
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.errors import CompileError, placed
from ptxc.ir import I8, Block, Value, Variable, ops
from ptxc.job import check_time
from ptxc.ptx import syntax
from ptxc.ptx.declarations import Shape, param_storage, shape_of
from ptxc.ptx.header import Header, modern_spelling
from ptxc.ptx.instructions import lower_instruction
from ptxc.ptx.names import DynamicStack, Meaning, Register, RegisterRange, Storage, VectorRegister
from ptxc.ptx.operands import PtxBuilder
from ptxc.ptx.types import PRED

_MOST_ERRORS = 2000  # in one function; a file that is not PTX at all would otherwise cost one a line
_Place = tuple[int, int, int]


class Surroundings(NamedTuple):
    """What a body needs from its module."""

    source: Source
    files: Mapping[int, str]  # of `.file`
    header: Header
    registers: Sequence[syntax.Declaration]  # declared outside any function
    define_variable: Callable[[syntax.Declaration], Storage]
    register_home: Callable[[syntax.Declaration], Value]
    dynamic_stack: Callable[[], DynamicStack]


class BodyLowering:
    def __init__(self, b: PtxBuilder, surroundings: Surroundings | None) -> None:
        """Inline PTX has no surroundings, and everything in it keeps the builder's span."""
        self._b = b
        self._surroundings = surroundings
        self._is_old = b.header.is_old
        self._errors: list[Diagnostic] = []
        self._labels: dict[int, Block] = {}  # by the id of their statement
        self._origin: Origin | None = None
        self._inlined_at: dict[_Place, _Place] = {}
        self._not_unrolled: set[Block] = set()

    def lower(self, body: syntax.Scope) -> list[Diagnostic]:
        """The builder is left in the block where control falls out of the body."""
        b = self._b
        open_scopes = [self._enter(body)]
        while open_scopes and len(self._errors) < _MOST_ERRORS:
            for statement in open_scopes[-1]:
                if type(statement) is syntax.Scope:
                    open_scopes.append(self._enter(statement))
                    break
                check_time()
                try:
                    self._statement(statement)
                except CompileError as error:
                    self._errors += placed(error, b.span).diagnostics
                    if len(self._errors) >= _MOST_ERRORS:
                        break
                b.guard = None
            else:
                open_scopes.pop()
                b.scopes.leave()
        b.guard = None
        self._hint_loops()
        return self._errors

    def _enter(self, scope: syntax.Scope) -> Iterator[syntax.Statement]:
        """Labels are visible in their whole scope."""
        self._b.scopes.enter()
        for statement in scope.statements:
            if type(statement) is syntax.Label:
                meaning = statement.names or self._labels.setdefault(id(statement), self._b.new_block())
                if not self._b.scopes.declare(statement.name, meaning):
                    self._locate(statement, statement.name)
                    self._errors += self._duplicate(statement.name).diagnostics
        return iter(scope.statements)

    def _locate(self, statement: syntax.Instruction | syntax.Declaration | syntax.Label, text: str) -> None:
        if self._surroundings:
            self._b.span = Span(self._surroundings.source, statement.line, statement.column, len(text), self._origin)

    def _duplicate(self, name: str) -> CompileError:
        return self._b.error(codes.DUPLICATE, f"`{name}` is defined twice in this scope")

    def _statement(self, statement: syntax.Statement) -> None:
        b = self._b
        if type(statement) is syntax.Instruction:
            self._locate(statement, statement.spelling)
            if statement.guard:
                b.guard = b.value(statement.guard, PRED)
            spelling = modern_spelling(statement.spelling, b.header) if self._is_old else statement.spelling
            lower_instruction(b, spelling, statement.operands)
        elif type(statement) is syntax.Location:
            self._origin = self._origin_of(statement)
        elif type(statement) is syntax.Label and not statement.names:
            b.jump(self._labels[id(statement)])
            b.block = self._labels[id(statement)]
        elif type(statement) is syntax.Declaration:
            self._locate(statement, statement.name)
            self.declare(statement)
        elif type(statement) is syntax.Directive and '"nounroll"' in statement.arguments:
            self._not_unrolled.add(b.block)

    def _origin_of(self, location: syntax.Location) -> Origin | None:
        """Code inlined from a header counts as the line of the function's own file that called it."""
        self._inlined_at.pop(location.place, None)
        if location.inlined_at:
            self._inlined_at[location.place] = location.inlined_at
        chain = [location.place]
        while (outer := self._inlined_at.get(chain[-1])) and outer not in chain:
            chain.append(outer)
        file, line, column = next(place for place in chain if place[0] == chain[-1][0])
        name = self._surroundings.files.get(file) if self._surroundings else None
        return Origin(name, line, column) if name and line else self._origin

    def declare(self, declaration: syntax.Declaration) -> Meaning | RegisterRange:
        shape = shape_of(declaration, self._b.span)

        def make(name: str) -> Meaning:
            return self._allocate(declaration._replace(name=name, registers=None), shape)

        def make_register(name: str) -> Meaning:
            return Register(Variable(shape.type.ir, name), shape.type)

        meaning: Meaning | RegisterRange
        if declaration.registers is None:
            meaning = make(declaration.name)
        else:
            plain = shape.space == "reg" and shape.lanes == 1
            meaning = RegisterRange(declaration.registers, make_register if plain else make)
        if not self._b.scopes.declare(declaration.name, meaning):
            raise self._duplicate(declaration.name)
        return meaning

    def _allocate(self, declaration: syntax.Declaration, shape: Shape) -> Meaning:
        b = self._b
        if shape.space == "reg":
            lanes = [Register(Variable(shape.type.ir, declaration.name), shape.type) for _ in range(shape.lanes)]
            return lanes[0] if shape.lanes == 1 else VectorRegister(tuple(lanes))
        if shape.space == "param":
            return param_storage(b, shape)
        if shape.space == "local":
            if not 0 < shape.size < 2**31:
                raise b.error(codes.BAD_DECLARATION, f"`{declaration.name}` cannot have {shape.size} bytes")
            return Storage(b.alloca(I8, shape.size, shape.align), shape.size, shape.index_unit)
        if self._surroundings is None:
            raise b.error(codes.UNSUPPORTED_DECLARATION, f"inline PTX cannot declare .{shape.space} variables")
        return self._surroundings.define_variable(declaration)

    def _hint_loops(self) -> None:
        """The pragma stands in a loop's header, and LLVM wants it on the branches back to there."""
        if self._not_unrolled:
            for block in self._b.function.blocks:
                last = block.insts[-1] if block.is_terminated else None
                if last and last.op in (ops.JUMP, ops.BRANCH) and not self._not_unrolled.isdisjoint(last.blocks):
                    last.attrs = ops.Branch(unroll=1)
