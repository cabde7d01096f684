"""The simulator's provider of HIP, installed as ROCm for a child process or called directly through ctypes."""

import atexit
import ctypes
import functools
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from support.programs import shell

from ptxc.native.build import NATIVE, toolkit
from ptxc.native.hip_abi import ENUMS, PROTOTYPES, TYPES, ctype_of, parse_declaration

needs_provider = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="the provider is built for Linux on x86-64"
)
STATUS_NAMES = {number: name.removeprefix("hipError") for name, number in ENUMS["hipError_t"].items()} | {0: "Success"}
ROCM = Path(os.environ.get("ROCM_PATH", "/opt/rocm"))
needs_rocm_headers = pytest.mark.skipif(not (ROCM / "include/hip").is_dir(), reason="ROCm's headers are not installed")
FOR_AMD = "-D__HIP_PLATFORM_AMD__ -Xcompiler -U__NVCC__"
NEVER = str(10**9)  # as the patience: work runs only when a call needs it


def provider():
    return toolkit() / "lib64" / "libptxc_simhip.so"


@functools.cache
def as_rocm_library():
    """A copy, as `lib/libamdhip64.so` in a folder that can serve as ROCM_PATH.

    Load it in a child process only: a library cannot be unloaded, so every later test would find a GPU.
    """
    prefix = Path(tempfile.mkdtemp(prefix="simulated-rocm-"))
    atexit.register(shutil.rmtree, prefix, ignore_errors=True)
    (prefix / "lib").mkdir()
    return Path(shutil.copy(provider(), prefix / "lib" / "libamdhip64.so"))


def rocm_environment(*architectures):
    """For a process that is to find ROCm, and one GPU of each architecture given."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PTXC_HIP_", "PTXC_DEVICE"))}
    own = {"PTXC_SIM_GPUS": ",".join(architectures), "PTXC_SIM_PATIENCE": NEVER}
    return {**inherited, **own, "ROCM_PATH": str(as_rocm_library().parents[1])}


def write_hip_header(folder):
    (folder / "hip").mkdir()
    (folder / "hip" / "hip_runtime_api.h").write_text(f'#include "{NATIVE}/hip_functions.h"\n')


def build_c(source, folder, *flags, headers=None):
    """A program that is linked to the provider. Its <hip/hip_runtime_api.h> is ours, unless `headers` has AMD's."""
    write_hip_header(folder)
    words = [source, f"-I{headers or folder}", *FOR_AMD.split(), *flags, provider(), "-lpthread", "-o", "prog"]
    shell(f"$NVCC -cudart none -Xlinker -rpath={provider().parent} {shlex.join(map(str, words))}", folder)
    return folder / "prog"


def run_on_provider(command, *, cwd=None, environment=(), **settings):
    environment = {**os.environ, **dict(environment), **_variables(settings)}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=120)


def _variables(settings):
    return {f"PTXC_SIM_{name}": value for name, value in settings.items()}


def set_environment(environment):
    """The initialiser for a worker process."""
    os.environ.clear()
    os.environ.update(environment)


class Hip:
    """A copy of the provider with a server of its own. Its methods are HIP's functions, less their `hip`.

    `...` stands for a pointer to a result, which is returned. Arrays and structures are passed by address where the
    function wants one. A failure is an AssertionError, unless the function is called through `status`.
    """

    def __init__(self, **settings):
        with tempfile.TemporaryDirectory() as folder:
            self._library = ctypes.CDLL(shutil.copy(provider(), folder))
        self._parameters = {found.name[3:]: list(map(parse_declaration, found.parameters)) for found in PROTOTYPES}
        with mock.patch.dict(os.environ, _variables(settings)):
            self.status("Init", 0)

    def status(self, name, *arguments):
        return self._call(name, arguments)[0]

    def __getattr__(self, name):
        def checked(*arguments):
            status, results = self._call(name, arguments)
            assert status == "Success", f"hip{name}: {status}"
            return results[0] if len(results) == 1 else results

        return checked

    def _call(self, name, arguments):
        converted, results = [], []
        for parameter, argument in zip(self._parameters[name], arguments, strict=True):
            if argument is ...:
                argument = (ctypes.c_uint64 if parameter.stars > 1 else TYPES.get(parameter.base, ctypes.c_uint64))()
                results.append(argument)
            kind = ctype_of(parameter)
            converted.append(argument if issubclass(kind, ctypes.Structure) else kind(address_of(argument)))
        status = getattr(self._library, f"hip{name}")(*converted)
        return STATUS_NAMES[status], [getattr(result, "value", result) for result in results]


def address_of(value):
    if isinstance(value, int):
        return value
    if isinstance(value, bytes | ctypes._CFuncPtr):
        return ctypes.cast(value, ctypes.c_void_p).value
    return value.ctypes.data if hasattr(value, "ctypes") else ctypes.addressof(value)
