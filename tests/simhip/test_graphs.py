"""Graphs, made node by node and captured."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.hip_kernels import HostFunction, handles, pointers_to
from support.simulated_hip import address_of, needs_provider

from ptxc.native.hip_abi import hip

pytestmark = needs_provider
GLOBAL = hip.hipStreamCaptureModeGlobal


def kernel(gpu, name, *arguments):
    pointers = pointers_to(*arguments)
    given = hip.hipKernelNodeParams((1, 1, 1), 0, gpu.kernel(name), (1, 1, 1), address_of(pointers))
    given.pointers = pointers
    return given


def chain(gpu, value, *steps):
    graph, nodes = gpu.GraphCreate(..., 0), []
    for name, number in steps:
        earlier = nodes[-1:]
        nodes.append(
            gpu.GraphAddKernelNode(..., graph, handles(*earlier), len(earlier), kernel(gpu, name, value, number))
        )
    return graph, nodes


def run(gpu, executable):
    gpu.GraphLaunch(executable, 0)
    gpu.StreamSynchronize(0)


def instantiate(gpu, graph, flags=0):
    return gpu.GraphInstantiateWithFlags(..., graph, flags)


def test_only_edges_order_nodes(gpu):
    value = gpu.pinned(1)
    graph, (add, multiply) = chain(gpu, value, ("add", 1), ("multiply", 10))
    ordered = instantiate(gpu, graph)
    gpu.GraphRemoveDependencies(graph, handles(add), handles(multiply), 1)
    run(gpu, ordered)
    assert value[0] == 20
    run(gpu, instantiate(gpu, graph))
    assert value[0] == 201
    gpu.GraphAddDependencies(graph, handles(add, multiply), handles(multiply, add), 2)
    assert gpu.status("GraphInstantiateWithFlags", ..., graph, 0) == "InvalidValue"


def test_the_shape_is_reported(gpu, tmp_path):
    graph, nodes = chain(gpu, 0, ("add", 1), ("add", 2), ("multiply", 3))
    gpu.GraphGetEdges(graph, sources := handles(9, 9, 9), targets := handles(9, 9, 9), count := ctypes.c_size_t(3))
    assert (list(sources), list(targets), count.value) == ([*nodes[:2], 0], [*nodes[1:], 0], 2)
    clone = gpu.GraphClone(..., graph)
    gpu.GraphDestroyNode(gpu.GraphNodeFindInClone(..., nodes[1], clone))
    assert [gpu.GraphGetRootNodes(one, 0, ...) for one in (graph, clone)] == [1, 2]
    assert gpu.status("GraphAddEmptyNode", ..., clone, handles(nodes[0]), 1) == "InvalidValue"
    gpu.GraphDebugDotPrint(graph, bytes(tmp_path / "graph.dot"), 0)
    assert '2 [label="multiply"];\n0 -> 1;\n1 -> 2;' in (tmp_path / "graph.dot").read_text()


def test_an_update_changes_later_launches_only(gpu):
    value = gpu.pinned(0)
    graph, (node,) = chain(gpu, value, ("add", 1))
    executable = instantiate(gpu, graph)
    gpu.GraphLaunch(executable, 0)
    given = gpu.GraphKernelNodeGetParams(node, ...)
    amount = ctypes.c_int.from_address((ctypes.c_uint64 * 2).from_address(given.kernelParams)[1])
    amount.value *= 10
    gpu.GraphExecKernelNodeSetParams(executable, node, given)
    gpu.GraphLaunch(executable, 0)
    gpu.GraphNodeSetEnabled(executable, node, 0)
    gpu.GraphLaunch(executable, 0)
    gpu.GraphNodeSetEnabled(executable, node, 1)
    gpu.GraphExecUpdate(executable, chain(gpu, value, ("add", 100))[0], ..., ...)
    gpu.GraphDestroy(graph)
    run(gpu, executable)
    assert value[0] == 111
    longer, result = chain(gpu, value, ("add", 1), ("add", 1))[0], ctypes.c_int()
    assert gpu.status("GraphExecUpdate", executable, longer, ..., result) == "GraphExecUpdateFailure"
    assert result.value == hip.hipGraphExecUpdateErrorTopologyChanged


def test_each_type_of_node_runs(gpu):
    def add(call, *given):
        nodes.append(call(..., graph, handles(*nodes[-1:]), len(nodes[-1:]), *given))

    graph, nodes, result, seen = gpu.GraphCreate(..., 0), [], gpu.pinned(0), []
    (other,), awaited, recorded = gpu.streams(1), gpu.EventCreate(...), gpu.EventCreate(...)
    pool = hip.hipMemPoolProps(hip.hipMemAllocationTypePinned, location=(hip.hipMemLocationTypeDevice, 0))
    add(gpu.GraphAddMemAllocNode, memory := hip.hipMemAllocNodeParams(pool, bytesize=4))
    add(gpu.GraphAddMemsetNode, hip.hipMemsetParams(memory.dptr, 4, height=1, value=7, width=1))
    add(gpu.GraphAddChildGraphNode, chain(gpu, memory.dptr, ("add", 1), ("multiply", 2))[0])
    add(gpu.GraphAddEventWaitNode, awaited)
    add(gpu.GraphAddMemcpyNode1D, result, memory.dptr, 4, hip.hipMemcpyDeviceToHost)
    add(gpu.GraphAddMemFreeNode, memory.dptr)
    callback = HostFunction(lambda _: seen.append(int(result[0])))
    add(gpu.GraphAddNode, hip.hipGraphNodeParams(hip.hipGraphNodeTypeHost, **{"as": node_params(callback)}))
    add(gpu.GraphAddEventRecordNode, recorded)
    executable = instantiate(gpu, graph)
    gpu.launch("add", result, 1000, stream=other)  # the copy overwrites this only if it waits for it
    gpu.EventRecord(awaited, other)
    for _ in range(2):
        gpu.GraphLaunch(executable, 0)
    gpu.EventSynchronize(recorded)
    assert (seen, gpu.status("StreamQuery", other)) == ([16, 16], "Success")
    gpu.launch("add", memory.dptr, 1)
    assert gpu.status("DeviceSynchronize") == "IllegalAddress"


def node_params(callback):
    return hip.hipAnyNodeParams(host=hip.hipHostNodeParams(address_of(callback)))


def test_memory_that_a_graph_leaves_must_be_freed_before_it_runs_again(gpu):
    (stream,), free = gpu.streams(1), gpu.MemGetInfo(..., 0)
    gpu.StreamBeginCapture(stream, GLOBAL)
    gpu.MemsetD32Async(address := gpu.MallocAsync(..., 4, stream), 3, 1, stream)
    run(gpu, executable := instantiate(gpu, graph := gpu.StreamEndCapture(stream, ...)))
    assert gpu.fetch(address) == [3]
    assert gpu.DeviceGetGraphMemAttribute(0, hip.hipGraphMemAttrUsedMemCurrent, ...) == 4
    assert gpu.status("GraphLaunch", executable, 0) == "InvalidValue"
    gpu.Free(address)
    run(gpu, executable)
    gpu.GraphDestroy(graph)
    gpu.GraphExecDestroy(executable)
    assert gpu.fetch(address) == [3]
    gpu.Free(address)
    assert gpu.MemGetInfo(..., 0) == free


def fork(gpu, value):
    (first, second), event = gpu.streams(2), gpu.EventCreate(...)
    gpu.StreamBeginCapture(first, GLOBAL)
    gpu.launch("add", value, 1, stream=first)
    gpu.EventRecord(event, first)
    gpu.StreamWaitEvent(second, event, 0)
    gpu.launch("multiply", value, 10, stream=second)
    return first, second, event


def test_a_capture_spans_streams(gpu):
    first, second, event = fork(gpu, value := gpu.pinned(1))
    assert gpu.status("StreamEndCapture", second, ...) == "StreamCaptureUnmatched"
    gpu.EventRecord(event, second)
    gpu.StreamWaitEvent(first, event, 0)
    status, _, graph, frontier, count = gpu.StreamGetCaptureInfo_v2(first, ..., ..., ..., ..., ...)
    assert (status, count) == (hip.hipStreamCaptureStatusActive, 2)
    assert gpu.GraphNodeGetDependencies((ctypes.c_uint64 * 2).from_address(frontier)[1], 0, ...) == 1
    gpu.launch("add", value, 3, stream=first)
    assert gpu.StreamEndCapture(first, ...) == graph
    gpu.DeviceSynchronize()
    assert (value[0], gpu.StreamIsCapturing(second, ...)) == (1, hip.hipStreamCaptureStatusNone)
    run(gpu, instantiate(gpu, graph))
    assert value[0] == 23


def test_a_stream_that_is_not_joined_fails_the_capture(gpu):
    first, _, _ = fork(gpu, 0)
    assert gpu.status("StreamEndCapture", first, ...) == "StreamCaptureUnjoined"


@pytest.mark.parametrize(
    ("mode", "here", "elsewhere"),
    [
        (GLOBAL, "StreamCaptureUnsupported", "StreamCaptureUnsupported"),
        (hip.hipStreamCaptureModeThreadLocal, "StreamCaptureUnsupported", "Success"),
        (hip.hipStreamCaptureModeRelaxed, "Success", "Success"),
    ],
)
def test_the_mode_decides_who_may_allocate_in_a_capture(gpu, mode, here, elsewhere):
    (stream,) = gpu.streams(1)
    gpu.StreamBeginCapture(stream, mode)
    with ThreadPoolExecutor() as threads:
        assert threads.submit(gpu.status, "Malloc", ..., 4).result() == elsewhere
    assert gpu.status("Malloc", ..., 4) == here
    ended = "Success" if here == "Success" else "StreamCaptureInvalidated"
    assert gpu.try_launch("add", 0, 0, stream=stream) == gpu.status("StreamEndCapture", stream, ...) == ended


def test_a_user_object_lasts_as_long_as_an_executable_graph(gpu):
    destroyed = []
    held = gpu.UserObjectCreate(..., 5, destructor := HostFunction(destroyed.append), 1, 1)  # noqa: F841
    gpu.GraphRetainUserObject(graph := gpu.GraphCreate(..., 0), held, 1, hip.hipGraphUserObjectMove)
    executable = instantiate(gpu, graph)
    gpu.GraphDestroy(graph)
    assert not destroyed
    gpu.GraphExecDestroy(executable)
    assert destroyed == [5]
