"""Code objects that the bundled clang builds, so that the simulator is tested apart from our compiler."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from ptxc.runtime.simulated import SimDevice
from ptxc.support import toolchain

KERNELS = Path(__file__).parents[1] / "sim" / "kernels"
GENERATIONS = ("gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950")
_FLAGS = (
    "-xc++",
    "-std=c++20",
    "-O2",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fwrapv",
    "-nostdinc",
    "-fno-exceptions",
)


def _link(source, flags, folder):
    relocatable, linked = Path(folder, "k.o"), Path(folder, "k.so")
    compile_command = [*toolchain.clang_command(), *_FLAGS, *flags, "-c", str(source), "-o", str(relocatable)]
    subprocess.run(compile_command, check=True)
    subprocess.run([*toolchain.linker_command(), "-shared", str(relocatable), "-o", str(linked)], check=True)
    return linked


@functools.cache
def build(name, arch, *flags):
    """The code object of a file in tests/sim/kernels, or of one with an absolute path."""
    with tempfile.TemporaryDirectory() as folder:
        target = ("--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib")
        return _link(KERNELS / name, target + flags, folder).read_bytes()


@functools.cache
def build_for_host(name):
    """The same file as a library for this CPU, in which a kernel is a loop over its threads."""
    with tempfile.TemporaryDirectory() as folder:
        return ctypes.CDLL(str(_link(KERNELS / name, ("-march=native", "-O1", "-fPIC"), folder)))


class Loaded:
    """A file's kernels on a simulator. `run` updates its NumPy arguments in place."""

    def __init__(self, name, arch, *flags, **options):
        self.device = SimDevice(arch, **options)
        self.module = self.device.load(build(name, arch, *flags))

    def run(self, kernel, grid, block, *arguments, shared_bytes=0):
        staged = [self.device.to_device(value) if isinstance(value, np.ndarray) else value for value in arguments]
        typed = [np.int32(value) if isinstance(value, int) else value for value in staged]
        self.module.kernel(kernel).launch(grid, block, typed, shared_bytes=shared_bytes)
        for value, copy in zip(arguments, staged, strict=True):
            if isinstance(value, np.ndarray):
                value[...] = copy.numpy()
