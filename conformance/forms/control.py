"""Branches, guards, calls, and the ways in which a thread ends."""

import numpy as np

from ptxc import Output
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 160
A = Dice("control").array(THREADS, np.uint32)
FUNCTIONS = """
.func (.reg .b32 result) twice(.reg .b32 x) { shl.b32 result, x, 1; ret.uni; }
.func (.reg .b32 result) flipped(.reg .b32 x) { not.b32 result, x; ret; }
.func (.reg .b32 result) halved_if_even(.reg .b32 x)
{
    .reg .pred odd; .reg .b32 bit;
    mov.b32 result, x; and.b32 bit, x, 1; setp.ne.u32 odd, bit, 0;
    @odd ret;
    shr.u32 result, x, 1;
    ret;
}
.func (.param .b32 result) fibonacci(.param .b32 given)
{
    .reg .pred small; .reg .b32 n, first, second;
    ld.param.b32 n, [given]; setp.lt.u32 small, n, 2;
    @small bra done;
    { .param .b32 in; .param .b32 out; sub.u32 n, n, 1; st.param.b32 [in], n;
      call (out), fibonacci, (in); ld.param.b32 first, [out]; }
    { .param .b32 in; .param .b32 out; sub.u32 n, n, 1; st.param.b32 [in], n;
      call (out), fibonacci, (in); ld.param.b32 second, [out]; }
    add.u32 n, first, second;
done:
    st.param.b32 [result], n;
    ret;
}
.func leave_if_odd(.reg .b32 x)
{
    .reg .pred odd; .reg .b32 bit;
    and.b32 bit, x, 1; setp.ne.u32 odd, bit, 0;
    @odd exit;
    ret;
}
"""
TABLE = """
    targets: .branchtargets zero, one, two, one;
    {} %n, targets;
    zero: add.u32 %d, %a, 5; bra done;
    one: not.b32 %d, %a; bra done;
    two: mov.b32 %d, 7;
    done:
"""
ODD = "and.b32 %n, %a, 1; setp.ne.u32 %p, %n, 0;"
UNWRITTEN = unwritten(THREADS, np.uint32)


def cases():
    yield from pack("control", branches(), size=1)
    yield from pack("control", calls_and_exits(), size=1)
    idle = (
        "nanosleep.u32 20",
        "pmevent 1",
        "pmevent.mask 3",
        "griddepcontrol.launch_dependents",
        "griddepcontrol.wait",
    )
    yield from pack("control", [probe(text.split()[0], f"{text}; mov.b32 %d, %a;", A) for text in idle])


def probe(name, code, reference, declarations=""):
    code = f".reg .b32 %n; .reg .pred %p;\n{code}"
    results = {"d": ("b32", Output(UNWRITTEN, reference=reference))}
    return Probe(name, code, {"a": ("b32", A)}, results, declarations=declarations, threads=THREADS)


def branches():
    yield probe("bra", f"{ODD} mov.b32 %d, %a; @!%p bra done; not.b32 %d, %a; done:", np.where(A % 2, ~A, A))
    yield probe("bra.uni", "mov.b32 %d, %a; bra.uni done; mov.b32 %d, 0; done:", A)
    yield probe(
        "@p", f"{ODD} mov.b32 %d, 9; @%p add.u32 %d, %a, 1; @!%p sub.u32 %d, %d, %a;", np.where(A % 2, A + 1, 9 - A)
    )
    counting = "mov.b32 %d, 0; mov.b32 %n, %a; again: shr.u32 %n, %n, 1; add.u32 %d, %d, 1; setp.gt.u32 %p, %n, %t;"
    steps = [next(n for n in range(1, 33) if int(a) >> n <= t) for t, a in enumerate(A)]
    yield probe("bra (loop)", f"{counting} @%p bra again;", steps)
    two_entries = f"""{ODD} mov.b32 %d, 0; and.b32 %n, %a, 7; @%p bra second;
        first: add.u32 %d, %d, 1;
        second: add.u32 %d, %d, 100; sub.s32 %n, %n, 1; setp.ge.s32 %p, %n, 0; @%p bra first;"""
    yield probe("bra (irreducible)", two_entries, (A % 8 + 1) * 101 - A % 2)
    by_table = np.choose(A % 4, [A + 5, ~A, 7, ~A])
    yield probe("brx.idx", "and.b32 %n, %a, 3;" + TABLE.format("brx.idx"), by_table)
    by_warp = np.choose(np.arange(THREADS) // 32 % 4, [A + 5, ~A, 7, ~A])
    yield probe("brx.idx.uni", "bfe.u32 %n, %t, 5, 2;" + TABLE.format("brx.idx.uni"), by_warp)
    yield probe("trap (not taken)", f"setp.gt.u32 %p, %t, {THREADS}; @%p trap; mov.b32 %d, %a;", A)
    yield probe("brkpt (not taken)", f"setp.gt.u32 %p, %t, {THREADS}; @%p brkpt; mov.b32 %d, %a;", A)


def calls_and_exits():
    yield probe("call.uni", "call.uni (%d), twice, (%a);", 2 * A, FUNCTIONS)
    yield probe("call (early ret)", "call (%d), halved_if_even, (%a);", np.where(A % 2, A, A // 2), FUNCTIONS)
    yield probe(
        "call (guarded)", f"{ODD} mov.b32 %d, 3; @%p call (%d), flipped, (%a);", np.where(A % 2, ~A, 3), FUNCTIONS
    )
    chosen = f".reg .b64 %f, %g; {ODD} mov.u64 %f, twice; mov.u64 %g, flipped; selp.b64 %f, %f, %g, %p;"
    for name, known in (
        ("prototype", ".callprototype (.reg .b32 _) _ (.reg .b32 _)"),
        ("list", ".calltargets twice, flipped"),
    ):
        code = f"{chosen}\nknown: {known};\ncall (%d), %f, (%a), known;"
        yield probe(f"call (indirect, {name})", code, np.where(A % 2, 2 * A, ~A), FUNCTIONS)
    recursive = """.param .b32 in; .param .b32 out; and.b32 %n, %a, 7; st.param.b32 [in], %n;
        call (out), fibonacci, (in); ld.param.b32 %d, [out];"""
    yield probe("call (recursive)", recursive, np.array([0, 1, 1, 2, 3, 5, 8, 13])[A % 8], FUNCTIONS)
    survivors = np.where(A % 2, UNWRITTEN, A)
    yield probe("exit", f"{ODD} @%p exit; mov.b32 %d, %a;", survivors)
    yield probe("ret", f"{ODD} @%p ret; mov.b32 %d, %a;", survivors)
    yield probe("exit (in a function)", "call leave_if_odd, (%a); mov.b32 %d, %a;", survivors, FUNCTIONS)
