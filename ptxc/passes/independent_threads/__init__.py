"""NVIDIA's threads advance independently; the lanes of an AMD wave run in lockstep. This pass bridges the difference.

`hazards` finds where lockstep could hang a kernel or change its result, and `rounds` turns the code around those places
into a small scheduler. A doubt therefore costs speed, not correctness, and code with no hazard is left as it was. Where
only some shapes of launch are at risk, the kernel tests its launch, and the others run a body without the scheduler.
"""

from __future__ import annotations

from ptxc.ir import Module
from ptxc.options import Options
from ptxc.passes.independent_threads.sites import Sites
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    sites = Sites(module)
    if any(map(sites.synchronises, module.kernels)):
        from ptxc.passes.independent_threads.scheduler import Scheduler

        Scheduler(module, sites, target, options).run()
