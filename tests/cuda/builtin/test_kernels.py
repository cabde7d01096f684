"""What a file offers to the host: kernels, instances of templates and variables; and how options reach the source."""

import re

import numpy as np
import pytest
from support import cuda_sources
from support.ptx import ARCHS

import ptxc
from ptxc.cli import run_command
from ptxc.cuda.builtin import preprocess


def compiled(source, **options):
    return cuda_sources.compiled(source, frontend="builtin", **options)


def program(source, **options):
    return cuda_sources.Program(compiled(source, **options))


def refusal(source, **options):
    return cuda_sources.refusal(source, frontend="builtin", **options)


SCAN = """
template <typename T, int Threads = 32> __global__ void __launch_bounds__(Threads) scan(T *__restrict__ data) {
    __shared__ T partial[Threads];
    const auto me = threadIdx.x;
    partial[me] = data[me];
#pragma unroll
    for (int step = 1; step < Threads; step *= 2) {
        __syncthreads();
        T earlier = me >= step ? partial[me - step] : T(0);
        __syncthreads();
        partial[me] += earlier;
    }
    data[me] = partial[me];
}
"""


@pytest.mark.parametrize("arch", ARCHS)
def test_kernel_names_instantiate_a_template(arch):
    loaded = program(SCAN, arch=arch, kernels=["scan<float, 256>", "scan<unsigned char>"])
    assert set(loaded.code.kernels) == {"_Z4scanIfLi256EEvPT_", "_Z4scanIhLi32EEvPT_"}
    for name, dtype, threads in (("scan<float, 256>", np.float32, 256), ("scan<unsigned char, 32>", np.uint8, 32)):
        data, info = np.arange(threads, dtype=dtype), loaded.code.kernels[name]
        np.testing.assert_array_equal(loaded.run(name, data, block=threads)[0], np.cumsum(data, dtype=dtype))
        assert (info.max_block, info.shared_bytes) == (threads, data.nbytes)


TEMPLATES = """
#include <cuda_fp16.h>
typedef short Item;
constexpr int four = 4;
namespace outer {
enum class Mode { slow, fast };
template <Mode M> __global__ void by_mode(int *out) { *out = 10 + (int)M; }
}
template <class T, long N = 0> __global__ void sized(int *out) { *out = sizeof(T) + N; }
template <> __global__ void sized<bool>(int *out) { *out = 99; }
void launch() { sized<char><<<1, 1>>>(0); }
"""
INSTANCES = {
    "sized<Item>": 2,
    "sized<__half2, -1>": 3,
    "::sized< const float4 *[2] , (four > 2) + 1 >": 18,
    "sized<unsigned long long, 'a'>": 105,
    "sized<bool, 0>": 99,
    "outer::by_mode<outer::Mode::fast>": 11,
    "by_mode<(outer::Mode)0>": 10,
}


@pytest.mark.parametrize("name", INSTANCES)
def test_an_instance_is_written_as_in_the_source(name):
    loaded = program(TEMPLATES, kernels=[name])
    assert [loaded.stored(symbol) for symbol in loaded.code.kernels] == [INSTANCES[name]]


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("sized<Oops>", "E0006", "`Oops` is not declared"),
        ("sized<1>", "E0006", "sized<1>"),
        ("sized<int, 1, 2>", "E0006", "sized<int, 1, 2>"),
        ("absent<int>", "E0006", "absent<int>"),
        ("sized<void>", "C0104", "`void` has no size"),
        ("sized", "C0108", "only host code"),
    ],
)
def test_a_name_that_is_no_instance(name, code, words):
    found = refusal(TEMPLATES, kernels=[name])
    assert found.code == code
    assert words in found.message


def test_explicit_instantiations_need_no_name():
    source = SCAN + "template __global__ void scan<int, 64>(int *);\ntemplate __global__ void scan(double *);"
    assert {info.source_name for info in compiled(source).kernels.values()} == {"scan<int, 64>", "scan<double, 32>"}


def test_parameters_arrive_with_their_types():
    source = """
#include <cuda_fp16.h>
struct Box { char tag; double weight; short corners[3]; };
enum class Side : short { left = -3 };
__global__ void k(double *out, bool flag, signed char tiny, Box changed, const Box kept, half small, Side side) {
    changed.corners[threadIdx.x] += 100;
    double scalars = flag + tiny + (float)small + (int)side;
    out[threadIdx.x] = scalars + changed.corners[0] + kept.corners[threadIdx.x] * kept.weight;
}"""
    loaded = program(source)
    described = [(one.type, one.offset) for one in loaded.code.kernels["k"].parameters]
    assert described == [("pointer", 0), ("bool", 8), ("s8", 9), ("bytes", 16), ("bytes", 40), ("f16", 64), ("s16", 66)]
    box = np.array((1, 0.5, (2, 4, 6)), np.dtype("i1, f8, (3,)i2", align=True)).tobytes()
    (out,) = loaded.run("k", np.zeros(2), True, -5, box, box, 0.25, -3, block=2)
    assert out.tolist() == [96.25, -2.75]


def test_the_host_reads_and_writes_variables():
    source = """
__constant__ float weights[2] = {1, 2};
__constant__ int unused;
namespace counters { __device__ unsigned total = 7; }
__global__ void k(float *out) { *out = weights[0] * weights[1]; atomicAdd(&counters::total, 1); }"""
    loaded = program(source)
    loaded.module.variable("weights").write(np.array([3, 5], np.float32))
    assert loaded.stored("k", np.float32) == 15
    assert loaded.module.variable("counters::total").read(np.uint32).tolist() == [8]
    assert loaded.module.variable("unused").read(np.int32).tolist() == [0]


def llvm_text(source, tmp_path):
    path, output = tmp_path / "k.cu", tmp_path / "k.ll"
    path.write_text(source)
    assert (
        run_command(
            ["compile", str(path), "--arch", "gfx1200", "--frontend", "builtin", "--emit", "llvm", "-o", str(output)]
        )
        == 0
    )
    return output.read_text()


@pytest.mark.parametrize(("pragma", "stores"), [("unroll 1", 1), ("unroll N / 40", 4), ("unroll", 160)])
def test_pragma_unroll(pragma, stores, tmp_path):
    source = f"""constexpr int N = 160;
__global__ void k(volatile int *out) {{
#pragma {pragma}
    for (int i = 0; i < N; i++) *out = i;
}}"""
    assert llvm_text(source, tmp_path).count("store ") == stores


@pytest.mark.parametrize(("qualifier", "loads"), [("", 2), ("__restrict__", 1)])
def test_restrict_saves_a_load(qualifier, loads, tmp_path):
    source = f"__global__ void k(int *{qualifier} out, const int *{qualifier} in) {{ out[0] = ~*in; out[9] = *in; }}"
    assert len(re.findall(r"= load i32", llvm_text(source, tmp_path))) == loads


def test_the_preprocessor_has_the_options(tmp_path):
    (tmp_path / "scale.h").write_text("#define SCALED(x) (FACTOR * (x))\n")
    source = """#include <scale.h>
#if defined(__PTXC__) && defined(__CUDACC__)
__global__ void k(int *out) { *out = SCALED(__CUDA_ARCH__) + __LINE__; }
#endif"""
    options = {"include_dirs": [tmp_path], "defines": ["FACTOR=2"]}
    assert program(source, **options).stored("k") == 1603
    assert program(source, cuda_arch=750, **options).stored("k") == 1503


def test_cudas_keywords_count_as_macros():
    guards = "".join(f"#ifndef {word}\n#define {word}\n#endif\n" for word in ("__global__", "__device__", "__shared__"))
    source = guards + "__global__ void k(int *out) { __shared__ int one; one = *out; __syncthreads(); *out = one; }"
    assert compiled(source).kernels["k"].shared_bytes == 4


@pytest.mark.parametrize(
    ("statement", "needs_clang"),
    [
        ("*out = 3; // INT_MAX", False),
        ("\n#pragma unroll\nfor (int i = 0; i < 3; i++) ++*out;", False),
        ("*out = INT_MAX & 3;", True),
        ("*out = __LINE__ + 1;", True),
        ("*out = 3; // \\\n*out = 4;", True),
    ],
)
def test_the_preprocessor_is_skipped_only_where_it_would_change_nothing(statement, needs_clang, monkeypatch):
    runs, real = [], preprocess._run
    monkeypatch.setattr(preprocess, "_run", lambda *arguments: runs.append(1) or real(*arguments))
    source = f"#include <cuda_fp16.h>\n__global__ void k(int *out) {{ {statement}\n}}"
    assert (program(source).stored("k"), bool(runs)) == (3, needs_clang)


def test_host_code_is_skipped_whatever_its_shape():
    source = """
#include <functional>
#include <iostream>
struct Host { Host(); int a, b; bool operator<(const Host &) const; explicit operator bool() const { return a; } };
Host::Host() : a{1}, b(2) {}
void (*handler(int))(int) { return nullptr; }
auto twice = [](auto x) { return x + x; };
template <class... T> auto sum(T... x) -> decltype((x + ...)) { return (x + ...); }
std::function<void(int)> callback;
int guarded() try { return 1; } catch (...) { return 0; }
__global__ void k(int *out) { *out = 7; }
int main() { std::cout << R"(})" << '{'; k<<<1, 1>>>(nullptr); }
"""
    assert program(source).stored("k") == 7


def test_printf_and_assert(capsys):
    source = r"""
__global__ void k(int *out) {
    short negative = -2;
    printf("%d %.1f %s %llu %c\n", negative, 1.5f, "text", 1ull << 40, 'x');
    assert(*out == 0);
}"""
    loaded = program(source, name="k.cu")
    loaded.stored("k")
    assert capsys.readouterr().out == "-2 1.5 text 1099511627776 x\n"
    with pytest.raises(ptxc.DeviceError, match=r"k\.cu:5.*\*out == 0"):
        loaded.run("k", np.ones(1, np.int32))


def test_fast_math_flushes_subnormal_floats():
    source = "__global__ void k(float *x) { x[1] = -x[0], x[2] = x[0] + x[0], x[3] = x[0] > 0, x[4] = x[0]; }"
    tiny = np.float32(1e-40)
    for fast_math, expected in ((False, [-tiny, 2 * tiny, 1, tiny]), (True, [0, 0, 0, tiny])):
        assert program(source, fast_math=fast_math).run("k", np.full(5, tiny))[0][1:].tolist() == expected


def test_one_compilation_leaves_nothing_for_the_next():
    first = "struct float2 { char x; }; __device__ int __popc(unsigned) { return 50; }"
    kernel = "__global__ void k(int *out) { *out = sizeof(float2) + __popc(*out + 7u); }"
    assert [program(before + kernel).stored("k") for before in ("", first, "")] == [11, 51, 11]
