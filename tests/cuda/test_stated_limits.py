"""The limits of docs/compiling.md hold in every front end, and on standard input."""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import threading

import pytest
from support.embedding import PATIENCE_SECONDS, needs_linux, storing

import ptxc
from ptxc.cli import run_command
from ptxc.passes import ssa
from ptxc.support import source_text

SPARSE = "\n__device__ int table[{}] = {{1}};\n__global__ void k(int *x) {{ *x = table[*x]; }}\n"
NVCC = pytest.param("nvcc", marks=[pytest.mark.sweep, pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc")])


def refusal(source, **options):
    with pytest.raises(ptxc.CompileError) as raised:
        ptxc.compile(source, arch="gfx1200", **options)
    (found,) = raised.value.diagnostics
    return found


@needs_linux
@pytest.mark.parametrize("frontend", ["auto", "builtin", "clang", NVCC])
def test_a_huge_variable_with_an_initialiser(frontend):
    found = refusal(SPARSE.format(10**9), frontend=frontend)
    assert (found.code, found.line) == ("E0004", 2)
    assert "`table` is for more than 256 MiB" in found.message


def test_it_blocks_only_its_own_kernels():
    source = SPARSE.format(2**26 + 1) + "__global__ void fine() {}"
    assert list(ptxc.compile(source, arch="gfx1200", keep_going=True).kernels) == ["_Z4finev"]


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_a_huge_variable_of_zeros_costs_nothing(frontend):
    code = ptxc.compile(SPARSE.format(10**9).replace("{1}", "{0}"), arch="gfx1200", frontend=frontend)
    assert code.variables["table"].size == 4 * 10**9 and len(code.hsaco) < 1 << 16


@pytest.mark.parametrize("frontend", ["builtin", "clang"])
def test_a_huge_parameter(frontend):
    found = refusal("struct S { char c[32769]; };\n__global__ void k(S s, char *x) { *x = s.c[5]; }", frontend=frontend)
    assert found.code == "E0004" and "32768" in found.message


@pytest.mark.parametrize("frontend", ["builtin", "clang", NVCC])
def test_a_huge_header(tmp_path, monkeypatch, frontend):
    monkeypatch.setattr(source_text, "MAX_SOURCE_BYTES", 1 << 20)
    (tmp_path / "long.h").write_text("\n" * (1 << 20) + "int x;\n")
    assert (
        refusal('#include "long.h"\n__global__ void k() {}', frontend=frontend, include_dirs=tmp_path).code == "E0004"
    )


def test_the_time_limit_ends_code_that_never_looks_at_it(monkeypatch):
    ptxc.compile(storing(1), arch="gfx1200")
    with monkeypatch.context() as patch:
        patch.setattr(ssa, "run", lambda *_: all(number >= 0 for number in itertools.count()))
        assert refusal(storing(1), timeout=0.3).code == "E0008"
    assert ptxc.compile(storing(1), arch="gfx1200", timeout=PATIENCE_SECONDS).kernels


@needs_linux
@pytest.mark.parametrize("command", ["compile - --arch gfx1200 -o out", "inspect -", "run - --grid 1 --block 1"])
def test_standard_input_with_no_end(tmp_path, monkeypatch, capsys, command):
    monkeypatch.setattr(source_text, "MAX_SOURCE_BYTES", 1 << 20)
    monkeypatch.chdir(tmp_path)
    with open("/dev/zero") as endless:
        monkeypatch.setattr(sys, "stdin", endless)
        assert run_command(command.split()) == 1
    assert "larger than the limit of 1 MiB" in capsys.readouterr().err


@needs_linux
def test_standard_input_that_stalls(tmp_path):
    reader, writer = os.pipe()
    with open(reader) as reading, open(writer, "wb", buffering=0) as writing:
        writing.write(b".version 7.0\n")
        command = [sys.executable, "-m", "ptxc", "compile", "-", "--arch", "gfx1200", "-o", "out", "--timeout", "0.2"]
        done = subprocess.run(command, stdin=reading, capture_output=True, cwd=tmp_path, timeout=PATIENCE_SECONDS)
    assert done.returncode == 1 and b"E0008" in done.stderr


@needs_linux
@pytest.mark.parametrize("has_writer", [False, True])
def test_a_named_pipe_that_stalls(tmp_path, has_writer):
    os.mkfifo(pipe := tmp_path / "k.ptx")
    with contextlib.ExitStack() as stack:
        if has_writer:
            stack.enter_context(open(pipe, "r+b", buffering=0)).write(b".version 7.0\n")
        with pytest.raises(ptxc.CompileError, match="E0008"):
            ptxc.compile_file(pipe, arch="gfx1200", timeout=0.1)


@needs_linux
def test_a_named_pipe_is_read_whole_in_time(tmp_path):
    os.mkfifo(pipe := tmp_path / "k.ptx")
    writer = threading.Timer(0.1, pipe.write_text, ["\n" * (1 << 18) + storing(1)])
    writer.start()
    assert len(ptxc.compile_file(pipe, arch="gfx1200", timeout=PATIENCE_SECONDS).kernels) == 1
    writer.join()


def test_standard_input_that_is_closed(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert run_command(["inspect", "-"]) == 1
    assert "it is closed" in capsys.readouterr().err


def test_inspect_reads_a_huge_file_only_if_it_is_code(tmp_path, monkeypatch, capsys):
    ptxc.compile(storing(1), arch="gfx1200").save(tmp_path / "code")
    (tmp_path / "data").write_bytes(bytes(1000))
    monkeypatch.setattr(source_text, "MAX_SOURCE_BYTES", 100)
    assert [run_command(["inspect", str(tmp_path / name)]) for name in ("code", "data")] == [0, 1]
    assert "larger than the limit" in capsys.readouterr().err
