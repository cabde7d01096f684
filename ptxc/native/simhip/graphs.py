"""Graphs, their nodes, and how an executable graph becomes commands."""

from __future__ import annotations

import functools
import graphlib
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ptxc.native.hip_abi import Struct, hip
from ptxc.native.simhip.allocations import Allocation
from ptxc.native.simhip.executor import Command, Executor, HostCall, Work
from ptxc.native.simhip.handles import Handled
from ptxc.native.simhip.status import HipError, require
from ptxc.native.simhip.streams import Event, Stream

if TYPE_CHECKING:
    from ptxc.native.simhip.machine import Device


class GraphMemory:
    """What an allocation node owns. It is `live` from the launch that allocates it to the call that frees it."""

    def __init__(self, device: Device, allocation: Allocation) -> None:
        self.device, self.allocation = device, allocation
        self.live = self.has_free_node = False
        self.nodes = 0  # that allocate or free it, in any graph
        device.graph_memory[allocation] = self

    def set_live(self, live: bool) -> Work:
        """Returns the work that makes it so."""
        allocations = self.device.allocations
        if live != self.live:
            self.device.graph_pool.record_graph_use(self.allocation.size if live else -self.allocation.size)
        self.live = live
        if live or self.nodes:
            return functools.partial(allocations.back, self.allocation, live)
        self.device.graph_memory.pop(self.allocation, None)
        return functools.partial(allocations.release, self.allocation)

    def drop_node(self) -> None:
        self.nodes -= 1
        if not self.nodes and not self.live:
            release = self.device.executor.submit(self.set_live(False), self.device.outstanding())
            if not release.blockers:
                self.device.executor.demand([release])


class Operation(NamedTuple):
    """What a node does. It never changes, so copies of a graph share it."""

    type: int
    work: Work = None
    parameters: Struct = None  # as the program gets them back
    is_linear: bool = False  # a copy that was given by its length
    is_packed: bool = False  # a kernel whose arguments were given as one buffer
    event: Event | None = None
    child: Graph | None = None
    memory: GraphMemory | None = None

    def duplicate(self) -> Operation:
        return self._replace(child=self.child.clone()) if self.child else self


class Node(Handled):
    graph: Graph

    def __init__(self, graph: Graph, operation: Operation, dependencies: list[Node], origin: int = 0) -> None:
        require(len(set(dependencies)) == len(dependencies) and all(node.graph is graph for node in dependencies))
        super().__init__()
        self.graph, self.operation, self.dependencies = graph, operation, dependencies
        self.origin = origin or self.handle  # the same in each copy of the graph
        self.enabled = True
        self.attribute: tuple[int, Struct] | None = None  # HIP keeps only the last one that was set
        graph.nodes[self.origin] = self
        if operation.memory:
            operation.memory.nodes += 1

    def destroy(self) -> None:
        super().destroy()
        if self.operation.memory:
            self.operation.memory.drop_node()


class UserObject(Handled):
    def __init__(self, executor: Executor, destructor: HostCall, references: int) -> None:
        super().__init__()
        self._executor, self._destructor = executor, destructor
        self.references = references

    def release(self, count: int, after: Iterable[Command | None] = ()) -> list[Command]:
        """Returns the call of its destructor, if that is due."""
        if count <= self.references:
            self.references -= count
        if self.references or not self.exists:
            return []
        self.destroy()
        return [self._executor.submit(self._destructor, after)]


class Graph(Handled):
    def __init__(self, *, is_clone: bool = False) -> None:
        super().__init__()
        self.nodes: dict[int, Node] = {}  # by origin
        self.objects: Counter[UserObject] = Counter()
        self.is_clone, self.is_instantiated = is_clone, False

    def ordered(self) -> list[Node]:
        sorter: graphlib.TopologicalSorter[Node] = graphlib.TopologicalSorter(dict.fromkeys(self.nodes.values(), ()))
        for node in self.nodes.values():
            sorter.add(node, *node.dependencies)
        try:
            return list(sorter.static_order())
        except graphlib.CycleError:
            raise HipError from None

    def edges(self) -> list[tuple[Node, Node]]:
        return [(earlier, node) for node in self.nodes.values() for earlier in node.dependencies]

    def leaves(self) -> set[Node]:
        return set(self.nodes.values()).difference(earlier for earlier, _ in self.edges())

    def owns_memory(self) -> bool:
        return any(node.operation.memory for node in self.nodes.values())

    def clone(self) -> Graph:
        copy = Graph(is_clone=True)
        for node in self.nodes.values():
            Node(copy, node.operation.duplicate(), [], node.origin).attribute = node.attribute
        for earlier, node in self.edges():
            copy.nodes[node.origin].dependencies.append(copy.nodes[earlier.origin])
        for held, count in self.objects.items():
            held.references += count
            copy.objects[held] = count
        return copy

    def discard(self, after: Command | None = None) -> list[Command]:
        """Destroys it, and returns the destructors that are then due."""
        self.destroy()
        destructors = [call for held, count in self.objects.items() for call in held.release(count, [after])]
        for node in self.nodes.values():
            node.destroy()
            destructors += node.operation.child.discard(after) if node.operation.child else []
        return destructors

    def submit(self, executor: Executor, start: list[Command]) -> list[Command]:
        """Returns the commands after which all of it is done."""
        ends: dict[Node, list[Command]] = {}
        for node in self.ordered():
            after = [command for earlier in node.dependencies for command in ends[earlier]] or start
            child = node.operation.child
            ends[node] = child.submit(executor, after) if child else [_submit_node(node, executor, after)]
        return [command for commands in ends.values() for command in commands] or start


def _submit_node(node: Node, executor: Executor, after: list[Command]) -> Command:
    operation = node.operation
    if operation.memory:
        return executor.submit(operation.memory.set_live(operation.type == hip.hipGraphNodeTypeMemAlloc), after)
    if operation.event and operation.type == hip.hipGraphNodeTypeWaitEvent:
        return executor.submit(None, [*after, operation.event.marker])
    command = executor.submit(operation.work if node.enabled else None, after)
    if operation.event:
        operation.event.marker = command
    return command


class Executable(Handled):
    def __init__(self, graph: Graph, flags: int) -> None:
        graph.ordered()
        require(not (graph.is_instantiated and graph.owns_memory()), hip.hipErrorNotSupported)
        super().__init__()
        self.graph, self.flags = graph.clone(), flags
        self.last: Command | None = None
        graph.is_instantiated = True

    def copy_of(self, node: Node) -> Node:
        require(node.origin in self.graph.nodes)
        return self.graph.nodes[node.origin]

    def launch(self, stream: Stream) -> None:
        if not self.flags & hip.hipGraphInstantiateFlagAutoFreeOnLaunch:
            operations = (node.operation for node in self.graph.nodes.values())
            allocated = (found.memory for found in operations if found.type == hip.hipGraphNodeTypeMemAlloc)
            require(not any(memory and memory.live for memory in allocated))
        start = stream.enqueue(None)
        executor = stream.device.executor
        self.last = stream.last = executor.submit(None, self.graph.submit(executor, [start]))
