"""Barriers that the whole block takes part in, with and without a vote."""

import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import every_spelling, forms_of
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

BLOCK, BLOCKS = 96, 4
THREADS = BLOCK * BLOCKS
# By block: nobody, everybody, only the last thread, and about half.
VOTES = np.array([[False] * BLOCK, [True] * BLOCK, np.arange(BLOCK) == BLOCK - 1, Dice("votes").array(BLOCK, "i1") < 0])


def cases():
    spellings = [one for form in forms_of("bar", "barrier") for one in every_spelling(form)]
    waiting = [one for one in spellings if one.modifiers.get("ACTION") in ("sync", "popc", "and", "or")]
    for operands in ("0", "15", f"1, {BLOCK}"):
        yield from pack("barriers", [exchange(spelling, operands) for spelling in waiting], size=12)


def exchange(spelling, operands):
    """Each thread reads what its mirror image in the block wrote before the barrier."""
    action, values = spelling.modifiers["ACTION"], Dice("values").array((BLOCKS, BLOCK), np.uint32)
    inputs = {"a": ("b32", values)}
    results = {"d": ("b32", Output(unwritten(values.shape, np.uint32), reference=values[:, ::-1]))}
    statement = f"{spelling.text} {operands};"
    if action != "sync":
        sign, said = ("!", ~VOTES) if operands == "15" else ("", VOTES)
        tally = {"popc": np.sum, "and": np.all, "or": np.any}[action](said, axis=1, keepdims=True)
        register, dtype = ("b32", np.uint32) if action == "popc" else ("pred", np.uint8)
        inputs["vote"] = "pred", VOTES
        results["tally"] = register, Output(unwritten(values.shape, dtype), reference=tally)
        statement = f"{spelling.text} %tally, {operands}, {sign}%vote;"
    code = f"""
        .shared .align 4 .b8 words[{4 * BLOCK}]; .reg .b32 %base, %at, %own;
        mov.u32 %base, words; mov.u32 %own, %tid.x; mad.lo.u32 %at, %own, 4, %base; st.shared.u32 [%at], %a;
        {statement}
        mad.lo.s32 %at, %own, -4, %base; ld.shared.u32 %d, [%at+{4 * (BLOCK - 1)}];
    """
    return Probe(f"{spelling.text} {operands}", code, inputs, results, threads=THREADS, block=BLOCK)
