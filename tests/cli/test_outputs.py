"""No command loses a file by writing another."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.conformance import conformance
from support.embedding import needs_linux, storing
from support.porting import write

import ptxc
from ptxc.cli import run_command
from ptxc.driver.depfile import make_rule

EXAMPLE = Path(__file__).parents[2] / "examples/conformance/smooth.py"
COMPILE = "compile --arch gfx1200"
CHECK = "check --arch gfx1200 -j1 --no-compile"
RUN = "run k.ptx --device sim:gfx1200 --grid 1 --block 1"
FILES = {
    "k.ptx": storing(7),
    "a.cu": '#include "table"\n__global__ void k(int *out) { *out = V; }',
    "table": "#define V 7",
    "requirements.txt": "torch==2.4.1+cu121\n",
    "Makefile": "all: \\\n  k.hsaco\n\techo done\n",
    "README.md": "# Mine\n",
    "package.json": '{\n  "version": 1\n}\n',
    "mine.diff": "diff --git a/x b/x\nindex 1234567..89abcde 100644\n--- a/x\n",
    "__init__.py": "",
    "site/report.html": "<!DOCTYPE html>\n<title>Mine</title>",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, FILES))
    os.symlink("k.ptx", "alias")
    os.symlink("a.cu", "source")
    np.save("out.npy", np.int32([1, 2]))


def status(line):
    return run_command(line.split())


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{COMPILE} k.ptx -o alias", "overwrite an input"),
        (f"{COMPILE} k.ptx --depfile k.ptx", "overwrite an input"),
        (f"{COMPILE} a.cu -o table", "overwrite an input"),
        (f"{COMPILE} -o a.cu k.ptx", "overwrite the source file"),
        (f"{COMPILE} -o source k.ptx", "overwrite the source file"),
        (f"{COMPILE} -MF a.cu k.ptx", "not an earlier depfile"),
        (f"{COMPILE} k.ptx -MF Makefile", "not an earlier depfile"),
        (f"{COMPILE} k.ptx -o new --depfile site/../new", "cannot both"),
        (f"{COMPILE} k.ptx -o - --depfile -", "cannot both"),
        (f"{CHECK} . --patch requirements.txt", "not an earlier patch"),
        (f"{CHECK} . --patch mine.diff", "not an earlier patch"),
        (f"{CHECK} . --patch __init__.py", "overwrite an input"),
        (f"{CHECK} . -o README.md", "not an earlier report"),
        (f"{CHECK} k.ptx -o package.json", "not an earlier report"),
        (f"{CHECK} k.ptx -o site --format html", "not an earlier report"),
        (f"{CHECK} . -o r.txt --patch ./r.txt", "cannot both"),
        (f"{RUN} out.npy --save .", "overwrite an input"),
        (f"{RUN} zeros:i32:1 --save .", "not an earlier result"),
        (f"conformance run {EXAMPLE} --device sim:gfx1200 -o site", "not an earlier report"),
        (f"conformance bundle {EXAMPLE} --arch gfx1200 -o a.cu", "not an earlier bundle"),
    ],
)
def test_a_refusal_changes_no_file(line, cause, capsys):
    before = contents()
    assert (status(line), cause in capsys.readouterr().err, contents()) == (2, True, before)


def test_standard_input_is_an_input_too():
    saved = os.dup(0)
    try:
        with open("table") as file:
            os.dup2(file.fileno(), 0)
        assert status(f"{COMPILE} - -o table") == 2
    finally:
        os.dup2(saved, 0)
        os.close(saved)


@pytest.mark.parametrize(
    ("line", "made"),
    [
        (f"{COMPILE} k.ptx -o new/ --depfile new/", ["k.d", "k.hsaco"]),
        (f"{COMPILE} k.ptx -o new/ --emit ir --depfile new/rule", ["k.ir", "rule"]),
        (f"{CHECK} requirements.txt --fail-on never -o new/ --patch new/", ["report.txt", "rocm.diff"]),
        (f"{CHECK} README.md -o new/", ["report.txt"]),
        (f"{RUN} zeros:i32:1 --save new", ["out.npy"]),
    ],
)
def test_a_folder_is_made_and_its_files_are_replaced_next_time(line, made):
    assert (status(line), status(line), sorted(os.listdir("new"))) == (0, 0, made)


def test_conformance_replaces_its_own_files():
    for _ in range(2):
        assert conformance("run", EXAMPLE, "--device", "sim:gfx1200", "-j", 1, "-o", "new") == 0


def test_a_saved_result_is_a_plain_npy_file_and_may_be_the_next_input():
    assert status(f"{RUN} out.npy --save new") == 0
    assert np.load("new/out.npy").tolist() == np.load("new/out.npy", mmap_mode="r").tolist() == [7, 2]
    assert (os.path.getsize("new/out.npy") - 8) % 64 == 0
    assert status(f"{RUN} new/out.npy --save new") == 2
    Path("e.cu").write_text('__device__ int d[] = {\n#embed "new/out.npy"\n};\n__global__ void k(int *out) {}')
    assert status(f"{RUN.replace('k.ptx', 'e.cu')} zeros:i32:1 --save new") == 2


@needs_linux
def test_an_open_file_is_written_to():
    with open("README.md", "a") as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "stream")
        assert status(f"{COMPILE} k.ptx --emit ir -o stream") == 0
        ptxc.CodeObject(b"more").save("stream")
    text = Path("README.md").read_text()
    assert text.startswith("# Mine\n") and "kernel void" in text and text.endswith("more")


@needs_linux
def test_dev_stdout_takes_the_report_alone(capsys):
    assert status(f"{CHECK} k.ptx -o /dev/stdout --format json") == 0
    output = capsys.readouterr().out
    assert output.startswith("{") and output.endswith("}\n")


def test_saving_to_a_folder_makes_no_file_of_its_name():
    with pytest.raises(OSError):
        ptxc.CodeObject(b"code").save("new/")
    assert not os.path.exists("new")


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
class TestMake:
    @staticmethod
    def builds():
        done = subprocess.run(["make", "-s", "-f", "rules.mk"], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout == "built\n"

    @staticmethod
    def prepare(target, header):
        rule = make_rule(target, [header])
        spelled = rule.partition(b": \\\n")[0]
        goal = make_rule("all", [target]).partition(b"\n\n")[0]
        Path("rules.mk").write_bytes(goal + b"\n" + spelled + b":\n\t@echo built\n" + rule)
        for age, name in enumerate([target, header], 1):
            Path(name).touch()
            os.utime(name, (1e9 - age, 1e9 - age))

    @pytest.mark.parametrize(
        "odd", [*" #$:;=%|*?\\é'\"(~,&", "[1]", "\\ ", "\\#", "\\;", "\\=", "\\%", "\\*", "$(info x)y"]
    )
    def test_a_change_and_a_removal_are_seen(self, odd):
        self.prepare(f"k{odd}.o", header := f"a{odd}b.h")
        Path("a1b.h").touch()
        assert not self.builds()
        Path(header).touch()
        assert self.builds()
        os.unlink(header)
        assert self.builds()

    def test_a_tilde_is_no_home_folder(self):
        self.prepare("k.o", "~")
        Path("~").touch()
        assert self.builds()

    @pytest.mark.parametrize("header", ["a\tb", "a\nb", "a(1)", "a ", "a\\", "a&"])
    def test_a_name_that_make_cannot_spell_is_always_out_of_date(self, header):
        self.prepare("k.o", header)
        assert self.builds()


@pytest.mark.skipif(not shutil.which("ninja"), reason="Ninja is not installed")
@pytest.mark.parametrize("odd", " #$:%")
def test_ninja_reads_the_rule(odd):
    def builds():
        return "no work" not in subprocess.run(["ninja"], capture_output=True, text=True, check=True).stdout

    header = f"a{odd}b/k.h"
    rules = "rule copy\n  command = cp rule k.d; touch k.o\n  depfile = k.d\nbuild k.o: copy\n"
    write(Path(), {header: "", "rule": make_rule("k.o", [header]), "build.ninja": rules})
    os.utime(header, (1e9, 1e9))
    assert (builds(), builds()) == (True, False)
    os.unlink(header)
    assert builds()


def test_a_depfile_of_any_name_is_replaced_next_time():
    Path("5%.ptx").write_text(storing(1))
    assert [status(f"{COMPILE} 5%.ptx -o out --depfile rule") for _ in range(2)] == [0, 0]
