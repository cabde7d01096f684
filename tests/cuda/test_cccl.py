"""CUB, Thrust and libcu++ are the real ones, and precompiling them changes nothing. `tests/programs` runs them."""

import os
import shutil

import pytest
from support.cuda_sources import compiled, program, refusal
from support.programs import shell

from ptxc.cuda import cccl
from ptxc.cuda.clang.preamble import SearchPath, split
from ptxc.cuda.own_headers import header_stamps
from ptxc.diagnostics import Source

LIGHT = "#include <cuda/std/cstdint>\n"
CUB = "#include <cub/cub.cuh>\n"
GUARD = "#ifndef A\n#define A\n"


def storing(expression):
    return f"__global__ void k(int *out) {{ *out = {expression}; }}"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def precompiled(tmp_path, monkeypatch):
    """Lists the headers for CCCL that have been made since the test began."""
    monkeypatch.setenv("PTXC_CACHE", "on")
    folder = os.path.join(os.environ["PTXC_CACHE_DIR"], "headers")
    earlier = set(os.listdir(folder)) if os.path.isdir(folder) else set()
    return lambda: [name for name in set(os.listdir(folder)) - earlier if name.endswith(cccl.PRECOMPILED_SUFFIX)]


@pytest.mark.parametrize(
    ("text", "files", "expected"),
    [
        ('/* a\n b */ // c\n#define A \\\n 1\n#include "cub/cub.cuh" // d\nint x;', {}, f"#define A \\\n 1\n{CUB}"),
        (f"{CUB}#if X\n{LIGHT}#endif\n", {}, CUB),
        (f"{CUB}#define A /* b\n#include <cuda/atomic> */\n", {}, CUB),
        (f"{CUB}#include <absent.h>\n{LIGHT}", {}, CUB),
        (f"// continued \\\n{CUB}", {}, None),
        (f"int x;\n{CUB}", {}, None),
        (f"#pragma pack(1)\n{CUB}", {}, None),
        ("#define A\n", {}, None),
        (f'#include "a.h"\n{LIGHT}', {"a.h": f"#pragma once\n{CUB}"}, CUB),
        ('#include "a.h"\n', {"a.h": f"{GUARD}{CUB}#endif\n"}, f"{GUARD}{CUB}#undef A\n#endif\n"),
        ('#include "a.h"\n', {"a.h": f"#define CUB_STDERR\n{CUB}"}, None),
        (f'#include "a.h"\n{CUB}', {"a.h": "int x;\n"}, None),
        (f'#include "a.h"\n{CUB}', {"a.h": '#include "a.h"\n'}, None),
        ('#include "cub/cub.cuh"\n', {"cub/cub.cuh": "int x;\n"}, None),
        (CUB, {"include/nv/target": ""}, None),
    ],
)  # fmt: skip
def test_what_is_precompiled(tmp_path, text, files, expected):
    write(tmp_path, files)
    found = split(Source(str(tmp_path / "a.cu"), text), SearchPath([str(tmp_path / "include")], cccl.folders()))
    assert (found and found.text) == expected
    if found:
        assert found.rest.text.count("\n") == text.count("\n")
        assert text.endswith(found.rest.text.lstrip("\n"))


def test_macros_before_the_include_reach_the_library(precompiled):
    kernel = storing("sizeof(cuda::std::uint16_t) + 10 * _CCCL_HAS_INT128() + 100 * __LINE__")
    assert program(LIGHT + kernel, cache=True).stored("k") == 212
    assert (
        program(f"{LIGHT}#include <cuda/std/version>\nint x;\n#define CCCL_DISABLE_INT128_SUPPORT\n{kernel}").stored(
            "k"
        )
        == 512
    )
    assert program(f"#define CCCL_DISABLE_INT128_SUPPORT\n{LIGHT}{kernel}", cache=True).stored("k") == 302
    assert program(LIGHT + kernel, cache=True, defines=["CCCL_DISABLE_INT128_SUPPORT"]).stored("k") == 202
    made = precompiled()
    assert program(f"#define CCCL_DISABLE_INT128_SUPPORT\n{LIGHT}\n{kernel}", cache=True).stored("k") == 402
    assert len(made) >= 2 and precompiled() == made


def test_no_macro_is_stored_while_the_cache_is_off(precompiled):
    assert program(f"#define SECRET 7\n{LIGHT}{storing('SECRET')}", cache=False).stored("k") == 7
    assert precompiled() == []


def test_a_copy_of_ones_own_wins(tmp_path):
    write(tmp_path, {"cub/cub.cuh": "#define CUB_VERSION 7\n"})
    assert program(CUB + storing("CUB_VERSION"), include_dirs=[tmp_path]).stored("k") == 7


def test_the_release_is_in_every_key():
    (release,) = cccl.release()
    assert release in header_stamps() and "cuda_cccl-1." in release[0]


def test_the_builtin_front_end_leaves_it_to_clang():
    found = refusal(CUB + storing("1"), frontend="builtin")
    assert (found.line, found.unsupported) == (1, True)
    assert "classes" in found.message


@pytest.mark.sweep
def test_an_old_standard_is_refused_by_name():
    found = refusal(LIGHT + storing("1"), std="c++14")
    assert (found.code, found.line) == ("C0006", 1)
    assert "-std=c++17" in found.help


@pytest.mark.sweep
def test_a_whole_copy_of_ones_own_is_compiled(tmp_path):
    shutil.copytree(*cccl.folders(), tmp_path / "copy")
    source = "#include <cuda/atomic>\n" + storing("cuda::atomic_ref<int>(*out).fetch_add(3) + 5")
    assert program(source, include_dirs=[tmp_path / "copy"]).stored("k") == 5


@pytest.mark.sweep
def test_the_names_of_cuda_12():
    source = """#include <cub/cub.cuh>
    #include <thrust/device_vector.h>
    namespace cub { struct Min { static constexpr int own = 100; }; }
    struct Square : thrust::unary_function<int, int> {
        __device__ result_type operator()(int x) const { return x * x; }
    };
    using Counting = cub::CountingInputIterator<int>;
    __global__ void k(int *out) {
        cub::TransformInputIterator<int, Square, Counting> squares(Counting(3), Square());
        cub::DiscardOutputIterator<>()[1] = 2;
        *out = cub::Sum()(squares[1], cub::ConstantInputIterator<int>(1000)[5]) + cub::Min::own + cub::LaneId()
             + thrust::identity<int>()(CUB_MAX(cub::Int2Type<20000>::VALUE, 4))
             + thrust::get<1>(thrust::make_tuple(0, thrust::make_pair(thrust::distance(out, out + 4), 0))).first;
    }"""
    assert program(source).stored("k") == 21120


@pytest.mark.sweep
def test_a_program_that_needs_the_driver_is_refused(tmp_path):
    write(tmp_path, {"a.cu": "#include <cuda/stream>\nint main() { cuda::stream_ref(cudaStream_t()).sync(); }"})
    assert "cuStreamSynchronize is unsupported" in shell("! $NVCC a.cu", tmp_path).stderr


@pytest.mark.sweep
def test_the_host_compiler_finds_it(tmp_path):
    text = "#include <thrust/host_vector.h>\nint main() { return thrust::host_vector<int>(3, 7)[2]; }"
    write(tmp_path, {"a.cpp": text})
    shell("$NVCC a.cpp && ./a.out", tmp_path, status=7)


@pytest.mark.sweep
def test_algorithms_do_without_bulk_copies(tmp_path):
    source = """#include <cub/device/device_merge.cuh>
    #include <cub/device/device_transform.cuh>
    #include <cuda/barrier>
    __global__ void copy(const int4 *in, int4 *out) {
        __shared__ int4 tile[4];
        __shared__ alignas(8) char room[8];
        auto &barrier = *reinterpret_cast<cuda::barrier<cuda::thread_scope_block> *>(room);
        init(&barrier, 1);
        cuda::memcpy_async(tile, in, cuda::aligned_size_t<16>(sizeof tile), barrier);
        barrier.arrive_and_wait();
        *out = tile[3];
    }
    int main() {
        int *data;
        cudaMallocManaged(&data, 400);
        for (int i = 0; i < 16; i++) data[i] = i;
        cub::DeviceTransform::Transform(cuda::std::tuple(data, data), data + 16, 16, cuda::std::plus<>());
        size_t bytes = 4096;
        void *temp;
        cudaMalloc(&temp, bytes);
        cub::DeviceMerge::MergeKeys(temp, bytes, data, 16, data + 16, 16, data + 32);
        copy<<<1, 1>>>((int4 *)(data + 48), (int4 *)data);
        return cudaDeviceSynchronize() ? 1 : data[1];
    }"""
    write(tmp_path, {"a.cu": source})
    shell("$NVCC -arch=sm_90 a.cu && ./a.out", tmp_path, status=26)


@pytest.mark.sweep
@pytest.mark.parametrize(("std", "cuda_arch"), [("c++17", 600), ("c++20", 900), ("c++17", 1200)])
def test_every_public_header_can_be_included(std, cuda_arch):
    (top,) = cccl.folders()
    names = ["cub/cub.cuh"]
    for folder, suffix in (("cuda", ""), ("cuda/std", ""), ("thrust", ".h"), ("thrust/iterator", ".h")):
        files = [entry.name for entry in os.scandir(os.path.join(top, folder)) if entry.is_file()]
        names += [f"{folder}/{name}" for name in sorted(files) if os.path.splitext(name)[1] == suffix]
    if cuda_arch < 700:  # they say so themselves
        names = [name for name in names if os.path.basename(name) not in NEED_SM_70]
    source = "int first;\n" + "".join(f"#include <{name}>\n" for name in names) + storing("1")
    assert "_Z1kPi" in compiled(source, std=std, cuda_arch=cuda_arch).kernels


NEED_SM_70 = ("annotated_ptr", "barrier", "latch", "pipeline", "semaphore")
