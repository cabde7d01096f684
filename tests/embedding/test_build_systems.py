"""`ptxc compile` as other languages and build systems call it."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from support.embedding import stored, storing

import ptxc

PTXC = [sys.executable, "-m", "ptxc"]


def pipe(source, *arguments, folder):
    return subprocess.run([*PTXC, "compile", "-", *arguments], input=source.encode(), capture_output=True, cwd=folder)


def test_standard_output_holds_the_bundle_and_nothing_else(tmp_path):
    source = storing(5) + ".entry broken() { frobnicate; }"
    done = pipe(source, "--arch", "gfx1100", "--arch", "gfx942", "--keep-going", "-v", "--time", folder=tmp_path)
    assert (done.returncode, b"<stdin>:5" in done.stderr, os.listdir(tmp_path)) == (0, True, [])
    assert done.stdout == ptxc.compile_bundle(source, archs=["gfx1100", "gfx942"], keep_going=True)
    assert [(code.arch, stored(code)) for code in ptxc.read_code_objects(done.stdout)] == [
        ("gfx1100", 5),
        ("gfx942", 5),
    ]


def test_refused_input_writes_no_bytes(tmp_path):
    done = pipe(storing("nonsense"), "--arch", "gfx1200", "--depfile", "rule.d", folder=tmp_path)
    assert (done.returncode, done.stdout, os.listdir(tmp_path)) == (1, b"", [])


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_rebuilds_when_a_nested_header_changes(tmp_path):
    def make(*flags):
        return subprocess.run(["make", "-s", *flags], cwd=tmp_path).returncode

    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers" / "outer.h").write_text('#include "in#ner$.h"\n')
    (inner := tmp_path / "my headers" / "in#ner$.h").write_text("#define VALUE 1\n")
    (tmp_path / "k.cu").write_text("#include <outer.h>\n__global__ void k(int *out) { *out = VALUE; }\n")
    command = f"{shlex.join(PTXC)} compile $< --arch gfx1200 -I 'my headers' -o $@ --depfile k.d"
    (tmp_path / "Makefile").write_text(f"k.hsaco: k.cu\n\t{command}\n-include k.d\n")
    assert (make(), make("--question")) == (0, 0)
    inner.write_text("#define VALUE 2\n")
    assert (make("--question"), make()) == (1, 0)
    assert stored(ptxc.CodeObject((tmp_path / "k.hsaco").read_bytes())) == 2
