"""ptxc-nvcc's flags, phases and refusals, as far as they show without running a program."""

import os
import re
import shutil
from pathlib import Path

import pytest

import ptxc
from ptxc.cc import device_code, host_edits, host_flags, relocatable, run_command, toolkit
from ptxc.cc.request import Request
from ptxc.objects import device_image

KERNEL = 'extern "C" __global__ void fill(int *out) { *out = VALUE; }\n'
needs_compiler = pytest.mark.skipif(not shutil.which("g++"), reason="needs the machine's compiler")


@pytest.fixture
def nvcc(tmp_path, monkeypatch, capfd):
    """Runs a command line among the files given, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PTXC_DEVICE", "sim:gfx1200")
    monkeypatch.delenv("PTXC_ARCH", raising=False)

    def run(line, files=None, status=0):
        for name, text in (files or {}).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        found = run_command(line.split())
        printed = "".join(capfd.readouterr())
        assert found == status, printed
        return printed

    return run


def test_the_version_says_first_whose_it_is(nvcc):
    first, *_, last = nvcc("--version").splitlines()
    assert "this is ptxc" in first and "not NVIDIA's" in first
    major, minor = re.search(r"release (\d+)\.(\d+), V\1\.\2\.\d", last).groups()
    macros = Path(toolkit.root(), "include", "ptxc", "macros.h").read_text()
    assert f"CUDART_VERSION {1000 * int(major) + 10 * int(minor)}" in macros


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "no input files"),
        ("gone.cu", "no file `gone.cu`"),
        ("-frobnicate a.cu", "unknown option `-frobnicate`"),
        ("-optix-ir a.cu", "`-optix-ir`"),
        ("-cudart=dynamic a.cu", "choose from static, shared, none"),
        ("-c a.cu b.cpp -o a.o", "`-o` names one file"),
        ("-ptx b.cpp", "needs CUDA sources"),
        ("-c a.cu -o a.cu", "would overwrite an input"),
        ("-c a.cu -Xcompiler -fshort-enums", "`-fshort-enums`"),
        ("-c a.cu -Xcompiler -Wall,-fno-such-thing", "-fno-such-thing"),
        ("a.cu k.cubin", "not an input"),
    ],
)
def test_a_wrong_command_is_refused_by_name(nvcc, line, words):
    assert words in nvcc(line, {"a.cu": "", "b.cpp": ""}, status=2)


def test_a_host_compiler_that_is_not_there(nvcc):
    assert "`no-such-g++`" in nvcc("-ccbin no-such-g++ a.cu", {"a.cu": ""}, status=3)


def test_the_order_in_which_targets_are_chosen(monkeypatch):
    monkeypatch.setenv("PTXC_DEVICE", "sim:gfx942")
    monkeypatch.setenv("PTXC_ARCH", "gfx1100,gfx90a")
    named = Request(["--offload-arch=gfx1200", "--offload-arch", "gfx1201", "-arch=sm_80"])
    assert device_code.targets(named) == ["gfx1200", "gfx1201"]
    assert device_code.targets(Request([])) == ["gfx1100", "gfx90a"]
    monkeypatch.delenv("PTXC_ARCH")
    assert device_code.targets(Request([])) == ["gfx942"]


def test_flags_for_gcc_reach_clang_by_their_meaning():
    flags = "-O3 -Wall -Werror -fno-tree-vectorize -flto -D X --param a=1 -Wl,-z,now -mavx2 -fopenmp -fPIC -Wp,-DY"
    host, device = (" ".join(words) for words in host_flags.for_clang(flags.split()))
    assert all(word in host for word in ("-O3", "+avx2", "-fopenmp", "-pic-level 2"))
    assert not any(word in host for word in ("lto", "-W", "-pic-is-pie"))
    assert all(word in device for word in ("-aux-target-feature +avx2", "-D_OPENMP=", "-DY"))


def test_a_stub_takes_its_kernels_symbol():
    stubs = "@_ZN3ns218__device_stub__fooEv( $_Z16__device_stub__kIiEvT_ @_ZL16__device_stub__kv @__device_stub__c("
    assert host_edits.with_nvccs_stub_names(stubs) == "@_ZN3ns23fooEv( $_Z1kIiEvT_ @_ZL1kv @c("


def test_device_code_alone(nvcc, monkeypatch):
    nvcc("-cubin --options-file flags a.cu", {"a.cu": KERNEL, "flags": "-DVALUE=7 --offload-arch=gfx942"})
    code = ptxc.CodeObject(Path("a.cubin").read_bytes())
    assert (code.arch, list(code.kernels)) == ("gfx942", ["fill"])
    monkeypatch.setattr(device_code, "targets", lambda request: [])
    nvcc("-fatbin -DVALUE=7 a.cu")
    image = Path("a.fatbin").read_bytes()
    assert b"\x7fELF" not in image and ".entry fill" in device_image.source_of(image).ptx[0][1]


@pytest.mark.parametrize("archs", [[], ["gfx1200"]])
def test_an_unsupported_kernel_stops_the_build(nvcc, monkeypatch, archs):
    monkeypatch.setattr(device_code, "targets", lambda request: archs)
    source = '__global__ void k() {\n    asm volatile("wgmma.fence.sync.aligned;");\n}\n'
    assert "a.cu:2:" in nvcc("-c a.cu", {"a.cu": source}, status=1)
    assert not os.path.exists("a.o")


def test_a_call_that_ptxc_lacks_stops_the_build(nvcc):
    printed = nvcc("-c a.cu", {"a.cu": "int main() {\n    cudaFreeArray(nullptr);\n}\n"}, status=1)
    assert "a.cu:2:" in printed and "cudaFreeArray" in printed


def test_no_stub_of_a_library_is_in_reach(nvcc):
    assert "a.cu:1:" in nvcc("-c a.cu", {"a.cu": "#include <nccl.h>\n"}, status=1)


def test_a_kernel_that_only_the_host_pass_has_stops_the_build(nvcc):
    source = (
        "template <class T> __global__ void k() {}\nvoid f() {\n#ifndef __CUDA_ARCH__\nk<int><<<1, 1>>>();\n#endif\n}"
    )
    assert "`k<int>`" in nvcc("-c a.cu", {"a.cu": source}, status=1)


def test_dependencies_cover_both_passes(nvcc):
    source = '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include <host.h>\n#endif\n'
    files = {"src/a.cu": source, "src/device.h": "", "inc/host.h": "", "b.c": "#include <host.h>\n"}
    nvcc("-c -Iinc src/a.cu -MD -MT target -MF rule -o a.o", files)
    expected = ["target:", "src/a.cu", "src/device.h", os.path.abspath("inc/host.h")]
    assert Path("rule").read_text().replace("\\\n", "").split("\n")[0].split() == expected
    assert nvcc("-M -Iinc src/a.cu -MT target") == Path("rule").read_text()
    nvcc("-c -Iinc b.c -MMD")
    assert Path("b.d").read_text().split() == ["b.o:", "b.c", "inc/host.h"]


def test_a_named_output_is_not_moved_to_the_output_folder(nvcc):
    nvcc("-M out/a.c -o out/a.d -odir out", {"out/a.c": ""})
    assert Path("out/a.d").read_text().startswith("out/a.o:")


def test_preprocessing_shows_the_device_pass(nvcc):
    files = {"a.cu": "seen __CUDA_ARCH__ N __cplusplus\n"}
    assert "seen 750 3 201402L" in nvcc("-E -arch=sm_75 -Wall -Xcompiler -DN=3,-std=c++14 a.cu", files)


def test_nvidias_libraries_matter_only_where_they_are_needed(nvcc):
    files = {"a.c": "int main(void) { return 0; }", "b.c": "int cuInit(int); int main(void) { return cuInit(0); }"}
    nvcc("a.c -lcublas -lcuda -run", files)
    printed = nvcc("b.c -lcuda", status=1)
    assert "cuInit" in printed and "ptxc has no -lcuda" in printed


def test_relocatable_code_is_found_in_a_thin_archive_and_checked(nvcc):
    unit = relocatable.Unit("id", "a.cu", "ptx", True, False, 800, [])
    Path("a.o").write_bytes(record := relocatable.unit_record(unit))
    nvcc("-lib -Xarchive --thin a.o -o thin.a")
    assert relocatable.unlinked_units(["thin.a", "a.o"]) == [unit]
    Path("b.o").write_bytes(relocatable.link_record([unit]))
    assert relocatable.unlinked_units(["thin.a", "b.o"]) == []
    Path("a.o").write_bytes(record[:-5])
    assert "`a.o` is damaged" in nvcc("-dlink a.o", status=2)


@needs_compiler
def test_openmp_that_the_layer_lacks_is_refused(nvcc):
    source = "void f(int *x) {\n#pragma omp taskloop\nfor (int i = 0; i < 9; i++) x[i] = 0;\n}\n"
    printed = nvcc("-c -Xcompiler -fopenmp a.cu", {"a.cu": source}, status=1)
    assert "a.cu:2:" in printed and "`taskloop`" in printed


@pytest.mark.parametrize("is_wrapped", [False, pytest.param(True, marks=pytest.mark.sweep)])
def test_the_nvcc_front_end_refuses_the_stand_in(tmp_path, monkeypatch, is_wrapped):
    program = os.path.join(toolkit.root(), "bin", "nvcc")
    if is_wrapped:
        (wrapper := tmp_path / "nvcc").write_text(f'#!/bin/sh\nexec "{program}" "$@"\n')
        wrapper.chmod(0o755)
        program = str(wrapper)
    monkeypatch.setenv("PTXC_NVCC", program)
    with pytest.raises(ptxc.ToolchainError, match="ptxc's stand-in"):
        ptxc.compile(KERNEL, arch="gfx1200", frontend="nvcc", defines={"VALUE": 1})


def test_an_nvidia_device_refuses_the_stand_in(monkeypatch):
    monkeypatch.setenv("PTXC_CUDA_LIBRARY", os.path.join(toolkit.library_folder(), "libcudart.so"))
    with pytest.raises(ptxc.NoDeviceError, match="ptxc's stand-in"):
        ptxc.open_device("cuda:0")
