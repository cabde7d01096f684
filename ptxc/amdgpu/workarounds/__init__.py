"""What keeps clear of the faults of LLVM 22's code generator: edits of optimised text, one fault a file, and switches.

The edits come after the optimiser, which would undo them and can make the faulty patterns itself. They run in the
worker, which loads this package by its path, so imports here are relative, and only types come from the rest of ptxc.

Each workaround has a file of its name in `tests/codegen/workarounds/`, whose test fails once LLVM no longer needs it.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import TYPE_CHECKING

from . import carries, cycles, merges, stacks, traps, waits
from .blocks import functions_of

if TYPE_CHECKING:
    from ptxc.targets import Target

_Edit = Callable[[str, "Target"], str]


def _in_each_function(edit: _Edit) -> _Edit:
    def edit_module(module: str, target: Target) -> str:
        first, *functions = functions_of(module)
        return "\ndefine ".join([first, *(edit(function, target) for function in functions)])

    return edit_module


# Those that look at the shape of the control flow come after those that change it.
EDITS: dict[str, _Edit] = {
    "carries": _in_each_function(carries.hide_sums),
    "stacks": stacks.check_stacks,
    "traps": _in_each_function(traps.pad_traps),
    "waits": _in_each_function(waits.harden_waits),
    "merges": _in_each_function(merges.split_merging_edges),
    "cycles": _in_each_function(cycles.split_irreducible_edges),
}
FEATURES = {
    # On gfx11, LLVM allocates halves of registers by default, and can crash on a copy between a half and a whole one.
    "true16": "-real-true16",
}
# LLVM's option, and the generations on which it is switched off.
SWITCHED_OFF = {
    # RDNA3 can read a stale register in a dual instruction whose sources share a parity (llvm-project#220348).
    "dual_issue": ("amdgpu-enable-vopd", (11,)),
}


def edited(module: str, target: Target, without: Container[str]) -> str:
    for name, edit in EDITS.items():
        if name not in without:
            module = edit(module, target)
    return module


def features(without: Container[str]) -> str:
    return ",".join(feature for name, feature in FEATURES.items() if name not in without)


def options(target: Target, without: Container[str]) -> list[str]:
    """They hold for the whole process, so each request sets them all."""
    return [
        f"-{option}={int(name in without or target.generation not in generations)}"
        for name, (option, generations) in SWITCHED_OFF.items()
    ]
