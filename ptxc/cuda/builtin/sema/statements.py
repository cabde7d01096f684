"""Statements and control flow."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ptxc.cuda.builtin.parse import syntax
from ptxc.cuda.builtin.parse.tokens import Token
from ptxc.cuda.builtin.refusal import Refusal, ill_formed
from ptxc.cuda.builtin.sema import (
    arithmetic,
    assembly,
    calls,
    constants,
    declarations,
    expressions,
    functions,
    initializers,
    memory,
    passing,
)
from ptxc.cuda.builtin.sema.context import NOTHING, Context, Operand
from ptxc.cuda.builtin.sema.entities import Function, Variable
from ptxc.cuda.builtin.sema.layout import align_of
from ptxc.cuda.builtin.sema.scopes import Scope
from ptxc.cuda.builtin.sema.types import AUTO, VOID, Number, Reference, Type, decayed, is_integral, spelled
from ptxc.ir import Block, Const, Value, ops

_LARGEST_UNROLL_COUNT = 1 << 16


def lower_body(cx: Context, function: Function, body: syntax.Block) -> None:
    _Body(cx, function).lower(body)


@dataclasses.dataclass
class _Switch:
    type: Number
    references: set[Variable]
    cases: dict[int, Block] = dataclasses.field(default_factory=dict)
    default: Block | None = None


class _Goto(NamedTuple):
    label: Token
    references: set[Variable]


def _references(scope: Scope) -> set[Variable]:
    """A reference is the value of an address, so no jump may pass by its declaration."""
    entities = (entity for outer in scope.outward() for found in outer.names.values() for entity in found)
    return {entity for entity in entities if isinstance(entity, Variable) and entity.is_reference}


class _Body:
    def __init__(self, cx: Context, function: Function) -> None:
        self._cx = cx
        self._b = cx.b
        self._function = function
        self._targets: dict[str, list[Block]] = {"break": [], "continue": []}
        self._switches: list[_Switch] = []
        self._label_blocks: dict[str, Block] = {}
        self._labels: dict[str, set[Variable]] = {}
        self._gotos: list[_Goto] = []

    def lower(self, body: syntax.Block) -> None:
        for statement in body.statements:
            self._statement(statement)
        if self._function.type.result is AUTO:
            self._deduce_result(VOID)
        result = self._b.function.result
        self._b.terminate(ops.RETURN, [] if result.kind == "void" else [Const(result, 0)])
        for label, references in self._gotos:
            if label.text not in self._labels:
                raise ill_formed(f"there is no label `{label}`", label)
            if not self._labels[label.text] <= references:
                raise ill_formed("this jumps past the declaration of a reference", label)

    def _statement(self, node: syntax.Statement) -> None:
        cx, token = self._cx, node.token
        if token.page and not isinstance(node, syntax.Block):
            self._b.span, cx.unit.latest = token.span, token
        try:
            if handler := _HANDLERS.get(type(node)):
                handler(self, node)
            else:
                expressions.discard(cx, node)  # type: ignore[arg-type]
        except Refusal as refusal:
            raise refusal.place(token) from None

    @contextlib.contextmanager
    def _in_scope(self) -> Iterator[None]:
        outer = self._cx.scope
        self._cx.scope = outer.nested()
        yield
        self._cx.scope = outer

    def _go(self, target: Block, then: Block, hint: ops.Branch | None = None) -> None:
        self._b.jump(target, hint)
        self._b.block = then

    def _branch(self, condition: Value, if_true: Block, if_false: Block, hint: ops.Branch | None = None) -> None:
        if isinstance(condition, Const):
            self._b.jump(if_true if condition.bits else if_false, hint)
        else:
            self._b.branch(condition, if_true, if_false, hint)

    def block(self, node: syntax.Block) -> None:
        with self._in_scope():
            for statement in node.statements:
                self._statement(statement)

    def declaration(self, node: syntax.Declaration | syntax.Using | syntax.StaticAssertion) -> None:
        declarations.declare(self._cx, node)

    def asm(self, node: syntax.Asm) -> None:
        assembly.lower(self._cx, node)

    def if_statement(self, first: syntax.If) -> None:
        """A loop takes the chain of `else if`, which may be long."""
        b, join = self._b, self._b.new_block()
        node: syntax.Statement | None = first
        while isinstance(node, syntax.If):
            b.span = node.token.span or b.span
            if node.is_constexpr:
                node = node.then if constants.truth(self._cx, node.condition) else node.otherwise
                continue
            then, otherwise = b.new_block(), b.new_block() if node.otherwise else join
            self._branch(expressions.condition(self._cx, node.condition), then, otherwise)
            b.block = then
            self._statement(node.then)
            self._go(join, otherwise)
            node = node.otherwise
        if node:
            self._statement(node)
        if b.block is not join:
            self._go(join, join)

    def loop(self, node: syntax.Loop) -> None:
        cx, b = self._cx, self._b
        with self._in_scope():
            if node.start:
                self._statement(node.start)
            header, latch, end, hint = b.new_block(), b.new_block(), b.new_block(), self._unroll_hint(node)
            self._go(header, header)
            if node.condition and node.token.text != "do":
                body = b.new_block()
                self._branch(expressions.condition(cx, node.condition), body, end)
                b.block = body
            self._enclosed(node.body, {"break": end, "continue": latch})
            self._go(latch, latch)
            b.span = node.token.span or b.span
            if node.condition and node.token.text == "do":
                self._branch(expressions.condition(cx, node.condition), header, end, hint)
            else:
                if node.step:
                    expressions.discard(cx, node.step)
                b.jump(header, hint)
            b.block = end

    def _unroll_hint(self, node: syntax.Loop) -> ops.Branch | None:
        """Like nvcc, it passes over a count that makes no sense. So it does with a macro, which stays unexpanded."""
        if isinstance(node.unroll, bool):
            return ops.Branch(unroll=0) if node.unroll else None
        try:
            count = constants.integer(self._cx, node.unroll).value
        except Refusal:
            return None
        return ops.Branch(unroll=count) if 0 < count <= _LARGEST_UNROLL_COUNT else None

    def _enclosed(self, body: syntax.Statement, targets: dict[str, Block]) -> None:
        for word, block in targets.items():
            self._targets[word].append(block)
        self._statement(body)
        for word in targets:
            self._targets[word].pop()

    def switch(self, node: syntax.Switch) -> None:
        b, subject = self._b, expressions.value(self._cx, node.subject)
        if not is_integral(subject.type):
            raise ill_formed(f"`switch` needs an integer, not `{spelled(subject.type)}`")
        type, value = arithmetic.promote(self._cx, subject)
        start, end, switch = b.block, b.new_block(), _Switch(type, _references(self._cx.scope))
        self._switches.append(switch)
        b.block = b.new_block()
        self._enclosed(node.body, {"break": end})
        self._switches.pop()
        self._go(end, start)
        b.span = node.token.span or b.span
        b.switch(value, switch.default or end, switch.cases)
        b.block = end

    def case(self, node: syntax.Case) -> None:
        if not self._switches:
            raise ill_formed(f"`{node.token.text}` is outside any `switch`")
        switch = self._switches[-1]
        if not _references(self._cx.scope) <= switch.references:
            raise ill_formed("the `switch` jumps past the declaration of a reference")
        block = self._b.new_block()
        self._go(block, block)
        if node.value is None:
            is_new, switch.default = switch.default is None, block
        else:
            label = Const(switch.type.ir, constants.integer(self._cx, node.value).value).bits
            is_new = switch.cases.setdefault(label, block) is block
        if not is_new:
            raise ill_formed("the `switch` already has this case")

    def _label_block(self, name: Token) -> Block:
        if name.text not in self._label_blocks:
            self._label_blocks[name.text] = self._b.new_block()
        return self._label_blocks[name.text]

    def label(self, node: syntax.Label) -> None:
        if node.token.text in self._labels:
            raise ill_formed(f"there are two labels `{node.token}`")
        self._labels[node.token.text] = _references(self._cx.scope)
        block = self._label_block(node.token)
        self._go(block, block)

    def jump(self, node: syntax.Jump) -> None:
        targets = self._targets.get(node.token.text)
        if targets is None:
            self._gotos.append(_Goto(node.token, _references(self._cx.scope)))
        elif not targets:
            raise ill_formed(f"`{node.token.text}` is outside any loop")
        self._go(targets[-1] if targets else self._label_block(node.token), self._b.new_block())

    def return_statement(self, node: syntax.Return) -> None:
        cx, type = self._cx, self._function.type.result
        if isinstance(node.value, syntax.Braces):
            source = initializers.constructed(cx, type.to if isinstance(type, Reference) else type, node.value)
        else:
            source = expressions.operand(cx, node.value) if node.value else Operand(VOID, NOTHING)
        if type is AUTO:
            type = self._deduce_result(decayed(source.type, source.cv))
        if (type is VOID) != (source.type is VOID):
            raise ill_formed(f"this function must return {'nothing' if type is VOID else f'a `{spelled(type)}`'}")
        values: list[Value] = []
        if passing.is_in_memory(type):
            result = Operand(type, self._b.function.arguments[-1], 0, align_of(type))
            memory.assign(cx, result, calls.converted(cx, source, type))
        elif type is not VOID:
            values = passing.packed(cx, passing.passed(cx, calls.converted(cx, source, type), type))
        self._b.terminate(ops.RETURN, values)
        self._b.block = self._b.new_block()

    def _deduce_result(self, type: Type) -> Type:
        self._function.type = dataclasses.replace(self._function.type, result=type)
        functions.set_result(self._b.function, type)
        return type


_HANDLERS: dict[type, Callable[[_Body, Any], None]] = {
    syntax.Block: _Body.block,
    syntax.Declaration: _Body.declaration,
    syntax.Using: _Body.declaration,
    syntax.StaticAssertion: _Body.declaration,
    syntax.Asm: _Body.asm,
    syntax.If: _Body.if_statement,
    syntax.Loop: _Body.loop,
    syntax.Switch: _Body.switch,
    syntax.Case: _Body.case,
    syntax.Label: _Body.label,
    syntax.Jump: _Body.jump,
    syntax.Return: _Body.return_statement,
}
