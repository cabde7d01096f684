"""The generated headers are what their generators write."""

import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[3] / "tools"


@pytest.mark.sweep
@pytest.mark.parametrize("generator", ["math_coefficients.py", "bessel_coefficients.py", "curand_tables.py"])
def test_the_generated_header_is_current(generator):
    finished = subprocess.run([sys.executable, TOOLS / generator, "--check"], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
