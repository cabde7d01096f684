"""The shape of a graph, and the user objects that it holds."""

from __future__ import annotations

from pathlib import Path

from ptxc.native.hip_abi import ENUMS, hip
from ptxc.native.simhip.executor import HostCall
from ptxc.native.simhip.graphs import Graph, Node, UserObject
from ptxc.native.simhip.kernels import KernelRun
from ptxc.native.simhip.machine import Thread
from ptxc.native.simhip.program import MOST_ITEMS, Pointer
from ptxc.native.simhip.properties import INT_MAX
from ptxc.native.simhip.status import HipError, present, require

_TYPE_NAMES = {number: name.removeprefix("hipGraphNodeType") for name, number in ENUMS["hipGraphNodeType"].items()}


def nodes_of(graph: Graph, handles: Pointer, count: int) -> list[Node]:
    nodes = [Node.find(handle) for handle in handles.items(count)]
    require(all(node.graph is graph for node in nodes))
    return nodes


def _report(count: Pointer, *lists: tuple[Pointer, list[Node]]) -> None:
    """Fills as much of each array as `count` says, and then has that say how many there were."""
    found = len(lists[0][1])
    if lists[0][0]:
        room = count.get()
        require(room <= MOST_ITEMS)
        for array, nodes in lists:
            array.set_items([node.handle for node in nodes[:room]] + [0] * (room - found))
        found = min(room, found)
    count.set(found)


def hipGraphCreate(thread: Thread, handle: Pointer, flags: int) -> None:
    require(handle and not flags)
    handle.set(Graph().handle)


def hipGraphDestroy(thread: Thread, graph: Graph) -> None:
    thread.wait_for(graph.discard())


def hipGraphClone(thread: Thread, handle: Pointer, graph: Graph) -> None:
    require(handle)
    require(not graph.owns_memory(), hip.hipErrorNotSupported)
    handle.set(graph.clone().handle)


def hipGraphNodeFindInClone(thread: Thread, handle: Pointer, original: Node, clone: Graph) -> None:
    require(clone.is_clone)
    handle.set(present(clone.nodes.get(original.origin)).handle)


def _edges(graph: Graph, sources: Pointer, targets: Pointer, count: int) -> list[tuple[Node, Node]]:
    return list(zip(nodes_of(graph, sources, count), nodes_of(graph, targets, count), strict=True))


def hipGraphAddDependencies(thread: Thread, graph: Graph, sources: Pointer, targets: Pointer, count: int) -> None:
    for earlier, node in _edges(graph, sources, targets, count):
        require(earlier is not node and earlier not in node.dependencies)
        node.dependencies.append(earlier)


def hipGraphRemoveDependencies(thread: Thread, graph: Graph, sources: Pointer, targets: Pointer, count: int) -> None:
    for earlier, node in _edges(graph, sources, targets, count):
        require(earlier in node.dependencies)
        node.dependencies.remove(earlier)


def hipGraphGetEdges(thread: Thread, graph: Graph, sources: Pointer, targets: Pointer, count: Pointer) -> None:
    require(bool(sources) == bool(targets))
    edges = graph.edges()
    _report(count, (sources, [earlier for earlier, _ in edges]), (targets, [node for _, node in edges]))


def hipGraphGetNodes(thread: Thread, graph: Graph, nodes: Pointer, count: Pointer) -> None:
    _report(count, (nodes, graph.ordered()))


def hipGraphGetRootNodes(thread: Thread, graph: Graph, nodes: Pointer, count: Pointer) -> None:
    _report(count, (nodes, [node for node in graph.nodes.values() if not node.dependencies]))


def hipGraphNodeGetDependencies(thread: Thread, node: Node, nodes: Pointer, count: Pointer) -> None:
    _report(count, (nodes, node.dependencies))


def hipGraphNodeGetDependentNodes(thread: Thread, node: Node, nodes: Pointer, count: Pointer) -> None:
    _report(count, (nodes, [later for earlier, later in node.graph.edges() if earlier is node]))


def hipGraphNodeGetType(thread: Thread, node: Node, kind: Pointer) -> None:
    kind.set(node.operation.type)


def hipGraphDestroyNode(thread: Thread, node: Node) -> None:
    require(not node.operation.memory, hip.hipErrorNotSupported)
    node.destroy()
    del node.graph.nodes[node.origin]
    for earlier, later in node.graph.edges():
        if earlier is node:
            later.dependencies.remove(node)
    thread.wait_for(node.operation.child.discard() if node.operation.child else [])


def hipGraphDebugDotPrint(thread: Thread, graph: Graph, name: Pointer, flags: int) -> None:
    numbers = {node: number for number, node in enumerate(graph.nodes.values())}
    lines = [f'{number} [label="{_label(node)}"];' for node, number in numbers.items()]
    lines += [f"{numbers[earlier]} -> {numbers[later]};" for earlier, later in graph.edges()]
    try:
        Path(thread.program.path(name.address)).write_text("\n".join(["digraph dot {", *lines, "}\n"]), "utf-8")
    except OSError:
        raise HipError(hip.hipErrorOperatingSystem) from None


def _label(node: Node) -> str:
    work = node.operation.work
    text = work.function.info.symbol if isinstance(work, KernelRun) else _TYPE_NAMES[node.operation.type]
    return text.replace("\\", "\\\\").replace('"', '\\"')


def hipUserObjectCreate(thread: Thread, handle: Pointer, data: int, destructor: int, count: int, flags: int) -> None:
    require(handle and destructor and 0 < count <= INT_MAX and flags == hip.hipUserObjectNoDestructorSync)
    handle.set(UserObject(thread.machine.executor, HostCall(destructor, data), count).handle)


def hipUserObjectRetain(thread: Thread, held: UserObject, count: int) -> None:
    require(0 < count <= INT_MAX)
    held.references += count


def hipUserObjectRelease(thread: Thread, held: UserObject, count: int) -> None:
    require(0 < count <= INT_MAX)
    thread.wait_for(held.release(count))


def hipGraphRetainUserObject(thread: Thread, graph: Graph, held: UserObject, count: int, flags: int) -> None:
    require(0 < count <= INT_MAX and flags in (0, hip.hipGraphUserObjectMove))
    held.references += 0 if flags else count
    graph.objects[held] += count


def hipGraphReleaseUserObject(thread: Thread, graph: Graph, held: UserObject, count: int) -> None:
    require(0 < count <= INT_MAX)
    count = min(count, graph.objects[held])
    graph.objects[held] -= count
    thread.wait_for(held.release(count))
