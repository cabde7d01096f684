"""A write can overtake a scalar load of the same word, which then gives the new value.

The two take different ways to memory. LLVM waits between them only if they use the very same pointer, and on gfx12 no
release waits for scalar loads, so another wave's write can overtake one too. So after a load that may become scalar,
the next write or release waits for it. Only a kernel reads through the scalar cache what may be written.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .blocks import Blocks
from .values import VALUE, Values
from .waits import MAY_WRITE_GLOBAL, scalar_wait

if TYPE_CHECKING:
    from ptxc.targets import Target

_LOAD = re.compile(
    rf"  {VALUE} = load (?!atomic |volatile |.*!invariant\.load).*?, ptr (?!addrspace\([3-5]\))"
    rf"(?:addrspace\(1\) )?(?P<address>{VALUE})?"
)
_RELEASE = re.compile(
    r'  (?:fence|store atomic|\S+ = (?:atomicrmw|cmpxchg)) (?!.*(?:"wavefront"|!mmra))'
    r".*\b(?:release|acq_rel|seq_cst)\b"
)
_THREAD_INDEX = re.compile(rf"^  ({VALUE}) = .*@llvm\.amdgcn\.workitem\.id\.", re.MULTILINE)
_RESTRICTED = re.compile(rf" noalias [^%]*({VALUE})")
_KEEPS_LANES_APART = re.compile(r"@llvm\.(?!amdgcn\.)")


def wait_for_scalar_loads(function: str, target: Target) -> str:
    if "amdgpu_kernel " not in function.partition("@")[0]:
        return function
    harmless = _harmless_addresses(function)
    blocks = Blocks(function)
    unedited = dict(blocks.bodies)

    def edit(label: str, is_pending: bool) -> bool:
        """Gives whether a load may be in flight at the block's end."""
        lines = []
        for line in unedited[label].splitlines(keepends=True):
            if is_pending and (MAY_WRITE_GLOBAL.match(line) or _RELEASE.match(line)):
                lines.append(scalar_wait(target.generation))
                is_pending = False
            elif load := _LOAD.match(line):
                is_pending |= load["address"] not in harmless
            lines.append(line)
        blocks.bodies[label] = "".join(lines)
        return is_pending

    entered: set[str] = set()
    pending = [after for label in unedited if edit(label, False) for after in blocks.successors[label]]
    while pending:
        if (label := pending.pop()) not in entered:
            entered.add(label)
            pending += blocks.successors[label] if edit(label, True) else ()
    return blocks.edited_text()


def _harmless_addresses(function: str) -> set[str]:
    """Those that differ between lanes, and those in a buffer that is known not to be written."""
    values, signature = Values(function, "overtaken"), function.partition("\n")[0]
    # In a block of known shape, part of an index can be uniform.
    indices = [] if "!reqd_work_group_size" in signature else _THREAD_INDEX.findall(function)
    varying = values.derived_from(
        indices, lambda user: user.opcode != "call" or bool(_KEEPS_LANES_APART.search(user.rest))
    )
    restricted = _RESTRICTED.findall(signature)
    return varying | values.derived_from(restricted, lambda user: user.opcode == "getelementptr")
