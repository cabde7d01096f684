"""Keeps local variables that are indexed at run time out of scratch memory.

A copy of a kernel parameter that is only read is read from the parameter. A small array becomes one vector, which is
loaded and stored whole, so that LLVM holds it in registers. LLVM would do that by itself only for typed arrays, where
PTX's are bytes, and only if each address is one step from the array's start.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ptxc.ir import I8, I32, I64, Builder, Const, Function, Inst, Module, Space, Type, Value, integers, ops
from ptxc.ir.analysis.cfg import reachable
from ptxc.ir.analysis.local_addresses import CHOICES, COPIES, STEPS, LocalVariable, accessed_value, local_variables
from ptxc.ir.edit import remove_dead_code
from ptxc.ir.ops import Access
from ptxc.ir.rewrite import rewrite
from ptxc.ir.types import integer, pointer, vector
from ptxc.options import Options
from ptxc.passes.parameter_copies import ARGUMENTS_ALIGNMENT, place_of_original
from ptxc.targets import MAX_BLOCK_THREADS, Target

# Builds an access of the variable, given its offset there in bytes.
_Accessor = Callable[[Builder, Inst, Value], Value | None]

# Vectors of other lengths, or of narrower elements, LLVM indexes in scratch memory.
_LENGTHS = {I32: (*range(2, 13), 16, 32), I64: (2, 3, 4, 8, 16)}
_INDEX_MASK = 31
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
        elif (held := _vector_for(variable, dynamic)) and held.size <= 4 * registers:
            registers -= held.size // 4
            variable.slot.args = [Const(held, 0), Const(I32, 1)]
            yield variable, partial(_access_vector, variable.slot)


def _vector_for(variable: LocalVariable, dynamic: list[Inst]) -> Type | None:
    """Only for what looks like an array of numbers. Indexing a struct's mixed fields costs more than scratch does."""
    size, *other_sizes = {accessed_value(access).type.scalar.size for access in dynamic}
    is_typed = variable.slot.args[0].type is not I8
    if other_sizes or (is_typed and not _is_indexed_by_data(variable, dynamic)):
        return None
    word = I64 if size == I64.size else I32
    for access in variable.accesses:
        type = accessed_value(access).type
        if type.scalar.kind not in ("int", "float") or type.bits % (8 * size) or type.size & (type.size - 1):
            return None
        if min(access.attrs.align, variable.slot.attrs) < min(type.size, word.size):
            return None
    return next((vector(word, length) for length in _LENGTHS[word] if length * word.size >= variable.size), None)


def _is_indexed_by_data(variable: LocalVariable, dynamic: list[Inst]) -> bool:
    """An index made only of loop counters is likely to be a constant once LLVM has unrolled the loops."""

    def operands(value: Value) -> Sequence[Value]:
        return value.args if isinstance(value, Inst) and value.op.is_pure and value is not variable.slot else ()

    sources = reachable((access.args[0] for access in dynamic), operands)
    return any(not operands(value) and not isinstance(value, Const) and value is not variable.slot for value in sources)


def _access_original(start: int, b: Builder, access: Inst, offset: Value) -> Value | None:
    if access.op is ops.STORE:
        return None
    original = b.ptradd(b.emit(ops.KERNEL_ARGUMENTS, pointer(Space.CONST), []), start)
    alignments = access.attrs.align | start | ARGUMENTS_ALIGNMENT
    address = b.ptradd(original, b.resize(offset, I64))
    return b.load(access.type, address, Access(alignments & -alignments, invariant=True))


def _access_vector(slot: Inst, b: Builder, access: Inst, offset: Value) -> Value | None:
    held, type, whole = slot.args[0].type, accessed_value(access).type, Access(slot.attrs)
    word, array = held.scalar, b.load(held, slot, whole)
    first = b.lshr(offset, word.size.bit_length() - 1)
    # The mask changes no valid index. It lets LLVM see that two arrays share one.
    indices = [b.and_(b.add(first, step), _INDEX_MASK) for step in range(-(-type.size // word.size))]
    words = [b.emit(ops.ELEMENT, word, [array, index]) for index in indices]
    shift = b.shl(b.and_(offset, 3), 3)
    if access.op is ops.LOAD:
        if type.size < word.size:
            return b.bitcast(b.resize(b.lshr(words[0], shift), integer(type.bits)), type)
        return b.bitcast(b.pack(words) if words[1:] else words[0], type)
    value = access.args[1]
    if type.size < word.size:
        others = b.and_(words[0], b.not_(b.shl((1 << type.bits) - 1, shift)))
        parts = [b.or_(others, b.shl(b.resize(b.as_bits(value), word), shift))]
    else:
        parts = b.unpack(b.bitcast(value, vector(word, len(words)))) if words[1:] else [b.bitcast(value, word)]
    for index, part in zip(indices, parts, strict=True):
        array = _with_element(b, array, part, index)
    b.store(slot, array, whole)
    return None


def _with_element(b: Builder, array: Value, element: Value, index: Value) -> Value:
    """A store beside the array changes nothing. It would make the vector poison, or overwrite another register."""
    last = array.type.size // element.type.size - 1
    element = b.select(b.icmp("ule", index, last), element, b.extract(array, last))
    return b.emit(ops.WITH_ELEMENT, array.type, [array, element, integers.minimum(b, index, last)])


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
