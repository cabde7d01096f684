"""A function's loops, and the order in which a wave runs its blocks when its lanes take different paths.

A loop is a strongly connected component, and its inner loops are those left once the edges to its header are gone. That
covers irreducible control flow too.
"""

from __future__ import annotations

import functools
from collections.abc import Container, Iterable, Iterator, Mapping

from ptxc.ir import Block, Function, Value
from ptxc.ir.analysis.alias import origin
from ptxc.ir.analysis.cfg import Dominators, block_successors, predecessors, reachable, reverse_postorder


class Loop:
    def __init__(self, blocks: list[Block], parent: Loop | None) -> None:
        self.header = blocks[0]
        self.blocks = dict.fromkeys(blocks)
        self.parent = parent

    def exits(self) -> Iterator[tuple[Block, Block]]:
        return ((block, target) for block in self.blocks for target in block.successors if target not in self.blocks)


class Flow:
    """In `order`, a loop's blocks stand together, followed by the loop itself: the point where it starts over."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.predecessors = predecessors(function.blocks, block_successors)
        self.origin = functools.cache(functools.partial(origin, function=function))
        self.order: list[Block | Loop] = []
        self.innermost: dict[Block, Loop | None] = {}
        self.loop_headed_by: dict[Block, Loop] = {}
        self._find_loops()
        self.position = {node: index for index, node in enumerate(self.order)}

    @functools.cached_property
    def dominators(self) -> Dominators[Block]:
        return Dominators(self.function.blocks[0], block_successors)

    @functools.cached_property
    def block_of(self) -> dict[Value, Block]:
        return {inst: block for block in self.function.blocks for inst in block.insts}

    def loops_around(self, block: Block) -> Iterator[Loop]:
        loop = self.innermost[block]
        while loop:
            yield loop
            loop = loop.parent

    def reaching(self, blocks: Iterable[Block], *, stop: Container[Block] = ()) -> dict[Block, None]:
        """These blocks, and those with a path to them that avoids `stop`."""
        return reachable(blocks, lambda block: (source for source in self.predecessors[block] if source not in stop))

    def reached_from(self, blocks: Iterable[Block], *, stop: Container[Block] = ()) -> dict[Block, None]:
        return reachable(blocks, lambda block: (target for target in block.successors if target not in stop))

    def _find_loops(self) -> None:
        sources = self.predecessors
        pending: list[list[Block] | Loop] = [*reversed(components(self.function.blocks[0], sources, sources))]
        current: Loop | None = None
        while pending:
            item = pending.pop()
            if isinstance(item, Loop):
                self.order.append(item)
                current = item.parent
            elif item[0] in self.loop_headed_by or (len(item) == 1 and item[0] not in item[0].successors):
                self.order.append(item[0])
                self.innermost[item[0]] = current
            else:
                current = self.loop_headed_by[item[0]] = Loop(item, current)
                pending += [current, *reversed(components(current.header, current.blocks, sources))]


def components(root: Block, within: Container[Block], sources: Mapping[Block, list[Block]]) -> list[list[Block]]:
    """The strongly connected ones, in topological order, by Kosaraju's algorithm. Edges to the root are ignored."""
    order = reverse_postorder(root, lambda block: filter(within.__contains__, reversed(block.successors)))
    unplaced, found = set(order[1:]), [[root]]
    for block in order:
        if block in unplaced:
            members = reachable([block], lambda member: filter(unplaced.__contains__, sources[member]))
            unplaced.difference_update(members)
            found.append(list(members))
    return found
