"""StructurizeCFG can give lanes the value of another path (llvm-project#183792).

Where an `else` block gives a phi a value that costs nothing to make, such as a cast, that pass hoists the value and
rewires the phi as if the block had one way in and one sibling. That is wrong with a `switch`, or other paths that join
there. It looks only at the phis right after the block, so an empty block goes between the two.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .blocks import NAME, PHI, Blocks

if TYPE_CHECKING:
    from ptxc.targets import Target

_JUMP = re.compile(rf"^  br label %({NAME})", re.MULTILINE)
# These are never free, and on scalars the code generator makes nothing free of them.
_COSTLY = re.compile(
    rf"^  (%{NAME}) = (?:phi|f?add|f?sub|f?mul|fdiv|and|or|xor|shl|[al]shr|select|[if]cmp) [^<\n]*$", re.MULTILINE
)


def split_merging_edges(function: str, target: Target) -> str:
    if " = phi " not in function:
        return function
    blocks, costly = Blocks(function), set(_COSTLY.findall(function))
    for label in blocks.bodies:
        jump = _JUMP.search(blocks.bodies[label])
        if not jump or label == blocks.entry or _is_plain(blocks, label, jump[1]):
            continue
        given = re.compile(rf"\[ (%{NAME}), %{re.escape(label)} \]")
        if not costly.issuperset(value for phi in PHI.findall(blocks.bodies[jump[1]]) for value in given.findall(phi)):
            blocks.split_edge(label, jump[1], "merge")
    return blocks.edited_text()


def _is_plain(blocks: Blocks, label: str, merge: str) -> bool:
    """Whether the block is an arm of an `if` whose other arm is one block or none, and nothing else joins them."""
    sources = blocks.predecessors[label]
    others = [other for other in blocks.predecessors[merge] if other != label]
    if len(sources) != 1 or len(others) != 1 or "  switch " in blocks.bodies[sources[0]]:
        return False
    is_sibling = sources == blocks.predecessors[others[0]] and _JUMP.search(blocks.bodies[others[0]])
    return sources == others or bool(is_sibling)
