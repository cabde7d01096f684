"""Runs IR while compiling, for the constant expressions that folding alone does not settle."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from ptxc import ir
from ptxc.cuda.builtin.refusal import not_constant
from ptxc.ir import Const, Inst, Value, ops
from ptxc.ir.folding import fold
from ptxc.job import check_time

_MOST_STEPS = 300_000  # for each expression, beside its own instructions
_MOST_BYTES = 1 << 26
_DEEPEST_CALL = 128
_POINTER_BYTES = 8


class Storage:
    """The bytes of an object. Those beyond `data` are zero."""

    def __init__(self, size: int, *, is_writable: bool = True) -> None:
        self.size = size
        self.is_writable = is_writable
        self.data = bytearray()
        self.addresses: dict[int, Address] = {}

    def read(self, offset: int, size: int) -> bytes:
        self._check(offset, size)
        return bytes(self.data[offset : offset + size]).ljust(size, b"\0")

    def write(self, offset: int, data: bytes) -> None:
        self.clear(offset, len(data))
        if offset + len(data) > _MOST_BYTES:
            raise not_constant("it is too large")
        self.data += bytes(max(offset - len(self.data), 0))
        self.data[offset : offset + len(data)] = data

    def clear(self, offset: int, size: int) -> None:
        self._check(offset, size)
        if not self.is_writable:
            raise not_constant("it changes a constant")
        end = min(offset + size, len(self.data))
        if offset < end:
            self.data[offset:end] = bytes(end - offset)
            for start in self.addresses_within(offset, end - offset):
                del self.addresses[start]

    def addresses_within(self, offset: int, size: int) -> list[int]:
        starts = range(offset - _POINTER_BYTES + 1, offset + size) if self.addresses else ()
        return [start for start in starts if start in self.addresses]

    def _check(self, offset: int, size: int) -> None:
        if not 0 <= offset <= self.size - size:
            raise not_constant("it reaches outside an object")


class Address(NamedTuple):
    base: Storage | ir.Symbol
    offset: int


class Interpreter:
    def __init__(self, with_body: Callable[[ir.Function], ir.Function]) -> None:
        self._with_body = with_body
        self._steps_left = _MOST_STEPS
        self._depth = 0
        self.globals: dict[ir.Symbol, Storage] = {}

    def evaluate(self, expression: ir.Function) -> Any:
        """A constant, an address, or None."""
        self._steps_left += sum(len(block.insts) for block in expression.blocks)
        return self._call(expression, [])

    def _call(self, function: ir.Function, arguments: list[Any]) -> Any:
        values: dict[Value, Any] = dict(zip(function.arguments, arguments, strict=True))
        variables: dict[ir.Variable, Any] = {}
        previous, block = function.blocks[0], function.blocks[0]
        while True:
            check_time()
            self._steps_left -= len(block.insts)
            if self._steps_left < 0:
                raise not_constant("it takes too long to compute")
            values.update(
                (read, variables.get(variable, Const(read.type, 0))) for variable, read in block.reads.items()
            )
            phis = block.phis
            values.update([(phi, _value(phi.args[phi.blocks.index(previous)], values)) for phi in phis])
            for inst in block.insts[len(phis) : -1]:
                values[inst] = self._step(inst, [_value(arg, values) for arg in inst.args])
            variables.update((variable, _value(value, values)) for variable, value in block.writes.items())
            last = block.insts[-1]
            operands = [_value(arg, values) for arg in last.args]
            if last.op is ops.RETURN:
                return operands[0] if operands else None
            previous, block = block, _successor(last, operands)

    def _step(self, inst: Inst, args: list[Any]) -> Any:
        op = inst.op
        if inst.guard is not None:
            raise not_constant("it holds `asm`")
        if op is ops.ALLOCA:
            return Address(Storage(args[0].type.size * args[1].bits), 0)
        if op is ops.LOAD:
            return self._load(inst.type, args[0])
        if op is ops.STORE:
            return self._store(*args)
        if op is ops.CALL:
            return self._enter(args[0], args[1:])
        if op is ops.EFFECT_INTRINSIC and inst.attrs in ("memcpy", "memset"):
            return self._copy(*args[:3])
        if op is ops.CAST_SPACE or op is ops.PACK:
            return args if op is ops.PACK else args[0]
        if op is ops.EXTRACT and isinstance(args[0], list):
            return args[0][inst.attrs]
        if all(isinstance(arg, Const) for arg in args):
            if result := fold(op, inst.type, args, inst.attrs):
                return result
        elif op is ops.PTRADD and isinstance(args[0], Address):
            return Address(args[0].base, args[0].offset + args[1].signed)
        raise not_constant("it divides by zero" if op is ops.DIVIDE else "it is known only at run time")

    def _enter(self, callee: Any, arguments: list[Any]) -> Any:
        if not isinstance(callee, Address) or not isinstance(callee.base, ir.Function):
            raise not_constant("it calls something that is no function")
        if self._depth == _DEEPEST_CALL:
            raise not_constant("its calls nest too deeply")
        function = self._with_body(callee.base)
        if [argument.type for argument in function.arguments] != [_type_of(argument) for argument in arguments]:
            raise not_constant("it calls a function as one of another type")
        self._depth += 1
        result = self._call(function, arguments)
        self._depth -= 1
        return result

    def _storage(self, address: Any) -> Storage:
        base = address.base if isinstance(address, Address) else None
        if isinstance(base, Storage):
            return base
        if isinstance(base, ir.Global) and base.read_only and base not in self.globals:
            storage = self.globals[base] = Storage(base.size, is_writable=False)
            storage.data += base.data
            storage.addresses = {item.offset: Address(item.symbol, item.addend) for item in base.relocations}
        if base not in self.globals:
            raise not_constant("it uses a variable")
        return self.globals[base]

    def _load(self, type: ir.Type, address: Any) -> Const | Address:
        storage = self._storage(address)
        if starts := storage.addresses_within(address.offset, type.size):
            if starts != [address.offset] or type.kind != "pointer":
                raise not_constant("it reads an address as a number")
            return storage.addresses[address.offset]
        return Const(type, int.from_bytes(storage.read(address.offset, type.size), "little"))

    def _store(self, address: Any, value: Const | Address) -> None:
        storage = self._storage(address)
        if isinstance(value, Const):
            storage.write(address.offset, value.bits.to_bytes(value.type.size, "little"))
        else:
            storage.write(address.offset, bytes(_POINTER_BYTES))
            storage.addresses[address.offset] = value

    def _copy(self, to: Any, source: Const | Address, count: Const) -> None:
        target, size = self._storage(to), count.bits
        if isinstance(source, Const) and not source.bits:
            return target.clear(to.offset, size)
        self._steps_left -= size // _POINTER_BYTES
        if self._steps_left < 0:
            raise not_constant("it takes too long to compute")
        if isinstance(source, Const):
            return target.write(to.offset, bytes([source.bits]) * size)
        origin, shift = self._storage(source), to.offset - source.offset
        copied = {start + shift: origin.addresses[start] for start in origin.addresses_within(source.offset, size)}
        target.write(to.offset, origin.read(source.offset, size))
        return target.addresses.update(copied)


def _type_of(value: Const | Address) -> ir.Type:
    return value.type if isinstance(value, Const) else ir.types.pointer(ir.Space.GENERIC)


def _value(value: Value, values: dict[Value, Any]) -> Any:
    if isinstance(value, Const):
        return value
    if isinstance(value, ir.Symbol):
        return Address(value, 0)
    if value not in values:
        raise not_constant("it uses a variable")
    return values[value]


def _successor(terminator: Inst, operands: list[Const]) -> ir.Block:
    if terminator.op is ops.JUMP:
        return terminator.blocks[0]
    if terminator.op is ops.BRANCH:
        return terminator.blocks[1 - operands[0].bits]
    if terminator.op is not ops.SWITCH:
        raise not_constant("it does not return")
    cases = zip(operands[1:], terminator.blocks[1:], strict=True)
    return next((block for label, block in cases if label.bits == operands[0].bits), terminator.blocks[0])
