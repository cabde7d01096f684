"""One trial on one device: compile, launch, grade. This is what a worker process does."""

from __future__ import annotations

import functools
import re
import time
from typing import Any, NamedTuple

import numpy as np

from ptxc import api
from ptxc.conformance.grading import FENCE, buffers_of, grade
from ptxc.conformance.nvidia import nvidia_ptx
from ptxc.conformance.results import SKIPPED, Result, failure
from ptxc.conformance.trial import Launch, Program, Trial
from ptxc.objects.code_object import CodeObject
from ptxc.runtime.device import Device
from ptxc.runtime.discovery import open_device

_TARGET = re.compile(r"^\s*\.target\s+sm_(\d+)", re.MULTILINE)


class Setup(NamedTuple):
    device: str
    device_options: dict[str, Any]
    compile_options: dict[str, Any]
    keeps_outputs: bool = False


class Attempt(NamedTuple):
    result: Result
    buffers: dict[int, bytes]  # empty unless the setup keeps them


def attempt(setup: Setup, trial: Trial) -> Attempt:
    started, buffers = time.monotonic(), {}
    try:
        device = _open(setup.device, tuple(setup.device_options.items()))
        if needed := _later_gpu(trial.program, device.arch):
            return Attempt(Result(trial.name, SKIPPED, f"this PTX needs sm_{needed}, and the GPU is {device.arch}"), {})
        buffers = launch(device, build(trial.program, device.arch, setup.compile_options), trial.launch)
        result = grade(trial, buffers)
    except Exception as error:  # one broken case must not hide the others
        _open.cache_clear()
        result = failure(trial.name, error)
    return Attempt(
        result._replace(seconds=round(time.monotonic() - started, 3)), buffers if setup.keeps_outputs else {}
    )


def build(program: Program, arch: str, options: dict[str, Any]) -> CodeObject | str:
    """What a device of this architecture loads. For NVIDIA's that is PTX, in which ptxc's compiler has no part."""
    if arch.startswith("sm_"):
        return program.text if program.lang == "ptx" else nvidia_ptx(program, arch)
    # A cached object would be evidence about whichever compiler made it.
    chosen = {"cache": False, "jobs": 1, **program.options, **options}
    if program.lang == "ptx":
        chosen.pop("frontend", None)
    return api.compile(program.text, arch=arch, lang=program.lang, name=program.path, **chosen)


def launch(device: Device, code: CodeObject | bytes | str, plan: Launch) -> dict[int, bytes]:
    """Run the kernel, and return each buffer's bytes by the position of its argument."""
    module = device.load(code)
    for name, data in plan.variables.items():
        module.variable(name).write(data)
    fence = b"" if device.simulated else FENCE
    arrays = {
        position: device.to_device(np.frombuffer(buffer.data + fence, np.uint8))
        for position, buffer in buffers_of(plan).items()
    }
    arguments = [arrays.get(position, value) for position, value in enumerate(plan.arguments)]
    module.kernel(plan.kernel).launch(plan.grid, plan.block, arguments, shared_bytes=plan.shared_bytes)
    return {position: array.numpy().tobytes() for position, array in arrays.items()}


def required_gpu(program: Program) -> int:
    """The oldest NVIDIA architecture that runs this program, as in 90 for sm_90; 0 if it does not say."""
    found = _TARGET.search(program.text) if program.lang == "ptx" else None
    return int(found[1]) if found else 0


def _later_gpu(program: Program, arch: str) -> int | None:
    needed = required_gpu(program)
    return needed if arch.startswith("sm_") and needed > int(arch.removeprefix("sm_")) else None


@functools.cache
def _open(name: str, options: tuple[tuple[str, Any], ...]) -> Device:
    return open_device(name, **dict(options))
