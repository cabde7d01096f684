"""Functions that call each other, recursion included, as one function with a stack of its own.

A thread cannot yield from within a call. Here a call pushes the values that are live across it and jumps, and a return
jumps back through a switch. Like any other stack, this one traps when it is full.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping

from ptxc.ir import I32, VOID, Block, Builder, Const, Function, Inst, Space, Type, Value, Variable, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.ops import Access
from ptxc.ir.types import pointer
from ptxc.passes.independent_threads.reg2mem import demote
from ptxc.passes.independent_threads.saved_values import SavedValues
from ptxc.passes.ssa import build_ssa

_WORD = 4


def merged(bodies: Mapping[Function, Function], calls: Container[Inst], size: int) -> Function:
    """Of flattened copies, by their originals, in which each of the `calls` has a block to itself. It does what the
    first does, and takes `size` bytes of local memory as an added first argument."""
    root = next(iter(bodies))
    whole = Function(root.name, [pointer(Space.LOCAL), *(each.type for each in root.arguments)], root.result)
    b = Builder(whole)
    b.span = root.span
    stack = _Stack(whole.arguments[0], size)
    routines = {function: _Routine(body, stack) for function, body in bodies.items()}
    b.write(stack.top, Const(I32, 0))
    result = routines[root].call(b, [*whole.arguments[1:]])
    b.terminate(ops.RETURN, [] if root.result is VOID else [result])
    for routine in routines.values():
        whole.blocks += routine.body.blocks
        for block in [block for block in routine.body.blocks if block.insts[0] in calls]:
            _jump_instead(b, block, routines, routine.saved, stack)
    for routine in routines.values():
        routine.finish(b)
    build_ssa(whole)
    return whole


class _Stack:
    def __init__(self, memory: Value, size: int) -> None:
        self.top = Variable(I32, "top")
        self._memory = memory
        self._size = size

    def reserve(self, b: Builder, size: int, align: int) -> Value:
        padding = b.and_(b.sub(0, b.cast(ops.PTRTOINT, self.next_free(b), I32)), align - 1) if align > _WORD else 0
        start = b.add(b.read(self.top), padding)
        b.write(self.top, end := b.add(start, size + -size % _WORD))
        address = b.ptradd(self._memory, start)
        fits, full = b.new_block(), b.new_block()
        b.branch(b.icmp("ule", end, self._size), fits, full, ops.Branch(likely=True))
        b.block = full
        b.terminate(ops.TRAP)
        b.block = fits
        return address

    def next_free(self, b: Builder) -> Value:
        return b.ptradd(self._memory, b.read(self.top))

    def push(self, b: Builder, variables: list[Variable]) -> None:
        values = [part for variable in variables for part in _parts(b, b.read(variable))]
        address = self.reserve(b, sum(_room(variable.type) for variable in variables), _WORD)
        offset = 0
        for value in values:
            b.store(b.ptradd(address, offset), value, Access(_WORD))
            offset += _room(value.type)

    def pop(self, b: Builder, variables: list[Variable]) -> None:
        b.write(self.top, b.sub(b.read(self.top), sum(_room(variable.type) for variable in variables)))
        address, offset = self.next_free(b), 0

        def load(type: Type) -> Value:
            nonlocal offset
            if _is_aggregate(type):
                return b.pack([load(type.member(index)) for index in range(type.count)], type)
            value = b.load(type, b.ptradd(address, offset), Access(_WORD))
            offset += _room(type)
            return value

        for variable in variables:
            b.write(variable, load(variable.type))


class _Routine:
    """One function's body, demoted. Its return holds its caller's number and the stack's top, then its result."""

    def __init__(self, body: Function, stack: _Stack) -> None:
        self.body = body
        self._stack = stack
        self._caller, self._result = Variable(I32, "caller"), Variable(body.result, "result")
        self._arguments = [Variable(argument.type, "argument") for argument in body.arguments]
        self._returns_to: list[Block] = []
        self._take_frame_from_stack()
        self.saved = SavedValues(Flow(body))

    def _take_frame_from_stack(self) -> None:
        body, entry = self.body, self.body.blocks[0]
        (*slots, jump), entry.insts = entry.insts, []
        b = Builder(body, entry)

        def on_entry(variable: Variable) -> Value:
            return b.emit(ops.FREEZE, variable.type, [b.read(variable)])  # a copy, which outlives nested calls

        linkage = [on_entry(self._caller), on_entry(self._stack.top)]
        replacements: dict[Value, Value] = dict(zip(body.arguments, map(on_entry, self._arguments), strict=True))
        for slot in slots:
            element, count = slot.args
            assert isinstance(count, Const)
            replacements[slot] = self._stack.reserve(b, element.type.size * count.bits, slot.attrs)
        b.jump(jump.blocks[0])
        body.replace_uses(replacements)
        for inst in body.insts():
            if inst.op is ops.RETURN:
                inst.args = [*linkage, *inst.args]
        demote(body)

    def call(self, b: Builder, arguments: list[Value]) -> Value:
        for variable, value in zip(self._arguments, arguments, strict=True):
            b.write(variable, value)
        b.write(self._caller, Const(I32, len(self._returns_to)))
        b.jump(self.body.blocks[0])
        b.block = b.new_block()
        self._returns_to.append(b.block)
        return Const(VOID, 0) if self.body.result is VOID else b.read(self._result)

    def finish(self, b: Builder) -> None:
        """Once every call is known."""
        for b.block in [block for block in self.body.blocks if block.insts[-1].op is ops.RETURN]:
            caller, top, *result = b.block.insts.pop().args
            b.write(self._stack.top, top)
            for value in result:
                b.write(self._result, value)
            *others, last = self._returns_to
            b.switch(caller, last, dict(enumerate(others)))


def _jump_instead(
    b: Builder, block: Block, routines: Mapping[Function, _Routine], saved: SavedValues, stack: _Stack
) -> None:
    (call, jump), written = block.insts, block.writes
    b.block, b.span, block.insts, block.writes = block, call.span, [], {}
    callee, *arguments = call.args
    assert isinstance(callee, Function)
    live = [variable for variable in saved.live_at(jump.blocks[0]) if variable not in written]
    stack.push(b, live)
    result = routines[callee].call(b, arguments)
    stack.pop(b, live)
    for variable in written:
        b.write(variable, result)
    b.jump(jump.blocks[0])


def _is_aggregate(type: Type) -> bool:
    return type.kind in ("struct", "array")


def _parts(b: Builder, value: Value) -> Iterator[Value]:
    if _is_aggregate(value.type):
        for member in b.unpack(value):
            yield from _parts(b, member)
    else:
        yield value


def _room(type: Type) -> int:
    if _is_aggregate(type):
        return sum(_room(type.member(index)) for index in range(type.count))
    return type.size + -type.size % _WORD
