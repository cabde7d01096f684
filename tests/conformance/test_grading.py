"""What counts as the same result, and when a recording is used."""

import ml_dtypes
import numpy as np
import pytest
from support.conformance import write_cases

from ptxc import Error, Output
from ptxc.conformance.expectations import checks_for
from ptxc.conformance.grading import FENCE, compare, grade
from ptxc.conformance.planning import identities, plan
from ptxc.conformance.recordings import Card, Recording, Recordings, read_recordings, write_recordings
from ptxc.conformance.runner import in_use
from ptxc.conformance.suite import load_suite
from ptxc.conformance.trial import Buffer, Launch, Program, Trial

NAN, INF = float("nan"), float("inf")
CARD = Card("NVIDIA Test", "sm_90", "NVIDIA 1.0")


@pytest.mark.parametrize(
    ("dtype", "got", "expectation", "wrong"),
    [
        (np.float32, [0.0, -NAN, INF], {"reference": [-0.0, NAN, INF]}, [0]),
        (np.float32, [0.0, 1.0], {"reference": [-0.0, 1 + 2**-23], "atol": 0}, [1]),
        (np.float32, [NAN, INF, 1, 1], {"reference": [1, 1, NAN, INF], "rtol": 9, "atol": 9}, [0, 1, 2]),
        (np.float32, [101, 102, 0.001], {"reference": [100, 100, 0], "rtol": 0.01}, [1, 2]),
        (np.float64, [1.5, 1.5], {"reference": 1, "atol": [1, 0.25]}, [1]),
        (np.float16, [INF, 65504], {"reference": [1e6, 1e6], "rtol": 1e-3}, [1]),
        (ml_dtypes.bfloat16, [1, 1.0078125], {"reference": 1}, [1]),
        (np.uint64, [2**64 - 1, 2**64 - 2], {"reference": 2**64 - 1}, [1]),
        (np.int32, [1, 9, 9], {"reference": [1, 2, 3], "mask": [True, False, True]}, [2]),
        (np.int32, [3, 1, 2], {"reference": [1, 2, 3], "unordered": True}, []),
        (np.int32, [3, 1, 1], {"reference": [1, 3, 3], "unordered": True}, [1]),
    ],
)
def test_comparison(dtype, got, expectation, wrong):
    values = np.array(got, dtype)
    (check,) = checks_for(Output(np.zeros_like(values), **expectation), "y", 0, None)
    assert [mismatch.element for mismatch in compare(check, values.tobytes())[0]] == wrong


def test_a_changed_input_and_an_overrun_are_wrong():
    launch = Launch(None, (1, 1, 1), (1, 1, 1), 0, (Buffer(b"in", is_output=False),), {})
    trial = Trial("case", Program("", "ptx", "", {}), launch, ())
    assert grade(trial, {0: b"in" + FENCE}).outcome == "passed"
    assert "an input" in grade(trial, {0: b"on" + FENCE}).message
    assert "the memory after" in grade(trial, {0: b"in\0" + FENCE[1:]}).message


def recorded(folder, body, data):
    (entry,) = load_suite(write_cases(folder, body)).entries
    key, digest = identities(entry, plan(entry, Recordings()))[0]
    write_recordings(folder / "recordings", [Recording("cases", key, digest, CARD, data.tobytes())])


def trial_for(folder, body):
    (entry,) = load_suite(write_cases(folder, body)).entries
    return plan(entry, read_recordings(folder / "recordings"))


def test_a_case_is_graded_against_both_its_reference_and_its_recording(tmp_path):
    right, other = np.arange(1, 9, dtype=np.uint32), np.zeros(8, np.uint32)
    recorded(tmp_path, "yield case('a')", other)
    trial = trial_for(tmp_path, "yield case('a')")
    for values, against in ((right, "recording"), (other, "reference")):
        assert {mismatch.against for mismatch in grade(trial, {0: values.tobytes()}).mismatches} == {against}
    assert grade(trial_for(tmp_path, "yield case('a', reference=None)"), {0: other.tobytes()}).outcome == "passed"


@pytest.mark.parametrize("change", ["factor=2", "extra='not.b32 v, v;'", "block=4", "variables={'step': X[:1]}"])
def test_a_stale_recording_is_not_used(tmp_path, change):
    recorded(tmp_path, "yield case('a')", np.zeros(8, np.uint32))
    result = grade(trial_for(tmp_path, f"yield case('a', reference=None, {change})"), {0: bytes(32)})
    assert result.outcome == "ungraded" and "stale" in result.notes[0]


def test_recording_part_of_a_suite_keeps_the_rest(tmp_path):
    recorded(tmp_path, "yield case('a')", np.zeros(8, np.uint32))
    stored, other = read_recordings(tmp_path / "recordings"), write_cases(tmp_path, "yield case('b', block=2)", "b.py")
    assert [recording.key for recording in in_use(load_suite(other), stored)] == ["a#0"]
    (tmp_path / "mine.py").unlink()
    assert in_use(load_suite(tmp_path), stored) == []


def test_a_damaged_recording_is_named(tmp_path):
    recorded(tmp_path, "yield case('a')", np.zeros(8, np.uint32))
    (file,) = (tmp_path / "recordings").iterdir()
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(Error, match=r"cases\.recording is damaged"):
        read_recordings(file.parent)
