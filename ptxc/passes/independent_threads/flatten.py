"""A copy of a kernel in the shape that the analyses and the scheduler want.

Calls that reach any synchronisation are inlined, since a thread may take a lock in one function and release it in
another. An indirect call first becomes a choice among direct ones, and recursion becomes a loop over an explicit stack.
Each site gets a block of its own, the entry block holds only allocas, and there is one return. The original is replaced
only if the copy turns out to need changes, so ordinary kernels reach LLVM as they were written.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptxc.ir import I32, VOID, Builder, Function, Inst, Value, ops
from ptxc.ir.edit import inline_body, join_returns, remove_unreachable
from ptxc.passes.independent_threads.explicit_stack import merged
from ptxc.passes.independent_threads.sites import Sites, Use, is_site

MOST_INSTRUCTIONS = 400_000  # that copying may add to one kernel
_DEEPEST_CALL = 64  # deeper calls use the explicit stack, as do those past half of the instructions


class TooLarge(Exception):
    def __init__(self, cause: Inst) -> None:
        self.cause = cause


class Flattened(NamedTuple):
    copy: Function
    on_stack: Use  # what the functions use that were put on the explicit stack


class Flattener:
    def __init__(self, sites: Sites, stack_size: int) -> None:
        self._sites = sites
        self._stack_size = stack_size
        self._without_calls = functools.cache(self._merge)
        self._is_recursive = functools.cache(sites.is_recursive)
        self._dispatchers: dict[tuple[Function, ...], Function] = {}

    def flattened(self, kernel: Function) -> Flattened:
        """The copy shares the original's arguments."""
        inlined, on_stack, stack = 0, Use.NOTHING, list[Value]()

        def inline(copier: _Copier, call: Inst, callee: Function, args: list[Value]) -> Value:
            nonlocal inlined, on_stack
            targets = next((key for key, each in self._dispatchers.items() if each is callee), (callee,))
            is_far = copier.depth >= _DEEPEST_CALL or inlined > MOST_INSTRUCTIONS // 2
            is_flat = is_far or any(map(self._is_recursive, targets))
            if is_flat:
                if not stack:
                    stack.append(copier.b.alloca(I32, max(self._stack_size // I32.size, 1), I32.size))
                for target in targets:
                    on_stack |= self._sites.of_function(target)
                callee, args = self._without_calls(callee), [*stack, *args]
            inlined += sum(len(block.insts) for block in callee.blocks)
            if inlined > MOST_INSTRUCTIONS:
                raise TooLarge(call)
            return copier.copy(callee, args, is_flat=is_flat)

        copy = _Copier(kernel, self._sites, inline, self._dispatcher).finish()
        return Flattened(copy, on_stack)

    def _dispatcher(self, call: Inst, targets: tuple[Function, ...]) -> Function | None:
        """One function that only makes the call, or else each target would bring its own copy of all the others."""
        if not any(map(self._is_recursive, targets)):
            return None
        if targets not in self._dispatchers:
            function = Function("dispatcher", [arg.type for arg in call.args], call.type, span=call.span)
            b = Builder(function)
            result = b.call(function.arguments[0], call.type, function.arguments[1:])
            b.terminate(ops.RETURN, [] if call.type is VOID else [result])
            self._dispatchers[targets] = function
        return self._dispatchers[targets]

    def _merge(self, root: Function) -> Function:
        """One function for `root` and all that it calls and that synchronises. Its first argument is the stack."""
        functions, calls = [root], set()

        def set_apart(copier: _Copier, call: Inst, callee: Function, args: list[Value]) -> Value:
            if callee not in functions:
                functions.append(callee)
            calls.add(made := copier.emit_alone(call, [callee, *args]))
            return made

        bodies = {
            function: _Copier(function, self._sites, set_apart, self._dispatcher).finish()
            for function in functions  # it grows
        }
        return merged(bodies, calls, self._stack_size)


class _Copier:
    def __init__(
        self,
        function: Function,
        sites: Sites,
        on_call: Callable[[_Copier, Inst, Function, list[Value]], Value],
        dispatcher: Callable[[Inst, tuple[Function, ...]], Function | None],
    ) -> None:
        """`on_call` builds what stands for a direct call of a function that synchronises."""
        self._original = function
        self._sites = sites
        self._on_call = on_call
        self._dispatcher = dispatcher
        self.b = Builder(Function(function.name, [], function.result, kernel=function.is_kernel, span=function.span))
        self.depth = 0

    def finish(self) -> Function:
        original, copy = self._original, self.b.function
        copy.arguments, copy.required_block = original.arguments, original.required_block
        self._start_block()
        result = self.copy(original, original.arguments)
        self.b.terminate(ops.RETURN, [] if original.result is VOID else [result])
        remove_unreachable(copy)  # what follows a call that never returns
        return copy

    def copy(self, function: Function, arguments: Sequence[Value], *, is_flat: bool = False) -> Value:
        """Build the function's body at the builder's place, and go on after it."""
        self.depth += 1
        copy_inst = self._copy_inst if is_flat else self._copy_or_expand
        returns = inline_body(self.b, function, arguments, copy_inst, keep_spans=True)
        self.depth -= 1
        return join_returns(self.b, returns, function.result)

    def emit_alone(self, inst: Inst, args: list[Value]) -> Inst:
        """In a block of its own."""
        if self.b.block.insts:
            self._start_block()
        made = self.b.emit(inst.op, inst.type, args, inst.attrs)
        self._start_block()
        return made

    def _copy_or_expand(self, inst: Inst, args: list[Value]) -> Value:
        return self._call(inst, args[0], args[1:]) if inst.op is ops.CALL else self._copy_inst(inst, args)

    def _copy_inst(self, inst: Inst, args: list[Value]) -> Value:
        b = self.b
        if inst.op is ops.ALLOCA:
            slot = Inst(inst.op, inst.type, args, inst.attrs, inst.span)
            b.function.blocks[0].insts.insert(-1, slot)
            return slot
        return self.emit_alone(inst, args) if is_site(inst) else b.emit(inst.op, inst.type, args, inst.attrs)

    def _call(self, call: Inst, callee: Value, args: list[Value]) -> Value:
        b = self.b
        if isinstance(call.args[0], Function):
            is_plain = not self._sites.synchronises(call.args[0])
            return b.call(callee, call.type, args) if is_plain else self._on_call(self, call, call.args[0], args)
        targets = self._sites.synchronising_targets(call)
        if not targets:
            return b.call(callee, call.type, args)
        if (dispatcher := self._dispatcher(call, tuple(targets))) and dispatcher is not self._original:
            return self._on_call(self, call, dispatcher, [callee, *args])
        results = []
        for target in targets:
            b.branch(b.icmp("eq", callee, target), chosen := b.new_block(), other := b.new_block())
            b.block = chosen
            result = self._on_call(self, call, target, args)
            results.append((b.block, result))
            b.block = other
        result = b.call(callee, call.type, args)
        return join_returns(b, [*results, (b.block, result)], call.type)

    def _start_block(self) -> None:
        following = self.b.new_block()
        self.b.jump(following)
        self.b.block = following
