"""The video instructions, with and without the selectors that pick bytes and half-words out of their operands."""

import numpy as np

from ptxc import Output
from ptxc.conformance.coverage import paired_spellings
from ptxc.conformance.operands import Dice, tuples
from ptxc.conformance.probes import Probe, pack, unwritten
from ptxc.ptx.forms import all_forms

THREADS = 192
PARTS = ("", ".b0", ".b1", ".b2", ".b3", ".h0", ".h1")
RESULT_LANES = {"2": (".h0", ".h1", ".h10"), "4": (".b0", ".b1", ".b2", ".b3", ".b10", ".b21", ".b320", ".b3210")}


def operand_words():
    """Edge and random words, then words whose every byte is an edge, then small shift counts."""
    words = np.array(tuples(["u32"] * 3, 96), np.uint32)
    edges = np.uint8([0, 1, 0x7F, 0x80, 0xFE, 0xFF])[Dice("bytes").integers((3, 4 * 64), 0, 5)].view(np.uint32)
    counts = Dice("words").array((3, 32), np.uint32)
    counts[1] &= 0x3F3F003F >> np.arange(32, dtype=np.uint32) % 2 * 24
    return np.hstack([words, edges, counts])


WORDS = dict(zip("abc", operand_words(), strict=True))


def cases():
    spellings = [one for form in all_forms() if form.family == "video" for one in paired_spellings(form, few=64)]
    probes = [probe(one.text, operands) for one in spellings for operands in dict.fromkeys(operand_lists(one))]
    yield from pack("video", probes, size=40)


def operand_lists(spelling):
    m, dice = spelling.modifiers, Dice(spelling.text)
    if (lanes := m["opcode"][-1]) in RESULT_LANES:
        letter, count = "h" if lanes == "2" else "b", int(lanes)
        a, b = (letter + "".join(map(str, dice.integers(count, 0, 2 * count - 1))) for _ in range(2))
        return ["%d, %a, %b, %c", f"%d{dice.choice(RESULT_LANES[lanes])}, %a.{a}, %b.{b}, %c"]
    parts = f"%a{dice.choice(PARTS)}, %b{dice.choice(PARTS)}"
    if m["opcode"] == "vmad":
        negated = [] if "po" in m else [f"%d, -{parts}, %c", f"%d, {parts}, -%c"]
        return ["%d, %a, %b, %c", f"%d, {parts}, %c", *negated]
    if "OP2" in m:
        return ["%d, %a, %b, %c", f"%d, {parts}, %c"]
    return ["%d, %a, %b", f"%d, {parts}", f"%d{dice.choice(PARTS[1:])}, {parts}, %c"]


def probe(spelling, operands):
    inputs = {name: ("b32", words) for name, words in WORDS.items() if f"%{name}" in operands}
    results = {"d": ("b32", Output(unwritten(THREADS, np.uint32)))}
    return Probe(f"{spelling} {operands.replace('%', '')}", f"{spelling} {operands};", inputs, results, threads=THREADS)
