"""`auto` takes the built-in front end where it can, and `-v` says which one served and why."""

import pytest
from support.cuda_sources import Program, program

import ptxc
from ptxc.cli import run_command
from ptxc.cuda import builtin

KERNEL = "__global__ void k(int *out) { *out = 7; }\n"
TEMPLATE = "template <int N> __global__ void t(int *out) { *out = N; }\n"
# The source, further arguments, what `-v` says, and what each kernel stores.
CHOICES = {
    "subset": (KERNEL, [], "builtin, because", [7]),
    "subset among host code": (f"#include <vector>\n{KERNEL}int main() {{ k<<<1, 1>>>(0); }}", [], "builtin", [7]),
    "lambda": (KERNEL.replace("7", "[] { return 7; }()"), [], "clang, because builtin stopped at", [7]),
    "named instance": (TEMPLATE, ["--kernel", "t<5>"], "builtin", [5]),
    "launched instance": (f"{KERNEL}{TEMPLATE}int main() {{ t<3><<<1, 1>>>(0); }}", [], "clang, because", [3, 7]),
    "launched instance, named in short": (
        f"{TEMPLATE}void f() {{ t<3><<<1, 1>>>(0); }}",
        ["--kernel", "t"],
        "clang",
        [3],
    ),
    "forced": (KERNEL, ["--frontend", "clang"], "clang", [7]),
}


@pytest.mark.parametrize("choice", CHOICES)
def test_verbose_names_the_front_end(choice, tmp_path, capsys):
    source, arguments, said, stored = CHOICES[choice]
    path, output = tmp_path / "k.cu", tmp_path / "k.hsaco"
    path.write_text(source)
    status = run_command(["compile", str(path), "--arch", "gfx1200", "-o", str(output), "-v", *arguments])
    printed = capsys.readouterr().err
    assert status == 0, printed
    assert len([line for line in printed.splitlines() if line.startswith("front end: ")]) == 1
    assert f"front end: {said}" in printed
    loaded = Program(ptxc.CodeObject(output.read_bytes()))
    assert sorted(map(loaded.stored, loaded.code.kernels)) == stored


def test_forced_inlining_that_doubles_at_each_step_is_bounded():
    source = """template <int N> __device__ __forceinline__ int f(int x) {
        if constexpr (N == 0) return x; else return x % 3 ? f<N - 1>(x + 2) : f<N - 1>(x + 1);
    }
    __global__ void k(int *out) { *out = f<30>(*out); }"""
    assert program(source, frontend="auto", timeout=120).stored("k") == 45


def test_the_builtin_front_end_does_not_link(tmp_path):
    paths = [tmp_path / "a.cu", tmp_path / "b.cu"]
    for path in paths:
        path.write_text(KERNEL)
    with pytest.raises(ptxc.Error, match="takes one file"):
        ptxc.compile_file(paths, arch="gfx1200", frontend="builtin")


def test_a_bug_in_the_builtin_front_end_is_not_hidden_by_clang(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(builtin, "translate", lambda source, job: 1 / 0)
    (tmp_path / "k.cu").write_text(KERNEL)
    assert run_command(["compile", str(tmp_path / "k.cu"), "--arch", "gfx1200", "-o", str(tmp_path / "out")]) == 4
    printed = capsys.readouterr().err
    assert "ZeroDivisionError" in printed and "--frontend clang" in printed
    assert not (tmp_path / "out").exists()
