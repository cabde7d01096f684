"""Lays out code that has many entries as a row of stretches, each skipped by the lanes that are not due there.

    if (due == 0) { stretch 0 }  if (due == 1) { stretch 1 }  ...

A wave runs such code in a row anyway. But if LLVM's structuriser has to arrange that, it threads every phi through
every stretch, which takes minutes for fifty entries. On variables it takes linear time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from ptxc.ir import I32, Block, Builder, Const, Value, Variable
from ptxc.ir.analysis.cfg import block_successors, predecessors, reachable
from ptxc.ir.analysis.flow import components
from ptxc.passes.independent_threads.structure import keep_together, redirect


def chain(b: Builder, selector: Value, entries: Mapping[int, Block], end: Block) -> None:
    """In place of `b.switch(selector, end, entries)`."""
    start, due = b.block, Variable(I32, "due")
    b.switch(selector, end, dict(entries))
    stretches = _stretches(start, end)
    start.insts.pop()
    b.write(due, selector)
    numbers = {block: number for number, block in entries.items()}
    first_free = max(entries) + 1

    def add(stretch: list[Block]) -> None:
        members, after = set(stretch), b.new_block()

        def hand_over(target: Block) -> None:
            if target is not end:
                b.write(due, Const(I32, numbers.setdefault(target, first_free + len(numbers))))
            b.jump(after)

        b.switch(b.read(due), after, {numbers[block]: block for block in stretch if block in numbers})
        for block in stretch:
            redirect(b, block, lambda target: target not in members, hand_over)
        b.block = after
        keep_together(b)

    for stretch in stretches:
        add(stretch)
    b.jump(end)


def _stretches(start: Block, end: Block) -> list[list[Block]]:
    """In an order in which control only moves forward. A new one begins at each entry, and wherever two meet."""
    inside = reachable([start], lambda block: (target for target in block.successors if target is not end))
    sources = predecessors([*inside, end], lambda block: () if block is end else block_successors(block))
    head_of = {start: start}
    stretches: dict[Block, list[Block]] = defaultdict(list)
    for part in components(start, inside, sources)[1:]:
        heads = {head_of[source] for block in part for source in sources[block] if source in head_of}
        head = heads.pop() if len(heads) == 1 and start not in heads else part[0]
        head_of.update(dict.fromkeys(part, head))
        stretches[head] += part
    return list(stretches.values())
