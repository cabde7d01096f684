"""Control-flow analyses, without recursion.

They are written here because importing networkx would cost more than compiling a small kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from ptxc.ir.module import Function
from ptxc.ir.values import Block

Node = TypeVar("Node", bound=Hashable)


def reachable(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, None]:
    """The roots and all that they lead to. A dict keeps the order of discovery; a set would not."""
    seen = dict.fromkeys(roots)
    pending = list(seen)
    while pending:
        for node in successors(pending.pop()):
            if node not in seen:
                seen[node] = None
                pending.append(node)
    return seen


def reverse_postorder(root: Node, successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    order, seen, stack = [], {root}, [(root, iter(successors(root)))]
    while stack:
        for node in stack[-1][1]:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(successors(node))))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]


def block_order(function: Function) -> list[Block]:
    """The reachable blocks, each after all its predecessors but those that loop back to it."""
    return reverse_postorder(function.blocks[0], lambda block: reversed(block.successors))


def predecessors(nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, list[Node]]:
    """Each predecessor is listed once, in the order of `nodes`."""
    found: dict[Node, list[Node]] = {node: [] for node in nodes}
    for node in found:
        for successor in dict.fromkeys(successors(node)):
            found[successor].append(node)
    return found


def block_successors(block: Block) -> tuple[Block, ...]:
    return block.successors


class Dominators(Generic[Node]):
    """After Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm"."""

    def __init__(self, root: Node, successors: Callable[[Node], Iterable[Node]]) -> None:
        self.order = reverse_postorder(root, successors)
        self.predecessors = predecessors(self.order, successors)
        self.idom = self._find_idoms()
        self.children: dict[Node, list[Node]] = {node: [] for node in self.order}
        for node, parent in self.idom.items():
            self.children[parent].append(node)
        self._extent = self._number_tree()

    def dominates(self, above: Node, below: Node) -> bool:
        start, end = self._extent[above]
        return start <= self._extent[below][0] < end

    def frontiers(self) -> dict[Node, list[Node]]:
        found: dict[Node, list[Node]] = {node: [] for node in self.order}
        for node, parent in self.idom.items():
            for runner in self.predecessors[node]:
                while runner != parent and found[runner][-1:] != [node]:
                    found[runner].append(node)
                    runner = self.idom[runner]
        return found

    def _find_idoms(self) -> dict[Node, Node]:
        number = {node: index for index, node in enumerate(self.order)}
        # Deepest predecessor first, so that many exits to one block cost one walk up the tree.
        incoming = [[number[source] for source in reversed(self.predecessors[node])] for node in self.order]
        parents = [0] + [-1] * (len(self.order) - 1)
        changed = True
        while changed:
            changed = False
            for index in range(1, len(parents)):
                common, *others = (source for source in incoming[index] if parents[source] >= 0)
                for other in others:
                    while common != other:
                        if common > other:
                            common = parents[common]
                        else:
                            other = parents[other]
                if parents[index] != common:
                    parents[index], changed = common, True
        return {self.order[index]: self.order[parents[index]] for index in range(1, len(parents))}

    def _number_tree(self) -> dict[Node, tuple[int, int]]:
        size = dict.fromkeys(self.order, 1)
        for node in reversed(self.idom):
            size[self.idom[node]] += size[node]
        extent = {self.order[0]: (0, len(self.order))}
        for node in self.order:
            start = extent[node][0] + 1
            for child in self.children[node]:
                extent[child] = (start, start + size[child])
                start += size[child]
        return extent
