"""Generated programs give NVIDIA's results through every front end, on both wave sizes."""

import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from ptxc.conformance.execution import Setup, attempt
from ptxc.conformance.planning import plan
from ptxc.conformance.recordings import read_recordings
from ptxc.conformance.results import PASSED
from ptxc.conformance.suite import load_suite, own_suite

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "compare_generated.py"))
ENTRIES = load_suite(own_suite() / "generated").entries
ROUTES = TOOL["ROUTES"]


def compare(first, last, *options):
    return CliRunner().invoke(TOOL["main"], ["--seeds", first, last, *options], catch_exceptions=False)


@pytest.mark.parametrize("turn", range(len(ROUTES)), ids=["-".join(route) for route in ROUTES])
def test_the_first_programs_pass(turn, monkeypatch):
    monkeypatch.setenv("PTXC_NVCC", "nvrtc")
    (frontend, arch), recordings = ROUTES[turn], read_recordings(own_suite() / "recordings")
    for entry in ENTRIES[turn :: len(ROUTES)]:
        result = attempt(Setup(f"sim:{arch}", {}, {"frontend": frontend}), plan(entry, recordings)).result
        assert result.outcome == PASSED, result.line()


def test_the_programs_are_those_that_were_recorded():
    recorded = TOOL["read_digests"]()
    assert len(recorded) >= 2000
    sample = list(recorded)[::10]
    assert [seed for seed in sample if TOOL["program_digest"](TOOL["generate"](seed)) != recorded[seed][0]] == []


def test_a_wrong_result_is_reported(monkeypatch):
    assert compare(0, 0).output == "1 passed\n"
    monkeypatch.setitem(TOOL["main"].callback.__globals__, "seeded_input", lambda given=TOOL["seeded_input"]: ~given())
    result = compare(0, 0)
    assert (result.exit_code, result.output) == (1, "0 builtin gfx1200 wrong\n1 wrong\n")


@pytest.mark.sweep
@pytest.mark.parametrize("first", range(0, max(TOOL["read_digests"]()) + 1, 120))
def test_all_programs_pass(first):
    result = compare(first, first + 119)
    assert result.exit_code == 0, result.output
