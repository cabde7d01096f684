"""`cp.async`, with each way of saying how much to copy, and each way of waiting for it."""

import numpy as np
from _places import with_policy

from ptxc import Output
from ptxc.conformance.coverage import every_spelling, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 96
SOURCE, BEFORE = Dice("copies").array((2, THREADS, 16), np.uint8)
WAITS = (
    "cp.async.wait_all;",
    "cp.async.commit_group; cp.async.wait_group 0;",
    "cp.async.commit_group; cp.async.commit_group; cp.async.wait_group 1;",
)


def cases():
    spellings = {one.text: one for form in forms_of("cp") for one in every_spelling(form) if ".global" in one.text}
    yield from pack("async_copies", [probe for one in spellings.values() for probe in copies(one)], size=12)


def copies(spelling):
    has_hints = "L2" in spelling.text
    for size in (16,) if ".cg" in spelling.text or has_hints else (4, 8, 16):
        dice = Dice(spelling.text, size)
        counts, ignored = dice.integers(THREADS, 0, size, np.uint32), dice.integers(THREADS, 0, 1, bool)
        yield copy(spelling, size, "", size, {})
        yield copy(spelling, size, ", %count", counts[:, None], {"count": ("b32", counts)})
        if not has_hints:
            yield copy(spelling, size, f", {size - 1}", size - 1, {})
            yield copy(spelling, size, ", %ignore", size * ~ignored[:, None], {"ignore": ("pred", ignored)})


def copy(spelling, size, operand, copied, inputs):
    """The first `copied` bytes arrive, zeros follow up to `size`, and the rest of the 16 stay. A neighbour reads."""
    name, byte = f"{spelling.text} {size}{operand.replace('%', '')}", np.arange(16)
    after = np.where(byte < copied, SOURCE, BEFORE * (byte >= size))
    code = f"""
        .shared .align 16 .b8 slots[{16 * THREADS}]; .reg .b32 %base, %at; .reg .b64 %from;
        mov.u32 %base, slots; mad.lo.u32 %at, %t, 16, %base; mad.wide.u32 %from, %t, 16, %m;
        st.shared.v4.b32 [%at], %a; bar.sync 0;
        {with_policy(spelling.text.split("."), f"{spelling.text} [%at], [%from], {size}{operand}")}
        {Dice(name).choice(WAITS)}
        bar.sync 0;
        mad.lo.s32 %at, %t, -16, %base; ld.shared.v4.b32 %d, [%at+{16 * (THREADS - 1)}];
    """
    results = {"d": ("b32", Output(unwritten(after.shape, np.uint8), reference=after[::-1]))}
    return Probe(name, code, {"a": ("b32", BEFORE), **inputs}, results, {"m": SOURCE}, threads=THREADS)
