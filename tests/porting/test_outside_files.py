"""A report quotes only what the check was given, and requirements files lead to each other."""

import json
import os
import shutil

import pytest
from support.porting import HEADER, check, kernel, write

from ptxc.errors import InternalError, ToolchainError
from ptxc.porting.compile_check import check_unit
from ptxc.porting.formats import as_html, as_json, as_markdown, as_sarif, terminal
from ptxc.porting.given import Given
from ptxc.porting.units import Flags, Unit

KERNEL = "__global__ void k(int *x) { *x = 1; }\n"
OUTSIDE = {
    "a.env": "API_TOKEN=SECRET_1\n",
    "error.h": "#error my secret words\n",
    "macros.h": '#define TOKEN "lower secret"\n#define NAME SECRET_2\n#define GOOD 1\n',
    "pieces.h": f"#define SUFFIXED 123secret\n#define LONG secret{'x' * 500}\n",
    "pragma.h": '#define STOP _Pragma("GCC error \\"my secret words\\"")\n#define HEADER "secret.h"\n',
    "renamed.h": '#line 1 "mine.cu"\n#error my secret words\n',
    "deep/comment.sh": "# secret password\n",
    "token": "SECRET_3\n",
    "kernels.cuh": '__global__ void SECRET_4() { asm("barrier.cluster.arrive; // SECRET_5"); }\n'
    "__global__ void SECRET_6() {}\n",
    "flags.mk": "NVCCFLAGS = -DVALUE=SECRET_7\n",
    "flags.rsp": "-include SECRET_8.h\n",
    "list.txt": "SECRET9-cu12\n",
}
STOPS_THE_PREPROCESSOR = {
    "pragma.cu": f'#include "../outside/pragma.h"\nSTOP\n{KERNEL}',
    "computed.cu": f'#include "../outside/pragma.h"\n#include HEADER\n{KERNEL}',
    "renamed.cu": f'#include "../outside/renamed.h"\n{KERNEL}',
    "comment.cu": f'#include "../outside/deep/comment.sh"\n{KERNEL}',
}
TREE = {
    "include.cu": f'#include "../outside/a.env"\n{KERNEL}',
    "error.cu": f'#include "../outside/error.h"\n{KERNEL}',
    "macro.cu": f'#include "../outside/macros.h"\nstatic_assert(false, TOKEN);\n{KERNEL}',
    "own_error.cu": '#include "../outside/macros.h"\n__global__ void k(int *x) { *x = GOOD + oops; }\n',
    "pasted.cu": '#include "../outside/macros.h"\n#define J(a) my##a\n#define K(a) J(a)\n__global__ void K(NAME)() {}',
    "suffix.cu": '#include "../outside/pieces.h"\n__global__ void k(int *x) { *x = SUFFIXED; }\n',
    "abridged.cu": '#include "../outside/pieces.h"\n__global__ void k(int *x) { *x = LONG; }\n',
    "line_by_link.cu": '#line 1 "deep/../a.env"\n__global__ void k() { oops; }\n',
    **STOPS_THE_PREPROCESSOR,
    "name.cu": '__global__ void\n#include "../outside/token"\n() {}\n',
    "kernels.cu": f'#include "../outside/kernels.cuh"\n{KERNEL}',
    "line.cu": '#line 1 "../outside/a.env"\n__global__ void k() { oops; }\n',
    "loc.ptx": f'{HEADER}.file 1 "outside/a.env"\n' + kernel("k", ".loc 1 1 1\nbarrier.cluster.arrive;"),
    "make/Makefile": "include ../../outside/flags.mk\n",
    "make/k.cu": "__global__ void k(int *x) { *x = VALUE; }\n",
    "database/compile_commands.json": json.dumps(
        [
            {"directory": ".", "file": "forced.cu", "command": "nvcc -include ../../outside/token"},
            {"directory": ".", "file": "options.cu", "command": "nvcc @../../outside/flags.rsp"},
        ]
    ),
    "database/forced.cu": KERNEL,
    "database/options.cu": KERNEL,
    "requirements.txt": "-r ../outside/list.txt\n",
    "a-1.dist-info/RECORD": "../outside/list.txt,,\n../outside/kernels.cuh,,\n",
}


def rendered(report):
    formats = (as_html, as_json, as_markdown, as_sarif)
    return terminal.render(report, verbose=True) + "".join(module.render(report) for module in formats)


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    top = tmp_path_factory.mktemp("top")
    write(top / "outside", OUTSIDE)
    through_our_headers = "../" * 20 + str(top / "outside/error.h")
    write(top / "tree", {**TREE, "through.cu": f"#include <{through_our_headers}>\n{KERNEL}"})
    for name in ("link.cu", "link.ptx", "requirements-link.txt"):
        os.symlink("../outside/list.txt", top / "tree" / name)
    os.symlink("../outside/deep", top / "tree/deep")
    return top


@pytest.fixture(scope="module")
def report(top):
    return check(top / "tree")


def test_nothing_from_outside_is_quoted(report):
    assert "secret" not in rendered(report).lower()


@pytest.mark.sweep
@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs a CUDA toolkit")
def test_nor_with_nvcc(top):
    report = check(*(top / "tree" / name for name in STOPS_THE_PREPROCESSOR), flags=Flags(frontend="nvcc"))
    assert report.worst == "error" and "secret" not in rendered(report).lower()


def test_nor_by_an_nvcc_that_fails_with_no_place(top, tmp_path, monkeypatch):
    script = f'#!/bin/sh\necho ". {top}/outside/token"\necho "cannot place SECRET_3"\nexit 1\n'
    (write(tmp_path, {"bin/nvcc": script}) / "bin/nvcc").chmod(0o755)
    monkeypatch.setenv("PTXC_NVCC", str(tmp_path / "bin/nvcc"))
    for include_dirs, is_quoted in ((), False), ((str(top / "outside"),), True):
        with pytest.raises(ToolchainError, match=r"failed on .*name\.cu") as raised:
            check(top / "tree/name.cu", flags=Flags(include_dirs=include_dirs, frontend="nvcc"))
        assert ("SECRET" in str(raised.value)) == is_quoted


def test_nor_by_an_internal_error(top, monkeypatch):
    def build(inputs, job):
        job.dependencies.append(str(top / "outside/token"))
        raise KeyError("_Z8SECRET_3v")

    monkeypatch.setattr("ptxc.api.build", build)
    with pytest.raises(InternalError, match=r"^KeyError: '\.\.\.'$"):
        check_unit(Unit(str(top / "tree/name.cu"), "cuda", ()), "gfx1200", Given([str(top / "tree")]))


def test_the_kernels_are_judged_all_the_same(report):
    statuses = [kernel.status("gfx1200") for kernel in report.kernels if kernel.file.endswith("kernels.cu")]
    assert sorted(statuses) == ["blocked", "compiles", "compiles"]
    messages = {os.path.basename(finding.file): finding.message for finding in report.findings}
    assert messages["own_error.cu"] == "use of undeclared identifier 'oops'"
    assert "not supported" in messages["kernels.cuh"] and "outside" in messages["error.h"]
    assert "outside" in messages["link.cu"] and "outside" in messages["requirements.txt"]


def test_a_record_of_a_package_leads_nowhere_else(top):
    assert "secret" not in rendered(check(top / "tree/a-1.dist-info")).lower()


def test_a_folder_that_is_given_is_quoted(top):
    flags = Flags(include_dirs=(str(top / "outside"),))
    assert "my secret words" in rendered(check(top / "tree/error.cu", flags=flags))


LISTS = {
    "requirements.txt": (
        "-r deps/gpu.pins  # ours\n--constraint=deps/limits\n-r 'my list'\n-r missing.txt\n"
        "-r https://example.invalid/list.txt\n--require-hashes\n"
    ),
    "deps/gpu.pins": "cupy-cuda12x\n-r../requirements.txt\n--requirement \\\n  more\n",
    "deps/more": "pycuda\n",
    "deps/limits": "torch==2.4.1+cu121\n",
    "my list": "tensorrt\n",
    ".gitignore": "deps\n",
}


@pytest.mark.parametrize("path", [".", "requirements.txt"])
def test_r_and_c_are_followed(tmp_path, monkeypatch, path):
    monkeypatch.chdir(write(tmp_path, LISTS))
    report = check(path)
    assert sorted((finding.place, finding.subject) for finding in report.findings) == [
        ("deps/gpu.pins:1", "cupy-cuda12x"),
        ("deps/limits:1", "torch"),
        ("deps/more:1", "pycuda"),
        ("my list:1", "tensorrt"),
        ("requirements.txt:4", ""),
        ("requirements.txt:5", ""),
    ]
    assert [row.sentence for row in report.readiness] == ["0 of 4 requirements show no tie to CUDA"]


def test_conda_names_a_list_and_exclude_holds(tmp_path, monkeypatch):
    conda = "dependencies:\n  - pip\n  - pip:\n    - -r a.pins\n    - -r old/b.pins\n"
    monkeypatch.chdir(write(tmp_path, {"environment.yml": conda, "a.pins": "pycuda", "old/b.pins": "pycuda"}))
    assert [finding.file for finding in check(".", exclude=("old",)).findings] == ["a.pins"]
