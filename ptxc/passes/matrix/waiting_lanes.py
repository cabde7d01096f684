"""The blocks that may run while other lanes of the wave wait with live registers, in this function or in a caller."""

from __future__ import annotations

import functools

from ptxc.ir import Block, Function, Module, ops
from ptxc.ir.analysis.flow import Flow
from ptxc.ir.analysis.references import References
from ptxc.ir.analysis.uniformity import Uniformity


class WaitingLanes:
    def __init__(self, module: Module, wave_size: int) -> None:
        self._module = module
        self._wave_size = wave_size

    def beside(self, function: Function) -> set[Block]:
        return set(function.blocks) if function in self._called_apart else self._within(function)

    def _within(self, function: Function) -> set[Block]:
        """Lanes of a kernel that have nothing left to do but return do not count."""
        flow = Flow(function)
        working = [
            block
            for block in flow.blocks
            if not function.is_kernel or not all(inst.op.is_pure or inst.op.is_terminator for inst in block.insts)
        ]
        return Uniformity(flow, working, self._wave_size).divergent_blocks

    @functools.cached_property
    def _called_apart(self) -> set[Function]:
        if len(self._module.kernels) == len(self._module.functions):
            return set()
        references = References(self._module)
        roots = list(references.address_taken)
        for caller in self._module.functions:
            calls = [(block, inst.args[0]) for block in caller.blocks for inst in block.insts if inst.op is ops.CALL]
            apart = self._within(caller) if calls else set()
            roots += [callee for block, callee in calls if block in apart and isinstance(callee, Function)]
        return {symbol for symbol in references.reached_from(roots) if isinstance(symbol, Function)}
