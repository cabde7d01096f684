"""Instantiating, launching and updating executable graphs."""

from __future__ import annotations

from ptxc.native.hip_abi import ENUMS, hip
from ptxc.native.simhip.calls.nodes import update
from ptxc.native.simhip.graphs import Executable, Graph, Node
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import HipError, require
from ptxc.native.simhip.streams import Stream

_SWITCHABLE = (hip.hipGraphNodeTypeKernel, hip.hipGraphNodeTypeMemcpy, hip.hipGraphNodeTypeMemset)


def hipGraphInstantiateWithFlags(thread: Thread, handle: Pointer, graph: Graph, flags: int) -> None:
    allowed = (0, hip.hipGraphInstantiateFlagAutoFreeOnLaunch, hip.hipGraphInstantiateFlagUseNodePriority)
    require(handle and flags in allowed)
    handle.set(Executable(graph, flags).handle)


def hipGraphInstantiate(
    thread: Thread, handle: Pointer, graph: Graph, culprit: Pointer, log: Pointer, size: int
) -> None:
    hipGraphInstantiateWithFlags(thread, handle, graph, 0)


def hipGraphInstantiateWithParams(thread: Thread, handle: Pointer, graph: Graph, parameters: Pointer) -> None:
    given = parameters.get()
    given.result_out = hip.hipGraphInstantiateError
    parameters.set(given)
    require(handle and given.flags in (0, *ENUMS["hipGraphInstantiateFlags"].values()))  # never two at once
    handle.set(Executable(graph, given.flags).handle)
    given.result_out, given.errNode_out = hip.hipGraphInstantiateSuccess, 0
    parameters.set(given)


def hipGraphExecGetFlags(thread: Thread, executable: Executable, flags: Pointer) -> None:
    flags.set(executable.flags)


def hipGraphExecDestroy(thread: Thread, executable: Executable) -> None:
    """Launches that are queued still run, and user objects last until they have."""
    executable.destroy()
    destructors = executable.graph.discard(executable.last)
    if executable.last and not executable.last.done:
        thread.machine.executor.demand(destructors)
    else:
        thread.wait_for(destructors)


def hipGraphUpload(thread: Thread, executable: Executable, stream: Stream) -> None:
    """HIP only checks the handles."""


def hipGraphLaunch(thread: Thread, executable: Executable, stream: Stream) -> None:
    """HIP does not capture it."""
    executable.launch(stream)


def hipGraphExecUpdate(thread: Thread, executable: Executable, graph: Graph, culprit: Pointer, result: Pointer) -> None:
    """HIP pairs the nodes by their topological order, and keeps the changes that it made before a failure."""
    require(culprit and result)
    outcome, node = _update_all(executable.graph.ordered(), graph.ordered())
    result.set(outcome)
    if outcome != hip.hipGraphExecUpdateSuccess:
        culprit.set(node.handle if node else 0)
        raise HipError(hip.hipErrorGraphExecUpdateFailure)


def _update_all(old_nodes: list[Node], new_nodes: list[Node]) -> tuple[int, Node | None]:
    if len(old_nodes) != len(new_nodes):
        return hip.hipGraphExecUpdateErrorTopologyChanged, None
    for old, new in zip(old_nodes, new_nodes, strict=True):
        if old.operation.type != new.operation.type:
            return hip.hipGraphExecUpdateErrorNodeTypeChanged, new
        if len(old.dependencies) != len(new.dependencies):
            return hip.hipGraphExecUpdateErrorTopologyChanged, new
        try:
            update(old, new.operation.duplicate())
        except HipError as error:
            if error.status == hip.hipErrorInvalidValue:
                return hip.hipGraphExecUpdateErrorParametersChanged, new
            return hip.hipGraphExecUpdateErrorNotSupported, new
    return hip.hipGraphExecUpdateSuccess, None


def _switchable(executable: Executable, node: Node) -> Node:
    require(node.operation.type in _SWITCHABLE)
    return executable.copy_of(node)


def hipGraphNodeSetEnabled(thread: Thread, executable: Executable, node: Node, enabled: int) -> None:
    _switchable(executable, node).enabled = bool(enabled)


def hipGraphNodeGetEnabled(thread: Thread, executable: Executable, node: Node, enabled: Pointer) -> None:
    enabled.set(_switchable(executable, node).enabled)
