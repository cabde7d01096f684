"""Which kernels are found, and the flags that they are compiled with."""

import json
import os

import pytest
from support.porting import scan, write

from ptxc.porting.build_flags import BuildFlags
from ptxc.porting.examine import examine
from ptxc.porting.planning import Planner
from ptxc.porting.units import Flags

KERNEL = "__global__ void k(int* p) { *p = 1; }\n"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(files, **extra):
        write(tmp_path, files)
        scans = [examine(name, ("gfx1200",)) for name in files]
        units = Planner(scans, dict.fromkeys(files, "."), BuildFlags(None), Flags(**extra)).plan().units
        return {unit.path: unit for unit in units}

    return make


def test_kernel_definitions_are_told_from_declarations(tmp_path):
    text = """\
__global__ void declared(int* p);
// __global__ void commented() {}
template <int N>
__global__ void __launch_bounds__(f(N), 2) bounded(void (*call)(int)) {}
extern "C" __global__
void plain() { }
__global__ void BOUNDS(64, 2)
wrapped(int* p) {}
__global__ void CAPITALS(int* p) {}
"""
    kernels = [(kernel.name, kernel.line, kernel.is_template) for kernel in scan(tmp_path, "a.cu", text).declared]
    assert kernels == [("bounded", 4, True), ("plain", 5, False), ("wrapped", 7, False), ("CAPITALS", 9, False)]


def test_included_host_only_and_hip_files_are_no_units(plan):
    units = plan(
        {
            "main.cu": '#include "kernels.cu"',
            "kernels.cu": KERNEL,
            "host.cu": "int main() {}",
            "alone.cuh": KERNEL,
            "hip/main.cu": '#include <hip/hip_runtime.h>\n#include "k.h"',
            "hip/k.h": KERNEL,
            "hipcc/Makefile": "%.o: %.cu\n\thipcc -c $<",
            "hipcc/plain.cu": KERNEL,
            "both.cu": f"#ifdef __HIPCC__\n#include <hip/hip_runtime.h>\n#endif\n{KERNEL}",
            "x.cu": f'#include "y.cu"\n{KERNEL}',
            "y.cu": '#include "x.cu"',
        }
    )
    assert {path: unit.is_fragment for path, unit in units.items()} == {
        "main.cu": False,
        "alone.cuh": True,
        "both.cu": False,
        "x.cu": False,
    }
    assert units["main.cu"].declared[0].file == "kernels.cu"


def test_a_header_is_looked_for_in_the_tree_but_not_guessed(plan):
    source = f'#include "lib/api.h"\n#include "config.h"\n#include <math.h>\n{KERNEL}'
    headers = dict.fromkeys(["include/lib/api.h", "a/config.h", "b/config.h", "c/math.h"], "")
    assert plan({"src/k.cu": source, **headers})["src/k.cu"].flags.include_dirs == ("include",)


def test_a_cpp_file_that_the_build_compiles_as_cuda_carries_its_headers(plan):
    makefile = "app: main.o\n\tnvcc -O3 main.o\n%.o: %.cpp\n\tnvcc -x cu -c $<"
    units = plan({"Makefile": makefile, "main.cpp": '#include "k.h"', "k.h": KERNEL})
    assert [(path, unit.is_fragment) for path, unit in units.items()] == [("main.cpp", False)]


def test_a_python_string_finds_its_headers_in_the_tree(plan):
    files = {"app/k.py": f'source = """\n#include <lib/api.cuh>\n{KERNEL}"""', "include/lib/api.cuh": ""}
    assert plan(files)["app/k.py"].flags.include_dirs == ("app", "include")


def test_flags_from_compile_commands(plan, tmp_path):
    command = (
        'nvcc -DN=4 -D "NAME=a b" -DOLD -UOLD --options-file more.rsp -isystem=../toolkit -std=c++20 '
        "--use_fast_math -fmad=false -include ../pre.h -Xptxas -DNOT -x cu -c ../k.cpp"
    )
    entries = [{"directory": str(tmp_path / "build"), "file": "../k.cpp", "command": command}]
    files = {
        "k.cpp": KERNEL,
        "inc/a.h": "",
        "pre.h": "",
        "toolkit/cuda_runtime_api.h": "",
        "toolkit/driver_types.h": "",
        "build/more.rsp": "-I../inc",
    }
    unit = plan({**files, "build/compile_commands.json": json.dumps(entries)}, defines=("N=8",))["k.cpp"]
    assert not unit.is_fragment
    assert unit.flags == Flags(
        include_dirs=(str(tmp_path / "inc"),),
        defines=("NAME=a b", "N=8"),
        undefines=("OLD",),
        forced_includes=(str(tmp_path / "pre.h"),),
        std="c++20",
        fast_math=True,
        fmad=False,
        is_cuda=True,
    )


@pytest.mark.parametrize("text", ["[{", "3", '[{"file": "k.cu"}]', "[[]]"])
def test_a_bad_compile_commands_costs_one_finding(tmp_path, text):
    build = BuildFlags(str(write(tmp_path, {"compile_commands.json": text})))
    assert build.for_file(str(tmp_path / "k.cu"), str(tmp_path)) == Flags()
    assert [os.path.basename(finding.file) for finding in build.findings] == ["compile_commands.json"]


def test_flags_from_a_makefile_whose_commands_are_not_run(plan, tmp_path):
    makefile = """\
include common.mk
DEBUG = no
LOOP = $(LOOP) $(LOOP)
FLAGS := $(shell touch ran) -DSIZE=$(SIZE) \\
    -Iinc # -DCOMMENT
ifeq ($(DEBUG),yes)
  FLAGS += -DDEBUG
else ifdef SIZE
  FLAGS += -DFAST
endif
%.o: %.cu
\tnvcc $(FLAGS) -c $< $(LOOP)
"""
    flags = plan({"Makefile": makefile, "common.mk": "SIZE ?= 8", "k.cu": KERNEL, "inc/a.h": ""})["k.cu"].flags
    assert (flags.defines, flags.include_dirs) == (("SIZE=8", "FAST"), ("inc",))
    assert not (tmp_path / "ran").exists()


def test_python_strings_are_joined_and_keep_their_lines(tmp_path):
    text = '''\
N = "4"
HELPER = """
__device__ int one() { return 1; }
"""
SOURCE = HELPER + """\\
template <class T>
__global__ void fill(T* p) { *p = one(); }
"""
module = RawModule(code=SOURCE, options=("-DX=1",), name_expressions=["fill<int>"])
other = f"__global__ void sized(int* p) {{ *p = {N}; }}"
'''
    joined, formatted = scan(tmp_path, "a.py", text).units
    assert "one() {" in joined.text
    assert [(kernel.name, kernel.line) for kernel in joined.declared] == [("fill", 7)]
    assert (joined.instances, joined.flags.defines) == (("fill<int>",), ("X=1",))
    assert formatted.text == "__global__ void sized(int* p) { *p = 4; }"


@pytest.mark.parametrize(
    "expression",
    [
        'b"__global__ void k(int* p) { *p = 9 % 4; }"',
        'f"__global__ void k({T}* p) {{ *p = 9 % {N}; }}"',
        '"__global__ void k(%s* p) { *p = 9 %% %d; }" % (T, N)',
        '"__global__ void k(%(t)s* p) { *p = 9 %% %(n)d; }" % {"t": T, "n": 4}',
        '"__global__ void k({}* p) {{ *p = 9 % {n}; }}".format(T, n=N)',
        '"__global__ void k(TYPE* p) { *p = 9 % 4; }".replace("TYPE", T)',
        '" ".join(["__global__ void k(int* p) {", "*p = 9 % 4;", "}"])',
        'prefix + dedent("__global__ void k(int* p) { *p = 9 % 4; }")',
    ],
)
def test_a_string_is_completed_from_constants(tmp_path, expression):
    result = scan(tmp_path, "a.py", f'T = "int"\nN = 4\nRawKernel({expression})')
    assert [(unit.text, unit.declared[0].line) for unit in result.units] == [
        ("__global__ void k(int* p) { *p = 9 % 4; }", 3)
    ]
    assert not result.findings


@pytest.mark.parametrize(
    "expression",
    [
        'f"__global__ void k({dtype}* p) {{ }}"',
        '"__global__ void k(%(type)s* p) { }" % names',
        'Template("__global__ void k(${type}* p) { }")',
        '"__global__ void k({0}* p) {{ }}".format(t)',
        'header() + "__global__ void k(T* p) { }"',
        '"__global__ void k(int* p) { *p = %d; }" % size',
        '"__global__ void k(float* p) { *p = %.2f; }" % 2',
        '"__global__ void k(T* p) { }".replace("T", dtype)',
        'lambda N: f"__global__ void k(int* p) {{ *p = {N}; }}"; N = 4',
    ],
)
def test_a_string_that_is_completed_at_run_time_is_listed_and_not_judged(tmp_path, expression):
    result = scan(tmp_path, "a.py", f"\nsource = {expression}")
    assert [(finding.rule.id, finding.line, finding.detail) for finding in result.findings] == [
        ("not-compiled", 2, "k")
    ]
    assert not result.units
