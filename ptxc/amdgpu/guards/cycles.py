"""FixIrreducible can lose a phi's value in a loop that has several entries.

It sends the edges to one entry through a new header. Where a block branches to that entry and to another, it also takes
the block's value from the other's phis, though that edge stays. So in such a loop, every edge from a block with a
choice to a block with phis gets a block of its own.
"""

from __future__ import annotations

from collections import defaultdict

from .blocks import PHI, Blocks


def guard_cycles(blocks: Blocks) -> None:
    successors: dict[str, dict[str, None]] = defaultdict(dict)
    for label, sources in blocks.predecessors.items():
        for source in sources:
            successors[source][label] = None
    tangled = _in_irreducible_cycles(blocks.predecessors, successors)
    for source in blocks.bodies:
        if source in tangled and len(successors[source]) > 1:
            for target in successors[source]:
                if target in tangled and PHI.search(blocks.bodies[target]):
                    blocks.split_edge(source, target)


def _in_irreducible_cycles(predecessors: dict[str, list[str]], successors: dict[str, dict[str, None]]) -> set[str]:
    """A block heads the cycle of its descendants that lead back to it. It is irreducible if entered elsewhere."""
    descendants = _descendants([label for label in successors if label not in predecessors], successors)
    tangled: set[str] = set()
    for header, below in descendants.items():
        if header in tangled:
            continue
        cycle, pending, is_entered = {header}, [header], False
        while pending:
            member = pending.pop()
            for source in predecessors.get(member, ()):
                if source not in descendants or descendants[source].start not in below:
                    is_entered |= member != header
                elif source not in cycle:
                    cycle.add(source)
                    pending.append(source)
        if is_entered:
            tangled |= cycle
    return tangled


def _descendants(roots: list[str], successors: dict[str, dict[str, None]]) -> dict[str, range]:
    """In depth-first order: each block's number, through those of the blocks below it."""
    spans: dict[str, range] = {}
    path = [("", iter(roots))]
    while path:
        label, rest = path[-1]
        if (child := next((child for child in rest if child not in spans), None)) is not None:
            spans[child] = range(len(spans), 0)
            path.append((child, iter(successors[child])))
        elif path.pop()[0]:
            spans[label] = range(spans[label].start, len(spans))
    return spans
