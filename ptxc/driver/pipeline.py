"""Source to code object, on one screen."""

from __future__ import annotations

from ptxc.amdgpu import worker_pool
from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import inputs as codes
from ptxc.driver.inputs import Inputs
from ptxc.errors import blame
from ptxc.ir import Module
from ptxc.ir.limits import report_exceeded_limits
from ptxc.job import Job
from ptxc.passes.blocked_kernels import report_and_prune
from ptxc.support import gc_pause
from ptxc.targets import find_target

_LARGE_CHARACTERS = 500_000  # PTX that will keep several workers busy


def translate(inputs: Inputs, job: Job, emit: str = "hsaco") -> bytes:
    """`emit` is "hsaco", or "ir", "llvm" or "asm" for text."""
    if emit == "ir":
        from ptxc.ir.printer import print_module

        return print_module(lowered(inputs, job)).encode()
    # First of all, so that LLVM loads while we do.
    is_large = sum(len(source.text) for source in inputs.ptx) > _LARGE_CHARACTERS
    worker_pool.warm_up(job.workers if is_large else 1)
    from ptxc.amdgpu import backend

    module, target = lowered(inputs, job), find_target(job.options.arch)
    with blame("the back end"):
        return backend.code_object(module, target, job) if emit == "hsaco" else backend.text(module, target, job, emit)


@gc_pause.paused()
def lowered(inputs: Inputs, job: Job) -> Module:
    """The module, with only what LLVM has left in it."""
    from ptxc.passes import run_passes

    with blame("the front end"):
        module = _front_end(inputs, job)
        report_exceeded_limits(module)
        report_and_prune(module, job)
    with job.stage("passes"):
        run_passes(module, find_target(job.options.arch), job)
        if module.diagnostics:
            report_and_prune(module, job)
    if not module.kernels:
        warning = Diagnostic.at(codes.NO_KERNELS, "the input defines no kernel", None)
        job.diagnostics.append(warning._replace(file=inputs.sources[0].name))
    return module


def _front_end(inputs: Inputs, job: Job) -> Module:
    from ptxc.cuda.numba_shims import numba_shims

    sources = [*inputs.cuda, *numba_shims(inputs.ptx, inputs.cuda)]
    if sources or job.options.program:
        from ptxc.cuda import frontend as cuda

        if not sources:
            return cuda.link_compiled(inputs.ptx, job)
        return cuda.translate(sources, job, inputs.ptx)
    from ptxc.ptx import frontend as ptx

    return ptx.translate(inputs.ptx, job.options.kernels, job)
