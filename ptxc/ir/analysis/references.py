"""Which functions and variables each one needs."""

from __future__ import annotations

from collections.abc import Iterable

from ptxc.ir import ops
from ptxc.ir.analysis.cfg import predecessors, reachable
from ptxc.ir.module import Function, Module, Symbol


class References:
    """A snapshot. An indirect call counts as a use of every function whose address is taken."""

    def __init__(self, module: Module) -> None:
        self.uses: dict[Symbol, dict[Symbol, None]] = {}
        self.address_taken: dict[Function, None] = {}
        self.indirect_callers: list[Function] = []
        for variable in module.globals:
            self.uses[variable] = {relocation.symbol: None for relocation in variable.relocations}
            self.address_taken.update((used, None) for used in self.uses[variable] if isinstance(used, Function))
        for function in module.functions:
            self._scan(function)
        for function in self.indirect_callers:
            self.uses[function].update(dict.fromkeys(self.address_taken))
        self._users = predecessors(self.uses, self.uses.__getitem__)

    def reached_from(self, roots: Iterable[Symbol]) -> dict[Symbol, None]:
        return reachable(roots, self.uses.__getitem__)

    def reaching(self, symbols: Iterable[Symbol]) -> dict[Symbol, None]:
        return reachable(symbols, self._users.__getitem__)

    def sharing_code(self, functions: Iterable[Function], concerned: Iterable[Function]) -> list[Function]:
        """These functions, and all that must agree with them on how the `concerned` ones are compiled."""
        leading_there = self.reaching(concerned)

        def neighbours(function: Function) -> Iterable[Function]:
            near = (*self.uses[function], *self._users[function])
            return (other for other in near if isinstance(other, Function) and other in leading_there)

        return list(reachable(functions, neighbours))

    def _scan(self, function: Function) -> None:
        used = self.uses[function] = {}
        calls_indirectly = False
        for block in function.blocks:
            for inst in block.insts:
                args = inst.args
                if inst.op is ops.CALL:
                    callee, *args = args
                    if isinstance(callee, Function):
                        used[callee] = None
                    else:
                        calls_indirectly = True
                for arg in args:
                    if isinstance(arg, Symbol):
                        used[arg] = None
                        if isinstance(arg, Function):
                            self.address_taken[arg] = None
            for value in block.writes.values():
                if isinstance(value, Symbol):
                    used[value] = None
                    if isinstance(value, Function):
                        self.address_taken[value] = None
        if calls_indirectly:
            self.indirect_callers.append(function)
