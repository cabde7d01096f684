"""Whose addresses each value may be made from, through arithmetic, memory and calls, in a whole module.

A sum can leave its object only by taking that object's address away again, as in `a + (b - a)`. So an offset is proved
to be a plain index unless such a distance may flow into it. Memory is one cell for each state space, and one
for each local variable whose address goes nowhere.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptxc.ir import Argument, Const, Function, Global, Inst, Module, Space, Value, ops
from ptxc.ir.analysis.cfg import block_order, reachable
from ptxc.ir.analysis.local_addresses import local_variables
from ptxc.ir.analysis.references import References

# A set of objects is a bit mask. Each variable has a bit above these.
HOST = 1  # any buffer of the host's: 64 bits that come from a parameter or from memory may be its address
BARE = 2  # no object: the value may be an address in shared or local space, as opposed to a generic one

_LOADS = frozenset((ops.LOAD, ops.ORDERED_LOAD, ops.LOAD_TILES, ops.ATOMIC))
_SUMS = frozenset((ops.ADD, ops.SUB, ops.PTRADD))
_COPIES = frozenset((ops.PTRTOINT, ops.INTTOPTR, ops.ZEXT, ops.SEXT, ops.TRUNC, ops.FREEZE))
_MEASURES = frozenset((ops.ICMP, ops.FCMP, ops.IN_SPACE, ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FMA, ops.MMA))
_NARROW = (Space.SHARED, Space.LOCAL)
_LARGEST_ALIGNMENT = 512  # what is left of an address by a mask up to this is no address
_FARTHEST_STEP = 1 << 30


class Contents(NamedTuple):
    addresses: int = 0  # the objects whose addresses it may hold
    distances: int = 0  # those that it may be a distance from or to

    def joined(self, other: Contents) -> Contents:
        return Contents(self.addresses | other.addresses, self.distances | other.distances)


class _Cell(NamedTuple):
    """What is stored as a pointer is read back only as a pointer or a whole integer, or else copied."""

    place: Space | Inst
    holds_pointers: bool


_NOTHING, _FROM_HOST = Contents(), Contents(HOST)
_INDIRECT_CALLS = _Cell(Space.GENERIC, False)  # their results
_Node = Value | _Cell


class AddressFlow:
    def __init__(self, module: Module) -> None:
        self.in_space = dict.fromkeys(Space, 0) | {Space.GLOBAL: HOST}
        self._references = References(module)
        self._contents: dict[_Node, Contents] = {}
        self._results: dict[Function, _Node] = {}
        self._insts: list[tuple[Function, Inst]] = []
        self._readers: dict[_Node, list[int]] = defaultdict(list)
        self._pending: list[tuple[int, int]] = []  # the sweep over the module, and the place in it
        self._now = (0, -1)
        self._queued: set[int] = set()
        self._callers: dict[Value, list[Value]] = defaultdict(list)  # what an argument or a function's result is given
        self._stored_pointers: list[Value] = []
        self._kernel_pointers = {a for kernel in module.kernels for a in kernel.arguments if a.type.kind == "pointer"}
        self._unseen_arguments = {a for function in self._references.address_taken for a in function.arguments}
        self._slots: dict[Inst, Inst] = {}  # of the accesses to local variables that have cells of their own
        self._verdicts: dict[Value, bool] = {}
        self._next_object = 2 * BARE
        self._recursive = self._written_by_host = 0
        self._index(module)
        self._number_variables(module.globals)
        while self._pending:  # in program order, so that both sides of a difference are known when it is first met
            self._now = _, position = heapq.heappop(self._pending)
            self._queued.remove(position)
            self._visit(*self._insts[position])

    def __getitem__(self, value: _Node) -> Contents:
        return self._contents.get(value, _NOTHING)

    def may_be_narrow(self, value: _Node) -> bool:
        """Whether it may be an address in shared or local memory."""
        return bool(self[value].addresses & (self.in_space[Space.SHARED] | self.in_space[Space.LOCAL]))

    def may_overwrite_narrow(self, store: Inst) -> bool:
        """Whether it writes to memory in which an address in shared or local memory may be kept."""
        return any(self.may_be_narrow(_Cell(place, kind)) for place in self._places(store) for kind in (False, True))

    def may_leave_object(self, inst: Inst) -> bool:
        """Whether it is a sum that may land outside the object that one of its operands points into."""
        if inst.op not in _SUMS or inst.args[0] not in self._contents or inst.args[1] not in self._contents:
            return False
        left, right = self[inst.args[0]], self[inst.args[1]]
        if inst.op is ops.SUB and not self._cancel(left, right):
            right = _negated(right)
        if self._is_moved(left, right) or self._is_moved(right, left):
            return True
        if inst.op is ops.PTRADD and right.addresses & ~HOST and not _is(inst.args[1], ops.MUL, ops.ZEXT, ops.SEXT):
            return True  # `p + to - from`
        # The host may pass the distance between two variables.
        variables = self._written_by_host if self._written_by_host.bit_count() > 1 and inst.type.bits == 64 else 0
        pairs = ((left, right), (right, left)) if inst.op is ops.ADD else ((left, right),)
        return any(base.addresses & variables and (by.addresses | by.distances) & HOST for base, by in pairs)

    def is_address(self, value: Value) -> bool:
        """Whether it is proved to be null, or an object's address plus offsets."""
        known = self._verdicts
        trail = reachable([value], lambda each: () if each in known else self._sources(each) or ())
        proved = all(known[each] if each in known else self._sources(each) is not None for each in trail)
        known.update(dict.fromkeys(trail if proved else [value], proved))
        return proved

    @staticmethod
    def _is_moved(base: Contents, by: Contents) -> bool:
        cancelled = base.addresses & by.distances & ~BARE
        return bool(cancelled & ~HOST or (cancelled and (by.addresses | by.distances) & ~HOST))

    def _cancel(self, left: Contents, right: Contents) -> bool:
        objects = (left.addresses | right.addresses) & ~BARE
        same = objects.bit_count() == 1 and left.addresses & right.addresses & objects & ~self._recursive
        return bool(same) and not right.distances

    # Seeds

    def _index(self, module: Module) -> None:
        for function in module.functions:
            taken = function in self._references.address_taken
            self._results[function] = _INDIRECT_CALLS if taken else Value(function.result)
        for function in filter(lambda function: function.blocks, module.functions):
            if any(inst.op is ops.ALLOCA for inst in function.blocks[0].insts):
                self._slots.update((access, v.slot) for v in local_variables(function) for access in v.accesses)
            for block in block_order(function):
                for inst in block.insts:
                    self._index_inst(function, inst)
        for function in module.functions:
            for argument in function.arguments:
                if function.is_kernel and argument.type.bits >= 64:
                    self._add(argument, _FROM_HOST)
        for function, inst in self._insts:
            if inst.op is ops.ALLOCA:
                self._add(inst, Contents(bit := self._new_object(Space.LOCAL)))
                if not function.is_kernel and self._is_recursive(function):  # it then stands for several objects
                    self._recursive |= bit

    def _index_inst(self, function: Function, inst: Inst) -> None:
        position, op, readers = len(self._insts), inst.op, self._readers
        self._insts.append((function, inst))
        if op in _MEASURES:
            return
        for arg in inst.args:
            if type(arg) is not Const:
                readers[arg].append(position)
        if op in _LOADS or _copies_memory(inst):
            for place in [self._slots[inst]] if inst in self._slots else (Space.GLOBAL, *_NARROW):
                readers[_Cell(place, False)].append(position)
                readers[_Cell(place, True)].append(position)
        elif op is ops.CALL:
            callee, *args = inst.args
            readers[self._result_of(callee)].append(position)
            if isinstance(callee, Function):
                for argument, arg in zip(callee.arguments, args, strict=False):
                    self._callers[argument].append(arg)
        elif op is ops.RETURN:
            self._callers[function] += inst.args
        elif op is ops.STORE and inst.args[1].type.kind == "pointer":
            self._stored_pointers.append(inst.args[1])
        if inst.type.bits >= 64 and (op in _LOADS or _joins_halves(inst)):
            self._queue(position)

    def _is_recursive(self, function: Function) -> bool:
        return function in self._references.reached_from(self._references.uses[function])

    def _number_variables(self, variables: Sequence[Global]) -> None:
        dynamic = self._new_object(Space.SHARED)
        for variable in variables:
            space = variable.type.space
            bit = dynamic if space is Space.SHARED and not variable.size else self._new_object(space)
            self._add(variable, Contents(bit))
            if space is Space.GLOBAL and not variable.read_only:
                self._written_by_host |= bit
        for variable in variables:
            for relocation in variable.relocations:
                self._add(_Cell(Space.GLOBAL, True), self[relocation.symbol])

    def _new_object(self, space: Space) -> int:
        bit, self._next_object = self._next_object, 2 * self._next_object
        self.in_space[space] |= bit
        return bit

    # Propagation

    def _add(self, node: _Node, contents: Contents) -> None:
        before = self[node]
        if (after := before.joined(contents)) != before:
            self._contents[node] = after
            for position in self._readers.get(node, ()):
                self._queue(position)

    def _queue(self, position: int) -> None:
        if position not in self._queued:
            self._queued.add(position)
            sweep, current = self._now
            heapq.heappush(self._pending, (sweep + (position <= current), position))

    def _all(self, nodes: Iterable[_Node]) -> Contents:
        addresses = distances = 0
        for found in filter(None, map(self._contents.get, nodes)):
            addresses |= found.addresses
            distances |= found.distances
        return Contents(addresses, distances)

    def _result_of(self, callee: Value) -> _Node:
        return self._results[callee] if isinstance(callee, Function) else _INDIRECT_CALLS

    def _visit(self, function: Function, inst: Inst) -> None:
        op, args = inst.op, inst.args
        if op is ops.STORE or op is ops.ATOMIC:
            stored = self._all(args[1:])
            if op is ops.ATOMIC and inst.attrs.operation in ("sub", "xor"):
                stored = _negated(stored)
            for place in self._places(inst):
                self._add(_Cell(place, args[1].type.kind == "pointer"), _without_host(stored))
        elif _copies_memory(inst):
            for cell in (_Cell(space, kind) for space in self._spaces(args[0]) for kind in (False, True)):
                self._add(cell, self._all(cell._replace(place=space) for space in self._spaces(args[1])))
        elif op is ops.CALL:
            self._call(inst)
        elif op is ops.RETURN:
            self._add(self._results[function], self._all(args))
        if inst.type.bits > 1:
            found = self._derive(inst)
            self._add(inst, found if inst.type.bits >= 64 else _without_host(found))

    def _call(self, call: Inst) -> None:
        callee, *args = call.args
        for target in [callee] if isinstance(callee, Function) else self._references.address_taken:
            for argument, arg in zip(target.arguments, args, strict=False):
                self._add(argument, self[arg])

    def _places(self, access: Inst) -> Sequence[Space | Inst]:
        return [self._slots[access]] if access in self._slots else self._spaces(access.args[0])

    def _spaces(self, address: Value) -> list[Space]:
        """The cells that an access may touch. Constant memory counts as global."""
        space, objects = address.type.space, self[address].addresses & ~BARE
        if space is not Space.GENERIC:
            return [Space.GLOBAL if space is Space.CONST else space]
        narrow = [space for space in _NARROW if objects & self.in_space[space]]
        elsewhere = objects & (self.in_space[Space.GLOBAL] | self.in_space[Space.CONST])
        return narrow if narrow and not elsewhere else [*narrow, Space.GLOBAL]

    def _derive(self, inst: Inst) -> Contents:
        op, args = inst.op, inst.args
        if op in _LOADS:
            kinds = (False, True) if inst.type.bits >= 64 else (False,)
            return self._all(_Cell(s, kind) for s in self._places(inst) for kind in kinds).joined(_FROM_HOST)
        if op is ops.CALL:
            return self[self._result_of(args[0])]
        if op in _SUMS:
            return self._sum(inst)
        found = self._all(args)
        if op is ops.PTRTOINT and args[0].type.space in _NARROW:
            return found.joined(Contents(BARE))
        if op is ops.CAST_SPACE:
            return found._replace(addresses=found.addresses & ~BARE)
        if op in (ops.AND, ops.UREM) and isinstance(args[1], Const) and args[1].bits <= _LARGEST_ALIGNMENT:
            return found._replace(addresses=0)
        if op is ops.XOR or op is ops.MUL:
            has_minus = any(isinstance(arg, Const) and -_FARTHEST_STEP < arg.signed < 0 for arg in args)
            is_link = op is ops.XOR and all(arg in self._contents for arg in args)
            if has_minus or is_link or found.distances:
                return _negated(found)
        return found.joined(_FROM_HOST) if _joins_halves(inst) else found

    def _sum(self, inst: Inst) -> Contents:
        base, offset = inst.args
        left, right = self[base], self[offset]
        if self.may_leave_object(inst):
            both = left.joined(_negated(right) if inst.op is ops.SUB else right)
            return both._replace(addresses=both.addresses | both.distances)
        if inst.op is ops.SUB and self._cancel(left, right):
            is_count = all(isinstance(arg, Inst) and arg.op is ops.PTRTOINT for arg in inst.args)
            return Contents(left.addresses & HOST, left.distances) if is_count else left
        if inst.op is ops.SUB and offset in self._contents:
            return _negated(left.joined(right))
        is_pointer_step = inst.op is ops.PTRADD and left.addresses and not _is(base, ops.INTTOPTR)
        return left if is_pointer_step else left.joined(right)

    # Proofs

    def _sources(self, value: Value) -> Sequence[Value] | None:
        """The values that must be addresses for this to be one, or None if nothing would prove it."""
        if isinstance(value, Const):
            return None if value.bits else ()
        if isinstance(value, Argument):
            if value in self._kernel_pointers:
                return ()
            return None if value in self._unseen_arguments else self._callers.get(value)
        if not isinstance(value, Inst):
            return ()
        op, args = value.op, value.args
        if op is ops.ALLOCA or op is ops.CAST_SPACE:
            return ()
        if op is ops.PTRADD or (op in _COPIES and value.type.bits >= 32):
            return args[:1]
        if op is ops.PHI or (op is ops.INTRINSIC and value.attrs in ("umin", "umax", "smin", "smax")):
            return args
        if op is ops.SELECT:
            return args[1:]
        if op is ops.CALL:
            return self._callers.get(args[0])
        if op is ops.LOAD and value.type.kind == "pointer":
            return self._stored_pointers
        if op is ops.AND or op is ops.OR:  # alignment
            by = args[1]
            fits = isinstance(by, Const) and 0 <= (~by.signed if op is ops.AND else by.signed) < _FARTHEST_STEP
            return args[:1] if fits else None
        if op is ops.ADD or op is ops.SUB:
            bases = [arg for arg in args if self.may_be_narrow(arg) and not _is(arg, ops.MUL, ops.SHL)]
            far = any(isinstance(arg, Const) and abs(arg.signed) >= _FARTHEST_STEP for arg in args)
            return bases if len(bases) == 1 and not far and (op is ops.ADD or bases[0] is args[0]) else None
        return None


def _is(value: Value, *kinds: ops.Op) -> bool:
    return isinstance(value, Inst) and value.op in kinds


def _negated(contents: Contents) -> Contents:
    return contents._replace(distances=contents.addresses | contents.distances)


def _without_host(contents: Contents) -> Contents:
    return contents._replace(addresses=contents.addresses & ~HOST)


def _copies_memory(inst: Inst) -> bool:
    return inst.op is ops.ASYNC_COPY or (inst.op is ops.EFFECT_INTRINSIC and inst.attrs == "memcpy")


def _joins_halves(inst: Inst) -> bool:
    if inst.op is ops.SHL:
        return isinstance(by := inst.args[1], Const) and by.bits == 32
    return inst.op is ops.BITCAST and inst.args[0].type.kind == "vector"
