"""What is outside the subset, or wrong, earns one diagnostic at the token to blame. `@` marks that token."""

import pytest
from support.cuda_sources import compiled, program, refusal

KERNEL = "__global__ void k(int *out) {\n    %s\n}\n"


def source(marked):
    """What stands before a `|` goes before the kernel, and the rest into it."""
    before, _, body = marked.rpartition(" | ")
    return f"{before}\n{KERNEL % body}"


def check(marked, code, words, **options):
    text = source(marked)
    lines_before = text[: text.index("@")].split("\n")
    found = refusal(text.replace("@", ""), frontend="builtin", name="k.cu", **options)
    assert (found.code, found.file) == (code, "k.cu"), found.message
    assert words in found.message
    assert (found.line, found.column) == (len(lines_before), len(lines_before[-1]) + 1)


OUTSIDE = {
    "@class C { public: int x; }; | C c;": "classes",
    "struct S { __device__ int get() @{ return 1; } }; | S s;": "member functions",
    "struct B {}; struct S @: B { int x; }; | S s;": "base classes",
    "struct S { @int &r; }; | S *s;": "references",
    "template <class T> struct @Box { T x; }; | Box<int> box;": "templates of classes",
    "template <class T> constexpr T @pi = 3; | *out = pi<int>;": "templates of classes, aliases or variables",
    "template <class@... T> __device__ void f(T... x) {} | f(1);": "parameter packs",
    "template <class T> __device__ void f() { @typename T::U u; } | f<int2>();": "dependent types",
    "auto f = @[&] { return 1; };": "lambdas",
    "auto @[x, y] = make_int2(1, 2);": "structured bindings",
    "int all[2] = {}; for (int x : all@) *out += x;": "range-based `for`",
    "int @&&r = 1;": "rvalue references",
    "*out = (@{ 1; });": "statement expressions",
    "@throw 1;": "exceptions",
    "*out = *@new int;": "`new`",
    "@long double x;": "`long double`",
    "@__int128 x;": "`__int128`",
    "*out = @L'x';": "wide characters",
    "*out = @std::numeric_limits<int>::max();": "the C++ library",
    "@#include <cooperative_groups.h> | ;": "this header",
    "__device__ void @f(int, ...) {} | f(1, 2);": "variadic functions",
    "typedef float V __attribute__((@vector_size(16))); | V v;": "the attribute `vector_size`",
    'asm("mov.b32 %0, %1;" : "=r"(*out) : @"0"(1));': "the constraint `0`",
    '@asm("addc.u32 %0, 0, 0;" : "=r"(*out));': "carry flag",
    # Passing over any of these would give the program another meaning.
    "@template <int N, bool B = N < 3> void f() {} __device__ int g() { return 1; } | ;": "a `<` comparison",
    "int x = 1; { @int(x); }": "like `T(x)`",
    "__attribute__((@global)) void other() {} | ;": "the attribute `global`",
    '@namespace n __attribute__((visibility("hidden"))) { __global__ void other() {} } int x; | ;': "namespace",
    "struct S { @enum { a } __attribute__((packed)) e; }; | *out = sizeof(S);": "attributes of an enumeration",
    "__device__ int f(long); template <class T> __device__ int f(T @&&); | *out = f(1);": "rvalue references",
    "__device__ int f(int2, long) { return 1; } template <int> __device__ int g() { return @f(int2{}, 1); }"
    "__device__ int f(int2, int) { return 2; } | *out = g<0>();": "declared after the template",
}


@pytest.mark.parametrize("marked", OUTSIDE)
def test_outside_the_subset(marked):
    check(marked, "C0101", OUTSIDE[marked])


MISTAKES = {
    "*out = 1 @return;": ("C0102", "expected `;`"),
    "*out = (1 + 2; @} {": ("C0102", "expected `)`"),
    "*out = @`1;": ("C0102", "stray"),
    "*out = 1 + @oops;": ("C0103", "`oops` is not declared"),
    "@Oops *p;": ("C0103", "`Oops` is not declared"),
    "__global__ void other(@Oops *p) {} | ;": ("C0103", "`Oops` is not declared"),
    "*out = @late; } constexpr int late = 1; void f() {": ("C0103", "`late` is not declared"),
    "#define TWICE(x) oops + x + x | int y = 2; *out = @TWICE(y);": ("C0103", "`oops` is not declared"),
    "#define LONG_NAME 1 | *out  =  LONG_NAME + /* gap */ @oops;": ("C0103", "`oops` is not declared"),
    "const int x = 1; x @= 2;": ("C0104", "cannot change a `const int`"),
    "__constant__ int c; | c @= 1;": ("C0104", "`__constant__`"),
    "float *p = @out;": ("C0104", "cannot convert `int *` to `float *`"),
    "int2 v; *out = v.@z;": ("C0104", "no member `z`"),
    "int x; float @x;": ("C0104", "already declared"),
    "goto @nowhere;": ("C0104", "no label"),
    "@break;": ("C0104", "outside any loop"),
    "switch (*out) { case 1: @case 2 - 1:; }": ("C0104", "already has this case"),
    "*out = @09;": ("C0104", "not a number"),
    "__global__ int @other() {} | ;": ("C0104", "must return `void`"),
    "__device__ void f(long); __device__ void f(short); | @f(1);": ("C0105", "`f(int)` is ambiguous"),
    "@atomicAdd(out);": ("C0105", "nothing fits"),
    "int n = *out, all[@n];": ("C0106", "not a constant"),
    "constexpr int x = 1 @/ 0;": ("C0106", "divides by zero"),
    '@static_assert(sizeof(int) == 8, "too narrow");': ("C0107", "too narrow"),
    "template <int> __global__ void @t() {} void f() { t<1><<<1, 1>>>(); } | ;": ("C0108", "instances of `t`"),
    "template <int> __global__ void @t() {} template <int N> struct R { R() { t<N><<<1, 1>>>(); } }; R<1> r; | ;": (
        *("C0108", "instances of `t`"),
    ),
    "__device__ int f(); | *out = @f();": ("C0109", "not defined in this file"),
    "int f(); | *out = @f();": ("C0005", "host function `f`"),
    "*out = @rand();": ("C0005", "host function `rand`"),
    "int total; | *out = @total;": ("C0005", "host variable `total`"),
    '#include @"absent.h" | ;': ("C0002", "`absent.h`"),
    '@asm("frob.b32 %0;" : "=r"(*out));': ("P0201", "`frob`"),
    "@free(out);": ("P0407", "malloc"),
}


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake(marked):
    check(marked, *MISTAKES[marked])


def test_a_refusal_blocks_only_the_kernels_that_reach_it():
    text = source("class C {}; __device__ int unused(C) { throw 1; } __global__ void bad(C) {} | *out = 5;")
    assert refusal(text, frontend="builtin").kernels == ("bad",)
    assert list(compiled(text, frontend="builtin", keep_going=True).kernels) == ["_Z1kPi"]
    assert program(text, frontend="builtin", kernels=["k"]).stored("k") == 5


def test_an_error_in_a_header_is_placed_there(tmp_path):
    (tmp_path / "broken.h").write_text("\n__device__ int f() { return oops; }\n")
    found = refusal(source('#include "broken.h" | *out = f();'), frontend="builtin", name=str(tmp_path / "k.cu"))
    assert (found.file, found.line, found.column) == (str(tmp_path / "broken.h"), 2, 29)
