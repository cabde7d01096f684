"""What `ptxc doctor` looks for. Each tool is really started or loaded, and one that fails does not stop the rest."""

from __future__ import annotations

import importlib.metadata
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable
from typing import NamedTuple

from ptxc.errors import Error, ToolchainError
from ptxc.runtime.backend import DeviceInfo
from ptxc.runtime.cuda.backend import cuda_devices
from ptxc.runtime.hip.backend import Runtime
from ptxc.support import processes, toolchain
from ptxc.support.files import cache_folder
from ptxc.targets import TARGETS
from ptxc.version import __version__

_PATIENCE_SECONDS = 60
# In a child, because the LLVM that it loads is for the compiler's worker alone.
_ASK_LLVM = """
import llvmlite, llvmlite.binding as llvm
llvm.initialize_all_targets()
llvm.Target.from_triple("amdgcn-amd-amdhsa")
print("LLVM", ".".join(map(str, llvm.llvm_version_info)), "from llvmlite", llvmlite.__version__)
"""


class Finding(NamedTuple):
    name: str
    found: bool
    required: bool
    detail: str  # its version and place, or what is wrong and what to do


def check_tools() -> list[Finding]:
    return [
        Finding("ptxc", True, True, f"{__version__} on Python {platform.python_version()}, {platform.platform()}"),
        _probe("LLVM", _llvm, "reinstall ptxc, which brings llvmlite"),
        _probe("linker", lambda: _version(toolchain.linker_command()), "reinstall ptxc, or correct PTXC_LLD"),
        _probe("clang", lambda: _version(toolchain.clang_command()), "reinstall ptxc, which brings ziglang"),
        _probe("disassembler", _disassembler, "compiling does not need it", required=False),
        _probe("nvcc", _nvcc, "only `--frontend nvcc` needs it, or NVRTC", required=False),
        _probe(
            "NVRTC", lambda: _package("nvidia-cuda-nvrtc"), "only `--frontend nvcc` needs it, or nvcc", required=False
        ),
        _probe("hip-python", lambda: _package("hip-python"), "the launcher uses ctypes instead", required=False),
        _probe("cache", _cache, "set PTXC_CACHE_DIR; compiling works without it", required=False),
    ]


def check_gpus() -> tuple[list[Finding], list[DeviceInfo]]:
    gpus: list[DeviceInfo] = []

    def amd() -> str:
        gpus.extend(Runtime().devices())
        if unknown := [gpu.arch for gpu in gpus if gpu.arch not in TARGETS]:
            return f"{len(gpus)} found, but ptxc cannot compile for {', '.join(unknown)}"
        return f"{len(gpus)} found"

    def rocm() -> str:
        runtime = Runtime()
        return f"HIP {runtime.version} at {runtime.path}, through {runtime.binding.name}"

    def nvidia() -> str:
        gpus.extend(cuda_devices())
        return gpus[-1].driver

    findings = [_probe("ROCm", rocm, "only running on an AMD GPU needs it", required=False)]
    if findings[0].found:
        findings.append(_probe("AMD GPU", amd, None, required=False))
    findings.append(_probe("NVIDIA", nvidia, "only `cuda:N`, which records NVIDIA's results, needs it", required=False))
    return findings, gpus


def _probe(name: str, describe: Callable[[], str], advice: str | None, *, required: bool = True) -> Finding:
    try:
        return Finding(name, True, required, describe())
    except (Error, OSError, ImportError) as error:
        return Finding(name, False, required, f"{error}; {advice}" if advice else str(error))


def _output(command: list[str]) -> str:
    finished = processes.run(command, timeout=_PATIENCE_SECONDS)
    output = finished.output.decode(errors="replace").strip()
    if finished.status or not output:
        last_line = finished.messages.strip().rpartition("\n")[2]
        raise ToolchainError(f"{command[0]} does not work: {last_line or f'exit status {finished.status}'}")
    return output


def _llvm() -> str:
    return _output([sys.executable, "-P", "-c", _ASK_LLVM])


def _version(command: list[str]) -> str:
    first_line = _output([*command, "--version"]).partition("\n")[0]
    return f"{first_line.partition(' (')[0]} at {command[0]}"


def _disassembler() -> str:
    from ptxc.objects.disassembler import describe_disassembler

    return describe_disassembler()


def _nvcc() -> str:
    path = shutil.which("nvcc")
    if path is None:
        raise ToolchainError("not on PATH")
    release = re.search(r"release ([\d.]+)", _output([path, "--version"]))
    return f"{release[1] if release else 'unknown release'} at {path}"


def _package(name: str) -> str:
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        raise ToolchainError(f"the `{name}` package is not installed") from None


def _cache() -> str:
    folder = nearest = os.path.abspath(cache_folder())
    while not os.path.exists(nearest) and nearest != os.path.dirname(nearest):
        nearest = os.path.dirname(nearest)
    if not os.path.isdir(nearest) or not os.access(nearest, os.W_OK):
        raise ToolchainError(f"{folder} is not a writable folder")
    return folder
