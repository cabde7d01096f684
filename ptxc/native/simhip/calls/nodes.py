"""Adding nodes, and getting and setting their parameters, in a graph and in an executable one.

Each type of node has a function that makes its operation from what the program gives. The handlers are made from those.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

from ptxc.native.hip_abi import ADDRESS, ENUMS, TYPES, Struct, hip
from ptxc.native.simhip.calls import copies, fills, pools, streams
from ptxc.native.simhip.calls.graphs import nodes_of
from ptxc.native.simhip.graphs import Executable, Graph, Node, Operation
from ptxc.native.simhip.kernels import Function, KernelRun
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import Pointer
from ptxc.native.simhip.status import HipError, present, require
from ptxc.native.simhip.streams import Event

Maker = Callable[..., Operation]
Handler = Callable[..., None]


def _kernel(thread: Thread, given: Struct) -> Operation:
    require(given.func)
    try:
        function = Function.find(given.func)
    except HipError:
        raise HipError(hip.hipErrorInvalidDeviceFunction) from None
    grid, block = ((size.x, size.y, size.z) for size in (given.gridDim, given.blockDim))
    arguments = function.read_arguments(thread.program, given.kernelParams, given.extra)
    run = KernelRun(function, grid, block, given.sharedMemBytes, arguments)
    run.check(thread.device)
    return Operation(hip.hipGraphNodeTypeKernel, run, is_packed=bool(given.extra))


def _linear_copy(thread: Thread, target: int, source: int, size: int, kind: int) -> Operation:
    """Unlike a copy in a stream, it must name the direction in which pageable memory goes."""
    operation = copies.linear_copy(thread, target, source, size, kind)
    knows_target, knows_source = (bool(thread.allocations.find(address)) for address in (target, source))
    direction = hip.hipMemcpyHostToDevice if knows_target else hip.hipMemcpyDeviceToHost
    require(size and (knows_target == knows_source or kind in (direction, hip.hipMemcpyDefault)))
    return operation


def _host(thread: Thread, given: Struct) -> Operation:
    return streams.host_call(given.fn, given.userData)


def _child(thread: Thread, graph: Graph) -> Operation:
    return Operation(hip.hipGraphNodeTypeGraph, child=graph.clone())


def _empty(thread: Thread) -> Operation:
    return Operation(hip.hipGraphNodeTypeEmpty)


def _record(thread: Thread, event: Event) -> Operation:
    return Operation(hip.hipGraphNodeTypeEventRecord, parameters=event.handle, event=event)


def _wait(thread: Thread, event: Event) -> Operation:
    return Operation(hip.hipGraphNodeTypeWaitEvent, parameters=event.handle, event=event)


def _allocation(thread: Thread, given: Pointer) -> Operation:
    operation = pools.graph_allocation(thread, given.get())
    given.set(operation.parameters)
    return operation


def _any(thread: Thread, pointer: Pointer) -> Operation:
    given = pointer.get()
    of = getattr(given, "as")
    makers: dict[int, Callable[[], Operation]] = {
        hip.hipGraphNodeTypeKernel: lambda: _kernel(thread, of.kernel),
        hip.hipGraphNodeTypeMemcpy: lambda: copies.pitched_copy(thread, of.memcpy.copyParams),
        hip.hipGraphNodeTypeMemset: lambda: fills.fill(thread, of.memset),
        hip.hipGraphNodeTypeHost: lambda: _host(thread, of.host),
        hip.hipGraphNodeTypeGraph: lambda: _child(thread, Graph.find(of.graph.graph)),
        hip.hipGraphNodeTypeWaitEvent: lambda: _wait(thread, Event.find(of.eventWait.event)),
        hip.hipGraphNodeTypeEventRecord: lambda: _record(thread, Event.find(of.eventRecord.event)),
        hip.hipGraphNodeTypeMemAlloc: lambda: pools.graph_allocation(thread, of.alloc),
        hip.hipGraphNodeTypeMemFree: lambda: pools.graph_free(thread, of.free.dptr),
    }
    operation = present(makers.get(given.type))()
    if given.type == hip.hipGraphNodeTypeMemAlloc:
        pointer.set(given)
    return operation


def _pointed(make: Maker) -> Maker:
    return lambda thread, given: make(thread, given.get())


def _adder(make: Maker) -> Handler:
    def add(thread: Thread, handle: Pointer, graph: Graph, dependencies: Pointer, count: int, *given: Any) -> None:
        require(handle)
        earlier = nodes_of(graph, dependencies, count)
        handle.set(Node(graph, make(thread, *given), earlier).handle)

    return add


def _replace(node: Node, new: Operation) -> None:
    old = node.operation
    require(not old.memory, hip.hipErrorNotSupported)
    require((new.type, new.is_linear) == (old.type, old.is_linear))
    node.operation = new
    if old.child:
        old.child.discard()


def update(node: Node, new: Operation) -> None:
    """Of an executable graph's node, which takes fewer changes."""
    old = node.operation
    require(new.type == old.type)
    if old.type == hip.hipGraphNodeTypeMemcpy:
        require(new.parameters.kind == old.parameters.kind)
    elif old.type == hip.hipGraphNodeTypeMemset and new.parameters.height > 1:
        shapes = {(found.height, found.width * found.elementSize) for found in (old.parameters, new.parameters)}
        require(len(shapes) == 1)
    elif old.child and new.child:
        types = [[inner.operation.type for inner in graph.ordered()] for graph in (old.child, new.child)]
        require(types[0] == types[1], hip.hipErrorUnknown)
    _replace(node, new)


def _setter(make: Maker) -> Handler:
    return lambda thread, node, *given: _replace(node, make(thread, *given))


def _updater(make: Maker) -> Handler:
    def set_in(thread: Thread, executable: Executable, node: Node, *given: Any) -> None:
        update(executable.copy_of(node), make(thread, *given))

    return set_in


def _getter(kind: int) -> Handler:
    def get(thread: Thread, node: Node, answer: Pointer) -> None:
        require(node.operation.type == kind)
        answer.set(node.operation.parameters)

    return get


def _family(make: Maker) -> tuple[Handler, Handler, Handler]:
    return _adder(make), _setter(make), _updater(make)


hipGraphAddNode, hipGraphNodeSetParams, hipGraphExecNodeSetParams = _family(_any)
hipGraphAddKernelNode, hipGraphKernelNodeSetParams, hipGraphExecKernelNodeSetParams = _family(_pointed(_kernel))
hipGraphAddMemcpyNode, hipGraphMemcpyNodeSetParams, hipGraphExecMemcpyNodeSetParams = _family(
    _pointed(copies.pitched_copy)
)
hipGraphAddMemcpyNode1D, hipGraphMemcpyNodeSetParams1D, hipGraphExecMemcpyNodeSetParams1D = _family(_linear_copy)
hipGraphAddMemsetNode, hipGraphMemsetNodeSetParams, hipGraphExecMemsetNodeSetParams = _family(_pointed(fills.fill))
hipGraphAddHostNode, hipGraphHostNodeSetParams, hipGraphExecHostNodeSetParams = _family(_pointed(_host))
hipGraphAddEventRecordNode, hipGraphEventRecordNodeSetEvent, hipGraphExecEventRecordNodeSetEvent = _family(_record)
hipGraphAddEventWaitNode, hipGraphEventWaitNodeSetEvent, hipGraphExecEventWaitNodeSetEvent = _family(_wait)
hipGraphAddChildGraphNode, hipGraphExecChildGraphNodeSetParams = _adder(_child), _updater(_child)
hipGraphAddEmptyNode = _adder(_empty)
hipGraphAddMemAllocNode = _adder(_allocation)
hipGraphAddMemFreeNode = _adder(pools.graph_free)

hipGraphMemcpyNodeGetParams = _getter(hip.hipGraphNodeTypeMemcpy)  # HIP does not describe a linear copy
hipGraphMemsetNodeGetParams = _getter(hip.hipGraphNodeTypeMemset)
hipGraphHostNodeGetParams = _getter(hip.hipGraphNodeTypeHost)
hipGraphEventRecordNodeGetEvent = _getter(hip.hipGraphNodeTypeEventRecord)
hipGraphEventWaitNodeGetEvent = _getter(hip.hipGraphNodeTypeWaitEvent)
hipGraphMemAllocNodeGetParams = _getter(hip.hipGraphNodeTypeMemAlloc)


def hipGraphMemFreeNodeGetParams(thread: Thread, node: Node, answer: int) -> None:
    require(node.operation.type == hip.hipGraphNodeTypeMemFree)
    Pointer(thread.program, answer, ADDRESS).set(node.operation.parameters.dptr)


def hipGraphChildGraphNodeGetGraph(thread: Thread, node: Node, answer: Pointer) -> None:
    answer.set(present(node.operation.child).handle)


def _run_of(node: Node) -> KernelRun:
    if not isinstance(node.operation.work, KernelRun):
        raise HipError
    return node.operation.work


def hipGraphKernelNodeGetParams(thread: Thread, node: Node, answer: Pointer) -> None:
    """The arguments come in the form in which they were given, in memory that lasts as long as the node."""
    run, lend = _run_of(node), thread.program.lend
    arguments = lend(run.arguments, node)
    if node.operation.is_packed:
        size = lend(struct.pack("Q", len(run.arguments)), node)
        marks = (hip.HIP_LAUNCH_PARAM_BUFFER_POINTER, hip.HIP_LAUNCH_PARAM_BUFFER_SIZE, hip.HIP_LAUNCH_PARAM_END)
        field, words = "extra", [marks[0], arguments, marks[1], size, marks[2]]
    else:
        field, words = "kernelParams", [arguments + offset for offset, _ in run.function.parameters]
    given = hip.hipKernelNodeParams(
        func=run.function.handle, gridDim=run.grid, blockDim=run.block, sharedMemBytes=run.shared_bytes
    )
    setattr(given, field, lend(struct.pack(f"{len(words)}Q", *words), node))
    answer.set(given)


def _attribute_field(thread: Thread, node: Node, attribute: int, value: Pointer) -> Pointer:
    """Only the union's member, since ROCm 6 and 7 give the whole different sizes."""
    _run_of(node)
    require(attribute in ENUMS["hipLaunchAttributeID"].values())
    is_window = attribute == hip.hipLaunchAttributeAccessPolicyWindow
    return Pointer(thread.program, value.address, hip.hipAccessPolicyWindow if is_window else TYPES["int"])


def hipGraphKernelNodeSetAttribute(thread: Thread, node: Node, attribute: int, value: Pointer) -> None:
    given = _attribute_field(thread, node, attribute, value).get()
    if attribute == hip.hipLaunchAttributeAccessPolicyWindow:  # the largest window has no bytes
        require(0 <= given.hitRatio <= 1 and given.missProp != hip.hipAccessPropertyPersisting and not given.num_bytes)
    require(attribute != hip.hipLaunchAttributePriority)  # HIP's range for it is empty
    node.attribute = attribute, given


def hipGraphKernelNodeGetAttribute(thread: Thread, node: Node, attribute: int, value: Pointer) -> None:
    answer = _attribute_field(thread, node, attribute, value)
    unset = hip.hipAccessPolicyWindow() if attribute == hip.hipLaunchAttributeAccessPolicyWindow else 0
    kept, given = node.attribute or (attribute, unset)
    require(kept == attribute)
    answer.set(given)


def hipGraphKernelNodeCopyAttributes(thread: Thread, source: Node, target: Node) -> None:
    require(source.operation.type == target.operation.type == hip.hipGraphNodeTypeKernel)
    target.attribute = source.attribute
