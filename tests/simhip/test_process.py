"""The provider under a C program: forks, signals, descriptors, threads, and a hostile environment."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support.hip_kernels import code_object
from support.simulated_hip import ROCM, build_c, needs_provider, needs_rocm_headers, run_on_provider, write_hip_header

from ptxc.native import build

pytestmark = needs_provider
SOURCE = Path(__file__).with_name("process.c")
EXPECTED = """\
gfx942:sramecc+:xnack-, waves of 64
pipe closed 1
no child 1
forked child hipErrorNotInitialized
sums 23 23 23 23
callback 7
query hipErrorNotReady
"""


def check(program, folder):
    (folder / "kernels.hsaco").write_bytes(code_object("gfx942"))
    (folder / "numpy.py").write_text("raise SystemExit('the wrong NumPy')")
    environment = {"PTXC_DEVICE": "sim:gfx942", "PYTHONPATH": str(folder), "PYTHONHOME": str(folder)}
    done = run_on_provider([program, "kernels.hsaco"], cwd=folder, environment=environment)
    assert (done.stdout, done.returncode) == (EXPECTED, -signal.SIGKILL), done.stderr
    assert done.stderr.splitlines() == [
        "ptxc: running on the simulator (gfx942), not on a GPU",
        "ptxc: a forked process cannot use the simulated GPU that its parent has started",
    ]


@pytest.mark.parametrize("headers", [None, pytest.param(ROCM / "include", marks=needs_rocm_headers, id="ROCm")])
def test_a_c_program(tmp_path, headers):
    check(build_c(SOURCE, tmp_path, headers=headers), tmp_path)


@pytest.mark.sweep
@pytest.mark.skipif(not shutil.which("gcc"), reason="the sanitizers come with gcc")
@pytest.mark.parametrize("sanitizers", ["address,undefined", "thread"])
def test_under_sanitizers(tmp_path, sanitizers):
    library = next(library for library in build.LIBRARIES if library.folder == "simhip")
    sources = build.write_sources(library, tmp_path, tmp_path)
    write_hip_header(tmp_path)
    flags = [*build.C_FLAGS, f"-fsanitize={sanitizers}", f"-I{tmp_path}", f"-I{build.NATIVE}"]
    subprocess.run(["gcc", *flags, *sources, SOURCE, "-pthread", "-o", tmp_path / "prog"], check=True)
    check(tmp_path / "prog", tmp_path)
