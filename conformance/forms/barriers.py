"""Barriers for the whole block and for pairs of warps, with and without a vote."""

import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import every_spelling
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten
from ptxc.ptx.forms import all_forms

BLOCK, BLOCKS = 96, 4
THREADS = BLOCK * BLOCKS
# By block: nobody, everybody, only the last thread, and about half.
VOTES = np.array([[False] * BLOCK, [True] * BLOCK, np.arange(BLOCK) == BLOCK - 1, Dice("votes").array(BLOCK, "i1") < 0])


def cases():
    spellings = [one for form in all_forms() if form.family == "barriers" for one in every_spelling(form)]
    waiting = [one for one in spellings if one.modifiers["ACTION"] != "arrive"]
    for operands in ("0", "15", f"1, {BLOCK}"):
        yield from pack("barriers", [exchange(spelling, operands) for spelling in waiting], size=12)
    for distance in (1, 2):  # on a 64-wide wave, the two warps of a pair share one or do not
        yield from pack("barriers", [in_pairs(spelling, distance) for spelling in spellings], size=6)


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


def in_pairs(spelling, distance):
    """Of four warps, each meets the one `distance` away at a barrier of their own, and reads what that one wrote.

    With `arrive`, the first of a pair writes and goes on, and only the second waits and reads.
    """
    action, thread = spelling.modifiers["ACTION"], np.arange(128)
    values, partner = Dice("values").array(128, np.uint32), thread ^ 32 * distance
    inputs, results, reference = {"a": ("b32", values)}, {}, values[partner]
    meet = f"{spelling.text} %number, 64;"
    if action == "arrive":
        reference = np.where(partner < thread, reference, 0)
        meet = f"""mov.b32 %d, 0; setp.lt.u32 %second, %partner, %t; @%second bra wait; {meet} bra done;
            wait: {meet.replace("arrive", "sync")}"""
    elif action != "sync":
        votes = (thread % 5 == 0) | (thread // 32 & 3 - distance != 0)  # one of the pairs is unanimous
        by_pair = np.hstack([votes.reshape(4, 32), votes[partner].reshape(4, 32)])
        tally = {"popc": np.sum, "and": np.all, "or": np.any}[action](by_pair, axis=1)[thread // 32]
        register, dtype = ("b32", np.uint32) if action == "popc" else ("pred", np.uint8)
        inputs["vote"], results["tally"] = ("pred", votes), (register, Output(unwritten(128, dtype), reference=tally))
        meet = f"{spelling.text} %tally, %number, 64, %vote;"
    code = f"""
        .shared .align 4 .b8 words[512]; .reg .b32 %base, %at, %partner, %number; .reg .pred %second;
        mov.u32 %base, words; mad.lo.u32 %at, %t, 4, %base; st.shared.u32 [%at], %a;
        xor.b32 %partner, %t, {32 * distance}; mad.lo.u32 %at, %partner, 4, %base;
        shr.u32 %number, %t, 5; or.b32 %number, %number, {4 + distance};
        {meet}
        ld.shared.u32 %d, [%at];
        done: bar.sync 0;
    """
    results["d"] = "b32", Output(unwritten(128, np.uint32), reference=reference)
    return Probe(f"{spelling.text} (warps {distance} apart)", code, inputs, results, threads=128)
