"""The passes, in order. Each is a module with `run(module, target, options)`, and reports problems to the module."""

from __future__ import annotations

import os
import sys
from types import ModuleType

from ptxc.errors import UsageError, blame
from ptxc.ir import Module
from ptxc.job import Job
from ptxc.passes import (
    async_copies,
    atomics,
    barrier_scopes,
    barriers,
    branches,
    coherence,
    dead_code,
    directed_rounding,
    divisions,
    exits,
    independent_threads,
    launch_bounds,
    local_arrays,
    lone_atomics,
    matrix,
    movable_variables,
    native_arithmetic,
    ordered_accesses,
    pointers,
    predication,
    shared_memory,
    special_registers,
    square_roots,
    ssa,
    state_spaces,
    store_winners,
    stray_reads,
    stray_stores,
    subnormals,
    thread_variables,
    warp,
    wide_atomics,
    zero_divisors,
)
from ptxc.targets import Target

PIPELINE: tuple[ModuleType, ...] = (
    launch_bounds,
    ssa,
    predication,
    branches,
    dead_code,
    zero_divisors,
    exits,
    thread_variables,
    pointers,
    local_arrays,
    state_spaces,
    async_copies,
    independent_threads,
    matrix,
    square_roots,
    directed_rounding,
    subnormals,
    divisions,
    native_arithmetic,
    lone_atomics,
    store_winners,
    atomics,
    wide_atomics,
    ordered_accesses,
    barrier_scopes,
    barriers,
    warp,
    coherence,
    special_registers,
    shared_memory,
    stray_reads,
    stray_stores,
    movable_variables,
)
# Earlier, later, and why. A test checks the pipeline against it.
ORDER = (
    (ssa, predication, "a guarded write becomes a select or a phi of SSA values"),
    (branches, dead_code, "it leaves the old conditions behind"),
    (dead_code, zero_divisors, "a quotient that nothing uses must not decide how a remainder is computed"),
    (dead_code, pointers, "a dead phi would mix addresses that never meet"),
    (thread_variables, pointers, "no analysis knows a module variable in local memory"),
    (independent_threads, wide_atomics, "its loop needs no scheduler, and would be taken for a wait"),
    (wide_atomics, ordered_accesses, "it must see which wide stores are atomic"),
    (pointers, local_arrays, "a parameter that is read through its address is recognised once that is a pointer"),
    (square_roots, directed_rounding, "the roots that directed rounding starts from need only be within one ulp"),
    (directed_rounding, subnormals, "its residuals need subnormals, which rules out flush mode"),
    (subnormals, native_arithmetic, "what is hidden from LLVM is hidden from that analysis too"),
    (subnormals, divisions, "its estimates are never subnormal, and must not rule out flush mode"),
    (divisions, native_arithmetic, "a division that is left may need its guard"),
    (native_arithmetic, special_registers, "a dividend made of thread indices is known to be small"),
    (launch_bounds, special_registers, "a required block makes %ntid a constant"),
    (pointers, independent_threads, "which writes can end a wait depends on what their addresses point into"),
    (independent_threads, subnormals, "inlining moves code between functions, whose flush modes are not yet chosen"),
    (independent_threads, warp, "the scheduler is built of warp operations and barriers"),
    (subnormals, atomics, "its loop flushes by itself, whatever the mode"),
    (independent_threads, lone_atomics, "a hidden address tells nothing of what an atomic may write"),
    (lone_atomics, special_registers, "it looks for tests of a thread's index"),
    (independent_threads, store_winners, "it acts among the lanes that store together in the final control flow"),
    (store_winners, special_registers, "it reasons about thread indices"),
    (async_copies, independent_threads, "a copy's store may be what another thread waits for"),
    (independent_threads, matrix, "fragments may change their layout only in control flow that is final"),
    (matrix, directed_rounding, "an f64 product may have a rounding mode"),
    (matrix, native_arithmetic, "a target may lack the dot products that it uses"),
    (matrix, warp, "it orders a warp's accesses with `warp_sync`"),
    (independent_threads, barrier_scopes, "the scheduler moves barriers"),
    (barrier_scopes, barriers, "it says what their fences order"),
    (warp, coherence, "every barrier has become fences by then"),
    (barriers, shared_memory, "barriers take shared memory of their own"),
    (local_arrays, stray_reads, "an element of a vector may be beside its array too"),
    (local_arrays, stray_stores, "a vector needs no spare element"),
    (coherence, movable_variables, "no analysis could tell what a loaded address points into"),
)
PASSES = {step.__name__.rpartition(".")[2]: step for step in PIPELINE}


def run_passes(module: Module, target: Target, job: Job) -> None:
    """PTXC_VERIFY=1, which the tests set, verifies the IR after every pass. PTXC_PRINT_AFTER names passes to show."""
    shown = _passes_to_show()
    _verify(module, "the front end")
    for name, step in PASSES.items():
        job.time_left()
        with blame(f"the pass `{name}`"):
            step.run(module, target, job.options)
        if name in shown:
            _show(module, name)
        _verify(module, f"the pass `{name}`")


def _passes_to_show() -> list[str]:
    printable = list(PASSES)[PIPELINE.index(ssa) :]  # the text has no form for variables
    names = [name for name in os.environ.get("PTXC_PRINT_AFTER", "").split(",") if name]
    if unknown := [name for name in names if name not in ("all", *printable)]:
        raise UsageError(f"PTXC_PRINT_AFTER names `{unknown[0]}`; choose from all, {', '.join(printable)}")
    return printable if "all" in names else names


def _show(module: Module, name: str) -> None:
    from ptxc.ir.printer import print_module

    print(f"; after {name}\n{print_module(module)}", file=sys.stderr)


def _verify(module: Module, culprit: str) -> None:
    if os.environ.get("PTXC_VERIFY"):
        from ptxc.ir.verifier import verify

        with blame(culprit):
            verify(module)
