import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.ptx import kernel, launch

import ptxc
from ptxc import passes
from ptxc.cli import run_command

GOOD = kernel("add.u32 %x, %x, 1;")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my kernel.ptx").write_text(GOOD)
    (tmp_path / "bad.ptx").write_text(kernel("add.u32 %x, %nothing, 1;"))
    monkeypatch.chdir(tmp_path)


def compiling(*arguments, file="my kernel.ptx"):
    return run_command(["compile", file, "--arch", "gfx1200", *arguments])


def test_the_default_output_runs(capsys):
    assert compiling() == 0 and capsys.readouterr() == ("", "")
    assert launch(ptxc.CodeObject(Path("my kernel.hsaco").read_bytes()), [4]) == [5]


@pytest.mark.parametrize(("emit", "text"), [("ir", 'kernel void @"k"'), ("llvm", "amdgpu_kernel"), ("asm", "s_endpgm")])
def test_text_goes_to_standard_output(emit, text, capsys):
    assert compiling("--emit", emit) == 0 and text in capsys.readouterr().out


def test_standard_input_to_standard_output():
    command = [sys.executable, "-m", "ptxc", "compile", "-", "--arch", "gfx942"]
    done = subprocess.run(command, input=GOOD.encode("utf-16"), capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (ptxc.compile(GOOD, arch="gfx942").hsaco, b"")


def test_several_architectures_make_a_bundle():
    assert compiling("--arch", "gfx942", "--arch", "gfx1200", "-o", "both") == 0
    assert Path("both").read_bytes() == ptxc.compile_bundle(GOOD, archs=["gfx1200", "gfx942"])
    assert [code.arch for code in ptxc.read_code_objects(Path("both").read_bytes())] == ["gfx1200", "gfx942"]


def test_a_depfile_lists_includes():
    Path("k.cu").write_text('#include "a $#.h"\n__global__ void k(int *p) { *p = N; }')
    Path("a $#.h").write_text("#define N 1")
    assert compiling("--depfile", "k.d", file="k.cu") == 0
    rule = Path("k.d").read_text()
    assert rule.startswith("k.hsaco: \\\n  k.cu") and "a\\ $$\\#.h" in rule


def test_a_refusal_leaves_the_old_output(capsys):
    Path("bad.hsaco").write_text("old")
    assert compiling(file="bad.ptx") == 1
    assert "bad.ptx:9:13" in capsys.readouterr().err and Path("bad.hsaco").read_text() == "old"


def test_json_report(capsys):
    assert compiling("--format", "json", file="bad.ptx") == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["version"], report["output"], report["diagnostics"][0]["code"]) == (1, None, "P0301")


def test_time_shows_each_stage(capsys):
    assert compiling("--time") == 0
    stages = [line.split()[0] for line in capsys.readouterr().err.splitlines()]
    assert stages == ["parse", "lower", "passes", "llvm", "link", "total"]


@pytest.mark.parametrize(
    ("status", "words", "arguments"),
    [
        (2, "overwrite an input", ["-o", "./my kernel.ptx"]),
        (2, "one architecture", ["--emit", "asm", "--arch", "gfx942"]),
        (2, "--stack-size", ["--stack-size", "-4"]),
        (2, "NAME=VALUE", ["-D", "=1"]),
        (1, "cannot write", ["-o", "no/such/folder"]),
    ],
)
def test_wrong_usage(status, words, arguments, capsys):
    assert compiling(*arguments) == status and words in capsys.readouterr().err


def test_a_missing_linker(monkeypatch, capsys):
    monkeypatch.setenv("PTXC_LLD", "./no-such-linker")
    assert compiling() == 3 and "no-such-linker" in capsys.readouterr().err


def test_our_own_bug_names_the_pass(monkeypatch, capsys):
    monkeypatch.setattr(passes.ssa, "run", lambda *arguments: 1 / 0)
    assert compiling() == 4 and "internal error: the pass `ssa` failed" in capsys.readouterr().err


def test_explain(capsys):
    assert run_command(["explain", "p0104"]) == 0 and "32-bit addressing" in capsys.readouterr().out
    assert run_command(["explain", "X1"]) == 2


@pytest.mark.parametrize(
    "options",
    [{"nonsense": 1}, {"lang": "c"}, {"opt_level": 4}, {"block": (64, 64)}, {"jobs": 0}, {"arch": ["gfx942"]}],
    ids=str,
)
def test_bad_options_name_themselves(options):
    with pytest.raises(ptxc.UsageError, match=next(iter(options))):
        ptxc.compile(GOOD, **{"arch": "gfx1200", **options})
