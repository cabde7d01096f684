"""Builds whole programs with ptxc-nvcc, runs them on the simulator, and compares what they print with a recording.

A recorded program is a folder in `tests/programs/` with its sources, `expected.txt` and `case.json`: `build` is a list
of shell commands that use $NVCC, `run` is one more, `exit` its status, and `rtol` and `atol` are for decimal numbers.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ptxc.cc import toolkit

RECORDED = Path(__file__).parent.parent / "programs"
_DECIMAL = re.compile(r"[-+]?(\d+\.\d*|\.\d+)([eE][-+]?\d+)?")
_SECONDS = 1800


def shell(command, folder, *, device="sim:gfx1200", status=0, **settings):
    """Runs with NVCC set, and checks the status. Returns the finished process."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("PTXC_ARCH", "PTXC_DEVICE")}
    environment = {**inherited, "NVCC": os.path.join(toolkit.root(), "bin", "nvcc"), "PTXC_DEVICE": device, **settings}
    finished = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=_SECONDS,
    )
    assert finished.returncode == status, f"`{command}` gave {finished.returncode}:\n{finished.stdout}{finished.stderr}"
    return finished


def check_recorded(name, folder, arch):
    case = json.loads((RECORDED / name / "case.json").read_text())
    shutil.copytree(RECORDED / name, folder, dirs_exist_ok=True)
    for command in case["build"]:
        shell(command, folder, device=f"sim:{arch}")
    printed = shell(case["run"], folder, device=f"sim:{arch}", status=case.get("exit", 0)).stdout
    expected = _words((RECORDED / name / "expected.txt").read_text())
    assert _words(printed) == [[_near(word, case) for word in line] for line in expected]


def _words(text):
    return [[float(word) if _DECIMAL.fullmatch(word) else word for word in line.split()] for line in text.splitlines()]


def _near(word, case):
    if isinstance(word, str):
        return word
    return pytest.approx(word, rel=0, abs=case.get("atol", 0) + case.get("rtol", 1e-4) * abs(word))
