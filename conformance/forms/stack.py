"""Memory that a thread takes as it runs: `alloca`, the stack instructions, and a variadic function's arguments."""

import numpy as np

from ptxc import Output
from ptxc.conformance.operands import Dice
from ptxc.conformance.probes import Probe, pack, unwritten

THREADS = 96
A = Dice("stack").array(THREADS, np.uint32)
T = np.arange(THREADS, dtype=np.uint32)
FUNCTIONS = """
.func (.param .b32 result) nested(.param .b32 given)
{
    .reg .pred last; .reg .b32 n, inner, own; .reg .b64 size, at;
    ld.param.b32 n, [given]; mad.wide.u32 size, n, 4, 4;
    alloca.u64 at, size; mad.wide.u32 at, n, 4, at; st.local.u32 [at], n;
    mov.b32 inner, 0; setp.eq.u32 last, n, 0;
    @last bra done;
    { .param .b32 in; .param .b32 out; sub.u32 n, n, 1; st.param.b32 [in], n;
      call (out), nested, (in); ld.param.b32 inner, [out]; }
done:
    ld.local.u32 own, [at]; mad.lo.u32 own, inner, 10, own; st.param.b32 [result], own;
    ret;
}
.func (.param .b32 result) plain(.param .b32 given) { st.param.b32 [result], 77; ret; }
"""
VARIADIC = """
.func (.param .b32 result) total(.param .b32 count, .param .align 8 .b8 rest[])
{
    .reg .pred none; .reg .b32 left, sum, word; .reg .b64 at;
    ld.param.b32 left, [count]; mov.b32 sum, 5; mov.b64 at, rest;
again:
    setp.eq.u32 none, left, 0; @none bra done;
    ld.local.u32 word, [at]; add.u32 sum, sum, word; add.u64 at, at, 4; sub.u32 left, left, 1;
    bra again;
done:
    st.param.b32 [result], sum;
    ret;
}
.func (.param .b32 result) second(.param .b32 count, .param .align 8 .b8 rest[])
{ .reg .b32 word; ld.param.b32 word, [rest+4]; st.param.b32 [result], word; ret; }
"""
ODD = "and.b32 %n, %t, 1; setp.ne.u32 %p, %n, 0;"


def cases():
    yield from pack("stack", [*allocations("u64"), *allocations("u32"), *calls(), *variadic_calls()], size=1)


def probe(name, code, reference, declarations=""):
    code = f".reg .b32 %n, %w; .reg .pred %p; .reg .b64 %f, %g;\n{code}"
    results = {"d": ("b32", Output(unwritten(THREADS, np.uint32), reference=reference))}
    return Probe(name, code, {"a": ("b32", A)}, results, declarations=declarations, threads=THREADS)


def allocations(type):
    sized = f""".reg .{type} %size, %first, %second, %saved;
        and.b32 %n, %t, 7; mad.lo.u32 %n, %n, 4, 4; cvt.{type}.u32 %size, %n;"""
    two = f"""{sized} alloca.{type} %first, %size; alloca.{type} %second, %size, 64;
        cvt.u32.{type} %n, %second; and.b32 %n, %n, 63;
        add.{type} %first, %first, %size; st.local.u32 [%first+-4], %a; st.local.u32 [%second], %t;
        ld.local.u32 %d, [%first+-4]; ld.local.u32 %w, [%second]; add.u32 %d, %d, %w; add.u32 %d, %d, %n;"""
    yield probe(f"alloca.{type}", two, A + T)
    freed = f"""{sized} alloca.{type} %first, 4; st.local.u32 [%first], %a; mov.b32 %d, 0; add.u32 %n, %t, 600;
        again: stacksave.{type} %saved; alloca.{type} %second, %size, 16; st.local.u32 [%second], 3;
        ld.local.u32 %w, [%second]; add.u32 %d, %d, %w; stackrestore.{type} %saved;
        sub.u32 %n, %n, 1; setp.ne.u32 %p, %n, 0; @%p bra again;
        ld.local.u32 %w, [%first]; add.u32 %d, %d, %w;"""
    yield probe(f"stackrestore.{type}", freed, A + 3 * (T + 600))
    guarded = f"""{sized} {ODD} selp.{type} %size, %size, 1000000, %p; mov.b32 %d, 1;
        @%p alloca.{type} %first, %size; @%p st.local.u32 [%first], %a; @%p ld.local.u32 %d, [%first];"""
    yield probe(f"alloca.{type} (guarded)", guarded, np.where(T % 2, A, 1))


def calls():
    call = (
        "{{ .param .b32 in; .param .b32 out; and.b32 %n, %a, 3; st.param.b32 [in], %n; {}; ld.param.b32 %d, [out]; }}"
    )
    digits = np.array([0, 1, 12, 123])[A % 4]
    repeated = f"""mov.b32 %w, 400; again: {call.format("call (out), nested, (in)")}
        sub.u32 %w, %w, 1; setp.ne.u32 %p, %w, 0; @%p bra again;"""
    yield probe("alloca (freed by ret)", repeated, digits, FUNCTIONS)
    chosen = f"""{ODD} mov.u64 %f, nested; mov.u64 %g, plain; selp.b64 %f, %f, %g, %p;
        known: .callprototype (.param .b32 _) _ (.param .b32 _); {call.format("call (out), %f, (in), known")}"""
    yield probe("alloca (indirect call)", chosen, np.where(T % 2, digits, 77), FUNCTIONS)


def variadic_calls():
    call = """{{ .param .b32 count; .param .align 8 .b8 rest[12]; .param .b32 out; and.b32 %n, %t, 3;
        st.param.b32 [count], %n; st.param.b32 [rest], 100; st.param.b32 [rest+4], %a; st.param.b32 [rest+8], 20;
        {}; ld.param.b32 %d, [out]; }}"""
    totals = np.choose(T % 4, [5, 105, A + 105, A + 125])
    yield probe("call (variadic)", call.format("call (out), total, (count, rest)"), totals, VARIADIC)
    none = ".param .b32 out; call (out), total, (0); ld.param.b32 %d, [out];"
    yield probe("call (variadic, with no more)", none, 5, VARIADIC)
    chosen = f"""{ODD} mov.u64 %f, total; mov.u64 %g, second; selp.b64 %f, %f, %g, %p;
        known: .callprototype (.param .b32 _) _ (.param .b32 _, .param .align 8 .b8 _[]);
        {call.format("call (out), %f, (count, rest), known")}"""
    yield probe("call (variadic, indirect)", chosen, np.where(T % 2, totals, A), VARIADIC)
