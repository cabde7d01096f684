"""Each kernel is judged by compiling it."""

import json

import pytest
from support.porting import DATA, HEADER, check, container, image, kernel, write

CLUSTER = "barrier.cluster.arrive;"
GOOD = "__global__ void good(int* p) { *p = 1; }\n"
BAD = '__global__ void bad() { asm volatile("barrier.cluster.arrive;"); }\n'
CALLER = HEADER + ".extern .func helper();\n" + kernel("caller", "call helper;")
CALLEE = HEADER + ".visible .func helper()\n{\nret;\n}\n"
PROJECT = {
    "ptx/mixed.ptx": HEADER + kernel("fine") + kernel("a", CLUSTER) + kernel("b", CLUSTER),
    "ptx/broken.ptx": HEADER + kernel("typo", "frobnicate;"),
    "linked/caller.ptx": CALLER,
    "linked/callee.ptx": CALLEE,
    "cuda/mixed.cu": GOOD + BAD + "template <class T> __global__ void unused(T* p) {}\n",
    "cuda/missing.cu": '#include "generated.h"\n__global__ void unknown() {}\n',
    "cuda/flags.cu": "__global__ void flagged(real* p) { *p = SIZE; }\n",
    "cuda/extension.cu": "#include <torch/extension.h>\n__global__ void op(at::Half* p) {}\n",
    "cuda/types.h": "typedef float real;\n",
    "strings.py": f'import os\n\nsource = """\n{GOOD}{BAD}"""\npart = "__global__ void part(T* p) {{}}"\n',
    "bin/separate.fatbin": container(image(CALLER, compression="lz4")) + container(image(CALLEE)),
    "bin/sass.fatbin": (DATA / "cuda13-no-ptx.fatbin").read_bytes(),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    entry = {"directory": "cuda", "file": "flags.cu", "arguments": ["nvcc", "-DSIZE=2", "-include", "types.h"]}
    write(folder, {**PROJECT, "compile_commands.json": json.dumps([entry])})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return check(".")


def test_each_kernel_has_its_verdict_and_its_place(report):
    assert {(kernel.place, kernel.name): kernel.status("gfx1200") for kernel in report.kernels} == {
        ("ptx/mixed.ptx:4", "fine"): "compiles",
        ("ptx/mixed.ptx:9", "a"): "blocked",
        ("ptx/mixed.ptx:14", "b"): "blocked",
        ("ptx/broken.ptx:4", "typo"): "blocked",
        ("linked/caller.ptx:5", "caller"): "compiles",
        ("cuda/mixed.cu:1", "good"): "compiles",
        ("cuda/mixed.cu:2", "bad"): "blocked",
        ("cuda/flags.cu:1", "flagged"): "compiles",
        ("strings.py:4", "good"): "compiles",
        ("strings.py:5", "bad"): "blocked",
        ("bin/separate.fatbin(unit1.compute_80.ptx):5", "caller"): "compiles",
        ("bin/sass.fatbin", "store"): "blocked",
    }
    assert report.readiness[0].sentence == "6 of 12 kernels compile"


def test_blockers_are_ranked_and_placed(report):
    assert [len(cause.kernels) for cause in report.blockers] == [4, 1, 1]
    places = {(place.file, place.line) for place in report.blockers[0].places}
    assert places == {("ptx/mixed.ptx", 11), ("ptx/mixed.ptx", 16), ("cuda/mixed.cu", 2), ("strings.py", 5)}


def test_machine_code_is_reported_with_the_flag_that_adds_ptx(report):
    (finding,) = (finding for finding in report.findings if finding.file == "bin/sass.fatbin")
    assert "only NVIDIA machine code (sm_80)" in finding.message
    assert "code=compute_80" in finding.fix


def test_what_could_not_be_tried_is_listed_and_not_called_blocked(report):
    untried = [(each.place, each.severity, each.detail) for each in report.findings if each.rule.category == "inputs"]
    assert untried == [
        ("cuda/missing.cu:1", "error", "unknown"),
        ("cuda/extension.cu:1", "warning", "op"),
        ("strings.py:7", "warning", "part"),
        ("cuda/mixed.cu:3", "note", "unused"),
    ]


def test_verdicts_differ_by_architecture(tmp_path):
    body = ".shared .b8 tile[100000];\n.reg .b32 %r;\nmov.u32 %r, %tid.x;\nst.volatile.shared.u8 [tile+99999], %r;"
    report = check(write(tmp_path, {"k.ptx": HEADER + kernel("big", body)}), arches=("gfx1200", "gfx950"))
    assert [row.sentence for row in report.readiness] == ["0 of 1 kernels compile", "1 of 1 kernels compile"]
    assert report.blockers[0].arches == ["gfx1200"]


def test_a_blocked_kernel_has_its_own_place(report):
    lines = {k.name: [r.line for r in k.verdicts["gfx1200"].reasons] for k in report.kernels if "mixed.ptx" in k.file}
    assert lines == {"fine": [], "a": [11], "b": [16]}


def test_a_fix_is_given_in_place(report):
    assert not [finding.fix for finding in report.findings if "ptxc explain" in finding.fix or not finding.fix]


def test_kernels_are_tried_apart_from_host_code_that_needs_a_library(tmp_path):
    host = "void run(torch::Tensor t) { good<<<1, 1>>>(t.data_ptr<int>()); }\n"
    binding = 'PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run); }\n'
    files = {
        "apart.cu": f"#include <torch/extension.h>\n{GOOD}{host}{binding}",
        "needed.cu": "#include <cudnn.h>\n__global__ void needy(cudnnStatus_t* p) {}\n",
    }
    report = check(write(tmp_path, files))
    verdicts = {kernel.name: kernel.verdicts["gfx1200"] for kernel in report.kernels}
    assert {name: (each.status, each.reasons[0].code, each.reasons[0].line) for name, each in verdicts.items()} == {
        "good": ("caveats", "C0008", 1),
        "needy": ("blocked", "C0002", 1),
    }


def test_a_kernel_is_linked_with_the_nearest_files_that_it_needs(tmp_path):
    middle = HEADER + ".extern .func leaf();\n.visible .func helper()\n{\ncall leaf;\nret;\n}\n"
    files = {
        "app/main/caller.ptx": CALLER,
        "app/main/unrelated.ptx": HEADER + ".visible .func other() { ?",
        "app/lib/middle.ptx": middle,
        "app/leaf.ptx": CALLEE.replace("helper", "leaf"),
        "elsewhere/second.ptx": CALLEE,
        "objects/caller.fatbin": container(image(CALLER)),
        "objects/callee.fatbin": container(image(CALLEE)),
    }
    assert check(write(tmp_path, files)).readiness[0].sentence == "2 of 2 kernels compile"


def test_a_binary_with_a_rocm_build_beside_it_raises_no_alarm(tmp_path):
    sass = (DATA / "cuda13-no-ptx.fatbin").read_bytes()
    report = check(write(tmp_path, {"libops_cuda121.so": sass, "libops_rocm64.so": container()}))
    assert [(each.severity, each.detail) for each in report.findings] == [
        ("note", "libops_rocm64.so is its ROCm version")
    ]
    assert report.readiness[0].sentence == "0 of 1 kernels compile"


def test_the_echoes_of_an_error_are_no_blockers(tmp_path):
    report = check(write(tmp_path, {"k.cu": "__global__ void k(int* p) {\n*p = ONE;\n*p = TWO;\n}"}))
    assert [(cause.first.line, "-D" in cause.fix) for cause in report.blockers] == [(2, True)]


def test_one_cause_in_several_wordings_is_ranked_as_one(tmp_path):
    files = {
        f"{size}.ptx": HEADER + kernel("k", f".shared .b8 s[{size}];\nst.volatile.shared.u8 [s], 1;")
        for size in (100000, 120000)
    }
    (cause,) = check(write(tmp_path, files)).blockers
    assert len(cause.kernels) == 2
    assert not {"100000", "120000"} & set(cause.message.replace(",", "").split())


def test_a_kernel_behind_a_macro_has_its_line(tmp_path):
    report = check(write(tmp_path, {"k.cu": "#define KERNEL __global__\nvoid other();\nKERNEL void hidden() {}"}))
    assert [(kernel.name, kernel.line) for kernel in report.kernels] == [("hidden", 3)]


def test_a_caveat_is_no_blocker(tmp_path):
    body = ".reg .b32 %r;\n.shared .b32 cell;\nmov.u32 %r, %smid;\nst.volatile.shared.u32 [cell], %r;"
    report = check(write(tmp_path, {"k.ptx": HEADER + kernel("k", body) + kernel("plain")}))
    assert report.readiness[0].sentence == "2 of 2 kernels compile (1 with caveats)"
    assert ([cause.first.line for cause in report.caveats], report.blockers, report.count("error")) == ([8], [], 0)
