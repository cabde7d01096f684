"""The suite's idioms give NVIDIA's results through every front end, on both wave sizes."""

import shutil
import zlib

import pytest
from support.conformance import checked_attempt

from ptxc.conformance.execution import Setup
from ptxc.conformance.planning import plan
from ptxc.conformance.recordings import Recordings
from ptxc.conformance.results import PASSED
from ptxc.conformance.suite import load_suite, own_suite

IDIOMS = {entry.case.name: entry for entry in load_suite(own_suite() / "idioms").entries}
# NVRTC folds a shift that is out of range unlike nvcc, and packs structs unlike it.
NOT_AS_NVRTC = (
    "cxx_mask_literal_32",
    "cxx_shift_counts",
    "cxx_bool_and_wrap_in_classes",
    "cxx_packed_members",
    "cxx_shift_warning_off",
)
CUB_IN_CI = "cub_warp_reduce_every_lane"  # the others are slow to compile, and wait for the sweep
FRONT_ENDS = ("auto", "clang", "nvcc")
ARCHS = ("gfx1200", "gfx942", "gfx1100", "gfx90a", "gfx1030", "gfx950")


def check(name, frontend, arch):
    result = checked_attempt(Setup(f"sim:{arch}", {}, {"frontend": frontend}), plan(IDIOMS[name], Recordings()))
    assert result.outcome == PASSED, f"{frontend}, {arch}: {result.line()}"


@pytest.mark.parametrize("name", [name for name in IDIOMS if not name.startswith("cub_") or name == CUB_IN_CI])
def test_an_idiom_passes(name, monkeypatch):
    """Once on each wave size: by default, and through one of the other front ends. Its name decides which is which."""
    monkeypatch.setenv("PTXC_NVCC", "nvrtc")
    turn = zlib.crc32(name.encode())
    is_plain = "#include" not in IDIOMS[name].case.source.read_text()  # NVRTC comes without NVIDIA's headers
    is_plain &= name not in NOT_AS_NVRTC
    check(name, "auto", ARCHS[turn % 2])
    check(name, "nvcc" if turn & 2 and is_plain else "clang", ARCHS[1 - turn % 2])


@pytest.mark.sweep
@pytest.mark.parametrize("frontend", FRONT_ENDS)
@pytest.mark.parametrize("name", IDIOMS)
def test_an_idiom_passes_everywhere(name, frontend):
    if frontend == "nvcc" and not shutil.which("nvcc"):
        pytest.skip("needs a CUDA toolkit")
    for arch in ARCHS:
        check(name, frontend, arch)


def test_each_recording_has_its_source():
    assert {file.stem for file in (own_suite() / "idioms").glob("*.npy")} == set(IDIOMS)
