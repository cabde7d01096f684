"""Each example runs as its header says."""

import importlib.util
import os
import subprocess
import sys

import pytest
from support.runtime_kernels import EXAMPLES
from support.simulated_hip import build_c, needs_provider, run_on_provider

from ptxc.cli import run_command


def run_python(*arguments, environment=None):
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def test_the_demo_says_that_it_is_simulated():
    done = run_python(EXAMPLES / "demo.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert "sim:gfx1200 (simulated" in done.stdout
    assert "All 100,000 results equal NumPy's" in done.stdout


@needs_provider
def test_plain_hip_loads_a_bundle(tmp_path):
    bundle = tmp_path / "saxpy.hsaco"
    assert (
        run_command(["compile", str(EXAMPLES / "saxpy.cu"), "--arch", "gfx1200", "--arch", "gfx942", "-o", str(bundle)])
        == 0
    )
    program = build_c(EXAMPLES / "load_with_hip.c", tmp_path)
    done = run_on_provider([program, bundle], GPUS="gfx942")
    assert (done.returncode, done.stdout) == (0, "1000 of 1000 results are right\n")
    done = run_on_provider([program, bundle], GPUS="gfx1100")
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
