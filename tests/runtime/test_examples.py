"""Each example runs as its header says."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.runtime_kernels import EXAMPLES
from support.stand_in_hip import compile_c, needs_stand_in, stand_in_environment, stand_in_library

from ptxc.cli import run_command

# The example is built as a library, because linking a program would need the system's C start-up files.
CALL_MAIN = """
import ctypes, os, sys
ctypes.CDLL(sys.argv[1], os.RTLD_GLOBAL)
sys.exit(ctypes.CDLL(sys.argv[2]).main(2, (ctypes.c_char_p * 2)(b"saxpy", os.fsencode(sys.argv[3]))))
"""


def run_python(*arguments, environment=None):
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def test_the_demo_says_that_it_is_simulated():
    done = run_python(EXAMPLES / "demo.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert "sim:gfx1200 (simulated" in done.stdout
    assert "All 100,000 results equal NumPy's" in done.stdout


@needs_stand_in
def test_plain_hip_loads_a_bundle(tmp_path):
    bundle, program = tmp_path / "saxpy.hsaco", tmp_path / "saxpy.so"
    assert (
        run_command(["compile", str(EXAMPLES / "saxpy.cu"), "--arch", "gfx1200", "--arch", "gfx942", "-o", str(bundle)])
        == 0
    )
    compile_c(EXAMPLES / "load_with_hip.c", program, f"-I{Path(__file__).parents[1] / 'support/stand_in_include'}")
    command = ["-c", CALL_MAIN, stand_in_library(), program, bundle]
    done = run_python(*command, environment=stand_in_environment("gfx942"))
    assert (done.returncode, done.stdout) == (0, "1000 of 1000 results are right\n")
    done = run_python(*command, environment=stand_in_environment("gfx1100"))
    assert done.returncode == 1
    assert "hipErrorNoBinaryForGpu" in done.stderr


@pytest.mark.sweep
@pytest.mark.parametrize("arch", ["gfx1200", "gfx942"])
@pytest.mark.parametrize(
    ("package", "script"),
    [("triton", "triton_softmax.py"), ("triton", "triton_matmul.py"), ("numba_cuda", "numba_histogram.py")],
)
def test_another_compilers_kernel(package, script, arch, tmp_path_factory):
    if importlib.util.find_spec(package) is None:
        pytest.skip('needs `pip install ".[examples]"`')
    environment = {**os.environ, "TRITON_HOME": str(tmp_path_factory.getbasetemp())}
    done = run_python(EXAMPLES / script, f"sim:{arch}", environment=environment)
    assert done.returncode == 0, done.stderr
    assert f"matches NumPy on sim:{arch}" in done.stdout
