"""A large module in parts that LLVM compiles apart, and so in parallel.

The split depends on the module alone, so the number of workers never changes the bytes.
"""

from __future__ import annotations

from typing import NamedTuple

from ptxc.ir import Function, Global, Module, Symbol
from ptxc.ir.analysis.references import References

_PART_INSTRUCTIONS = 3000


class Part(NamedTuple):
    functions: list[Function]
    globals: list[Global]
    is_first: bool


def size_of(function: Function) -> int:
    return sum(len(block.insts) for block in function.blocks)


def split(module: Module) -> list[Part]:
    """Each part has its own copy of the device functions that its kernels call."""
    whole = [Part(module.functions, module.globals, True)]
    if len(module.kernels) < 2 or sum(map(size_of, module.functions)) < 2 * _PART_INSTRUCTIONS:
        return whole
    references = References(module)
    # A function pointer must mean the same in every kernel, so all that may use one stays in the first part.
    pinned = references.reaching(references.address_taken)
    first = [*(v for v in module.globals if v.is_visible_to_host), *(k for k in module.kernels if k in pinned)]
    groups: list[dict[Symbol, None]] = [references.reached_from(first)]
    size = sum(size_of(symbol) for symbol in groups[0] if isinstance(symbol, Function))
    for kernel in (kernel for kernel in module.kernels if kernel not in pinned):
        used = references.reached_from([kernel])
        added = sum(size_of(symbol) for symbol in used if isinstance(symbol, Function) and symbol not in groups[-1])
        shared = sum(size_of(symbol) for symbol in used if isinstance(symbol, Function) and symbol in groups[-1])
        if size >= _PART_INSTRUCTIONS and shared < _PART_INSTRUCTIONS:
            groups.append({})
            size = shared
        groups[-1].update(used)
        size += added
    return [
        Part([s for s in group if isinstance(s, Function)], [s for s in group if isinstance(s, Global)], index == 0)
        for index, group in enumerate(groups)
    ]
