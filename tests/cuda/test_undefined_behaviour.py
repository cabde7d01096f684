"""What the recorded idioms cannot show: other options, other parameters, and the limits of ptxc's edits for clang."""

import numpy as np
import pytest
from support.cuda_sources import compiled, program
from support.ptx import emitted

import ptxc
from ptxc.conformance.idioms import seeded_input
from ptxc.conformance.suite import own_suite

FRONT_ENDS = ("builtin", "clang")


@pytest.mark.parametrize("frontend", FRONT_ENDS)
@pytest.mark.parametrize("name", ["cxx_wrapping", "div_widths_by_zero"])
def test_the_meaning_is_the_same_without_optimisation(name, frontend):
    source = own_suite() / "idioms" / f"{name}.cu"
    expected = np.load(source.with_suffix(".npy"))
    built = program(source.read_text(), frontend=frontend, opt_level=0)
    assert built.run("k", seeded_input(), np.zeros_like(expected), block=32)[1].tolist() == expected.tolist()


@pytest.mark.parametrize("frontend", FRONT_ENDS)
def test_a_bool_parameter_is_true_for_any_byte_but_zero(frontend):
    source = 'extern "C" __global__ void k(int *out, bool flag) { *out = flag ? 5 : 6; }'
    built = program(source, frontend=frontend)
    assert [built.run("k", np.zeros(1, np.int32), bytes([byte]))[0][0] for byte in (0, 2)] == [6, 5]


@pytest.mark.parametrize("options", [{}, {"opt_level": 0, "debug": True}], ids=str)
def test_a_union_from_the_host_keeps_the_bytes_in_a_members_padding(options):
    source = """struct Call { char tag; void (Call::*method)(); };
    union Slot { Call call; int words[6]; };
    __device__ __noinline__ Slot same(Slot slot) { return slot; }
    extern "C" __global__ void k(int *out, Slot slot) { out[threadIdx.x] = same(slot).words[threadIdx.x]; }"""
    words = seeded_input()[:6]
    built = program(source, frontend="clang", **options)
    assert built.run("k", np.zeros_like(words), words.tobytes(), block=6)[0].tolist() == words.tolist()


@pytest.mark.parametrize("frontend", FRONT_ENDS)
def test_ldg_reads_what_the_block_wrote_before_a_barrier(frontend):
    source = """__global__ void k(int *x) {
        int before = __ldg(x);
        __syncthreads();
        if (threadIdx.x == 40) *x = 7;
        __syncthreads();
        x[1 + threadIdx.x] = before + __ldg(x);
    }"""
    assert set(program(source, frontend=frontend).run("k", np.full(65, 5, np.int32), block=64)[0][1:]) == {12}


def test_restrict_still_makes_a_uniform_load_scalar_through_clang():
    source = "__global__ void k(int *R out, const int *R in) { out[threadIdx.x] = 1; out[threadIdx.x + 64] = in[3]; }"
    texts = [
        emitted(source, "asm", lang="cuda", frontend="clang", defines=[f"R={word}"]) for word in ("__restrict__", "")
    ]
    assert ["global_load" in text for text in texts] == [False, True]


@pytest.mark.parametrize("frontend", FRONT_ENDS)
def test_a_read_beside_an_array_spoils_nothing_through_a_helper(frontend):
    source = """struct Knot { int x, y; };
    __device__ const Knot knots[3] = {{1, 2}, {3, 5}, {7, 11}};
    __device__ int rises(const int *v) {
        int n = 0;
        for (int i = 0; i < 4; i++) n += (i > 0) & (v[i - 1] < v[i]);
        return n;
    }
    __device__ int below(const int *p, const int *end, int v) {
        int n = 0;
        for (; *p < v && p < end; p++) n++;
        return n;
    }
    __global__ void k(int *p) {
        int own[4] = {p[0], p[1], p[2], p[3]}, sum = 0;
        for (int i = 0; i < 3; i++) sum += (knots[i].y + knots[i + 1].y * (i < 2)) * p[i];
        p[0] = rises(own), p[1] = below(own, own + 4, 100), p[2] = sum;
    }"""
    assert program(source, frontend=frontend).run("k", np.int32([1, 3, 2, 4]))[0].tolist() == [2, 4, 77, 4]


def test_device_code_computes_with_a_long_double_as_a_double():
    source = """#include <cstddef>
    struct OnHost { long double sum; }; struct Outer { OnHost inner; }; long double total(Outer o) { return 1.0L / 3; }
    constexpr long double half = .5L;
    __global__ void k(double *p) { long double x = *p; x = x * -3.0L; x *= half; *p = x; }"""
    assert program(source).run("k", np.float64([3]))[0][0] == -4.5


@pytest.mark.parametrize(
    ("second_line", "statement"),
    [
        ("struct Inner { long double x; }; struct Outer { Inner inner; int id; };", "*p = ((Outer *)p)->id"),
        ("struct Pair { long double x[2]; int id; };", "*p = *p * 1.5L + ((Pair *)p)->id"),
        ("__device__ long double table[2];", "memcpy(p, table, sizeof table)"),
        ("__device__ double tiny() { return (1.0L + 0x1p-60L) - 1.0L; }", "*p = tiny()"),
    ],
    ids=["nested", "member", "variable", "constants"],
)
def test_a_long_double_that_would_differ_from_nvccs_is_refused(second_line, statement):
    with pytest.raises(ptxc.CompileError, match="long double") as caught:
        compiled(f"\n{second_line}\n__global__ void k(double *p) {{ {statement}; }}", frontend="clang")
    assert [(found.line, found.unsupported) for found in caught.value.diagnostics] == [(2, True)]


def test_a_shift_in_a_header_is_mended_and_other_errors_keep_their_place(tmp_path):
    (tmp_path / "mask.h").write_text("#define TURNS 2\n__device__ unsigned mask() { return (1u << BITS) - 1; }\n")
    source = """#include "mask.h"
    __global__ void k(unsigned *p) {
    #pragma unroll TURNS
        for (int i = 0; i < 2; i++) p[i] = mask();
    }"""
    options = {"frontend": "clang", "include_dirs": [tmp_path], "defines": ["BITS=32"]}
    assert program(source, **options).run("k", np.zeros(2, np.uint32))[0].tolist() == [2**32 - 1] * 2
    with pytest.raises(ptxc.CompileError) as caught:
        compiled(source.replace("= mask()", "= mask() + missing"), **options)
    assert [(found.line, "missing" in found.message) for found in caught.value.diagnostics] == [(4, True)]


@pytest.mark.parametrize("member", ["alignas(4) int a, b", "struct { int i; } b __attribute__((aligned(8)))"])
def test_an_aligned_member_that_shares_its_declaration_is_refused_when_packed(member):
    source = f"#pragma pack(1)\nstruct S {{ char c;\n{member}; }};\n__global__ void k(S *s) {{ s->c = 1; }}"
    with pytest.raises(ptxc.CompileError, match="by itself") as caught:
        compiled(source, frontend="clang")
    assert caught.value.diagnostics[0].line == 3


@pytest.mark.parametrize(("frontend", "arch"), [("builtin", "gfx942"), ("clang", "gfx1200")])
def test_a_product_with_another_use_than_sums_is_rounded_for_them_too(frontend, arch):
    source = """__device__ float fraction(float x) { return x - floorf(x); }
    __global__ void k(float *x) { x[threadIdx.x] = fraction(x[threadIdx.x] * 1000); }"""
    given = np.float32(np.arange(32) / 7)
    products = given * np.float32(1000)
    (found,) = program(source, frontend=frontend, arch=arch).run("k", given, block=32)
    assert found.tolist() == (products - np.floor(products)).tolist()


@pytest.mark.parametrize("frontend", FRONT_ENDS)
@pytest.mark.parametrize("declaration", ["unsigned best[3] = {}", "struct { unsigned e[3]; } s = {}; auto best = s.e"])
def test_a_helper_may_store_just_past_its_callers_array(declaration, frontend):
    source = """__device__ void offer(unsigned *best, unsigned v) {
        int j = 2;
        for (; j >= 0 && best[j] < v; j--) best[j + 1] = best[j];
        best[j + 1] = v;
    }
    __global__ void k(const unsigned *in, unsigned *out) {
        DECLARATION;
        for (int i = 0; i < 8; i++) offer(best, in[8 * threadIdx.x + i]);
        for (int i = 0; i < 3; i++) out[3 * threadIdx.x + i] = best[i];
    }""".replace("DECLARATION", declaration)
    rows = seeded_input()[:256].reshape(32, 8)
    out = program(source, frontend=frontend).run("k", rows, np.zeros((32, 3), np.uint32), block=32)[1]
    assert out.tolist() == np.sort(rows)[:, :-4:-1].tolist()


@pytest.mark.parametrize("frontend", FRONT_ENDS)
def test_a_difference_of_pointers_is_rounded_down(frontend):
    source = """__global__ void k(uint4 *base, const int *places, int *out) {
        auto inside = (uint4 *)((int *)base + places[threadIdx.x]);
        out[threadIdx.x] = (inside - base) * 4 + base[inside - base].x;
    }"""
    words = np.arange(32, dtype=np.int32)
    out = program(source, frontend=frontend).run("k", 100 * words, words, np.zeros_like(words), block=32)[2]
    assert out.tolist() == (words // 4 * 404).tolist()


@pytest.mark.parametrize("frontend", FRONT_ENDS)
def test_all_arrays_of_dynamic_shared_memory_are_one(frontend):
    source = """extern __shared__ int words[];
    extern __shared__ short halves[];
    __global__ void k(int *out) { words[0] = 0x10001; halves[0] = 7; *out = words[0]; }"""
    built = program(source, frontend=frontend)
    assert built.run("k", np.zeros(1, np.int32), shared_bytes=4)[0][0] == 0x10007
