"""Unaligned barriers in functions that could not be inlined.

A thread that returns from such a function may meet the others at a barrier of its caller's, where no scheduler can
bring them together. Whether threads part there depends on the arguments, so those are followed from call to call.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ptxc.ir import Function, Inst, Value, ops
from ptxc.passes.independent_threads.divergence import Divergence
from ptxc.passes.independent_threads.flow import Flow
from ptxc.passes.independent_threads.sites import Sites, Use


def barriers_left_behind(flows: Mapping[Function, Flow], sites: Sites, group: int) -> Iterator[tuple[Function, Inst]]:
    """Barriers, or calls that lead to one, which threads may skip by returning. `flows` are of flattened copies."""
    flows = {function: flow for function, flow in flows.items() if Use.UNALIGNED_BARRIER in sites.of_function(function)}
    if all(function.is_kernel for function in flows):
        return
    varying: set[Value] = set()
    studied: dict[Function, Divergence] = {}
    pending = dict.fromkeys(flows)
    while pending:
        function, _ = pending.popitem()
        flow = flows[function]
        calls = [inst for inst in flow.function.insts() if inst.op is ops.CALL]
        one_row = sites.has_one_row(function)
        divergence = Divergence(flow, flow.function.blocks, group, one_row=one_row, varying=varying, asked=calls)
        studied[function] = divergence
        for call in calls:
            target, *values = call.args
            for callee in filter(flows.__contains__, [target] if isinstance(target, Function) else sites.address_taken):
                passed = zip(callee.arguments, values, strict=False)
                if added := {argument for argument, value in passed if divergence.varies(value)} - varying:
                    varying |= added
                    pending[callee] = None
    for function, flow in flows.items():
        barriers = dict.fromkeys(() if function.is_kernel else sites.blocks(flow.function, Use.UNALIGNED_BARRIER))
        returning = flow.reaching((b for b in flow.function.blocks if b.insts[-1].op is ops.RETURN), stop=barriers)
        for branch, parted in studied[function].parted_by.items():
            if branch in returning and (skipped := next(filter(barriers.__contains__, parted), None)):
                yield function, skipped.insts[0]
                break
