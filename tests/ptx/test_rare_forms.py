"""What the conformance cases cannot show of old and rare PTX: refusals, traps, and Numba's calls."""

import numpy as np
import pytest
from support.ptx import ARCHS, HEADER, kernel, refusals, run

import ptxc

OLD = ".version 2.1\n.target sm_20\n"


def old(body, before=""):
    return kernel(body, before).replace(HEADER, OLD)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("P0104", old("ld.global.u32 %x, [%r0];")),
        ("P0104", old("cvta.to.global.u32 %r0, %r0;")),
        ("P0104", old("mov.u32 %r0, g;", ".global .u32 g;")),
        ("P0205", kernel("ld.global.u32 %x, [%r0];")),
        ("P0206", old("ld.const[2].u32 %x, [%r0];")),
        ("P0206", kernel("mov.u16 %h0, s;", ".shared .u32 s;")),
        ("P0206", kernel("ld.const.u32 %x, [%h0];")),
        ("P0305", old("mov.u64 %d0, c;", ".const[2] .u32 c[4];")),
        ("P0401", old("mov.u64 %d0, s;", ".global .samplerref s = {filter_mode = nearest, addr_mode_0 = wrap};")),
        ("P0101", HEADER + ".entry k(.param .u64 p)"),
        ("P0202", kernel("mad.f32 %f0, %f0, %f0, %f0;")),
        ("P0204", kernel("st.v2.u32 [%own], {%x, _};")),
        ("P0204", kernel("alloca.u64 %d0, 8, 3;")),
        ("P0303", kernel("call f;", ".func f(.param .b8 rest[], .param .b32 n) { ret; }")),
    ],
)
def test_refused(code, text):
    assert {found.code for found in refusals(text)} == {code}


def test_a_prototype_ends_where_the_next_item_starts():
    before = """.extern .func a
        .func (.reg .b32 r) b(.reg .b32 x)
        .file 1 "over two
        lines.cu"
        .extern .func c() .noreturn
        .const[0] .u32 five = 5;
        .func (.reg .b32 r) b(.reg .b32 x) { ld.const[0].u32 r, [five]; add.u32 r, r, x; }"""
    assert run(old("call (%x), b, (%x);", before), [1, 2]) == [6, 7]


def test_warp_sz_in_a_directive():
    text = kernel("").replace("data)", "data) .reqntid WARP_SZ, 2")
    assert ptxc.compile(text, arch="gfx1200").kernels["k"].required_block == (32, 2, 1)


def opencl(body):
    return kernel(body).replace("sm_90", "sm_90, texmode_independent")


def test_opencl_has_no_offsets_and_knows_its_groups():
    body = "".join(f"mov.b32 %r0, %envreg{number}; add.u32 %x, %x, %r0;" for number in range(9))
    assert run(opencl(body), [10]) == [13]
    assert refusals(opencl("mov.b32 %x, %envreg9;"))[0].unsupported


def test_a_breakpoint_traps():
    with pytest.raises(ptxc.DeviceError, match="trap"):
        run(kernel("setp.eq.u32 %p0, %t, 5; @%p0 brkpt;"))


@pytest.mark.parametrize("size", [65, 2**32 + 8])
def test_alloca_traps_when_the_stack_is_full(size):
    body = "alloca.u64 %d0, {}; st.volatile.local.u32 [%d0+60], %t; ld.local.u32 %x, [%d0+60];"
    assert run(kernel(body.format(64)), stack_size=64) == list(range(64))
    with pytest.raises(ptxc.DeviceError, match="trap"):
        run(kernel(body.format(size)), stack_size=64)


@pytest.mark.sweep
@pytest.mark.parametrize("arch", ARCHS)
def test_a_lock_made_of_wide_atomics(arch):
    """Lanes of one wave wait for each other, and an ordered store lets go."""
    body = """.reg .b128 %free, %held, %seen; mov.b64 %d0, 0; mov.b64 %d1, 1;
        mov.b128 %free, {%d0, %d0}; mov.b128 %held, {%d0, %d1};
        again: atom.acquire.cas.b128 %seen, [lock], %free, %held; mov.b128 {%d2, %d3}, %seen;
        setp.ne.u64 %p0, %d3, 0; @%p0 bra again;
        ld.u32 %x, [count]; add.u32 %r0, %x, 1; st.u32 [count], %r0; st.release.gpu.b128 [lock], %free;"""
    text = kernel(body, ".global .b128 lock; .global .u32 count;")
    assert sorted(run(text, range(36), arch)) == list(range(36))


def test_wide_atomics_warn_of_the_host():
    code = ptxc.compile(kernel(".reg .b128 %q; atom.sys.exch.b128 %q, [%base], %q;"), arch="gfx1200")
    assert [found.code for found in code.diagnostics] == ["P0409"]


def test_numbas_half_precision_calls():
    calls = {
        "_ZN6__halfC1Ej_nbst": "%d0, %d0, %own",  # h = __half(x)
        "_ZplRK6__halfS1__nbst": "%d1, %d0, %d0",  # g = h + h
        "_ZL6__hfma6__halfS_S__nbst": "%d1, %d1, %d0, %d0",  # g = g * h + h
        "_ZdvRK6__halfS1__nbst": "%d1, %d1, %d0",  # g = g / h
        "_ZN13__nv_bfloat16C1E6__half_nbst": "%d0, %d0, %d1",
        "____nv_bfloat16__ZNK13__nv_bfloat16cvjEv_1": "%own, %d0",
    }
    before = "".join(
        f".extern .func (.param .b32 r) {name}({', '.join(f'.param .b64 p{i}' for i in range(given.count('%')))});\n"
        for name, given in calls.items()
    )
    before += ".extern .func (.param .b32 r) __numba_wrapper_hsqrt(.param .b64 p0, .param .b32 p1);"
    body = ".local .u16 h, g; cvta.local.u64 %d0, h; cvta.local.u64 %d1, g;"
    body += "".join(f"call (%r0), {name}, ({given});" for name, given in calls.items())
    body += f"call (%r0), __numba_wrapper_hsqrt, (%d0, {np.float16(100).view(np.uint16)});"
    body += "ld.u16 %h0, [%d0]; cvt.rni.u32.f16 %r1, %h0; ld.u32 %x, [%own]; add.u32 %x, %x, %r1; add.u32 %x, %x, %r0;"
    assert run(kernel(body, before), [1, 2, 5]) == [13, 15, 21]
