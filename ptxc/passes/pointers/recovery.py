"""Pointer recovery: PTX's integer address arithmetic becomes pointer arithmetic, in the right state space.

LLVM keeps no local array in registers, infers no address space and tells no two accesses apart through `inttoptr`.
`provenance` says which operand of each sum is the address. Wherever that is in doubt the conversion stays.
"""

from __future__ import annotations

from collections import defaultdict

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import ptx as codes
from ptxc.ir import Const, Function, Inst, Module, Space, Type, Value, ops
from ptxc.ir.ops import Op
from ptxc.ir.types import pointer
from ptxc.passes.pointers.provenance import Provenance, Role

_LARGEST_SENTINEL = 1 << 24  # null, `(T *)-1` and their kin are no addresses
_RESIZES = (ops.ZEXT, ops.SEXT, ops.TRUNC)


def recover_pointers(module: Module) -> None:
    for function in module.functions:
        if conversions := [inst for inst in function.insts() if inst.op is ops.INTTOPTR]:
            _Recovery(module, function, conversions).recover()


class _Recovery:
    def __init__(self, module: Module, function: Function, conversions: list[Inst]) -> None:
        self._module = module
        self._function = function
        self._conversions = conversions
        self._provenance = Provenance(function, [conversion.args[0] for conversion in conversions])
        self._pointers: dict[tuple[Value, Space], Value] = {}
        self._inserted: dict[Value | None, list[Inst]] = defaultdict(list)  # after an instruction, or else at the entry
        self._unfinished: list[tuple[Inst, tuple[int, ...]]] = []  # and which of its operands are still integers
        self._replacements: dict[Value, Value] = {}

    def recover(self) -> None:
        for conversion in self._conversions:
            self._replacements[conversion] = self._pointer(conversion.args[0], conversion.type.space, conversion)
            while self._unfinished:
                inst, positions = self._unfinished.pop()
                for position in positions:
                    inst.args[position] = self._pointer(inst.args[position], inst.type.space, conversion)
        self._insert()
        self._function.replace_uses(self._replacements)

    def _pointer(self, value: Value, space: Space, use: Inst) -> Value:
        if (known := self._pointers.get((value, space))) is None:
            known = self._pointers[value, space] = self._rebuild(value, space, use)
        return known

    def _rebuild(self, value: Value, space: Space, use: Inst) -> Value:
        type, role = pointer(space), self._provenance.role(value)
        if space is Space.GENERIC and isinstance(value, Const) and abs(value.signed) < _LARGEST_SENTINEL:
            return Const(type, value.signed)
        home = Space.GLOBAL if role is Role.FROM_HOST and space is Space.GENERIC else role
        if isinstance(home, Space) and home is not space:
            if type.bits == pointer(home).bits == value.type.bits == 64:  # such spaces share their addresses
                return self._add(value, ops.CAST_SPACE, type, [self._pointer(value, home, use)])
        elif isinstance(value, Inst) and role is not Role.OFFSET and value.type.bits >= 32:
            narrow = value.type.bits < type.bits
            if (not narrow or role is space) and (rebuilt := self._follow(value, type)):
                return rebuilt
        if space is Space.CONST and value.type.bits < type.bits:
            message = "a 32-bit constant or parameter address that cannot be traced to its variable is not supported"
            self._module.report(self._function, Diagnostic.at(codes.ADDRESS_SIZE, message, use.span))
        return self._add(value, ops.INTTOPTR, type, [value])

    def _follow(self, inst: Inst, type: Type) -> Value | None:
        """The instruction's twin on pointers, if it has one."""
        op, args = inst.op, inst.args
        if op is ops.PTRTOINT:
            return args[0] if args[0].type is type else None
        if (
            op in _RESIZES
            and args[0].type.bits >= 32
            and (type.bits == 32 or self._provenance.role(inst) is type.space)
        ):
            return self._twin(inst, ops.PTRADD, type, [args[0], Const(inst.type, 0)], (0,), exact=False)
        if op is ops.PHI:
            return self._twin(inst, op, type, list(args), tuple(range(len(args))))
        if op is ops.SELECT:
            return self._twin(inst, op, type, list(args), (1, 2))
        base = self._provenance.base(inst)
        if base is None:
            return None
        offset = args[1 - base]
        if op is ops.SUB:
            offset = self._add(inst, ops.SUB, inst.type, [Const(inst.type, 0), offset])
        elif op is ops.OR:  # compilers add to an aligned address this way; LLVM knows the alignment, and folds this
            unset = self._add(inst, ops.XOR, inst.type, [args[base], Const(inst.type, -1)])
            offset = self._add(inst, ops.AND, inst.type, [unset, offset])
        return self._twin(inst, ops.PTRADD, type, [args[base], offset], (0,))

    def _twin(
        self, inst: Inst, op: Op, type: Type, args: list[Value], integers: tuple[int, ...], *, exact: bool = True
    ) -> Inst:
        twin = self._add(inst, op, type, args)
        twin.blocks = inst.blocks
        self._unfinished.append((twin, integers))
        if exact and inst.type.bits == type.bits and inst not in self._replacements:
            # Other users, such as a loop's exit test, share the twin, so that the address is computed once.
            self._replacements[inst] = self._add(inst, ops.PTRTOINT, inst.type, [twin])
        return twin

    def _add(self, after: Value, op: Op, type: Type, args: list[Value]) -> Inst:
        place = after if isinstance(after, Inst) else None
        inst = Inst(op, type, args, None, place.span if place else self._function.span)
        self._inserted[place].append(inst)
        return inst

    def _insert(self) -> None:
        inserted, replaced = self._inserted, self._replacements
        for block in self._function.blocks:
            insts = inserted.pop(None, [])
            for inst in block.insts:
                if inst not in replaced:
                    insts.append(inst)
                if inst in inserted:  # its conversions come last, because a twin may take its place
                    insts += sorted(inserted[inst], key=lambda added: added.op in (ops.INTTOPTR, ops.CAST_SPACE))
            if block.insts[0].op is ops.PHI:
                insts.sort(key=lambda inst: inst.op is not ops.PHI)
            block.insts = insts
