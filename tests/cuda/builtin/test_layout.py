"""Layouts and symbols. Every expected value is what nvcc 13.0 gave for sm_80."""

import pytest
from support.cuda_sources import compiled, program

from ptxc.cuda.builtin.sema.layout import Field, Member, lay_out
from ptxc.cuda.builtin.sema.types import CHAR, INT

# The limit of `#pragma pack`, a type and its initialiser; then its alignment and its bytes.
RECORDS = [
    ("", "struct { char a; int b : 3, c : 7; short d : 9; long long e : 40; bool f : 1; }", "1, -2, 3, 4, 5, true",
     8, "011e1000000000000500000000010000"),
    ("", "struct { unsigned a : 30, b : 4; char c : 5, d : 5; }", "1, 15, 7, 9", 4, "010000000f070900"),
    ("", "struct { char a : 2; int : 0; char b : 2; short : 9; char c; }", "1, 1, 3", 1, "01000000010003"),
    ("", "struct { char a; long long : 3; }", "1", 1, "0100"),
    ("", "struct { int : 0; }", "", 1, "00"),
    ("", "struct { char a; float3 b; short2 c; double2 d; char3 e; }", "1, {}, {2, 3}, {}, {4, 5, 6}",
     16, "0100000000000000000000000000000002000300000000000000000000000000"
         "0000000000000000000000000000000004050600000000000000000000000000"),
    ("", "struct __align__(8) { char a; alignas(4) char b; }", "1, 2", 8, "0100000002000000"),
    ("", "union { char a[5]; int b : 3; }", "{1, 2, 3, 4, 5}", 4, "0102030405000000"),
    ("", "struct { short count; int items[]; }", "1", 4, "01000000"),
    ("", "struct PACKED { char a : 3; long long b : 63; int c; }", "1, -1, 2", 1, "f9ffffffffffffff0302000000"),
    ("", "struct PACKED { short a : 11; unsigned : 0; short b : 5; }", "1, 3", 1, "0118"),
    ("", "struct PACKED __align__(4) { char a; int b __attribute__((aligned(8))); }", "1, 2",
     4, "010000000000000002000000"),
    ("", "struct { char a; int b PACKED; short c; }", "1, 2, 3", 2, "0102000000000300"),
    (1, "struct { unsigned a : 1; int : 0; char b : 2; double c; }", "1, 1, 2.0", 1, "01010000000000000040"),
    (2, "struct { char a; int b : 30, c : 4; double d; }", "1, 2, 3, 4.0", 2, "01020000c0000000000000001040"),
    (2, "struct { char a; int : 6; }", "1", 2, "0100"),
    (2, "struct { char a; long long b __attribute__((aligned(4))); }", "1, 2", 8, "01000000000000000200000000000000"),
    (4, "struct PACKED { int a : 25; char b; }", "1, 2", 4, "0100000002000000"),
    (4, "struct PACKED { char a : 4; int : 0; char b : 1; }", "1, -1", 1, "0101"),
]  # fmt: skip


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_records_have_nvccs_bytes(frontend):
    definitions = [
        f"#pragma pack({pack})\ntypedef {type} T{n};\n#pragma pack()\n"
        f"__device__ T{n} v{n} = {{{values}}};\n__device__ char align{n} = alignof(T{n});\n"
        for n, (pack, type, values, _, _) in enumerate(RECORDS)
    ]
    source = "".join(definitions) + "__global__ void k() {}"
    module = program(source, frontend=frontend, defines=["PACKED=__attribute__((packed))"]).module
    for n, (_, type, _, align, data) in enumerate(RECORDS):
        found = module.variable(f"align{n}").read()[0], module.variable(f"v{n}").read().tobytes().hex()
        assert found == (align, data), type


def test_writing_a_bit_field_touches_no_byte_that_another_thread_may_own():
    declared = [("low", INT, 4), (None, CHAR, 0), ("high", INT, 4), ("plain", CHAR, None), ("last", INT, 8)]
    members = [Member(Field(name, type, 0), width, 0, False) for name, type, width in declared]
    fields = lay_out(members, is_union=False, is_packed=False, asked=0, pack=None).fields
    assert [(field.offset, field.bits.unit_bytes) for field in fields if field.bits] == [(0, 1), (1, 1), (3, 1)]


DECLARED = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>
typedef struct { int x; } Plain;
template <class T, int N> __global__ void typed(const T *__restrict__, T (*)[N], T **) {}
template <bool B, unsigned long L, char C> __global__ void values() {}
namespace a {
struct S { struct Inner { int x; }; };
inline namespace v1 { struct Versioned { int x; }; }
namespace b {
enum class E : char { minus = -1 };
template <class T, E e> __global__ void nested(T, S *) {}
}
}
"""
SYMBOLS = {
    "void k(Plain, const Plain *const *, volatile int *, float *__restrict__ *, float *__restrict__) {}":
        "_Z1k5PlainPKPKS_PViPrPfS6_",
    "void k(float (*)[3], const float (*)[3], float[2][3][4], int (*)(int, float), void (*)()) {}":
        "_Z1kPA3_fPA3_KfPA3_A4_fPFiifEPFvvE",
    "void k(half, half2 *, __nv_bfloat16, dim3, float4 *, size_t, int64_t, int8_t, char, bool, long long) {}":
        "_Z1k6__halfP7__half213__nv_bfloat164dim3P6float4mlacbx",
    "void k(a::S *, a::S::Inner, a::b::E, const a::S *, a::Versioned, cudaPitchedPtr) {}":
        "_Z1kPN1a1SENS0_5InnerENS_1b1EEPKS0_NS_2v19VersionedE14cudaPitchedPtr",
    "template void typed<float, 3>(const float *, float (*)[3], float **);":
        "_Z5typedIfLi3EEvPKT_PAT0__S0_PPS0_",
    "template void typed<a::S *, 2>(a::S *const *, a::S *(*)[2], a::S ***);":
        "_Z5typedIPN1a1SELi2EEvPKT_PAT0__S3_PPS3_",
    "template void values<true, ~0ul, -3>();":
        "_Z6valuesILb1ELm18446744073709551615ELcn3EEvv",
    "template void a::b::nested<a::S::Inner, a::b::E::minus>(a::S::Inner, a::S *);":
        "_ZN1a1b6nestedINS_1S5InnerELNS0_1EEn1EEEvT_PS2_",
}  # fmt: skip


@pytest.mark.parametrize("kernel", SYMBOLS, ids=SYMBOLS.values())
def test_kernels_have_nvccs_symbols(kernel):
    source = DECLARED + kernel.replace("void", "__global__ void", 1)
    assert list(compiled(source, frontend="builtin").kernels) == [SYMBOLS[kernel]]
