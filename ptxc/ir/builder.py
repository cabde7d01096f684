"""Appends instructions to a function. Where an operand may be a Python number, it takes the other operand's type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ptxc.diagnostics import Span
from ptxc.ir import ops
from ptxc.ir.folding import fold, fold_binary, fold_comparison
from ptxc.ir.module import Function
from ptxc.ir.ops import Access, Branch, FloatMode, Op
from ptxc.ir.types import I1, I32, VOID, Space, Type, integer, pointer, vector
from ptxc.ir.values import Block, Const, Inst, Value, Variable, float_bits

NEAREST = FloatMode()


def _integer_op(op: Op) -> Callable[..., Value]:
    def build(self: Builder, left: Value | int, right: Value | int, flags: str | None = None) -> Value:
        return self.binary(op, left, right, flags)

    return build


def _float_op(op: Op) -> Callable[..., Value]:
    def build(self: Builder, left: Value, right: Value | float, mode: FloatMode = NEAREST) -> Value:
        return self.emit(op, left.type, [left, self.like(left, right)], mode)

    return build


class Builder:
    def __init__(self, function: Function, block: Block | None = None) -> None:
        """Without a block, it starts a new one."""
        self.function = function
        self.block = block or self.new_block()
        self.span: Span | None = function.span
        self.guard: Value | None = None  # while set, what is built takes effect only where it is true

    def emit(self, op: Op, type: Type, args: list[Value], attrs: Any = None) -> Inst:
        inst = Inst(op, type, args, attrs, self.span, self.guard)
        self.block.insts.append(inst)
        return inst

    def emit_folded(self, op: Op, type: Type, args: list[Any], attrs: Any = None) -> Value:
        """Like `emit`, but the result may be a constant or one of the operands."""
        if all(isinstance(arg, Const) for arg in args) and (folded := fold(op, type, args, attrs)):
            return folded
        if op is ops.BITCAST:
            return self.bitcast(args[0], type)
        if op is ops.SELECT:
            return self.select(*args)
        if op is ops.TRUNC:
            return self.resize(args[0], type)
        return self.extract(args[0], attrs) if op is ops.EXTRACT else self.emit(op, type, args, attrs)

    # Constants

    @staticmethod
    def const(type: Type, number: int | float) -> Const:
        """The number as a value of this type; in every element of a vector."""
        scalar = type.scalar
        bits = float_bits(scalar, number) if scalar.kind == "float" else int(number)
        if scalar is type:
            return Const(type, bits)
        bits &= (1 << scalar.bits) - 1
        return Const(type, sum(bits << (index * scalar.bits) for index in range(type.count)))

    def like(self, model: Value, operand: Value | int | float) -> Value:
        return operand if isinstance(operand, Value) else self.const(model.type, operand)

    def _pair(self, left: Value | int | float, right: Value | int | float) -> tuple[Value, Value]:
        if isinstance(left, Value):
            return left, right if isinstance(right, Value) else self.const(left.type, right)
        assert isinstance(right, Value), "one operand must give the type"
        return self.const(right.type, left), right

    # Variables

    def named_variable(self, name: str, type: Type) -> Variable:
        """The function's one variable of this name."""
        return self.function.named_variables.setdefault(name, Variable(type, name))

    def read(self, variable: Variable) -> Value:
        block = self.block
        value = block.writes.get(variable) or block.reads.get(variable)
        if value is None:
            value = block.reads[variable] = Inst(ops.READ, variable.type, [variable], None, self.span)
        return value

    def write(self, variable: Variable, value: Value) -> None:
        if self.guard is not None:
            value = self.emit(ops.MERGE, variable.type, [value, self.read(variable)])
        self.block.writes[variable] = value

    # Arithmetic

    def binary(self, op: Op, left: Value | int, right: Value | int, flags: str | None = None) -> Value:
        left, right = self._pair(left, right)
        if isinstance(right, Const) and (folded := fold_binary(op, left, right)):
            return folded
        return self.emit(op, left.type, [left, right], flags)

    add, sub, mul = _integer_op(ops.ADD), _integer_op(ops.SUB), _integer_op(ops.MUL)
    and_, or_, xor = _integer_op(ops.AND), _integer_op(ops.OR), _integer_op(ops.XOR)
    shl, lshr, ashr = _integer_op(ops.SHL), _integer_op(ops.LSHR), _integer_op(ops.ASHR)
    fadd, fsub = _float_op(ops.FADD), _float_op(ops.FSUB)
    fmul, fdiv = _float_op(ops.FMUL), _float_op(ops.FDIV)

    def not_(self, value: Value) -> Value:
        return self.xor(value, -1)

    def fma(self, a: Value, b: Value | float, c: Value | float, mode: FloatMode = NEAREST) -> Value:
        return self.emit(ops.FMA, a.type, [a, self.like(a, b), self.like(a, c)], mode)

    def fneg(self, value: Value) -> Value:
        return self.emit(ops.FNEG, value.type, [value])

    def icmp(self, predicate: str, left: Value, right: Value | int) -> Value:
        """LLVM's predicates: "eq", "ult", "sge"..."""
        right = self.like(left, right)
        if isinstance(left, Const) and isinstance(right, Const) and left.type.kind == "int":
            return Const(I1, fold_comparison(predicate, left, right))
        return self.emit(ops.ICMP, left.type.with_scalar(I1), [left, right], predicate)

    def fcmp(self, predicate: str, left: Value, right: Value | float) -> Value:
        """LLVM's predicates: "oeq", "ult", "uno"..."""
        return self.emit(ops.FCMP, left.type.with_scalar(I1), [left, self.like(left, right)], predicate)

    def select(self, condition: Value, if_true: Value | int | float, if_false: Value | int | float) -> Value:
        if_true, if_false = self._pair(if_true, if_false)
        if isinstance(condition, Const) and condition.type is I1:
            return if_true if condition.bits else if_false
        return self.emit(ops.SELECT, if_true.type, [condition, if_true, if_false])

    def intrinsic(self, name: str, type: Type, *args: Value, op: Op = ops.INTRINSIC) -> Value:
        return self.emit(op, type, list(args), name)

    def special(self, name: str, type: Type = I32) -> Value:
        return self.emit(ops.SPECIAL, type, [], name)

    # Conversions and aggregates

    def cast(self, op: Op, value: Value, type: Type) -> Value:
        return value if value.type is type else self.emit(op, type, [value])

    def resize(self, value: Value, type: Type, *, signed: bool = False) -> Value:
        """An integer at another width."""
        if value.type is type:
            return value
        if isinstance(value, Const) and type.kind == "int":
            return Const(type, value.signed if signed else value.bits)
        if type.bits > value.type.bits:
            return self.emit(ops.SEXT if signed else ops.ZEXT, type, [value])
        if isinstance(value, Inst) and value.op in (ops.ZEXT, ops.SEXT) and value.args[0].type is type:
            return value.args[0]
        return self.emit(ops.TRUNC, type, [value])

    def bitcast(self, value: Value, type: Type) -> Value:
        if value.type is type:
            return value
        if isinstance(value, Const):
            return Const(type, value.bits)
        if isinstance(value, Inst) and value.op is ops.BITCAST:
            return self.bitcast(value.args[0], type)
        return self.emit(ops.BITCAST, type, [value])

    def as_bits(self, value: Value) -> Value:
        """The same bits as one integer."""
        return self.bitcast(value, integer(value.type.bits))

    def pack(self, members: Sequence[Value], type: Type | None = None) -> Value:
        """A vector of the members, or the array or struct named."""
        return self.emit(ops.PACK, type or vector(members[0].type, len(members)), list(members))

    def extract(self, whole: Value, index: int) -> Value:
        member = whole.type.member(index)
        if isinstance(whole, Const):
            return Const(member, whole.bits >> (index * member.bits))
        if isinstance(whole, Inst) and whole.op is ops.PACK:
            return whole.args[index]
        return self.emit(ops.EXTRACT, member, [whole], index)

    def unpack(self, whole: Value) -> list[Value]:
        return [self.extract(whole, index) for index in range(whole.type.count)]

    # Memory

    def alloca(self, element: Type, count: int, align: int) -> Value:
        """Local memory for the whole call. With the element type that it will hold, LLVM can keep it in registers."""
        slot = Inst(ops.ALLOCA, pointer(Space.LOCAL), [Const(element, 0), Const(I32, count)], align, self.span)
        self.function.blocks[0].insts.insert(0, slot)
        return slot

    def ptradd(self, base: Value, offset: Value | int, *, inbounds: bool = False) -> Value:
        """The offset is in bytes, and signed."""
        if isinstance(offset, int):
            offset = Const(integer(base.type.bits), offset)
        if isinstance(offset, Const) and offset.bits == 0:
            return base
        return self.emit(ops.PTRADD, base.type, [base, offset], "inbounds" if inbounds else None)

    def cast_space(self, address: Value, space: Space) -> Value:
        source = address.args[0] if isinstance(address, Inst) and address.op is ops.CAST_SPACE else None
        if source and source.type.space is space and address.type.space is Space.GENERIC:
            return source
        return self.cast(ops.CAST_SPACE, address, pointer(space))

    def load(self, type: Type, address: Value, access: Access | None = None) -> Value:
        access = access or Access(_natural_alignment(type))
        return self.emit(ops.LOAD if access.ordering == "weak" else ops.ORDERED_LOAD, type, [address], access)

    def store(self, address: Value, value: Value, access: Access | None = None) -> None:
        self.emit(ops.STORE, VOID, [address, value], access or Access(_natural_alignment(value.type)))

    def fence(self, ordering: ops.Ordering, scope: ops.Scope) -> None:
        self.emit(ops.FENCE, VOID, [], ops.Fence(ordering, scope))

    def call(self, callee: Value, result: Type, args: Sequence[Value]) -> Value:
        return self.emit(ops.CALL, result, [callee, *args])

    # Control flow. None of it may be built under a guard.

    def new_block(self) -> Block:
        block = Block()
        self.function.blocks.append(block)
        return block

    def terminate(
        self, op: Op, args: Sequence[Value] = (), targets: Sequence[Block] = (), hint: Branch | None = None
    ) -> None:
        assert self.guard is None, "control flow under a guard"
        self.emit(op, VOID, list(args), hint).blocks = tuple(targets)

    def jump(self, target: Block, hint: Branch | None = None) -> None:
        self.terminate(ops.JUMP, (), (target,), hint)

    def branch(self, condition: Value, if_true: Block, if_false: Block, hint: Branch | None = None) -> None:
        self.terminate(ops.BRANCH, (condition,), (if_true, if_false), hint)

    def switch(self, value: Value, default: Block, cases: dict[int, Block]) -> None:
        labels = [Const(value.type, label) for label in cases]
        self.terminate(ops.SWITCH, (value, *labels), (default, *cases.values()))

    def phi(self, *incoming: tuple[Block, Value]) -> Inst:
        """One pair a predecessor. A loop adds its back edge later, with `add_incoming`."""
        phi = self.emit(ops.PHI, incoming[0][1].type, [value for _, value in incoming])
        phi.blocks = tuple(block for block, _ in incoming)
        return phi

    @staticmethod
    def add_incoming(phi: Inst, block: Block, value: Value) -> None:
        phi.args.append(value)
        phi.blocks += (block,)

    def choose(
        self, condition: Value, if_true: Callable[[], Value], if_false: Callable[[], Value], hint: Branch | None = None
    ) -> Value:
        """Like `select`, but only the side taken runs."""
        sides, join = (self.new_block(), self.new_block()), self.new_block()
        self.branch(condition, *sides, hint)
        incoming = []
        for self.block, build in zip(sides, (if_true, if_false), strict=True):
            value = build()
            incoming.append((self.block, value))
            self.jump(join)
        self.block = join
        return value if value.type is VOID else self.phi(*incoming)


def _natural_alignment(type: Type) -> int:
    return type.members[0].size if type.kind == "array" else type.size & -type.size
