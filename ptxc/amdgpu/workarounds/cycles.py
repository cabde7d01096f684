"""FixIrreducible can lose a phi's value in a loop that has several entries.

It sends the edges to one entry through a new header. Where a block branches to that entry and to another, it also takes
the block's value from the other's phis, though that edge stays. So in such a loop, every edge from a block with a
choice to a block with phis gets a block of its own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .blocks import PHI, Blocks

if TYPE_CHECKING:
    from ptxc.targets import Target


def split_irreducible_edges(function: str, target: Target) -> str:
    if " = phi " not in function:
        return function
    blocks = Blocks(function)
    tangled = _in_irreducible_cycles(blocks)
    for source in filter(tangled.__contains__, blocks.bodies):
        if len(targets := dict.fromkeys(blocks.successors[source])) > 1:
            for successor in targets:
                if successor in tangled and PHI.search(blocks.bodies[successor]):
                    blocks.split_edge(source, successor, "cycle")
    return blocks.edited_text()


def _in_irreducible_cycles(blocks: Blocks) -> set[str]:
    """A block heads the cycle of its descendants that lead back to it. It is irreducible if entered elsewhere."""
    descendants = blocks.descendants()
    tangled: set[str] = set()
    for header, below in descendants.items():
        if header in tangled:
            continue
        cycle, pending, is_entered = {header}, [header], False
        while pending:
            member = pending.pop()
            for source in blocks.predecessors[member]:
                if source not in descendants or descendants[source].start not in below:
                    is_entered |= member != header
                elif source not in cycle:
                    cycle.add(source)
                    pending.append(source)
        if is_entered:
            tangled |= cycle
    return tangled
