"""PTX for an NVIDIA GPU from a CUDA case, by NVIDIA's own compiler and headers."""

from __future__ import annotations

import os

from ptxc.conformance.trial import Program
from ptxc.cuda.nvidia.nvcc import find_compiler
from ptxc.diagnostics import Source
from ptxc.job import Job
from ptxc.options import Options

_NEWEST = 800  # what ptxc's own front ends take `__CUDA_ARCH__` to be, so that both compile the same lines


def nvidia_ptx(program: Program, arch: str) -> str:
    given = dict(program.options)
    defines = given.pop("defines", ())
    if isinstance(defines, dict):
        defines = [name if value is None else f"{name}={value}" for name, value in defines.items()]
    folders = tuple(map(os.fspath, given.pop("include_dirs", ())))
    cuda_arch = min(_NEWEST, 10 * int(arch.removeprefix("sm_")))
    options = Options(arch, defines=tuple(defines), include_dirs=folders, cuda_arch=cuda_arch, **given)
    return find_compiler().compile_to_ptx(Source(program.path, program.text), Job(options))
