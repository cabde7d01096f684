"""A fault of RDNA3 and RDNA3.5 that LLVM 22 does not know: llvm-project#220348, `FeatureVOPDInterlockHazard`.

Where both halves of a dual-issue instruction read their first sources, or their second, from vector registers of the
same parity, the hardware may not wait for an earlier result in one of them.
"""

from __future__ import annotations

import re

from ptxc.targets import Target


def lost_interlock(text: str, target: Target) -> str | None:
    """The reason, if this instruction can lose its interlock."""
    if target.generation != 11 or "::" not in text:
        return None
    # In `fmamk` the constant stands second, and the register after it is read as a third source.
    first, second = (half.strip().split(", ")[1:3] for half in text.split("::"))
    for x, y in zip(first, second, strict=False):
        if x != y and all(re.fullmatch(r"v\d+", source) for source in (x, y)) and int(x[1:]) % 2 == int(y[1:]) % 2:
            return f"dual-issue hazard: {x} and {y} have the same parity, so one may be read before it is written"
    return None
