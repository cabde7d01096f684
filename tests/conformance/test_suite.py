"""ptxc's own suite: that it is complete, that NVIDIA's results bear out its references, and that ptxc passes it."""

import re

import pytest
from support.conformance import checked_attempt, conformance, own_suite, own_trials

from ptxc.conformance.coverage import untested
from ptxc.conformance.execution import Setup, required_gpu
from ptxc.conformance.grading import compare
from ptxc.conformance.planning import identities
from ptxc.conformance.recordings import read_recordings
from ptxc.conformance.results import PASSED, family_of
from ptxc.ptx.special_registers import SUPPORTED

ARCHS = ("gfx1200", "gfx1100", "gfx1030", "gfx90a", "gfx942", "gfx950")
OLDER_ARCHS = ("gfx1010", "gfx906", "gfx908")
RECORDED_ON = 90


def programs():
    return [trial.program.text for trial in own_trials() if trial.program.lang == "ptx"]


def test_every_form_and_modifier_has_a_case():
    assert untested(programs()) == []


def test_a_form_without_a_case_is_noticed():
    gaps = untested(
        re.sub(r"\bbrev\.|\.shiftamt", " ", text) for text in programs() if "bfind." in text or "brev." in text
    )
    assert any(gap.startswith("brev.") for gap in gaps)
    assert (
        [gap for gap in gaps if gap.startswith("bfind")]
        == [gap for gap in gaps if gap.startswith("bfind") and gap.endswith("with .shiftamt")]
        != []
    )


def test_every_special_register_has_a_case():
    text = "".join(programs())
    assert [name for name in SUPPORTED if not re.search(rf"{name}\b", text)] == []


def test_every_output_is_graded():
    assert [(trial.name, trial.ungraded) for trial in own_trials() if trial.ungraded] == []


def test_recordings_are_small_and_name_their_card():
    assert sum(file.stat().st_size for file in own_suite().recordings.iterdir()) < 15e6
    cards = {recording.card for recording in read_recordings(own_suite().recordings).by_digest.values()}
    assert cards
    assert all(card.name.startswith("NVIDIA") and re.search(r"\d+\.\d+", card.driver) for card in cards)


def test_nvidia_agrees_with_the_references():
    recordings, compared = read_recordings(own_suite().recordings), 0
    for entry, trial in zip(own_suite().entries, own_trials(), strict=True):
        recorded = {at: recordings.by_digest.get(digest) for at, (_, digest) in identities(entry, trial).items()}
        for check in trial.checks:
            if check.against == "reference" and recorded[check.argument]:
                assert compare(check, recorded[check.argument].data)[0] == [], trial.name
                compared += 1
    assert compared > 3000


@pytest.mark.sweep
def test_everything_that_the_recording_gpu_runs_is_recorded():
    """Only an NVIDIA GPU can mend this, so it must not hold up a new case that has a reference."""
    runnable = [trial for trial in own_trials() if required_gpu(trial.program) <= RECORDED_ON]
    runnable = [trial for trial in runnable if family_of(trial.name) != "idioms"]  # their references are recordings
    outputs = {(trial.name, check.label, check.against) for trial in runnable for check in trial.checks}
    assert sorted(output[:2] for output in outputs if (*output[:2], "recording") not in outputs) == []


@pytest.mark.parametrize("arch", ARCHS)
def test_a_sample_passes(arch):
    """Each family gives one case to two of the architectures."""
    families = {}
    for trial in own_trials():
        families.setdefault(family_of(trial.name), []).append(trial)
    turn = ARCHS.index(arch)
    for trials in list(families.values())[turn % 3 :: 3]:
        result = checked_attempt(Setup(f"sim:{arch}", {}, {}), trials[turn * len(trials) // len(ARCHS)])
        assert result.outcome == PASSED, result.line()


@pytest.mark.sweep
@pytest.mark.parametrize("arch", ARCHS + OLDER_ARCHS)
def test_the_whole_suite_passes(arch, tmp_path):
    assert conformance("run", "--device", f"sim:{arch}", "-o", tmp_path, "--timeout", 600) == 0


@pytest.mark.hardware
def test_the_whole_suite_passes_on_the_gpu(tmp_path):
    if (status := conformance("run", "--device", "hip:0", "-o", tmp_path)) == 3:
        pytest.skip("there is no AMD GPU")
    assert status == 0
