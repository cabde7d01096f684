"""Takes the `__restrict__` of kernel parameters round clang's optimiser, which would let it reach across a barrier.

PTX cannot say it, so it travels in comments. `passes/coherence.py` then decides where it holds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxc.ir import Module

_KERNEL = re.compile(r"^define .*\bptx_kernel void @([\w$]+)\((.*)\)", re.MULTILINE)
_TYPE_ARGUMENT = re.compile(r'%"[^"]*"|\([^()"]*\)')
_COMMENT = re.compile(r"^// __restrict__ in ([\w$]+):([ \d]*)$", re.MULTILINE)


def comments(llvm: str) -> str:
    """A line for each kernel, with the numbers of its restricted parameters."""
    lines = []
    for name, parameters in _KERNEL.findall(llvm):
        declared = _TYPE_ARGUMENT.sub("", parameters).split(", ")
        numbers = "".join(f" {index}" for index, text in enumerate(declared) if text.startswith("ptr noalias "))
        lines.append(f"// __restrict__ in {name}:{numbers}\n")
    return "".join(lines)


def restore(module: Module, ptx_texts: Sequence[str]) -> None:
    restricted: dict[str, set[str]] = {}
    for ptx in ptx_texts:
        for name, numbers in _COMMENT.findall(ptx):  # two files may each have a static kernel of one name
            restricted.setdefault(name, set(numbers.split())).intersection_update(numbers.split())
    for kernel in module.kernels:
        for index, parameter in enumerate(kernel.parameters):
            if str(index) in restricted.get(kernel.name, ()):
                kernel.parameters[index] = parameter._replace(restrict=True)
