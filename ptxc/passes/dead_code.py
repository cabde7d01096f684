"""Drop what nothing uses. LLVM would too, but later passes then see less, and less text goes to LLVM."""

from __future__ import annotations

from ptxc.ir import Module
from ptxc.ir.edit import remove_dead_code
from ptxc.options import Options
from ptxc.targets import Target


def run(module: Module, target: Target, options: Options) -> None:
    for function in module.functions:
        remove_dead_code(function)
