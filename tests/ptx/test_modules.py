"""Functions, control flow, scopes and variables, run in the simulator against plain Python."""

import struct

import numpy as np
import pytest
from support.ptx import ARCHS, HEADER, kernel, launch, run

import ptxc

T = range(64)
pytestmark = pytest.mark.parametrize("arch", ARCHS)

FIBONACCI = """
.func (.reg .b32 result) fibonacci(.reg .b32 n) {
    .reg .pred p; .reg .b32 a, b;
    mov.b32 result, n; setp.lt.u32 p, n, 2; @p ret;
    sub.u32 a, n, 1; call (a), fibonacci, (a);
    sub.u32 b, n, 2; call (b), fibonacci, (b);
    add.u32 result, a, b; ret;
}"""
DOUBLE_AND_NEGATE = """
.func (.param .b32 out) twice(.param .b32 in) {
    .reg .b32 v; ld.param.b32 v, [in]; shl.b32 v, v, 1; st.param.b32 [out], v; }
.func (.param .b32 out) negate(.param .b32 in) {
    .reg .b32 v; ld.param.b32 v, [in]; neg.s32 v, v; st.param.b32 [out], v; }
"""
CALL_THROUGH_D0 = """{ .param .b32 in; .param .b32 out; st.param.b32 [in], %x;
    shape: .callprototype (.param .b32 _) _ (.param .b32 _);
    call (out), %d0, (in), shape; ld.param.b32 %x, [out]; }"""


def test_recursion(arch):
    text = kernel("rem.u32 %x, %x, 8; call (%x), fibonacci, (%x);", FIBONACCI)
    assert run(text, arch=arch) == [0, 1, 1, 2, 3, 5, 8, 13] * 8


def test_a_recursive_kernel_reserves_its_stack(arch):
    text = kernel("call (%x), fibonacci, (%x);", FIBONACCI)
    small, large = (ptxc.compile(text, arch=arch, stack_size=size).kernels["k"] for size in (1024, 20480))
    assert small.dynamic_stack and small.scratch_bytes >= 1024
    assert large.scratch_bytes - small.scratch_bytes == 20480 - 1024


def test_deep_recursion_fits_the_default_stack(arch):
    depth = """.func (.reg .b32 result) depth(.reg .b32 n) {
        .reg .pred p; .reg .b32 a; mov.b32 result, 1; setp.eq.u32 p, n, 0; @p ret;
        sub.u32 a, n, 1; call (a), depth, (a); mad.lo.u32 result, a, a, n; }"""
    expected = [1]
    for n in range(1, 200):
        expected.append((expected[-1] ** 2 + n) % 2**32)
    assert run(kernel("call (%x), depth, (%x);", depth), [199, 3], arch) == [expected[199], expected[3]]


def test_indirect_calls_through_a_table(arch):
    before = DOUBLE_AND_NEGATE + ".global .u64 table[2] = {twice, negate};"
    body = "and.b32 %r0, %t, 1; mov.u64 %d0, table; mad.wide.u32 %d0, %r0, 8, %d0; ld.global.u64 %d0, [%d0];"
    assert run(kernel(body + CALL_THROUGH_D0, before), arch=arch) == [-t % 2**32 if t & 1 else 2 * t for t in T]


def test_a_call_to_a_variable_that_no_thread_makes(arch):
    body = "setp.lt.u32 %p0, %x, 99; @%p0 bra SKIP; mov.u64 %d0, table;" + CALL_THROUGH_D0 + "SKIP:"
    assert run(kernel(body, ".global .u64 table;"), arch=arch) == list(T)


def test_aggregates_pass_by_value(arch):
    swap = """.func (.param .align 8 .b8 out[20]) swap(.param .align 8 .b8 in[20], .param .b8 step) {
        .reg .b64 a; .reg .b32 b, c; .reg .b16 d;
        ld.param.b64 a, [in+8]; ld.param.b32 b, [in+16]; ld.param.u8 c, [step]; ld.param.u8 d, [in+1];
        add.u32 b, b, c; st.param.b64 [out], a; st.param.b32 [out+16], b; st.param.b8 [out+11], d; }"""
    body = """{ .param .align 8 .b8 in[20]; .param .align 8 .b8 out[20]; .param .b8 step;
        cvt.u64.u32 %d0, %t; st.param.b64 [in+8], %d0; st.param.b32 [in+16], 100; st.param.b8 [in+1], 7;
        st.param.b8 [step], 200; call.uni (out), swap, (in, step);
        ld.param.b32 %x, [out]; ld.param.b32 %r0, [out+16]; ld.param.u8 %r1, [out+11]; }
        add.u32 %x, %x, %r0; mad.lo.u32 %x, %r1, 1000, %x;"""
    assert run(kernel(body, swap), arch=arch) == [t + 7300 for t in T]


@pytest.mark.parametrize("indirect", [False, True])
def test_exit_inside_a_function_ends_only_its_thread(arch, indirect):
    before = """
    .func inner(.reg .b32 n) { .reg .pred p; and.b32 n, n, 3; setp.eq.u32 p, n, 1; @p exit; }
    .func (.param .b32 out) outer(.param .b32 in) {
        .reg .b32 v; ld.param.b32 v, [in]; call inner, (v); add.u32 v, v, 100; st.param.b32 [out], v; }
    .global .u64 target = outer;"""
    body = "ld.global.u64 %d0, [target];" + CALL_THROUGH_D0
    body = body if indirect else body.replace("%d0, (in), shape", "outer, (in)")
    assert run(kernel(body + "bar.sync 0;", before), arch=arch) == [t if t % 4 == 1 else t + 100 for t in T]


def test_brx_idx(arch):
    body = """rem.u32 %r0, %t, 3; targets: .branchtargets A, B, A; brx.idx %r0, targets;
        A: add.u32 %x, %x, 1000; B: add.u32 %x, %x, 100;"""
    assert run(kernel(body), arch=arch) == [t + (100 if t % 3 == 1 else 1100) for t in T]


def test_a_loop_with_two_entries(arch):
    body = """mov.u32 %r0, 0; and.b32 %r1, %t, 1; setp.eq.u32 %p0, %r1, 1; @%p0 bra SECOND;
        FIRST: add.u32 %r0, %r0, 3;
        SECOND: add.u32 %r0, %r0, 4; setp.lt.u32 %p0, %r0, %t; @%p0 bra FIRST; mov.u32 %x, %r0;"""
    assert run(kernel(body), arch=arch) == [next(n for n in range(4 if t & 1 else 7, 99, 7) if n >= t) for t in T]


def test_code_after_trap_and_a_trap_that_is_taken(arch):
    text = kernel("setp.eq.u32 %p0, %x, 99; @!%p0 bra FINE; trap; add.u32 %x, %x, 5; FINE: add.u32 %x, %x, 1;")
    assert run(text, [1, 2], arch) == [2, 3]
    with pytest.raises(ptxc.DeviceError, match="trap"):
        run(text, [1, 99], arch)


def test_scopes_hide_registers_and_labels(arch):
    body = """mov.u32 %r0, 1;
        { .reg .b32 %r0; mov.u32 %r0, 20; bra L; add.u32 %x, %x, 9;
          L: { .reg .b32 %r<2>; mov.u32 %r0, 7; } add.u32 %x, %x, %r0; }
        { bra L; add.u32 %x, %x, 9; L: add.u32 %x, %x, %r0; }"""
    assert run(kernel(body), arch=arch) == [t + 21 for t in T]


def test_an_unwritten_register_is_no_poison(arch):
    body = "setp.eq.u32 %p0, %r5, %r5; @%p0 add.u32 %x, %x, 1; sub.u32 %r0, %r6, %r6; add.u32 %x, %x, %r0;"
    assert run(kernel(body), arch=arch) == [t + 1 for t in T]


def test_initialisers_hold_addresses(arch):
    address_bytes = ", ".join(f"{0xFF << 8 * byte:#x}(generic(numbers)+4)" for byte in range(8))
    before = """.const .u32 numbers[2][3] = {{1, 2}, {30, 40, 50}};
        .global .u64 generic_address = generic(numbers) + 12;"""
    before += f".global .align 8 .u8 packed[9] = {{{address_bytes}, 9}};"
    body = """ld.global.u64 %d0, [generic_address]; ld.u32 %r0, [%d0+4];
        ld.global.u64 %d0, [packed]; ld.u32 %r1, [%d0];
        ld.const.u32 %r2, [numbers+8]; ld.global.u8 %r3, [packed+8];
        add.u32 %x, %r0, %r1; add.u32 %x, %x, %r2; mad.lo.u32 %x, %r3, 100, %x;"""
    assert run(kernel(body, before), [0], arch) == [942]


def test_the_host_writes_constants(arch):
    code = ptxc.compile(kernel("ld.const.u32 %x, [weight];", ".const .u32 weight = 5;"), arch=arch)
    device = ptxc.open_device(f"sim:{arch}")
    module, data = device.load(code), device.to_device(np.zeros(1, np.uint32))
    module.variable("weight").write(np.array([77], np.uint32))
    module.kernel("k").launch(1, 1, [data])
    assert data.numpy()[0] == 77


def test_braces_mix_literals_and_split_loads(arch):
    body = """.local .align 16 .b32 slot[4]; st.local.v4.b32 [slot], {%t, 0x00050003, 0, %t};
        ld.local.b32 {%h0, %h1}, [slot+4]; ld.local.v2.b32 {_, %r0}, [slot+8];
        mov.b64 %d0, {%h1, %h0, 0, 1}; mov.b64 {%r1, %r2}, %d0; add.u32 %x, %r0, %r1; add.u32 %x, %x, %r2;"""
    assert run(kernel(body), arch=arch) == [t + 0x00040005 for t in T]


def test_a_generic_pointer_reaches_every_space(arch):
    before = """.shared .b32 in_shared[64]; .const .b32 in_const = 3000;
        .func (.reg .b32 v) read(.reg .b64 address) { ld.u32 v, [address]; }"""
    body = """.local .b32 in_local; add.u32 %r0, %t, 1000; st.local.b32 [in_local], %r0;
        mov.u64 %d1, in_shared; mad.wide.u32 %d1, %t, 4, %d1; add.u32 %r0, %t, 2000; st.shared.b32 [%d1], %r0;
        cvta.local.u64 %d0, in_local; cvta.shared.u64 %d1, %d1; cvta.const.u64 %d2, in_const;
        and.b32 %r1, %t, 3; setp.eq.u32 %p0, %r1, 1; @%p0 mov.b64 %d0, %d1;
        setp.eq.u32 %p0, %r1, 2; @%p0 mov.b64 %d0, %d2; setp.eq.u32 %p0, %r1, 3; @%p0 mov.b64 %d0, %own;
        call (%x), read, (%d0);"""
    assert run(kernel(body, before), arch=arch) == [(t + 1000, t + 2000, 3000, t)[t % 4] for t in T]


def test_an_address_made_from_another_objects_address(arch):
    body = """.local .b32 a[4]; .local .b32 b[4]; st.local.b32 [a], 1; st.local.b32 [b], 2;
        mov.u64 %d0, a; mov.u64 %d1, b; sub.u64 %d2, %d1, %d0; add.u64 %d0, %d0, %d2;
        st.local.b32 [%d0], %t; ld.local.b32 %x, [b]; add.u32 %x, %x, 1;"""
    assert run(kernel(body), arch=arch) == [t + 1 for t in T]


def test_dynamic_shared_arrays_are_one(arch):
    before = ".extern .shared .align 4 .b8 one[]; .extern .shared .align 16 .b8 other[]; .shared .b8 fixed[3];"
    body = """st.volatile.shared.u8 [fixed], 1; st.shared.u32 [one+8], 5; st.shared.u32 [other+8], 6;
        ld.shared.u32 %x, [one+8]; mov.u32 %r0, %dynamic_smem_size; add.u32 %x, %x, %r0;"""
    device = ptxc.open_device(f"sim:{arch}")
    data = device.to_device(np.zeros(1, np.uint32))
    device.load(ptxc.compile(kernel(body, before), arch=arch)).kernel("k").launch(1, 1, [data], shared_bytes=100)
    assert data.numpy()[0] == 106


def test_parameters_keep_their_ptx_layout(arch):
    text = f"""{HEADER}.entry k(.param .u8 a, .param .align 16 .b8 b[18], .param .u16 c,
        .param .f64 d, .param .u64 out) {{
        .reg .b64 p, q; .reg .b32 v<4>; .reg .f64 f; ld.param.u64 p, [out]; ld.param.u8 v0, [a];
        mov.u32 v1, %tid.x; mov.b64 q, b; mad.wide.u32 q, v1, 1, q; ld.param.u8 v1, [q+17];
        ld.param.u16 v2, [c]; ld.param.f64 f, [d]; cvt.rzi.u32.f64 v3, f; st.v4.u32 [p], {{v0, v1, v2, v3}}; }}"""
    code = ptxc.compile(text, arch=arch)
    assert [parameter.offset for parameter in code.kernels["k"].parameters] == [0, 16, 34, 40, 48]
    device = ptxc.open_device(f"sim:{arch}")
    out = device.to_device(np.zeros(4, np.uint32))
    device.load(code).kernel("k").launch(1, 1, [200, struct.pack("17xB", 9), 60000, 4.5, out])
    assert out.numpy().tolist() == [200, 9, 60000, 4]


def test_files_link_and_keep_their_private_names(arch, tmp_path):
    private = ".global .u32 amount = {};\n"
    (tmp_path / "a.ptx").write_text(
        kernel(
            "call (%x), add, (%x); ld.global.u32 %r0, [amount]; add.u32 %x, %x, %r0;",
            private.format(100) + ".extern .func (.reg .b32 r) add(.reg .b32 n);",
        )
    )
    (tmp_path / "b.ptx").write_text(
        HEADER
        + private.format(2000)
        + ".visible .func (.reg .b32 r) add(.reg .b32 n) { ld.global.u32 r, [amount]; add.u32 r, r, n; }"
    )
    assert launch(ptxc.compile_file([tmp_path / "a.ptx", tmp_path / "b.ptx"], arch=arch)) == [t + 2100 for t in T]


def test_names_that_mean_something_to_llvm(arch):
    before = """.func (.reg .b32 r) sqrtf(.reg .b32 n) { add.u32 r, n, 1; }
        .func (.reg .b32 r) memcpy(.reg .b32 n) { add.u32 r, n, 2; } .global .u32 $llvm = 4;"""
    body = "call (%x), sqrtf, (%x); call (%x), memcpy, (%x); ld.global.u32 %r0, [$llvm]; add.u32 %x, %x, %r0;"
    assert run(kernel(body, before), arch=arch) == [t + 7 for t in T]


@pytest.mark.parametrize("level", [0, 1, 2])
def test_every_optimisation_level(arch, level):
    body = "rem.u32 %x, %x, 5; call (%x), fibonacci, (%x); shfl.sync.bfly.b32 %x, %x, 1, 31, -1;"
    assert run(kernel(body, FIBONACCI), arch=arch, opt_level=level) == [(0, 1, 1, 2, 3)[(t ^ 1) % 5] for t in T]


def test_a_large_module_is_split_without_a_trace(arch):
    def counting(index):
        steps = "mad.lo.u32 %x, %x, 1, 1;\n" * 800
        return kernel(steps + f"atom.global.add.u32 %r0, [count], {index};", name=f"k{index}").removeprefix(HEADER)

    text = HEADER + ".global .u32 count = 1000;" + "".join(map(counting, range(8)))
    code = ptxc.compile(text, arch=arch, jobs=2, cache=False)
    assert code.hsaco == ptxc.compile(text, arch=arch, jobs=1, cache=False).hsaco
    assert code.hsaco.count(b"amdhsa.kernels") == 1
    device = ptxc.open_device(f"sim:{arch}")
    module, data = device.load(code), device.to_device(np.zeros(1, np.uint32))
    for name in code.kernels:
        module.kernel(name).launch(1, 1, [data])
    assert data.numpy()[0] == 8 * 800
    assert bytes(module.variable("count").read()) == struct.pack("<I", 1028)


def test_vector_and_wide_registers_pass_whole(arch):
    before = """
    .func (.reg .v4 .u32 out, .reg .b128 same) turn(.reg .v2 .u16 pair, .reg .v4 .u32 in, .reg .b128 wide) {
        mov.v4.u32 out, {in.y, in.z, in.w, in.x}; mov.b32 out.z, pair; mov.b128 same, wide;
    }"""
    body = """.reg .v2 .u16 pair; .reg .v4 .u32 four; .reg .b128 wide, back; .reg .v2 .u64 longs;
    mov.b32 pair, %x; add.u16 pair.y, pair.y, 1; mov.v4.u32 four, {1000, %x, 200, 0};
    mov.b128 wide, {0, 30}; call (four, back), turn, (pair, four, wide); mov.b128 longs, back;
    cvt.u32.u64 %x, longs.y; add.u32 %x, %x, four.x; add.u32 %x, %x, four.y; add.u32 %x, %x, four.z;
    mad.lo.u32 %x, four.w, 2, %x;"""
    assert run(kernel(body, before), arch=arch) == [30 + x + 200 + (x + 65536) + 2000 for x in range(64)]


def test_predefined_names_as_a_vector_and_in_a_constant(arch):
    body = """.local .b8 row[WARP_SZ + 1]; .reg .v4 .u32 size; mov.v4.u32 size, %ntid;
    mov.v4.u32 {%r1, _, _, %r2}, %tid;
    mad.lo.u32 %x, size.x, WARP_SZ * 2 + 1, %r1; add.u32 %x, %x, size.z; add.u32 %x, %x, %r2;"""
    assert run(kernel(body), arch=arch) == [64 * 65 + t + 1 for t in range(64)]


def test_a_long_function_leaves_no_trace_on_the_next(arch):
    """It turns off a pass of LLVM that makes one of these products out of the other."""
    products = "add.u32 %r1, %x, 1; add.u32 %r2, %x, 2; mul.lo.u32 %r1, %r1, %t; mul.lo.u32 %r2, %r2, %t;"
    short = kernel(f"{products} xor.b32 %x, %r1, %r2;")
    before = ptxc.compile(short, arch=arch, cache=False).hsaco
    assert run(kernel("nanosleep.u32 0;\n" * 3100), [7], arch) == [7]
    assert ptxc.compile(short, arch=arch, cache=False).hsaco == before
