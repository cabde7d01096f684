"""The core of the CUDA runtime, where no recording from NVIDIA can say what is right."""

import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from support.programs import RECORDED, shell
from support.simulated_hip import NEVER, as_rocm_library, needs_provider

from ptxc.native import build
from ptxc.native.simhip.cards import CARDS

pytestmark = [needs_provider, pytest.mark.skipif(not shutil.which("g++"), reason="needs the machine's compiler")]
SOURCES = Path(__file__).parent / "sources"
NO_DEVICE = "0 cudaErrorNoDevice\n"
UNDER_SANITIZERS = (
    *("launches", "device_settings", "printf_order", "symbol_copies", "lifetimes"),
    *("api_memory", "api_copies", "api_streams", "api_graphs", "api_capture"),
)
MANAGED = "100\n1001 5 110 > 16 16 43\n15 57 32\n55 1 64 1\n110 2 cudaSuccess\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("runtime")
    shell(f"$NVCC -c {SOURCES}/situations.cu && $NVCC situations.o -o prog", made)
    return made


def run(folder, situation, program="./prog", **settings):
    """Its output, and the lines of standard error but for the simulator's notice."""
    finished = shell(f"{program} {situation}", folder, PTXC_SIM_PATIENCE=NEVER, **settings)
    return finished.stdout, [line for line in finished.stderr.splitlines() if "running on the simulator" not in line]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"device": "", "PTXC_HIP_LIBRARY": "/no/such.so"}, "PTXC_HIP_LIBRARY names cannot be loaded: /no/such.so"),
        ({"device": "hip:0", "PTXC_HIP_LIBRARY": "libm.so.6"}, "not that of ROCm 6.0 or later"),
        ({"device": "cuda:0"}, "PTXC_DEVICE is `cuda:0`"),
        ({"device": "hip:-1"}, "PTXC_DEVICE is `hip:-1`"),
        ({"device": "sim:"}, "PTXC_DEVICE is `sim:`"),
    ],
)
def test_with_no_device_one_line_says_why(folder, settings, cause):
    output, [line] = run(folder, "plain", **settings)
    assert output == NO_DEVICE and line.startswith("ptxc: ") and cause in line


@pytest.mark.skipif(os.path.exists("/dev/kfd"), reason="this machine has an AMD GPU")
def test_a_missing_gpu_is_never_simulated(folder):
    output, [line] = run(folder, "devices", device="")
    assert output == "cudaErrorNoDevice\n0\n" and "ROCm is" in line and "PTXC_DEVICE=sim:gfx1200" in line


def test_rocm_is_found_by_its_versioned_name(folder, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libamdhip64.so.7").symlink_to(as_rocm_library())
    output = run(folder, "plain", device="", ROCM_PATH=str(tmp_path), PTXC_SIM_GPUS="gfx1200")
    assert output == ("12 cudaSuccess\n", [])


def described(arch, counter):
    return f"AMD {CARDS[arch].name} (simulated), 8.0, warps of 32: {counter} cudaSuccess"


def test_each_device_has_its_own_variables_and_a_new_gpu_gets_code(folder):
    output, errors = run(folder, "devices", PTXC_SIM_GPUS="gfx1200,gfx942")
    assert output.splitlines() == ["cudaSuccess", "2", described("gfx1200", 11), described("gfx942", 12)] and not errors


@pytest.mark.sweep
@pytest.mark.parametrize(("device", "visible"), [("hip:1", {}), ("hip:0", {"HIP_VISIBLE_DEVICES": "1,0"})])
def test_a_named_gpu_is_the_only_one(folder, device, visible):
    rocm = {"PTXC_HIP_LIBRARY": str(as_rocm_library()), "PTXC_SIM_GPUS": "gfx942,gfx1200"}
    output, _ = run(folder, "devices", device=device, **rocm, **visible)
    assert output.splitlines() == ["cudaSuccess", "1", described("gfx1200", 11)]


@pytest.mark.sweep
def test_a_new_gpu_without_ptxc(folder, tmp_path):
    program, python = (folder / "prog").read_bytes(), os.fsencode(sys.executable) + b"\0"
    assert python in program
    Path(shutil.copy(folder / "prog", tmp_path)).write_bytes(program.replace(python, b"/".ljust(len(python), b"\0")))
    output, [line] = run(tmp_path, "plain", device="sim:gfx942", PATH=str(tmp_path))
    assert output == "0 cudaErrorJitCompilerNotFound\n" and "--offload-arch=gfx942" in line
    assert run(tmp_path, "plain", PATH=str(tmp_path)) == ("12 cudaSuccess\n", [])
    (tmp_path / "ptxc").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m ptxc "$@"\n')
    (tmp_path / "ptxc").chmod(0o755)
    assert run(tmp_path, "plain", device="sim:gfx942", PATH=str(tmp_path)) == ("12 cudaSuccess\n", [])


@pytest.mark.parametrize(
    ("situation", "printed", "cause"),
    [
        ("wide_grid", "10 cudaErrorInvalidConfiguration\n", "fewer than 2^32 threads in x"),
        ("clusters", "10 cudaErrorInvalidClusterSize\n", "clusters are not supported"),
        ("late_stack", "cudaSuccess\n11 cudaErrorUnsupportedLimit\n", "set cudaLimitStackSize before"),
    ],
)
def test_what_only_nvidia_can_do_fails_and_is_explained_once(folder, situation, printed, cause):
    output, [line] = run(folder, situation)
    assert output == printed and cause in line


def test_messages_are_shown_at_exit(folder):
    output, (failure, others) = run(folder, "no_wait")
    assert output == "kernel 0 0\n" and others == "ptxc: so did an assertion in 2 other threads"
    assert "situations.cu:14: void insist(bool): block: [0,0,0]" in failure and "Assertion `truth` failed." in failure


def test_output_is_shown_while_another_stream_is_busy(folder):
    assert run(folder, "two_streams") == ("kernel 0 0\nwaited\nkernel 0 1\nwaited\nkernel 1 0\ncudaSuccess\n", [])


def check_threads(folder, program="./prog"):
    output, errors = run(folder, "threads", program)
    *lines, last = output.splitlines()
    assert (last, errors, len(lines)) == ("82 cudaSuccess", [], 6 * 12 * 2)
    for who in range(6):
        expected = [f"{side} {who} {turn}" for turn in range(12) for side in ("kernel", "host")]
        assert [line for line in lines if line.split()[1] == str(who)] == expected


@pytest.mark.sweep
def test_each_threads_output_keeps_its_order(folder):
    check_threads(folder)


def check_managed(folder):
    assert run(folder, "", PTXC_SIM_GPUS="gfx1200,gfx1200") == (MANAGED, [])


@pytest.mark.parametrize("flags", ["-O2", pytest.param("-O0 -g", marks=pytest.mark.sweep)])
def test_managed_variables(tmp_path, flags):
    shell(f"$NVCC {flags} -rdc=true {SOURCES}/managed.cu {SOURCES}/other_file.cu -o prog", tmp_path)
    check_managed(tmp_path)


def test_a_managed_address_in_a_static_object_is_refused(tmp_path):
    (tmp_path / "a.cu").write_text("__managed__ int number;\nint *address = &number;\n")
    assert "C0203]: the static object `address`" in shell("$NVCC -c a.cu", tmp_path, status=1).stderr


@pytest.fixture(scope="module", params=["address,undefined", "thread"])
def sanitized(request, tmp_path_factory):
    """Flags for gcc that link the whole runtime, built under these sanitizers."""
    made = tmp_path_factory.mktemp("sanitized")
    library = next(library for library in build.LIBRARIES if library.folder == "cudart")
    sources = " ".join(map(str, build.write_sources(library, build.toolkit(), made)))
    checks = f"-g -fsanitize={request.param} -fno-sanitize-recover=all"
    flags = f"{checks} " + " ".join(f"-I{folder}" for folder in (made, *build.INCLUDE_FOLDERS))
    shell(f"gcc {' '.join(build.C_FLAGS)} {flags} -c {sources}", made)
    return f"{flags} {made}/*.o -pthread -ldl"


@pytest.mark.sweep
def test_situations_under_sanitizers(folder, sanitized):
    shell(f"g++ situations.o {sanitized} -o checked", folder)
    check_threads(folder, "./checked")
    for situation in ("no_wait", "two_streams", "late_stack"):
        assert run(folder, situation, "./checked") == run(folder, situation)
    assert run(folder, "plain", "./checked", device="sim:gfx942") == ("12 cudaSuccess\n", [])


@pytest.mark.sweep
def test_managed_variables_under_sanitizers(tmp_path, sanitized):
    objects = f"$NVCC -dc {SOURCES}/managed.cu {SOURCES}/other_file.cu && $NVCC -dlink *.o -o linked.o"
    shell(f"{objects} && g++ *.o {sanitized} -o prog", tmp_path)
    check_managed(tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize("name", UNDER_SANITIZERS)
def test_recorded_programs_under_sanitizers(tmp_path, sanitized, name):
    shell(f"$NVCC -c {RECORDED / name}/*.cu && g++ *.o {sanitized} -o prog", tmp_path)
    assert run(tmp_path, "")[0] == (RECORDED / name / "expected.txt").read_text()


@pytest.mark.sweep
def test_the_printf_buffer_is_reused_and_its_overflow_reported(tmp_path, sanitized):
    shell(f"gcc {SOURCES}/full_buffer.c {sanitized} -o prog", tmp_path)
    output, [line] = run(tmp_path, "")
    letters = 2**18 - 5
    assert Counter(output) == {"a": 20 * letters, "b": 16 * letters, "c": letters} and "3 calls was lost" in line


@pytest.mark.sweep
def test_a_closed_library_gives_back_its_device_memory(tmp_path):
    """The buffer of printf stays for as long as any copy of the runtime does."""
    (tmp_path / "plugin.cu").write_text(
        r"""__device__ char large[1 << 22];
        __global__ void kernel() { printf("%d ", ++large[0]); }
        extern "C" size_t run() {
            size_t free, total;
            cudaMemGetInfo(&free, &total), kernel<<<1, 1>>>();
            return free;
        }"""
    )
    (tmp_path / "main.cpp").write_text(
        r"""#include <dlfcn.h>
        #include <stdio.h>
        size_t run(const char *name, bool closes) {
            void *library = dlopen(name, RTLD_NOW);
            size_t free = ((size_t(*)())dlsym(library, "run"))();
            if (closes) dlclose(library);
            return free;
        }
        int main() {
            size_t free[] = {run("./a.so", true), run("./b.so", false), run("./a.so", true), run("./a.so", true)};
            printf("| %d %d %d\n", free[1] == free[0], free[2] < free[1], free[3] == free[2]);
        }"""
    )
    shell("$NVCC -shared plugin.cu -o a.so && cp a.so b.so && g++ main.cpp -ldl -o prog", tmp_path)
    assert run(tmp_path, "") == ("1 1 1 1 | 1 1 1\n", [])
