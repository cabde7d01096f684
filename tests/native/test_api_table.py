"""The table of API calls, and the headers that go with it."""

import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile
from support.c_declarations import read_declarations

import ptxc
from ptxc.cuda import INCLUDE_FOLDER
from ptxc.native import build
from ptxc.native.api.table import Kind, errors, hip_functions, runtime_calls

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="these read the headers with the machine's compiler")

HOST_HEADERS = "cuda_runtime.h cuda_runtime_api.h cuda.h driver_types.h cuda_profiler_api.h nvToolsExtCudaRt.h"
LIBRARY_HEADERS = "cublas_v2.h cublasLt.h cufft.h curand.h cusparse.h"
LACKING_CALLS = ("cudaFreeArray(0)", "cuInit(0)", "cufftDestroy(0)")
NEVER_MADE = ("cudaGraphNodeTypeConditional",)  # HIP has that number for a node that the runtime does not add
# CUDA 13 dropped fields from the first, and added a last one to the others.
CHANGED_IN_13 = re.compile(
    r"cuda(DeviceProp|DevAttrMax|PointerAttributes|Resource(View)?Desc|External\w+Desc|(Child)?GraphNodeParams)"
)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    source = '#include <cuda_runtime.h>\n#include "hip_abi.h"\n'
    return read_declarations(source, [f"-I{INCLUDE_FOLDER}", f"-I{build.NATIVE}"], tmp_path_factory.mktemp("ours"))


def includes(names):
    return "".join(f"#include <{name}>\n" for name in names.split())


def host_compile(source, *flags):
    command = ["gcc", *flags, "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE_FOLDER}", "-S", "-o", "-", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True)


def test_the_headers_and_the_docs_are_current():
    for path, text in runpy.run_path(str(Path(__file__).parents[2] / "tools" / "runtime_api.py"))["files"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `python tools/runtime_api.py`"


def test_the_library_has_each_call_that_is_not_lacking():
    with open(build.toolkit() / "lib64" / "libcudart.so.12", "rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
        defined = {symbol.name for symbol in symbols if symbol["st_shndx"] != "SHN_UNDEF"}
    present = [call for call in runtime_calls() if call.kind is not Kind.LACKING]
    wanted = {name for call in present for name in (call.name, call.per_thread_name) if name}
    assert {name for name in defined if name.startswith("cuda")} == wanted


def test_each_error_of_hip_has_one_of_cuda(ours):
    mapped = [name for error in errors() for name in error.hip_names]
    assert sorted(mapped) == sorted(name for name in ours.enumerators if re.match("hip(Success|Error)", name))


def test_hips_functions_have_the_parameters_that_hip_python_gives_them():
    bindings = Path(pytest.importorskip("rocm.bindings").__path__[0], "cyhip.pxd").read_text()
    theirs = dict(re.findall(r"^cdef .*?\b(hip\w+)\((.*?)\) ", bindings, re.MULTILINE))
    for name, function in hip_functions().items():
        parameters = [re.sub(r"\w+$", "", each) for each in theirs[name.removesuffix("R0600")].split(",") if each]
        assert [_passed_as(each.type) for each in function.parameters] == list(map(_passed_as, parameters)), name


def _passed_as(type):
    """The bindings spell out what some typedefs stand for."""
    type = re.sub(r"\bconst\b|(?<=unsigned) int\b|_s?t\b| ", "", type)
    for typedef, meaning in {"hipDeviceptr": "void*", "hipDevice*": "int*", "size": "unsignedlong"}.items():
        type = type.replace(typedef, meaning)
    return type


def test_what_is_forwarded_means_the_same_to_hip(ours):
    """The generator casts each argument, so the C compiler cannot see a difference."""
    hip, compared = hip_functions(), set()
    for call in (call for call in runtime_calls() if call.kind is Kind.FORWARD):
        for given, taken in zip(call.parameters, hip[call.hip_name].parameters, strict=True):
            assert given.type.count("*") == taken.type.count("*"), call.name
            cuda_type, hip_type = (re.sub(r"const | ?\*", "", each.type) for each in (given, taken))
            if cuda_type != hip_type:
                compared.add(cuda_type)
                assert _spans(ours.layouts[cuda_type]) == _spans(ours.layouts[hip_type]), call.name
                for name in ours.enumerations.get(cuda_type, ()):
                    namesake = ours.enumerators.get("hip" + name.removeprefix("cuda"))
                    # One that HIP lacks must not be taken for another.
                    free = ours.enumerators[name] not in {
                        ours.enumerators[each] for each in ours.enumerations[hip_type]
                    }
                    assert namesake == ours.enumerators[name] or free or name in NEVER_MADE, name
    assert {"cudaMemPoolProps", "cudaMemPoolAttr", "cudaHostNodeParams"} <= compared


def _spans(layout):
    return {path: span for path, span in layout.items() if not path.endswith(("reserved", "usage"))}


@pytest.mark.parametrize(
    ("flags", "headers"),
    [
        ("-xc -std=c99 -pedantic", HOST_HEADERS),
        ("-xc++ -std=c++11 -pedantic -DCUDA_API_PER_THREAD_DEFAULT_STREAM", HOST_HEADERS),
        ("-xc++ -std=c++20", f"{LIBRARY_HEADERS} {HOST_HEADERS}"),
    ],
)
def test_a_host_compiler_reads_the_headers(flags, headers):
    body = "int f(void *p) { nvtxRangePush(__func__); return cudaMemset(p, 0, sizeof(struct cudaDeviceProp)); }"
    finished = host_compile(includes(headers) + body, *flags.split())
    assert finished.returncode == 0, finished.stderr
    assert ("cudaMemset_ptds" in finished.stdout) == ("PER_THREAD" in flags)


@pytest.mark.parametrize("call", LACKING_CALLS)
def test_an_unsupported_call_stops_only_a_build_that_emits_it(call):
    source = includes("cuda.h cufft.h") + f"inline void helper() {{ {call}; }}\n"
    assert host_compile(source, "-xc++").returncode == 0
    source += "void user() { helper(); }\n"
    assert re.search(r"<stdin>:3:\d+: error: .* is unsupported", host_compile(source, "-xc++").stderr)


def test_kernels_compile_beside_unsupported_calls():
    source = includes("cuda.h cufft.h") + f"void user() {{ {'; '.join(LACKING_CALLS)}; }} __global__ void k() {{}}"
    assert ptxc.compile(source, arch="gfx1200", frontend="clang").kernels


def test_the_types_are_those_of_an_installed_toolkit(ours, tmp_path):
    if not (toolkit := next(Path("/usr/local").glob("cuda*/include/driver_types.h"), None)):
        pytest.skip("needs NVIDIA's headers")
    theirs = read_declarations(includes("cuda_runtime.h"), [f"-I{toolkit.parent}"], tmp_path)
    version = int(theirs.macros["CUDART_VERSION"])
    if version < 12080:
        pytest.skip("needs CUDA 12.8 or later")

    def shared(our_names, their_names):
        names = [name for name in our_names if name in their_names and name.startswith(("cuda", "CUDA_"))]
        assert len(names) > 50
        return [name for name in names if version < 13000 or not CHANGED_IN_13.fullmatch(name)]

    for name in shared(ours.enumerators, theirs.enumerators):
        assert ours.enumerators[name] == theirs.enumerators[name], name
    for name in shared(ours.layouts, theirs.layouts):
        assert ours.layouts[name].items() <= theirs.layouts[name].items(), name
    numbers = [{name: _number(text) for name, text in each.macros.items() if _number(text)} for each in (ours, theirs)]
    for name in shared(*numbers):
        assert numbers[0][name] == numbers[1][name], name


def _number(text):
    found = re.fullmatch(r"(?:\((?:int|cudaStream_t)\)|\()*(-?(?:0x[\da-fA-F]+|\d+))\)*", text)
    return found and [int(found[1], 0)]
