"""Builds the stand-in `libamdhip64`, which makes the simulator look like an AMD GPU under ROCm.

Use it from a child process only: a library cannot be unloaded, so every later test would find a GPU.

    subprocess.run(command, env=stand_in_environment("gfx1200"))
"""

import atexit
import functools
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ptxc.support import toolchain

HERE = Path(__file__).parent
needs_stand_in = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="the stand-in is built for Linux on x86-64"
)


def compile_c(source, output, *flags):
    """Build a shared library with the bundled clang. `zig cc` would first spend many seconds on its own libc."""
    headers = Path(toolchain.zig_folder(), "lib")
    libc = [
        headers / "libc/include" / name for name in ("x86-linux-gnu", "generic-glibc", "x86-linux-any", "any-linux-any")
    ]
    includes = [f"-isystem{folder}" for folder in (headers / "include", *libc)]
    relocatable = f"{output}.o"
    options = ["--target=x86_64-linux-gnu", "-nostdinc", "-D__GLIBC_MINOR__=28", "-fPIC", "-Wall", "-Werror", "-c"]
    subprocess.run([*toolchain.clang_command(), *options, *includes, *flags, source, "-o", relocatable], check=True)
    subprocess.run([*toolchain.linker_command(), "-shared", relocatable, "-o", output], check=True)


@functools.cache
def stand_in_library():
    """Its path, which is `lib/libamdhip64.so` in a folder that can serve as ROCM_PATH."""
    prefix = Path(tempfile.mkdtemp(prefix="stand-in-rocm-"))
    atexit.register(shutil.rmtree, prefix, ignore_errors=True)
    (prefix / "lib").mkdir()
    library = prefix / "lib" / "libamdhip64.so"
    names = {"PYTHON": sys.executable, "SERVER": str(HERE / "stand_in_hip_server.py")}
    defines = [f"-D{name}={json.dumps(path, ensure_ascii=False)}" for name, path in names.items()]
    compile_c(HERE / "stand_in_hip.c", library, *defines)
    return library


def stand_in_environment(*architectures):
    """For a process that is to find ROCm, and one GPU of each architecture given."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PTXC_HIP_")}
    return {**inherited, "ROCM_PATH": str(stand_in_library().parents[1]), "STAND_IN_ARCH": ",".join(architectures)}


def set_environment(environment):
    """The initialiser for a worker process."""
    os.environ.clear()
    os.environ.update(environment)
