"""Which GPU `native`, the default target and the default device mean, on machines with none, one or several."""

import json
import subprocess
import sys

import pytest
from support.runtime_kernels import EXAMPLES, SAXPY, compiled
from support.simulated_hip import needs_provider, rocm_environment

import ptxc
from ptxc import cli
from ptxc.runtime import discovery

SOURCE = str(EXAMPLES / "saxpy.ptx")


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def install(*archs):
        gpus = [ptxc.DeviceInfo(f"hip:{index}", "A GPU", arch, "HIP", 65536) for index, arch in enumerate(archs)]

        def hip_devices(binding=None):
            if not gpus:
                raise ptxc.NoDeviceError("ROCm is not installed")
            return gpus

        monkeypatch.setattr(discovery, "hip_devices", hip_devices)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "both.hsaco").write_bytes(ptxc.make_bundle([compiled(SAXPY, "gfx1200"), compiled(SAXPY, "gfx1100")]))
    return install


def test_one_target_is_that_of_the_first_supported_gpu(machine):
    machine("gfx90c", "gfx1010", "gfx1036")
    assert ptxc.compile(SAXPY).arch == ptxc.compile_file(SOURCE, arch="native").arch == "gfx1010"
    assert ptxc.open_device("sim:native").arch == "gfx1010"


def test_a_list_of_targets_gets_every_supported_gpu(machine, tmp_path):
    machine("gfx90c", "gfx1100", "gfx1036", "gfx1100")
    assert cli.run_command(["compile", SOURCE, "--arch", "native,gfx1036"]) == 0
    for bundle in ((tmp_path / "saxpy.hsaco").read_bytes(), ptxc.compile_bundle(SAXPY, archs="native")):
        assert sorted(code.arch for code in ptxc.read_code_objects(bundle)) == ["gfx1036", "gfx1100"]


@pytest.mark.parametrize("command", [["inspect", "both.hsaco"], ["check", SOURCE]])
def test_reports_are_for_the_native_gpu(machine, command, capsys):
    machine("gfx803", "gfx1100")
    assert cli.run_command([*command, "--arch", "native", "--format", "json"]) == 0
    report = json.dumps(json.loads(capsys.readouterr().out))
    assert "gfx1100" in report and "gfx1200" not in report


@pytest.mark.parametrize(("gpus", "reason"), [((), "ROCm is not installed"), (("gfx803",), "cannot compile for hip:0")])
@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["compile", SOURCE], 2),
        (["compile", SOURCE, "--arch", "native"], 3),
        (["inspect", "both.hsaco", "--arch", "native"], 3),
        (["check", SOURCE, "--arch", "native"], 3),
        (["conformance", "bundle", "--arch", "native"], 3),
    ],
)
def test_without_a_supported_gpu_the_error_says_why(machine, gpus, reason, command, status, capsys):
    machine(*gpus)
    assert cli.run_command(command) == status
    message = capsys.readouterr().err
    assert reason in message and "--arch gfx1200" in message


def in_child(script, *gpus):
    """There, ptxc does not know gfx1036."""
    script = f"import ptxc.targets\ndel ptxc.targets.TARGETS['gfx1036']\nfrom ptxc.cli import run_command\n{script}"
    environment = {**rocm_environment(*gpus), "PTXC_HIP_BINDING": "ctypes"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs_provider
def test_an_unsupported_gpu_beside_a_supported_one_is_passed_over():
    script = f"""
assert run_command(["doctor", "--self-test"]) == 0
assert ptxc.open_device().id == ptxc.RawKernel({SAXPY!r}, "saxpy").load().module.device.id == "hip:1"
assert ptxc.open_device("hip:0").arch == "gfx1036"
"""
    output = in_child(script, "gfx1036", "gfx906")
    assert "gfx1036), 8.0 GiB; not supported" in output and "passed   hip:1" in output and "FAILED" not in output


@needs_provider
def test_an_unsupported_gpu_alone_fails_the_self_test():
    assert "FAILED   hip:0" in in_child('assert run_command(["doctor", "--self-test"]) == 1', "gfx1036")
