"""Keeps local variables that are indexed at run time out of scratch memory.

A copy of a kernel parameter that is only read is read from the parameter. A small array becomes one vector, which is
loaded and stored whole, so that LLVM holds it in registers. LLVM would do that by itself only for typed arrays, and
PTX's are bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ptxc.ir import I8, I32, I64, Builder, Const, Function, Inst, Module, Space, Type, Value, ops
from ptxc.ir.ops import Access
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer, pointer, vector
from ptxc.options import Options
from ptxc.passes.dead_code import remove_dead_code
from ptxc.passes.local_addresses import CHOICES, COPIES, STEPS, LocalVariable, accessed_value, local_variables
from ptxc.passes.parameter_copies import ARGUMENTS_ALIGNMENT, place_of_original
from ptxc.targets import MAX_BLOCK_THREADS, Target

# Builds an access of the variable, given its offset there in bytes.
_Accessor = Callable[[Builder, Inst, Value], Value | None]

_LONGEST_VECTOR_REGISTERS = 32
_INDEX_MASK = 4 * _LONGEST_VECTOR_REGISTERS - 1
_MOST_WIDENED_ELEMENTS = 16  # up to here, a byte or a half gets a register to itself, which saves packing
_LIBRARY_REGISTERS = 10  # for the array that nvcc's `sin` and `cos` bring along
_SIMDS_FOR_A_BLOCK = 4


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions if options.opt_level != 0 else ():
        if any(inst.op is ops.ALLOCA for inst in function.blocks[0].insts):
            remove_dead_code(function)
            if chosen := list(_choose(function, _register_budget(function, target))):
                _Rewriter(function, chosen).rewrite()


def _register_budget(function: Function, target: Target) -> int:
    """A quarter of what a thread of the largest block has, as LLVM allows."""
    waves = -(-(function.max_threads or MAX_BLOCK_THREADS) // (target.wave_size * _SIMDS_FOR_A_BLOCK))
    return min(target.vector_registers // waves, 256) // 4 + _LIBRARY_REGISTERS


def _choose(function: Function, registers: int) -> Iterator[tuple[LocalVariable, _Accessor]]:
    for variable in sorted(local_variables(function), key=lambda variable: variable.size):
        dynamic = [access for access in variable.accesses if variable.addresses[access.args[0]] is None]
        if not dynamic:
            continue  # LLVM takes it apart unaided
        if (start := place_of_original(function, variable)) is not None:
            yield variable, partial(_access_original, start)
        elif element := _element_of(variable, dynamic):
            count = max(2, -(-variable.size // element.size))
            held = vector(I32 if element.bits < 32 and count <= _MOST_WIDENED_ELEMENTS else element, count)
            if held.size <= 4 * min(registers, _LONGEST_VECTOR_REGISTERS):
                registers -= held.size // 4
                variable.slot.args = [Const(held, 0), Const(I32, 1)]
                yield variable, partial(_access_vector, variable.slot, element)


def _element_of(variable: LocalVariable, dynamic: list[Inst]) -> Type | None:
    """The type that run-time indices select, if every access is of whole elements."""
    size, *other_sizes = {accessed_value(access).type.scalar.size for access in dynamic}
    if other_sizes or size > min(variable.slot.attrs, 8) or variable.slot.args[0].type is not I8:
        return None
    for access in variable.accesses:
        type = accessed_value(access).type
        if type.scalar.kind not in ("int", "float") or type.bits % (8 * size) or access.attrs.align < size:
            return None
    return integer(8 * size)


def _access_original(start: int, b: Builder, access: Inst, offset: Value) -> Value | None:
    if access.op is ops.STORE:
        return None
    original = b.ptradd(b.emit(ops.KERNEL_ARGUMENTS, pointer(Space.CONST), []), start)
    alignments = access.attrs.align | start | ARGUMENTS_ALIGNMENT
    address = b.ptradd(original, b.resize(offset, I64))
    return b.load(access.type, address, Access(alignments & -alignments, invariant=True))


def _access_vector(slot: Inst, element: Type, b: Builder, access: Inst, offset: Value) -> Value | None:
    held, type, whole = slot.args[0].type, accessed_value(access).type, Access(slot.attrs)
    first = b.lshr(offset, element.size.bit_length() - 1)
    # The mask changes no valid index. It lets LLVM see that arrays of different elements share one.
    indices = [b.and_(b.add(first, step), _INDEX_MASK) for step in range(type.size // element.size)]
    array = b.load(held, slot, whole)
    if access.op is ops.LOAD:
        parts = [b.resize(b.emit(ops.ELEMENT, held.scalar, [array, index]), element) for index in indices]
        return b.bitcast(b.pack(parts) if parts[1:] else parts[0], type)
    stored = b.bitcast(access.args[1], vector(element, len(indices)) if indices[1:] else element)
    for index, part in zip(indices, b.unpack(stored) if indices[1:] else [stored], strict=True):
        array = b.emit(ops.WITH_ELEMENT, held, [array, b.resize(part, held.scalar), index])
    b.store(slot, array, whole)
    return None


class _Rewriter:
    """Gives each address a twin, which is its offset in the variable, and each access to the variable's accessor."""

    def __init__(self, function: Function, chosen: list[tuple[LocalVariable, _Accessor]]) -> None:
        self._function = function
        self._variables = {address: variable for variable, _ in chosen for address in variable.addresses}
        self._offsets: dict[Value, Value] = {variable.slot: Const(I32, 0) for variable, _ in chosen}
        self._accessors = {access: accessor for variable, accessor in chosen for access in variable.accesses}
        self._phis: list[Inst] = []

    def rewrite(self) -> None:
        for block in self._function.blocks:
            # Unrolled, a loop that fills an array has constant indices. nvcc forbids that in `sinf` and `cosf`.
            if block in block.successors and any(i.op is ops.STORE and i in self._accessors for i in block.insts):
                block.insts[-1].attrs = None
        involved = (*COPIES, *STEPS, *CHOICES, ops.LOAD, ops.STORE, ops.ICMP)
        rewrite(self._function, dict.fromkeys(involved, self._expand))
        for phi in self._phis:
            phi.args = [self._offset(address) for address in phi.args]
        remove_dead_code(self._function)

    def _expand(self, b: Builder, inst: Inst) -> Value | None:
        if inst in self._accessors:
            return self._accessors[inst](b, inst, self._offsets[inst.args[0]])
        if inst in self._variables:
            self._offsets[inst] = self._twin(b, inst)
        elif inst.op is ops.ICMP and inst.args[0] in self._variables:
            return b.icmp(inst.attrs, *map(self._offset, inst.args))
        return inst

    def _offset(self, address: Value) -> Value:
        return self._offsets.get(address) or Const(I32, 0)

    def _twin(self, b: Builder, inst: Inst) -> Value:
        if inst.op in COPIES:
            return self._offsets[inst.args[0]]
        if inst.op is ops.SELECT:
            return b.select(inst.args[0], *map(self._offset, inst.args[1:]))
        if inst.op is ops.PHI:
            self._phis.append(b.emit(ops.PHI, I32, list(inst.args)))
            self._phis[-1].blocks = inst.blocks
            return self._phis[-1]
        address, distance = self._variables[inst].operands_of_step(inst)
        op = ops.ADD if inst.op is ops.PTRADD else inst.op
        return b.binary(op, self._offsets[address], b.resize(distance, I32, signed=True))
