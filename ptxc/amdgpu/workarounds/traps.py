"""On gfx11, a trap that ends its block stops instruction selection from finishing the later ones (llvm-project#208912).

So something that costs no instruction follows each trap.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ptxc.targets import Target

_TRAP = re.compile(r"^  (?:tail )?call void @llvm\.trap\(\).*\n", re.MULTILINE)


def pad_traps(function: str, target: Target) -> str:
    return _TRAP.sub(r'\g<0>  call void asm sideeffect "", ""()\n', function) if target.generation == 11 else function
