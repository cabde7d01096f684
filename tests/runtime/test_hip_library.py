"""Finding ROCm, and saying what is missing. Tests of the real libraries run where ROCM_PATH or /opt/rocm has them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.programs import shell
from support.runtime_kernels import MODULE, compiled
from support.simulated_hip import as_rocm_library, needs_provider, rocm_environment

import ptxc

ROCM = Path(os.environ.get("ROCM_PATH", "/opt/rocm"), "lib")
READELF = shutil.which("llvm-readelf-22") or shutil.which("llvm-readelf")
OPEN = """
import sys, ptxc
from ptxc.runtime.hip.backend import HipBackend
try:
    backend = HipBackend(0, binding=sys.argv[1] or None)
    print(backend.info.arch, backend.runtime.binding.name, backend.runtime.path)
except ptxc.NoDeviceError as error:
    print(error)
"""


def open_in_child(environment, binding="", *, before="", flags=()):
    command = [sys.executable, *flags, "-c", before + OPEN, binding]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def test_missing_rocm_is_named_and_nothing_falls_back(monkeypatch):
    monkeypatch.delenv("PTXC_HIP_LIBRARY", raising=False)
    monkeypatch.setattr("ptxc.runtime.hip.library._candidates", lambda: ["libno-such-hip.so"])
    with pytest.raises(ptxc.NoDeviceError, match="ROCm is not installed") as raised:
        ptxc.open_device("hip:0")
    assert raised.value.exit_status == 3
    assert not [found for found in ptxc.devices() if not found.id.startswith("cuda:")]


def test_a_broken_library_is_named(monkeypatch, tmp_path):
    (library := tmp_path / "libamdhip64.so").write_text("not a library")
    monkeypatch.setenv("PTXC_HIP_LIBRARY", str(library))
    with pytest.raises(ptxc.NoDeviceError, match=r"which PTXC_HIP_LIBRARY names, cannot be loaded: .*libamdhip64"):
        ptxc.open_device("hip:0")


def test_a_missing_nvidia_driver_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PTXC_CUDA_LIBRARY", str(tmp_path / "libcuda.so.1"))
    with pytest.raises(ptxc.NoDeviceError, match="NVIDIA's driver is not installed"):
        ptxc.open_device("cuda:0")


@needs_provider
class TestWithTheProvider:
    def test_rocm_without_a_gpu(self):
        assert open_in_child(rocm_environment()).startswith("no AMD GPU was found, although ROCm is installed")

    def test_hip_python_is_preferred_and_finds_a_library_that_has_only_a_versioned_name(self, tmp_path):
        (tmp_path / "lib").mkdir()
        (library := tmp_path / "lib" / "libamdhip64.so.6").write_bytes(as_rocm_library().read_bytes())
        environment = {**rocm_environment("gfx1100"), "ROCM_PATH": str(tmp_path)}
        assert open_in_child(environment).split() == ["gfx1100", "hip-python", str(library)]

    def test_a_copy_that_the_process_has_loaded_comes_first(self, tmp_path):
        (library := tmp_path / "libamdhip64.so").write_bytes(as_rocm_library().read_bytes())
        before = f"import ctypes; ctypes.CDLL({str(library)!r})"
        assert open_in_child(rocm_environment("gfx1100"), "ctypes", before=before).split()[2] == str(library)

    def test_the_core_needs_only_the_standard_library(self):
        environment = {**rocm_environment("gfx90a"), "PYTHONPATH": ""}
        before = f"""
import importlib.util, sys
spec = importlib.util.spec_from_file_location("ptxc", {ptxc.__file__!r})
spec.loader.exec_module(sys.modules.setdefault("ptxc", importlib.util.module_from_spec(spec)))
import ptxc.runtime.messages"""
        assert open_in_child(environment, before=before, flags=["-S"]).split()[:2] == ["gfx90a", "ctypes"]

    def test_a_rocm_before_6_is_too_old(self, tmp_path):
        (source := tmp_path / "old.c").write_text("int hipInit(unsigned flags) { return 0; }")
        shell(f"$NVCC -cudart none -shared {source} -o {(library := tmp_path / 'libamdhip64.so')}", tmp_path)
        assert "is too old" in open_in_child({**os.environ, "PTXC_HIP_LIBRARY": str(library)})


@pytest.mark.skipif(not (ROCM / "libamdhip64.so").exists(), reason="ROCm is not installed")
@pytest.mark.skipif(os.path.exists("/dev/kfd") or os.path.exists("/dev/dxg"), reason="there may be a GPU")
@pytest.mark.parametrize("binding", ["hip-python", "ctypes"])
def test_real_rocm_without_a_gpu(binding):
    answer = open_in_child(dict(os.environ), binding)
    assert answer.startswith("no AMD GPU was found, although ROCm is installed (HIP ")
    assert "/dev/kfd does not exist" in answer


@pytest.mark.skipif(not (ROCM / "libamd_comgr.so").exists(), reason="ROCm's comgr is not installed")
def test_comgr_reads_a_bundle_and_its_kernels(tmp_path):
    objects = [compiled(MODULE, arch) for arch in ("gfx1200", "gfx942")]
    (bundle := tmp_path / "bundle").write_bytes(ptxc.make_bundle(objects))
    reader = Path(__file__).parents[1] / "support" / "read_with_comgr.py"
    for code in objects:
        command = [sys.executable, reader, ROCM / "libamd_comgr.so", bundle, f"amdgcn-amd-amdhsa--{code.arch}"]
        found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        assert (found["size"], found["isa"]) == (len(code.hsaco), f"amdgcn-amd-amdhsa--{code.arch}")
        assert found["kernels"] == {
            name: [[one.offset, one.size] for one in kernel.parameters] for name, kernel in code.kernels.items()
        }


@pytest.mark.skipif(not READELF, reason="llvm-readelf is not installed")
def test_llvm_readelf_reads_the_metadata(tmp_path):
    (code := compiled(MODULE)).save(path := tmp_path / "module.hsaco")
    done = subprocess.run([READELF, "--notes", path], capture_output=True, text=True, check=True)
    assert set(re.findall(r"\.symbol: +(\w+)\.kd", done.stdout)) == set(code.kernels)
    assert ("amdgcn-amd-amdhsa--gfx1200" in done.stdout, done.stderr) == (True, "")
