"""The generated header is what its generator writes."""

import subprocess
import sys
from pathlib import Path

import pytest

GENERATOR = Path(__file__).parents[3] / "tools" / "math_coefficients.py"


@pytest.mark.sweep
def test_the_generated_header_is_current():
    finished = subprocess.run([sys.executable, GENERATOR, "--check"], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
