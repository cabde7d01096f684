"""No path through a conformance kernel has a missing wait or the dual-issue hazard, on any family.

`test_suite.py` and `test_idioms.py` check the cases that they run.
"""

import pytest
from support.conformance import checked_attempt, own_trials
from support.waits import FAMILIES

from ptxc.conformance.execution import Setup, build
from ptxc.conformance.results import PASSED, family_of
from ptxc.sim.hazards import static


def hazards(trials, arch):
    return [(one.name, str(found)) for one in trials for found in static.check(build(one.program, arch, {}).hsaco)]


@pytest.mark.parametrize("arch", FAMILIES)
def test_each_whole_kernel_on_one_family(arch):
    kernels = [trial for trial in own_trials() if family_of(trial.name) in ("kernels", "sync", "tensor")]
    assert len(kernels) > len(FAMILIES)
    assert hazards(kernels[FAMILIES.index(arch) :: len(FAMILIES)], arch) == []


@pytest.mark.sweep
@pytest.mark.parametrize("arch", FAMILIES)
def test_every_case_on_every_family(arch):
    assert hazards(own_trials(), arch) == []


def test_a_finding_fails_a_case_that_runs_right(monkeypatch):
    setup, (trial,) = Setup("sim:gfx1100", {}, {}), [one for one in own_trials() if one.name == "kernels/saxpy"]
    assert checked_attempt(setup, trial).outcome == PASSED
    monkeypatch.setattr(static, "lost_interlock", lambda text, target: "planted" if text == "s_endpgm" else None)
    result = checked_attempt(setup, trial)
    assert result.outcome != PASSED and "planted" in result.message
