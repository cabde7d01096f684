"""Sequences that a code generator merges into fewer instructions, and can get wrong where each alone is right."""

import numpy as np

from ptxc import Output
from ptxc.conformance.operands import tuples
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 256
UPPER_WORDS = """.reg .b32 %low, %high, %other; mov.b64 {%low, %high}, %a; cvt.u32.u64 %other, %b;
    OP.u32 %high, %high, %other; mov.b64 %x, {%low, %high};"""


def cases():
    for bits in (32, 64):
        for opcode in ("add", "sub"):
            probes = [probe for one in producers(bits).items() for probe in carries_after(bits, *one, opcode)]
            yield from pack("carry", probes, size=6)


def producers(bits):
    """Ways to make `%x` from `%a` and `%b` whose last step, in 32-bit words, adds or subtracts."""
    found = {
        "sum": (f"add.u{bits} %x, %a, %b;", lambda a, b: a + b),
        "difference": (f"sub.u{bits} %x, %a, %b;", lambda a, b: a - b),
    }
    if bits == 64:
        found["product"] = "mul.lo.u64 %x, %a, %b;", lambda a, b: a * b
        found["sum of upper words"] = UPPER_WORDS.replace("OP", "add"), lambda a, b: a + (b << 32)
        found["difference of upper words"] = UPPER_WORDS.replace("OP", "sub"), lambda a, b: a - (b << 32)
    return found


def carries_after(bits, name, producer, opcode):
    """The carry out of `%x` plus or minus something small must not include the carry that making `%x` dropped."""
    statement, produce = producer
    a, b, c = tuples([f"u{bits}", f"u{bits}", "u32"], THREADS)
    xs, sign = [produce(*pair) % 2**bits for pair in zip(a, b, strict=True)], 1 if opcode == "add" else -1
    flag = f"cvt.u32.u{bits} %after, %a; {opcode}.cc.u32 %after, %after, %c;"
    flags = [(x % 2**32 + sign * y) >> 32 != 0 for x, y in zip(a, c, strict=True)]
    read_flag = "addc.u32 %carry, 0, 0;" if opcode == "add" else "subc.u32 %carry, 0, 0; neg.s32 %carry, %carry;"
    wraps = "lt" if opcode == "add" else "gt"
    compare = f"set.{wraps}.u32.u{bits} %carry, %d, %x; neg.s32 %carry, %carry;"
    widened = f".reg .b{bits} %y; cvt.u{bits}.u32 %y, %c;"
    flag_by_comparison = f""".reg .b32 %before; .reg .pred %wraps; .reg .b{bits} %y;
        cvt.u32.u{bits} %before, %a; {opcode}.u32 %after, %before, %c; setp.{wraps}.u32 %wraps, %after, %before;
        selp.b{bits} %y, 1, 0, %wraps;"""
    consumers = {
        "flag alone": (f"{flag} {opcode}c.cc.u{bits} %d, %x, 0; {read_flag}", flags),
        "constant": (f"{opcode}.cc.u{bits} %d, %x, 129; {read_flag}", [129] * THREADS),
        "word": (f"{widened} {opcode}.cc.u{bits} %d, %x, %y; {read_flag}", c),
        "constant, compared": (f"{opcode}.u{bits} %d, %x, 129; {compare}", [129] * THREADS),
        "flag, compared": (f"{flag_by_comparison} {opcode}.u{bits} %d, %x, %y; {compare}", flags),
        "word, compared": (f"{widened} {opcode}.u{bits} %d, %x, %y; {compare}", c),
    }
    dtype = np.dtype(f"u{bits // 8}")
    inputs = {"a": (f"b{bits}", np.array(a, dtype)), "b": (f"b{bits}", np.array(b, dtype)), "c": ("b32", np.uint32(c))}
    for label, (code, amounts) in consumers.items():
        exact = [x + sign * amount for x, amount in zip(xs, amounts, strict=True)]
        results = {
            "d": (
                f"b{bits}",
                Output(unwritten(THREADS, dtype), reference=np.array([x % 2**bits for x in exact], dtype)),
            ),
            "carry": ("b32", Output(unwritten(THREADS, np.uint32), reference=[x >> bits != 0 for x in exact])),
        }
        if label.startswith("flag"):  # a sum that nothing reads would be folded away, and its carry with it
            after = [(x + sign * y) % 2**32 for x, y in zip(a, c, strict=True)]
            results["after"] = "b32", Output(unwritten(THREADS, np.uint32), reference=after)
        code = f".reg .b{bits} %x; {statement}\n{code}"
        yield Probe(f"{opcode}.u{bits} carry after a {name} ({label})", code, inputs, results)
