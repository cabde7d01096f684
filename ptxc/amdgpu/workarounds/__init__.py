"""What keeps clear of the faults of LLVM 22's code generator: edits of optimised text, and switches.

The edits come after the optimiser, which would undo them and can make the faulty patterns itself. They run in the
worker, which loads this package by its path, so imports here are relative, and only types come from the rest of ptxc.

Each workaround has a file of its name in `tests/codegen/workarounds/`, whose test fails once LLVM no longer needs it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import TYPE_CHECKING

from . import (
    accumulators,
    carries,
    conditions,
    cycles,
    dots,
    dpp,
    far_pointers,
    folds,
    frame_addresses,
    merges,
    narrow_pointers,
    overtaken_loads,
    sign_bytes,
    stacks,
    traps,
    undefined_elements,
    waits,
)
from .blocks import functions_of
from .switches import FEATURES, SKIPPED_PASSES, SWITCHED_OFF, SWITCHED_ON, features, options

if TYPE_CHECKING:
    from ptxc.targets import Target

__all__ = ["NAMES", "SKIPPED_PASSES", "edited", "features", "options"]

_STRING = re.compile(r'"(?:(?<= x i8\] c")|(?<=filename: ")|(?<=directory: "))[^"]*"')
_Edit = Callable[[str, "Target"], str]


def _in_each_function(edit: _Edit) -> _Edit:
    def edit_module(module: str, target: Target) -> str:
        first, *functions = functions_of(module)
        return "\ndefine ".join([first, *(edit(function, target) for function in functions)])

    return edit_module


# Those that look at the shape of the control flow come after those that change it.
EDITS: dict[str, _Edit] = {
    "narrow_pointers": narrow_pointers.sign_addresses,
    "far_pointers": far_pointers.hide_marked,
    "carries": _in_each_function(carries.hide_sums),
    "conditions": _in_each_function(conditions.separate_branch_conditions),
    "dot_intrinsics": _in_each_function(dots.allow_intrinsics),
    "dpp": _in_each_function(dpp.hide_moves),
    "accumulators": _in_each_function(accumulators.separate_kinds),
    "frame_addresses": _in_each_function(frame_addresses.hide_chosen_addresses),
    "sign_bytes": _in_each_function(sign_bytes.hide_signs),
    "thread_masks": _in_each_function(folds.hide_masked_thread_indices),
    "undefined_elements": _in_each_function(undefined_elements.define_elements),
    "unequal_floats": _in_each_function(folds.hide_unequal_floats),
    "vector_ors": _in_each_function(folds.hide_vector_ors),
    "zero_differences": _in_each_function(folds.hide_differences_from_zero),
    "overtaken_loads": _in_each_function(overtaken_loads.wait_for_scalar_loads),
    "stacks": stacks.check_stacks,
    "traps": _in_each_function(traps.pad_traps),
    "waits": _in_each_function(waits.harden_waits),
    "merges": _in_each_function(merges.split_merging_edges),
    "cycles": _in_each_function(cycles.split_irreducible_edges),
}
NAMES = (*EDITS, *FEATURES, *SWITCHED_OFF, *SWITCHED_ON, *SKIPPED_PASSES)


def edited(module: str, target: Target, without: Container[str]) -> str:
    strings = iter(_STRING.findall(module))  # a user's text may look like an instruction, so it is taken out meanwhile
    module = _STRING.sub('""', module)
    for name, edit in EDITS.items():
        if name not in without:
            module = edit(module, target)
    return _STRING.sub(lambda _: next(strings), module)
