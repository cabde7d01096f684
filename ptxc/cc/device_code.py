"""The targets of a build, and the way from a program's PTX to its device image."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from ptxc import api
from ptxc.cc.request import Request
from ptxc.diagnostics import Source, render_all
from ptxc.diagnostics.catalog import inputs as codes
from ptxc.driver.inputs import Inputs
from ptxc.errors import NoDeviceError
from ptxc.job import Job, default_jobs
from ptxc.objects import device_image
from ptxc.objects.code_object import CodeObject
from ptxc.options import Options
from ptxc.targets import NATIVE

JUDGE = "gfx1200"  # with no target, what a kernel is checked against


def named_targets(request: Request) -> list[str]:
    """Those that the command line names."""
    by_arch = [name for name in request.command.values("gpu-architecture") if name.startswith("gfx")]
    return api.architectures([*request.command.values("offload-arch"), *by_arch])


def targets(request: Request) -> list[str]:
    """Empty if nothing names one and there is no GPU."""
    if named := named_targets(request):
        return named
    if chosen := os.environ.get("PTXC_ARCH", "").replace(",", " ").split():
        return api.architectures(chosen)
    kind, _, which = os.environ.get("PTXC_DEVICE", "").partition(":")
    try:
        return api.architectures(which.split(",") if kind == "sim" and which else [NATIVE])
    except NoDeviceError:
        return []


def code_object(units: Sequence[Source], options: Options, request: Request) -> CodeObject:
    """`units` are PTX, each under the name of its CUDA source."""
    job = Job(options, workers=default_jobs(), use_cache=True)
    code = api.build(_inputs(units), job)
    _warn(job, request)
    return code


def image(units: Sequence[Source], options: Options, archs: Sequence[str], request: Request) -> bytes:
    code = [code_object(units, options._replace(arch=arch), request) for arch in archs]
    if not archs:
        check(units, options, request)
    return device_image.pack(code, [(unit.name, unit.text) for unit in units], options)


def check(units: Sequence[Source], options: Options, request: Request) -> None:
    """Refuses what a compilation would, short of running LLVM."""
    from ptxc.driver.pipeline import lowered

    job = Job(options._replace(arch=JUDGE))
    lowered(_inputs(units), job)
    _warn(job, request)


def _inputs(units: Sequence[Source]) -> Inputs:
    inputs = Inputs()
    inputs.ptx += units
    return inputs


def _warn(job: Job, request: Request) -> None:
    warnings = [one for one in job.diagnostics if one.severity == "warning" and one.code != codes.NO_KERNELS.id]
    if warnings and not request.has("disable-warnings"):
        print(render_all(warnings), file=sys.stderr)
