"""A module that has been through the passes, to a code object or to text."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Sequence
from typing import Any

from ptxc.amdgpu.link import Linker
from ptxc.amdgpu.llvm_module import write_part
from ptxc.amdgpu.parts import Part, size_of, split
from ptxc.amdgpu.relocatable import Relocatable, merged
from ptxc.amdgpu.worker_pool import LlvmFailure, Requests
from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.errors import InternalError
from ptxc.ir import Function, Module
from ptxc.job import Job
from ptxc.passes.blocked_kernels import report_and_prune
from ptxc.passes.shared_memory import too_much_shared_memory
from ptxc.targets import MAX_BLOCK_THREADS, Target

_EXCEEDED = re.compile(r"(local memory|stack frame size) \((\d+)\) exceeds limit \((\d+)\) in (?:function )?'(.+)'")
_LONG_BLOCK_INSTRUCTIONS = 2000  # LLVM's highest level is several times slower on these, and gains nothing


def code_object(module: Module, target: Target, job: Job) -> bytes:
    with contextlib.closing(Linker(job)) as linker:
        objects = [Relocatable(data) for data in _generate(module, target, job, "object")]
        with job.stage("link"):
            for part in objects:
                part.reserve_stack(job.options.stack_size)
            described = {kernel[".name"]: kernel for part in objects for kernel in part.kernels}
            for kernel in module.kernels:
                if kernel.name not in described:
                    raise InternalError(f"LLVM left out the kernel `{kernel.name}`")
                job.diagnostics += _spill_notes(kernel, described[kernel.name])
            return linker.link(merged(objects))


def text(module: Module, target: Target, job: Job, output: str) -> bytes:
    """`output` is "asm", or "llvm" for LLVM's text after optimisation."""
    return b"".join(_generate(module, target, job, output))


def _generate(module: Module, target: Target, job: Job, output: str) -> list[bytes]:
    while True:
        parts = split(module) if output == "object" else [Part(module.functions, module.globals, True)]
        try:
            return _generate_parts(module, parts, target, job, output)
        except LlvmFailure as failure:
            if not (_report_exceeded_limit(module, target, str(failure)) or _allow_far_offsets(module, str(failure))):
                raise
        if module.diagnostics:
            report_and_prune(module, job)  # raises, unless the other kernels are wanted all the same


def _generate_parts(module: Module, parts: Sequence[Part], target: Target, job: Job, output: str) -> list[bytes]:
    requests = Requests(job)
    finished: list[Part] = []

    def generate(part: Part) -> bytes:
        result = requests.generate(write_part(module, part, target, job.options), target, _level(part, job), output)
        finished.append(part)
        job.show_progress(f"llvm, {len(finished)} of {len(parts)} parts done")
        return result

    with job.stage("llvm"):
        if job.workers == 1 or len(parts) == 1:
            results = [generate(part) for part in parts]
        else:
            results = _in_parallel(generate, parts, job.workers, requests)
    job.llvm_seconds += requests.llvm_seconds
    return results


def _in_parallel(
    generate: Callable[[Part], bytes], parts: Sequence[Part], workers: int, requests: Requests
) -> list[bytes]:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(workers) as threads:
        longest_first = sorted(range(len(parts)), key=lambda index: -sum(map(size_of, parts[index].functions)))
        started = {index: threads.submit(generate, parts[index]) for index in longest_first}
        try:
            return [started[index].result() for index in range(len(parts))]
        except BaseException:
            requests.cancel()
            threads.shutdown(cancel_futures=True)
            raise


def _level(part: Part, job: Job) -> int:
    if job.options.opt_level is not None:
        return job.options.opt_level
    longest = max((len(block.insts) for function in part.functions for block in function.blocks), default=0)
    return 2 if longest > _LONG_BLOCK_INSTRUCTIONS else 3


def _report_exceeded_limit(module: Module, target: Target, message: str) -> bool:
    """Only LLVM knows what padding and spills add to a function's memory."""
    found = _EXCEEDED.search(message)
    function = next((f for f in module.functions if found and f.name == found[4]), None)
    if found is None or function is None:
        return False
    if found[1] == "local memory":
        module.report(function, too_much_shared_memory(function, int(found[2]), target))
    else:
        problem = f"this needs {found[2]} bytes of local memory for each thread, but {target.name} has {found[3]}"
        module.report(function, Diagnostic.at(codes.LOCAL_MEMORY, problem, function.span))
    return True


def _allow_far_offsets(module: Module, message: str) -> bool:
    """LLVM folds constant offsets into a variable's address, and stops on one of 2 GiB. Only it can see them."""
    near = [variable for variable in module.globals if variable.is_visible_to_host and not variable.is_far]
    if "32-bit offset is expected" not in message or not near:
        return False
    for variable in near:
        variable.is_far = True
    return True


def _spill_notes(kernel: Function, described: dict[str, Any]) -> list[Diagnostic]:
    spills = described.get(".vgpr_spill_count", 0)
    if not spills or not described[".private_segment_fixed_size"]:
        return []
    unbounded = (kernel.max_threads or MAX_BLOCK_THREADS) > MAX_BLOCK_THREADS // 4
    help = "if its blocks are small, `--max-block 256` leaves each thread more registers" if unbounded else None
    note = Diagnostic.at(codes.SPILLS, f"{spills} vector registers spill to memory", kernel.span, help=help)
    return [note._replace(kernels=(kernel.name,))]
