"""A function's loops, dominators and post-dominators, and the order in which a wave runs its blocks.

A loop is a strongly connected component, and its inner loops are those left once the edges to its header are gone. That
covers irreducible control flow too.
"""

from __future__ import annotations

import functools
from collections.abc import Container, Iterable, Iterator, Mapping

from ptxc.ir import Block, Function, Value, ops
from ptxc.ir.analysis.alias import origin
from ptxc.ir.analysis.cfg import Dominators, block_order, block_successors, predecessors, reachable, reverse_postorder

_ENDS_THE_LAUNCH = (ops.TRAP, ops.UNREACHABLE)


class Loop:
    def __init__(self, blocks: list[Block], parent: Loop | None) -> None:
        self.header = blocks[0]
        self.blocks = dict.fromkeys(blocks)
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 1

    def exits(self) -> Iterator[tuple[Block, Block]]:
        return ((block, target) for block in self.blocks for target in block.successors if target not in self.blocks)


class Flow:
    """In `order`, a loop's blocks stand together, followed by the loop itself: the point where it starts over."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.blocks = block_order(function)
        self.predecessors = predecessors(self.blocks, block_successors)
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
    def ipdom(self) -> dict[Block | None, Block | None]:
        """Immediate post-dominators. None is the function's end, and paths that end the launch are left out."""

        def after(block: Block | None) -> list[Block | None]:
            return [] if block is None else [*self.ways_on(block)] or [None]

        before = predecessors([None, *self.blocks], after)
        return Dominators[Block | None](None, before.__getitem__).idom

    @functools.cached_property
    def loop_depth(self) -> dict[Block, int]:
        return {block: loop.depth if loop else 0 for block, loop in self.innermost.items()}

    @functools.cached_property
    def irreducible_loops(self) -> set[Loop]:
        """Those that can be entered elsewhere than at their headers."""
        return {
            loop
            for block, sources in self.predecessors.items()
            for loop in (self.loops_around(block) if len(sources) > 1 else ())
            if block is not loop.header and any(source not in loop.blocks for source in sources)
        }

    @functools.cached_property
    def block_of(self) -> dict[Value, Block]:
        return {inst: block for block in self.function.blocks for inst in block.insts}

    def loops_around(self, block: Block) -> Iterator[Loop]:
        loop = self.innermost[block]
        while loop:
            yield loop
            loop = loop.parent

    def ways_on(self, block: Block) -> list[Block]:
        return [after for after in dict.fromkeys(block.successors) if after.insts[-1].op not in _ENDS_THE_LAUNCH]

    def region(self, start: Block, end: Block | None) -> dict[Block, None]:
        """The blocks from `start` up to `end`, which is not one of them."""
        return {} if start is end else self.reached_from([start], stop=(end,))

    def reaching(self, blocks: Iterable[Block], *, stop: Container[Block] = ()) -> dict[Block, None]:
        """These blocks, and those with a path to them that avoids `stop`."""
        return reachable(blocks, lambda block: (source for source in self.predecessors[block] if source not in stop))

    def reached_from(self, blocks: Iterable[Block], *, stop: Container[Block | None] = ()) -> dict[Block, None]:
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
