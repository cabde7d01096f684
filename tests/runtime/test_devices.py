"""The same checks on the simulator, on its provider of HIP through both bindings, and on any AMD GPU present."""

import importlib.util
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import pytest
from support.device_checks import CHECKS, PROVIDER_CHECKS, run_check
from support.simulated_hip import needs_provider, rocm_environment, set_environment

import ptxc

needs_hip_python = pytest.mark.skipif(importlib.util.find_spec("rocm") is None, reason="hip-python is not installed")
BINDINGS = [pytest.param("hip-python", marks=needs_hip_python), "ctypes"]
each_check = pytest.mark.parametrize("check", CHECKS.values(), ids=list(CHECKS))


def child_process(environment):
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, initializer=set_environment, initargs=(environment,))


@pytest.fixture(scope="module", params=BINDINGS)
def on_provider(request):
    """The second of two GPUs, so that a call which went to the thread's current one would be found out."""
    with child_process(rocm_environment("gfx1200", "gfx942")) as child:
        yield lambda check: child.submit(run_check, check, "hip:1", {"binding": request.param}).result()


@each_check
def test_simulator(check):
    run_check(check, "sim:gfx1200", {})


@needs_provider
@pytest.mark.parametrize("check", [*CHECKS.values(), *PROVIDER_CHECKS], ids=lambda check: check.__name__)
def test_provider(on_provider, check):
    on_provider(check)


@pytest.mark.hardware
@pytest.mark.parametrize("binding", BINDINGS)
@each_check
def test_amd_gpu(check, binding):
    if not any(found.id.startswith("hip:") for found in ptxc.devices()):
        pytest.skip("no AMD GPU")
    with child_process(dict(os.environ)) as child:  # a fault would abort the process
        child.submit(run_check, check, "hip:0", {"binding": binding}).result()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gpu", {}, "no device 'gpu': use `hip:0`"),
        ("gfx1200", {}, "sim:gfx1200"),
        ("sim", {}, "no device 'sim'"),
        ("hip:-1", {}, "no device"),
        ("hip:", {}, "no device"),
        (0, {}, "no device 0"),
        ("sim:gfx999", {}, "unknown architecture `gfx999`; choose from"),
        ("sim:gfx1200", {"sed": 1}, "no option `sed`; choose from .*seed"),
        ("hip:0", {"seed": 1}, "no option `seed`"),
        ("hip:0", {"binding": "cffi"}, "`hip-python` or `ctypes`"),
    ],
)
def test_a_wrong_name_or_option_is_explained(name, options, message):
    with pytest.raises(ptxc.UsageError, match=message):
        ptxc.open_device(name, **options)


def test_the_default_device_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("PTXC_DEVICE", "sim:gfx90a")
    device = ptxc.open_device()
    assert (device.id, device.arch, device.simulated) == ("sim:gfx90a", "gfx90a", True)
    assert "simulated" in repr(device)


def test_two_simulators_do_not_share_memory():
    first, second = ptxc.open_device("sim:gfx1200"), ptxc.open_device("sim:gfx1200")
    with pytest.raises(ptxc.UsageError, match="another simulator's memory"):
        first.borrow(second.zeros(1, "u1"))
