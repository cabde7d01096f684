"""Whole, unmodified programs through the bundled clang."""

import os
import struct

import numpy as np
import pytest
from mpmath import mp, mpf
from support.cuda_sources import Program, compiled, program, refusal

import ptxc

WHOLE_PROGRAM = """
#include <chrono>
#include <cstdio>
#include <vector>
#include <cuda.h>

struct Scale { char tag; double factor; short offset; };
__constant__ int table[4];
static __device__ int counter = 40;

template <class T, int N> __global__ void fill(T *out) { *out = T(N); }
template <class T> __global__ void never_launched(T *out) { *out = 1; }
template <class Function> __global__ void apply(int *out, Function function) { *out = function(*out); }
template <class T> void launch(T *out) { fill<T, sizeof(T)><<<1, 1, 0, cudaStreamPerThread>>>(out); }

static __global__ void scale(double *out, Scale by, signed char bias) { *out = by.tag * by.factor + by.offset + bias; }
namespace outer { namespace { __global__ void lookup(int *out) { *out = table[2] + counter; } } }
__global__ void overloaded(int *out) { *out = 1; }
__global__ void overloaded(float *out) { *out = 2; }

int main() {
    auto start = std::chrono::steady_clock::now();
    std::vector<float> host(4);
    float *data;
    if (cudaMalloc(&data, 16) != cudaSuccess) std::puts(cudaGetErrorString(cudaGetLastError()));
    cudaMemcpyToSymbol(counter, host.data(), 4);
    fill<float, 256><<<dim3(1, 1), 32>>>(data);
    launch((short *)data);
    int step = 3;
    apply<<<1, 1>>>((int *)data, [=] __device__(int x) { return x + step; });
    return (std::chrono::steady_clock::now() - start).count() < 0;
}
"""
TEMPLATE = "enum Mode { A, B }; template <class T, int N, Mode M = B> __global__ void fill(T *out) { *out = N + M; }"


@pytest.fixture(scope="module")
def whole():
    return program(WHOLE_PROGRAM)


def test_finds_the_kernels_and_the_instances_that_host_code_launches(whole):
    assert sorted(kernel.source_name for kernel in whole.code.kernels.values()) == [
        *("apply<main::{lambda#1}>", "fill<float, 256>", "fill<short, 2>"),
        *("outer::lookup", "overloaded", "overloaded", "scale"),
    ]


def test_symbols_are_those_of_nvcc(whole):
    assert {"_Z4fillIfLi256EEvPT_", "_Z5scalePd5Scalea", "_Z10overloadedPf"} <= set(whole.code.kernels)


def test_instances_are_launched_by_source_name(whole):
    assert whole.stored("fill<float, 256>", np.float32) == 256
    assert whole.stored("fill<short>", np.int16) == 2
    assert whole.run("apply", np.array([4], np.int32), struct.pack("i", 3))[0] == 7


def test_an_ambiguous_name_lists_the_candidates(whole):
    with pytest.raises(ptxc.Error, match=r"(?s)(?=.*fill<float, 256>)(?=.*fill<short, 2>)"):
        whole.module.kernel("fill")


def test_parameters_keep_their_layout_and_sign(whole):
    assert whole.run("scale", np.zeros(1), struct.pack("<b7xdh6x", -2, 1.5, 10), -1)[0] == 6


def test_the_host_writes_constant_and_static_variables(whole):
    whole.module.variable("table").write(np.arange(4, dtype=np.int32))
    assert whole.stored("lookup") == 42
    whole.module.variable("counter").write(np.array([100], np.int32))
    assert whole.stored("outer::lookup") == 102


@pytest.mark.parametrize("name", ["fill<int, 41>", "fill< signed, 0x20 + 9, B >"])
def test_the_kernel_option_instantiates_a_template(name):
    instance = program(TEMPLATE, kernels=[name])
    assert list(instance.code.kernels) == ["_Z4fillIiLi41EL4Mode1EEvPT_"]
    assert instance.stored("fill<int, 41>") == 42


def test_a_name_that_is_no_instance_says_why():
    found = refusal(TEMPLATE, kernels=["fill<Missing, 1>"])
    assert "no kernel named" in found.message and "'Missing'" in " ".join(found.notes)


def test_a_kernel_name_cannot_add_code():
    assert "no kernel named" in refusal(TEMPLATE, kernels=["fill<int, 1>); __global__ void x() {} //<>"]).message


def test_classes_lambdas_and_the_standard_library_work_in_a_kernel():
    source = """
    #include <algorithm>
    #include <array>
    #include <cmath>
    #include <complex>
    #include <limits>
    struct Shape { __device__ virtual float area() const = 0; };
    struct Square : Shape {
        float side;
        __device__ Square(float side) : side(side) {}
        __device__ float area() const override { return side * side; }
    };
    __device__ __noinline__ float measure(const Shape &shape) { return shape.area(); }
    __global__ void k(float *data) {
        auto [x, y] = std::array<float, 2>{data[0], data[1]};
        auto sum = [](auto... terms) { return (terms + ...); };
        data[0] = measure(Square(x));
        data[1] = sum(std::max(x, y), std::sqrt(y), std::abs(-x), std::pow(x, 2));
        data[2] = std::abs(std::complex<float>(x, y) * std::complex<float>(0, 1));
        data[3] = std::isinf(std::numeric_limits<float>::infinity()) + std::exp(0);
    }"""
    assert program(source).run("k", np.array([3, 4, 0, 0], np.float32))[0].tolist() == [9, 18, 5, 2]


def test_a_program_may_lean_on_what_libstdcxx_includes():
    source = "#include <cmath>\nstd::vector<std::string> names;\n__global__ void k(int *out) { *out = 1; }"
    assert list(compiled(source).kernels) == ["_Z1kPi"]


def test_host_code_may_call_nvidias_libraries():
    headers = ("cublasLt.h", "cufft.h", "curand.h", "cusparse.h", "mpi.h", "nccl.h", "omp.h")
    source = """template <int N> __global__ void k(int *out) { *out = N; }
    void host(int *data, cublasLtHandle_t blas, cusparseHandle_t sparse, ncclComm_t peers) {
        if (cublasLtDestroy(blas) || cusparseDestroy(sparse) || ncclSend(data, 1, ncclInt, 0, peers, 0)) return;
        k<4><<<1, 1>>>(data);
    }"""
    assert program("".join(f"#include <{header}>\n" for header in headers) + source).stored("k") == 4


def test_macros_and_options_reach_the_source(tmp_path):
    (tmp_path / "config.h").write_text("#define FROM_HEADER 20000\n")
    source = "#include <config.h>\n__global__ void k(int *out) { *out = __PTXC__ + __CUDA_ARCH__ + FROM_HEADER + N; }"
    assert program(source, include_dirs=[tmp_path], defines={"N": 10}).stored("k") == 20811


def test_only_the_users_headers_are_dependencies(tmp_path):
    (tmp_path / "value.h").write_text("#include <stdint.h>\n#define VALUE 3\n")
    (tmp_path / "k.cu").write_text('#include "value.h"\n__global__ void k(int *out) { *out = VALUE; }')
    code = ptxc.compile_file(tmp_path / "k.cu", arch="gfx1200", frontend="clang", cache=False)
    assert sorted(map(os.path.basename, code.dependencies)) == ["k.cu", "value.h"]


def test_fmad_decides_on_contraction():
    source = "__global__ void k(float *x) { x[0] = x[0] * x[0] + x[1]; }"
    operands = np.array([1 + 2**-12, -1 - 2**-11], np.float32)
    assert [program(source, fmad=fmad).run("k", operands)[0][0] for fmad in (True, False)] == [2**-24, 0]


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_a_negated_product_fuses_unless_it_is_rounded(frontend):
    source = "__global__ void k(float *x) { x[0] = -(x[0] * 3) + x[2]; x[1] = -__fmul_rn(x[1], 3) + x[2]; }"
    operands = np.array([1 + 2**-23, 1 + 2**-23, 3], np.float32)
    assert program(source, frontend=frontend).run("k", operands)[0][:2].tolist() == [-3 * 2**-23, -4 * 2**-23]


@pytest.mark.parametrize("options", [{}, {"fast_math": True}, {"frontend": "builtin"}], ids=str)
def test_a_float_beyond_a_narrow_type_wraps_as_under_nvcc(options):
    source = """__global__ void k(float *x, int *out) {
        out[0] = (unsigned char)x[0], out[1] = (signed char)x[1], out[2] = (short)(double)x[2];
        out[3] = (unsigned short)x[3], x[4] = x[4] * x[4] - 1.00048828125f;
    }"""
    operands = np.array([256.5, -200, 40000, 70000, 1 + 2**-12], np.float32)
    operands, converted = program(source, **options).run("k", operands, np.zeros(4, np.int32))
    assert converted.tolist() == [0, 56, 40000 - 65536, 70000 - 65536]
    assert operands[4] == 2**-24  # still contracted


@pytest.mark.parametrize("signed", [True, False])
def test_int128_converts_to_and_from_floats(signed):
    source = """__global__ void k(Wide *whole, double *doubles, float *floats, Wide *back) {
        int i = threadIdx.x;
        doubles[i] = whole[i], floats[i] = whole[i], back[2 * i] = doubles[i] / 3, back[2 * i + 1] = floats[i] / 4;
    }"""
    numbers = [0, 1, 2**64 - 1, *(2**bits + 2 ** (bits - kept) + more for bits in (60, 64, 126) for kept in (24, 53)
                                  for more in (-1, 0, 1))]  # fmt: skip
    numbers += [-number for number in numbers] if signed else [2**127 + 2**103 + 1]
    words = np.frombuffer(b"".join(number.to_bytes(16, "little", signed=signed) for number in numbers), np.uint64)
    count = len(numbers)
    loaded = program(source, defines={"Wide": "__int128" if signed else "unsigned __int128"})
    arrays = words, np.zeros(count), np.zeros(count, np.float32), np.zeros((2 * count, 2), np.uint64)
    _, doubles, floats, back = loaded.run("k", *arrays, block=count)
    assert doubles.tolist() == [float(number) for number in numbers]
    with mp.workprec(24):
        assert floats.tolist() == [float(mpf(number)) for number in numbers]
    truncated = [int(value) for pair in zip(doubles / 3, floats / 4, strict=True) for value in pair]
    assert [int.from_bytes(row.tobytes(), "little", signed=signed) for row in back] == truncated


def test_the_compilers_own_fmod_is_exact():
    source = "__global__ void k(float *x) { x[0] = __builtin_fmodf(x[0], 7), x[1] = __builtin_fmod(x[1], 7); }"
    assert program(source).run("k", np.full(2, 2.0**100, np.float32))[0].tolist() == [2**100 % 7] * 2


def test_linked_files_share_what_is_external_and_keep_what_is_static(tmp_path):
    shared = """
    namespace { struct Own { static constexpr int value = %d; }; }
    template <class T> __global__ void instance(int *out) { *out = T::value; }
    static __global__ void plain(int *out) { *out = 10 * Own::value; }
    static void launch() { instance<Own><<<1, 1>>>(nullptr); }
    """
    (tmp_path / "a.cu").write_text(
        shared % 1 + "extern __device__ int base; __device__ int twice(int);"
        "__global__ void k(int *out) { *out = twice(base); }"
    )
    (tmp_path / "b.cu").write_text(
        shared % 2 + "__device__ int base = 21; __device__ int twice(int x) { return 2 * x; }"
    )
    linked = Program(ptxc.compile_file([tmp_path / "a.cu", tmp_path / "b.cu"], arch="gfx1200", cache=False))
    assert sorted(map(linked.stored, linked.code.kernels)) == [1, 2, 10, 20, 42]


def test_a_kernel_holds_only_the_library_code_that_it_calls():
    from ptxc import api
    from ptxc.cuda.clang import frontend as clang
    from ptxc.diagnostics import Source

    def ptx_of(expression):
        source = Source("k.cu", f"__global__ void k(double *x) {{ *x = {expression}; }}")
        return clang.compile_to_ptx(source, api.new_job("gfx1200", {}))

    assert "__ptxc" not in ptx_of("*x + 1")
    assert "two_over_pi" not in ptx_of("exp(*x)")
    assert "two_over_pi" in ptx_of("sin(*x)")


def test_a_damaged_or_unwritable_precompiled_header_is_done_without(tmp_path, monkeypatch):
    source = "__global__ void k(int *out) { *out = 5; }"
    monkeypatch.setenv("PTXC_CACHE_DIR", str(tmp_path))
    expected = compiled(source).hsaco
    (header,) = tmp_path.glob("headers/*.pch")
    header.write_bytes(header.read_bytes()[:100_000])
    assert compiled(source).hsaco == expected
    assert not header.exists()
    (tmp_path / "file").touch()
    monkeypatch.setenv("PTXC_CACHE_DIR", str(tmp_path / "file"))
    assert compiled(source).hsaco == expected
