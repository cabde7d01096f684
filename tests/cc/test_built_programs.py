"""What programs that ptxc-nvcc built do when they run."""

import shutil
import sys
from pathlib import Path

import mpmath
import pytest
from support.programs import shell

SOURCES = Path(__file__).parent / "sources"
ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs the machine's compiler")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("flags", ["-O2", pytest.param("-g -rdc=true -std=c++14", marks=pytest.mark.sweep)])
def test_the_passes_agree_on_names_and_layouts(tmp_path, flags):
    printed = shell(f"$NVCC {flags} {SOURCES}/kernels.cu -run", tmp_path).stdout
    assert printed == "10 11 12 15 14 15 16 29 28 cudaSuccess 2 5 1.5 2.5\n"


@pytest.mark.sweep
@pytest.mark.parametrize("flags", ["-O0", "-O3", "-fsanitize=address -fsanitize=undefined"])
def test_openmp_does_what_it_does_under_gcc(tmp_path, flags):
    expected = shell(f"g++ -fopenmp -x c++ {SOURCES}/openmp.cu -o theirs && ./theirs", tmp_path).stdout
    shell(f"$NVCC -Xcompiler '-fopenmp {flags}' -c {SOURCES}/openmp.cu", tmp_path)
    shell(f"g++ {flags} openmp.o -lgomp -o ours", tmp_path)
    for schedule in ("static", "dynamic,3", "guided"):
        finished = shell("./ours", tmp_path, OMP_SCHEDULE=schedule)
        assert (finished.stdout, finished.stderr) == (expected, "")


def test_host_code_has_the_math_overloads_with_no_include(tmp_path):
    source = """int main(int one, char **) {
        float x = -0.5f * one;
        printf("%zu %zu %zu %zu ", sizeof sqrt(x), sizeof exp(x), sizeof pow(x, x), sizeof sqrt(one));
        printf("%d %d %d %d ", isfinite(x), isnan(x), isinf(x / 0), signbit(x));
        printf("%g %lld", abs(x), abs(-(1LL << 40) * one));
    }"""
    write(tmp_path, {"a.cu": source})
    assert shell("$NVCC -O2 a.cu -run", tmp_path).stdout == "4 4 4 8 1 0 1 1 0.5 1099511627776"


@pytest.mark.sweep
def test_cudas_math_functions_on_the_host(tmp_path):
    def erfcinv(y):
        return mpmath.erfinv(1 - y)

    cases = {
        "rsqrt": (lambda x: 1 / mpmath.sqrt(x), [3, 1e-300]),
        "rcbrt": (lambda x: 1 / mpmath.cbrt(x), [5]),
        "sinpi": (mpmath.sinpi, [3, -0.75, 1e15 + 0.25, 1e-20]),
        "cospi": (mpmath.cospi, [2.5, 0.1, -7]),
        "erfinv": (mpmath.erfinv, [1e-30, -0.4, 0.6, 1 - 2**-53, 1]),
        "erfcinv": (erfcinv, [1e-300, 0.49, 1, 1.9]),
        "erfcx": (lambda x: mpmath.exp(x * x) * mpmath.erfc(x), [-5, 0.5, 49, 51, 1e5]),
        "normcdf": (mpmath.ncdf, [-30, 1]),
        "normcdfinv": (lambda p: -mpmath.sqrt(2) * erfcinv(2 * p), [1e-100, 0.975]),
    }
    calls = "".join(f'printf("%.17g ", {name}({float(x)!r}));' for name, (_, xs) in cases.items() for x in xs)
    write(tmp_path, {"a.cu": f"int main() {{ {calls} }}"})
    with mpmath.workdps(400):
        expected = [float(exact(mpmath.mpf(x))) for exact, xs in cases.values() for x in xs]
    printed = shell("$NVCC -O2 a.cu -run", tmp_path).stdout
    assert list(map(float, printed.split())) == pytest.approx(expected, rel=3e-16, abs=0)


_PARTS = {
    "one/part.cu": "static __device__ int own = 1;\n__device__ int one() { return own; }\n",
    "two/part.cu": """static __device__ int own = 20;
        __device__ int one();
        __global__ void sum(int *out) { *out = own + one(); }
        extern "C" void set(int value) { cudaMemcpyToSymbol(own, &value, sizeof value); }""",
    "main.cpp": """#include <cuda_runtime.h>
        #include <complex>
        #include <cstdio>
        __global__ void sum(int *out);
        extern "C" void set(int value);
        int main() {
            int *out, got = 0;
            void *arguments[] = {&out};
            set(40);
            cudaMalloc(&out, sizeof got);
            cudaLaunchKernel(sum, dim3(1), dim3(1), arguments, 0, 0);
            cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost);
            std::printf("%d\\n", got);
        }""",
}


@pytest.mark.sweep
@pytest.mark.parametrize(
    "link",
    [
        "$NVCC main.cpp one/part.o two/part.o",
        "$NVCC -dlink */part.o -o link.o && $NVCC main.cpp */part.o link.o",
        "$NVCC -lib */part.o -o libparts.a && $NVCC -dlink -L. -lparts && $NVCC -nodlink main.cpp a_dlink.o libparts.a",
        "$NVCC -shared */part.o -o libparts.so -cudart shared && $NVCC main.cpp -L. -lparts -lcudart -Xlinker -rpath,.",
    ],
)
def test_ways_to_link_relocatable_code(tmp_path, link):
    write(tmp_path, _PARTS)
    shell("for part in one two; do (cd $part && $NVCC -dc -Xcompiler -fPIC part.cu) || exit; done", tmp_path)
    assert shell(f"{link} && ./a.out", tmp_path).stdout == "41\n"


@pytest.mark.sweep
@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_cmake_finds_the_toolkit(tmp_path, generator):
    project = """cmake_minimum_required(VERSION 3.20)
        set(CMAKE_CUDA_ARCHITECTURES native)
        project(parts LANGUAGES CXX CUDA)
        find_package(CUDAToolkit 12 REQUIRED)
        add_executable(parts main.cpp one/part.cu two/part.cu)
        set_target_properties(parts PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY Shared)
        target_link_libraries(parts CUDA::cudart)"""
    write(tmp_path, {**_PARTS, "CMakeLists.txt": project})
    shell(f"cmake -B build -G '{generator}' -DCMAKE_CUDA_COMPILER=$NVCC && cmake --build build -j 1", tmp_path)
    assert shell("build/parts", tmp_path).stdout == "41\n"


@pytest.mark.sweep
@pytest.mark.parametrize(("flags", "printed"), [("", "1 2 1 "), ("-static-global-template-stub=false", "1 1 1 ")])
def test_whose_copy_of_a_template_kernel_is_launched(tmp_path, flags, printed):
    kernel = 'template <class T> __global__ void k() { printf("%d ", N); }\n'
    files = {
        "a.cu": f"#define N 1\n{kernel}void a() {{ k<int><<<1, 1>>>(); }}",
        "b.cu": f"#define N 2\n{kernel}template __global__ void k<int>();\nvoid b() {{ k<int><<<1, 1>>>(); }}",
        "main.cu": """template <class T> __global__ void k();
            void a(), b();
            int main() { a(), b(), k<int><<<1, 1>>>(); }""",
    }
    write(tmp_path, files)
    assert shell(f"$NVCC -g {flags} a.cu b.cu main.cu -run", tmp_path).stdout == printed


@pytest.mark.sweep
def test_another_runtime_does_not_link(tmp_path):
    calls = ["RegisterFatBinary", "RegisterFatBinaryEnd", "RegisterVar", "UnregisterFatBinary"]
    other = "".join(f"void __cuda{call}(void) {{}}" for call in calls)
    write(tmp_path, {"a.cu": "__device__ int x;\nint main() {}", "other.c": other})
    assert "ptxc_needs_its_own_cudart" in shell("$NVCC -cudart none a.cu other.c", tmp_path, status=1).stderr


@pytest.mark.sweep
def test_a_program_built_for_no_gpu_runs_on_any(tmp_path):
    shell(f"$NVCC {ROOT}/examples/histogram.cu", tmp_path, device="", HIP_VISIBLE_DEVICES="-1")
    for arch in ("gfx1200", "gfx942"):
        assert shell("./a.out", tmp_path, device=f"sim:{arch}").stdout.startswith("26 of 26")


@pytest.mark.sweep
def test_the_wheel_is_the_whole_toolchain(tmp_path):
    """The new environment borrows this one's other packages, and its own folder is all that is on PATH."""
    shell(f"{sys.executable} -m pip wheel --quiet --no-deps {ROOT} && {sys.executable} -m venv env", tmp_path)
    shell("env/bin/pip install --quiet --no-deps ptxc-*.whl", tmp_path, PYTHONPATH="")
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(Path(mpmath.__file__).parents[1]))
    write(
        tmp_path,
        {"other.cpp": "#include <string>\nstd::string other() { return {}; }", "plain.c": "#include <stdio.h>"},
    )
    bare = {"PATH": str(tmp_path / "env" / "bin"), "PYTHONPATH": "", "PTXC_CACHE_DIR": str(tmp_path / "cache")}
    assert str(packages) in shell("python -c 'import ptxc; print(ptxc)'", tmp_path, **bare).stdout
    build = f"ptxc-nvcc -O2 {ROOT}/examples/histogram.cu other.cpp plain.c -o histogram"
    assert shell(f"{build} && ./histogram", tmp_path, **bare).stdout.startswith("26 of 26")


@pytest.mark.sweep
@pytest.mark.parametrize("standard", ["c++14", "c++17", "c++20"])
def test_device_code_with_the_machines_library(tmp_path, standard):
    assert shell(f"$NVCC -std={standard} -Xcompiler -msse4.1 {SOURCES}/library.cu -run", tmp_path).stdout == "24 24 2\n"
