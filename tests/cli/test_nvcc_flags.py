import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import ptxc
from ptxc.cli import run_command
from ptxc.driver import nvcc_flags

FRONT_ENDS = ["builtin", "clang", pytest.param("nvcc", marks=pytest.mark.sweep)]


def options(line, folder=""):
    return nvcc_flags.compile_options(nvcc_flags.parse(shlex.split(line), str(folder)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-DA=1,B=2 -D C -D=E=3 --define-macro=F", {"defines": ("A=1", "B=2", "C", "E=3", "F")}),
        (r"""'-DA=x\,y' '-DB="x,y",C'""", {"defines": ("A=x,y", 'B="x,y"', "C")}),
        ("-DPAIR=1,2 '-DF(a,b)=a' '-DT=pair<a,b>'", {"defines": ("PAIR=1,2", "F(a,b)=a", "T=pair<a,b>")}),
        (r"""'-DA=\"x\"' '-DB="x\"y"'""", {"defines": ('A="x"', r'B="x\"y"')}),
        ("-I a -I b -isystem a/", {"include_dirs": ("b", "a/")}),
        ("-UA -DA=2 -DB -UB", {"defines": ("A=2",), "undefines": ("B",)}),
        ("-isystem s -I=a,b -I c --include-path=d", {"include_dirs": ("a", "b", "c", "d", "s")}),
        ("-Xcompiler '-Wall -DA',-Ib -Xptxas -DNOT", {"defines": ("A",), "include_dirs": ("b",)}),
        ("-std=c++14 --std gnu++2a", {"std": "c++20"}),
        ("-arch sm_35", {"cuda_arch": 500}),
        ("-gencode arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=sm_86 -arch=sm_90a", {"cuda_arch": 860}),
        ("-arch=sm_100 --generate-code=arch=compute_90,code=[compute_90,sm_90]", {"cuda_arch": 900}),
        ("-arch=native -lib -lm -m64 -t0 -prec-div=false", {}),
        ("-use_fast_math -fmad false -lineinfo", {"fast_math": True, "fmad": False, "debug": True}),
    ],
)
def test_spellings(line, expected):
    assert options(line) == expected


def test_options_files_nest_and_may_not_include_themselves(tmp_path):
    (tmp_path / "outer").write_bytes(b'\xef\xbb\xbf-I"a b"\r\n--options-file inner\r\n')
    (tmp_path / "inner").write_text("-DA")
    assert options("@outer -DB", tmp_path) == {"include_dirs": (str(tmp_path / "a b"),), "defines": ("A", "B")}
    (tmp_path / "inner").write_text("@outer")
    with pytest.raises(ptxc.UsageError, match="`outer` includes itself"):
        options("@outer", tmp_path)


def run(source, line, capsys):
    """The first value that the kernel leaves in its buffer."""
    with open("k.cu", "w") as file:
        file.write(source)
    launch = ["--grid", "1", "--block", "1", "--device", "sim:gfx1200", "--save", "out"]
    shutil.rmtree("out", ignore_errors=True)
    assert run_command(["run", "k.cu", *launch, *shlex.split(line)]) == 0, capsys.readouterr().err
    return np.load(*Path("out").glob("*.npy"))[0]


@pytest.mark.parametrize("frontend", FRONT_ENDS)
def test_flags_reach_the_source_and_the_cache(frontend, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PTXC_CACHE")
    for name, text in {"inc/z.h": "#define Z 4", "sys/y.h": "#define Y 8", "first.h": "#define F 16"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    source = """#include <y.h>
#ifdef GONE
#error
#endif
extern "C" __global__ void k(int *x) { x[0] = A + B + Z + Y + F; }"""
    line = f"--frontend {frontend} -std=c++17 -I=inc -isystem sys -include z.h -include first.h -DA=1,B=2,GONE -UGONE"
    line += " -lineinfo -arch=sm_80 -Xcompiler -fPIC -x cu -c -O3 -maxrregcount=32 zeros:s32:1"
    assert run(source, line, capsys) == 31
    (tmp_path / "first.h").write_text("#define F 32")
    assert run(source, line, capsys) == 47


@pytest.mark.parametrize("frontend", FRONT_ENDS)
@pytest.mark.parametrize(("flag", "flushes"), [("-ftz=true", True), ("-ftz=false", False), ("-use_fast_math", True)])
def test_ftz(frontend, flag, flushes, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source = 'extern "C" __global__ void k(float *x, float a) { x[0] = a * a + a / 1e20f + fmaf(a, a, 0); }'
    assert (run(source, f"--frontend {frontend} {flag} zeros:f32:1 -1e-20", capsys) == 0) == flushes


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("-foo", "-foo"),
        ("-vfoo", "-vfoo"),
        ("-std=c++23", "`-std` cannot be `c++23`"),
        ("-arch=volta", "`-arch` cannot be `volta`"),
        ("-D1X", "`-D` cannot be `1X`"),
        ("-O7", "`-O` cannot be `7`"),
        ("-m32", "`-m=32` is a flag of nvcc"),
        ("-ptx", "`-ptx` is for `ptxc-nvcc`"),
        ("-use_fast_math -prec-div=true", "`-prec-div=true` is not supported with `-use_fast_math`"),
        ("--max-block 0", "--max-block"),
        ("-isystem", "`-isystem` needs a value"),
    ],
)
def test_an_error_names_the_flag_as_it_was_typed(line, named, capsys):
    assert run_command(["compile", "k.cu", "--arch", "gfx1200", *shlex.split(line)]) == 2
    assert named in capsys.readouterr().err
