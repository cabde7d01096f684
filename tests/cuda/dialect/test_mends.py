"""What nvcc takes, and what the built-in front end takes, clang takes too, and with the same meaning."""

from pathlib import Path

import numpy as np
import pytest
from support.cuda_sources import compiled, line_of, program, refusal
from support.programs import shell

LIBERTIES = Path(__file__).with_name("liberties.cu")  # nvcc 13.0 takes it


def test_nvccs_liberties():
    text = LIBERTIES.read_text()
    loaded = program(text)
    checks, failures, *lines = loaded.run("test", np.zeros(64, np.int32))[0].tolist()
    assert (checks, lines[:failures]) == (text.count("    CHECK("), [])
    assert [loaded.stored(f"instance<{number}>") for number in (3, 5)] == [3, 5]


@pytest.mark.sweep
def test_a_file_may_define_names_that_our_headers_have():
    source = """
    typedef unsigned long long uint64_t;
    typedef char int8_t;
    struct float2 { char x; };
    namespace std {
    template <bool, class T = void> struct enable_if {};
    template <class T> struct enable_if<true, T> { typedef T type; };
    }
    __device__ int __popc(unsigned) { return 50; }
    __device__ int min(int, int) { return 100; }
    extern "C" __device__ float rsqrtf(float) { return 1000; }
    __global__ void k(int *out) {
        std::enable_if<true, uint64_t>::type one = sizeof(float2);
        *out = one + __popc(*out + 7u) + min(1, 2) + 4 * min(0.5f, 2.f) + rsqrtf(4);
    }"""
    assert program(source).stored("k") == 1153


def test_a_declaration_alone_makes_a_function_a_device_function():
    """clang finds no error here: it sees two functions."""
    source = "__device__ int f(int);\n__global__ void k(int *out) { *out = f(1); }\nint f(int x) { return x + 4; }"
    assert program(source).stored("k") == 5


@pytest.mark.sweep
def test_clangs_own_overloads_by_side_stay():
    source = """__device__ int f(); int f() { return 1; } __device__ int f() { return 2; }
    __global__ void k(int *out) { *out = f(); }"""
    assert program(source).stored("k") == 2


@pytest.mark.sweep
def test_a_template_never_sees_a_later_overload():
    """nvcc calls the first `f`. Read late for the sake of `p->field`, the template would call the second."""
    source = """struct Later;
    __device__ int f(double) { return 1; }
    template <int N> __device__ int g(Later *p) { return f(N) + p->field; }
    __device__ int f(int) { return 2; }
    struct Later { int field; };
    __global__ void k(int *out) { Later later = {0}; *out = g<1>(&later); }"""
    found = refusal(source)
    assert (found.line, found.unsupported) == (line_of(source, "p->field"), True)
    assert "nvcc allows" in found.message and "move" in found.help


@pytest.mark.sweep
def test_dynamic_shared_memory_may_have_one_name_and_several_types():
    source = """template <class T> __device__ T *start() { extern __shared__ T memory[]; return memory; }
    __global__ void k(int *out) { *start<float>() = 1; *out = *start<int>(); }"""
    loaded = program(source)
    out = loaded.device.zeros(1, np.int32)
    loaded.module.kernel("k").launch(1, 1, [out], shared_bytes=4)
    assert out.numpy()[0] == 0x3F800000


@pytest.mark.sweep
@pytest.mark.parametrize("declaration", ["__shared__ int x = 1;", "struct S { int n; }; __shared__ S x{1};"])
def test_a_shared_variable_still_takes_no_initialiser(declaration):
    assert refusal(f"__global__ void k() {{ {declaration} }}").code == "C0001"


def test_only_a_delete_needs_the_heap():
    source = """struct Base { __device__ virtual ~Base() {} __device__ virtual int n() { return 3; } };
    __device__ __noinline__ int ask(Base &base) { return base.n(); }
    __global__ void keeps(int *out) { Base base; *out = ask(base); }
    __global__ void frees(Base *base) { delete base; }"""
    loaded = program(source, keep_going=True)
    (error,) = (found for found in loaded.code.diagnostics if found.severity == "error")
    assert (error.code, error.line, error.kernels) == ("P0407", line_of(source, "delete"), ("_Z5freesP4Base",))
    assert loaded.stored("keeps") == 3


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_parameters_and_instances_keep_the_names_that_were_written(frontend):
    source = """typedef short Item;
    struct Pair { int a, b; };
    #define KERNEL(name) template <class T, int N> __global__ void name(T *__restrict__ out, Pair entry, bool, int s1)
    namespace outer { KERNEL(fill) { *out = entry.b + s1 + N; } }"""
    code = compiled(source, frontend=frontend, kernels=["fill<Item, 'a' / 2>"])
    kernel = code.kernels["fill<Item,'a'/2>"]
    assert kernel.source_name == "outer::fill<short, 48>"
    assert [kernel.parameters[index].name for index in (0, 1, 3)] == ["out", "entry", "s1"]


@pytest.mark.sweep
def test_a_whole_program_gets_the_same_mends(tmp_path):
    main = """#include <cstdio>
    int main() {
        int *report;
        cudaMallocManaged(&report, 256), cudaMemset(report, 0, 256);
        test<<<{1, 1}, 1>>>(report);
        cudaDeviceSynchronize();
        printf("%d %d %d\\n", report[0], report[1], host(3, report + 60));
    }"""
    text = LIBERTIES.read_text()
    (tmp_path / "main.cu").write_text(text + main)
    assert shell("$NVCC main.cu -run", tmp_path).stdout == f"{text.count('    CHECK(')} 0 5\n"


@pytest.mark.sweep
@pytest.mark.parametrize(
    "code", ["int f() { return oops; }", "template <class T> int f() { return oops; } int n = f<int>();"]
)
def test_in_a_whole_program_an_error_in_host_code_stays(tmp_path, code):
    (tmp_path / "main.cu").write_text(f"__global__ void k() {{}}\n{code}")
    printed = shell("$NVCC -c main.cu", tmp_path, status=1).stderr
    assert "main.cu:2" in printed and "'oops'" in printed
