"""The invariants of the IR, over a function's reachable blocks:

1. A block is phis, then other instructions, then exactly one terminator, whose targets are blocks of the function.
2. Nothing branches to the entry.
3. A phi has one operand for each predecessor, all of its own type.
4. An instruction appears once, and its definition dominates its uses. Symbols belong to the module.
5. Operands, result and attributes fit the operation's signature; a guard is an i1.
6. A direct call agrees with its callee, and a return with its function.
7. Every instruction has a span, if its function has one.
"""

from __future__ import annotations

from collections.abc import Sequence

from ptxc.ir import ops
from ptxc.ir.analysis.cfg import Dominators, block_successors, reachable
from ptxc.ir.module import Function, Module, Symbol
from ptxc.ir.types import I1, VOID, Type
from ptxc.ir.values import Block, Const, Inst, Value

_KINDS = {"I": "int", "F": "float", "int": "int", "float": "float", "ptr": "pointer"}
_TARGET_COUNTS = {ops.JUMP: 1, ops.BRANCH: 2}


class InvalidIr(Exception):
    pass


def verify(module: Module) -> None:
    symbols = {*module.functions, *module.globals}
    for function in module.functions:
        _FunctionChecker(function, symbols).check()


def fits_signature(inst: Inst) -> bool:
    *wanted, _, result = inst.op.signature.split()
    types = [arg.type for arg in inst.args]
    if wanted[-1:] == ["..."]:
        wanted[-1:] = ["any"] * (len(types) - len(wanted) + 1)
    bound: dict[str, Type] = {}
    return len(wanted) == len(types) and all(
        _fits(word, type, bound) for word, type in zip((*wanted, result), (*types, inst.type), strict=True)
    )


def _fits(word: str, type: Type, bound: dict[str, Type]) -> bool:
    if word in ("I", "F", "T") and bound.setdefault(word, type) is not type:
        return False
    return type.scalar.kind == _KINDS[word] if word in _KINDS else word in ("T", "any", type.name)


class _FunctionChecker:
    def __init__(self, function: Function, symbols: set[Symbol]) -> None:
        self._function = function
        self._symbols = symbols
        self._places: dict[Value, tuple[Block, int]] = {}

    def _require(self, holds: object, problem: str, inst: Inst | None = None) -> None:
        if not holds:
            raise InvalidIr(f"in `{self._function.name}`: {problem}" + (f": {inst!r}" if inst else ""))

    def check(self) -> None:
        function = self._function
        self._require(function.blocks, "there is no entry block")
        entry, own = function.blocks[0], set(function.blocks)

        def checked_successors(block: Block) -> Sequence[Block]:
            self._require(block in own, "a branch leaves the function")
            self._require(block.is_terminated, "a block has no terminator")
            return block.successors

        reachable([entry], checked_successors)
        self._dominators = Dominators(entry, block_successors)
        self._require(not self._dominators.predecessors[entry], "a branch goes to the entry")
        self._places.update(dict.fromkeys(function.arguments, (entry, -1)))
        for block in self._dominators.order:
            self._places.update(dict.fromkeys(block.reads.values(), (block, -1)))
            for index, inst in enumerate(block.insts):
                self._require(inst not in self._places, "an instruction appears twice", inst)
                self._places[inst] = block, index
        for block in self._dominators.order:
            self._check_block(block)

    def _check_block(self, block: Block) -> None:
        phis = len(block.phis)
        for index, inst in enumerate(block.insts):
            self._require(inst.op.is_terminator == (inst is block.insts[-1]), "a terminator is not last", inst)
            self._check_types(inst)
            self._require(inst.span or not self._function.span, "an instruction has no span", inst)
            if inst.op is ops.PHI:
                self._require(index < phis, "a phi follows other instructions", inst)
                self._check_phi(block, inst)
            else:
                for value in (*inst.args, inst.guard) if inst.guard else inst.args:
                    self._check_use(value, block, index, inst)

    def _check_phi(self, block: Block, phi: Inst) -> None:
        self._require(len(phi.args) == len(phi.blocks), "a phi's operands and blocks differ in number", phi)
        live = [pair for pair in zip(phi.args, phi.blocks, strict=True) if pair[1] in self._dominators.predecessors]
        sources, wanted = [source for _, source in live], self._dominators.predecessors[block]
        self._require(len(sources) == len(wanted) and {*sources} == {*wanted}, "a phi misses its predecessors", phi)
        for value, source in live:
            self._require(value.type is phi.type, "a phi mixes types", phi)
            self._check_use(value, source, len(source.insts), phi)

    def _check_use(self, value: Value, block: Block, index: int, user: Inst) -> None:
        if isinstance(value, Symbol):
            self._require(value in self._symbols, f"`{value.name}` is not in the module", user)
        elif not isinstance(value, Const):
            self._require(value in self._places, "an operand is not defined", user)
            home, position = self._places[value]
            before = position < index if home is block else self._dominators.dominates(home, block)
            self._require(before, "a definition does not dominate its use", user)

    def _check_types(self, inst: Inst) -> None:
        op, types = inst.op, [arg.type for arg in inst.args]
        self._require(fits_signature(inst), f"{types} do not fit `{op.signature}`", inst)
        self._require(inst.attrs is None or isinstance(inst.attrs, op.attrs or ()), "wrong attributes", inst)
        self._require(inst.guard is None or inst.guard.type is I1, "a guard is not an i1", inst)
        if op.is_terminator:
            count = len(types) if op is ops.SWITCH else _TARGET_COUNTS.get(op, 0)
            self._require(len(inst.blocks) == count, "the wrong number of targets", inst)
        if op is ops.BITCAST:
            self._require(types[0].bits == inst.type.bits, "a bitcast changes the size", inst)
        elif op is ops.RETURN:
            result = self._function.result
            self._require(types == ([] if result is VOID else [result]), "a return of the wrong type", inst)
        elif op is ops.CALL and isinstance(callee := inst.args[0], Function):
            agrees = types[1:] == [argument.type for argument in callee.arguments] and inst.type is callee.result
            self._require(agrees, "a call disagrees with its callee", inst)
