"""Operands that compilers seldom write: an array indexed by a register, `_` in a list, `WARP_SZ` and `%envreg`."""

import numpy as np

from ptxc import Output
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 64
T = np.arange(THREADS, dtype=np.uint32)
A = Dice("operands").array(THREADS, np.uint32)
SQUARES = ", ".join(map(str, T * T))
TABLES = f".global .align 16 .u32 in_global[] = {{{SQUARES}}};\n.const .u32 in_const[] = {{{SQUARES}}};"


def cases():
    yield from pack("operands", [*elements(), *sinks(), *constants()])
    yield from pack("operands", [masked_store("v8.b32", np.uint32), masked_store("v4.b64", np.uint64)])
    # Not 1 and 2 together, which are the address of `grid.sync()`'s workspace.
    for numbers in ([1], [0, *range(2, 32)]):
        yield from pack("operands", map(environment, numbers), size=32)


def probe(name, code, reference, declarations=""):
    results = {"d": ("b32", Output(unwritten(THREADS, np.uint32), reference=reference))}
    return Probe(name, code, {"a": ("b32", A)}, results, declarations=declarations, threads=THREADS)


def environment(number):
    """NVIDIA's driver leaves values of its own in three of them."""
    code = f"mov.b32 %d, %envreg{number};"
    return probe(f"%envreg{number}", code + " sub.u32 %d, %d, %d;" * (number in (0, 6, 10)), 0)


def elements():
    for space in ("global", "const"):
        yield probe(f"ld.{space} a[r]", f"ld.{space}.u32 %d, in_{space}[%t];", T * T, TABLES)
    for type in ("s16", "u16", "s32", "u32", "b32", "s64", "u64"):
        code = f""".reg .{type} %i; .reg .s32 %n; sub.s32 %n, %t, 40; cvt.s{type[1:]}.s32 %i, %n;
            ld.global.u32 %d, in_global[%i+40];"""
        yield probe(f"a[r+40] (.{type}, negative)", code, T * T, TABLES)
    yield probe("ld a[r] (generic)", "ld.u32 %d, in_global[%t];", T * T, TABLES)
    yield probe("a[%laneid]", "ld.global.u32 %d, in_global[%laneid+1];", (T % 32 + 1) ** 2, TABLES)
    yield probe("mov a[r]", ".reg .b64 %at; mov.u64 %at, in_const[%t]; ld.const.u32 %d, [%at];", T * T, TABLES)
    mirrored = f""".shared .v2 .u32 pairs[{THREADS}]; .reg .b32 %i; shl.b32 %i, %t, 1;
        st.shared.v2.u32 pairs[%i], {{%a, %t}}; bar.sync 0; xor.b32 %i, %i, 126; ld.shared.u32 %d, pairs[%i];"""
    yield probe("a[r] (vectors, indexed by scalar)", mirrored, A[::-1])
    halves = """.local .align 4 .u16 halves[2]; .reg .b32 %i;
        st.local.u32 [halves], %a; and.b32 %i, %t, 1; ld.local.u16 %d, halves[%i];"""
    yield probe("a[r] (local)", halves, A >> 16 * (T % 2) & 0xFFFF)


def sinks():
    yield probe("ld {_, d}", "ld.global.v4.u32 {_, _, %d, _}, [in_global+16];", 36, TABLES)
    yield probe("mov {_, d}", "mov.v2.u32 {_, %d}, {%t, %a};", A)


def constants():
    code = """.reg .b32 %w<WARP_SZ>; .shared .align WARP_SZ .u32 row[WARP_SZ];
        ld.global.u32 %w31, [in_global+WARP_SZ]; mad.lo.u32 %d, %t, WARP_SZ, %w31; add.u32 %d, %d, -WARP_SZ / 2;"""
    yield probe("WARP_SZ (anywhere)", code, 32 * T + 48, TABLES)


def masked_store(spelling, dtype):
    count = 32 // np.dtype(dtype).itemsize
    start, value = Dice("masked").array((THREADS, count), dtype), Dice("value").array(THREADS, dtype)
    is_written = np.arange(count) % 3 == 0
    listed = ", ".join("%a" if written else "_" for written in is_written)
    code = f".reg .b64 %at; mad.wide.u32 %at, %t, 32, %m; st.global.{spelling} [%at], {{{listed}}};"
    memory = {"m": Output(start, reference=np.where(is_written, value[:, None], start))}
    inputs = {"a": (spelling[3:], value)}
    return Probe(f"st.{spelling} (with _)", code, inputs, memory=memory, threads=THREADS, target="sm_100")
