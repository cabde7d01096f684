"""What PTX cannot say of a kernel's parameters, and so travels in comments: their names, and `__restrict__`.

clang's optimiser would let `__restrict__` reach across a barrier. `passes/coherence.py` decides where it holds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ptxc.ir import Module

_KERNEL = re.compile(r"^define .*\bptx_kernel void @([\w$]+)\((.*)\)", re.MULTILINE)
_TYPE_ARGUMENT = re.compile(r'(?<=\()%"[^"]*"|\([^()"]*\)')
_RESTRICTED = re.compile(r"^// __restrict__ in ([\w$]+):([ \d]*)$", re.MULTILINE)
_NAMES = re.compile(r"^// parameters of ([\w$]+):(.*)$", re.MULTILINE)
_FUNCTION = re.compile(r"^(define [^@\n]*@(?:\"[^\"]*\"|[^(]+))(.*)\n((?:.*\n)*?})$", re.MULTILINE)
_LOCAL = r'(?:[-\w.$]+|"[^"]*")'
_PARAMETER = re.compile(rf" (%{_LOCAL})(?=[,)])")
_DEFINITION = re.compile(rf"^(?:  %({_LOCAL}) = |({_LOCAL}):)", re.MULTILINE)
# A type's name is matched too, and so is a string, in which `%` starts no name.
_USE = re.compile(rf'(%{_LOCAL}|\n{_LOCAL}:|"[^"]*")')


def numbered(llvm: str) -> str:
    """clang names a kernel's parameters only if it names every value. The other edits expect numbers."""
    names = []
    for kernel, parameters in _KERNEL.findall(llvm):
        written = (text.rpartition(" %")[2].removesuffix(".coerce") for text in _split(parameters))
        if "%entry1.addr" not in llvm:  # the first block had the name already
            written = ("entry" if name == "entry1" else name for name in written)
        names.append(f"; // parameters of {kernel}:{''.join(f' {name}' for name in written)}\n")
    return _FUNCTION.sub(_renumbered, llvm) + "".join(names)


def _split(parameters: str) -> list[str]:
    return [text for text in _TYPE_ARGUMENT.sub("", parameters).split(", ") if text]


def _renumbered(function: re.Match[str]) -> str:
    start, parameters, body = function.groups()
    names = [name[1:] for name in _PARAMETER.findall(parameters)]
    names += [value or label for value, label in _DEFINITION.findall(body)]
    numbers = {f"%{name}": f"%{number}" for number, name in enumerate(names)}
    numbers |= {f"\n{name}:": f"\n{number}:" for number, name in enumerate(names)}
    parts = _USE.split(parameters + body[body.index("\n") :])  # the first block needs no label
    parts[1::2] = map(numbers.get, parts[1::2], parts[1::2])
    return start + "".join(parts)


def comments(llvm: str) -> str:
    """For text that `numbered` made."""
    lines = re.findall(r"^; (// parameters of .*\n)", llvm, re.MULTILINE)
    for name, parameters in _KERNEL.findall(llvm):
        declared = enumerate(_split(parameters))
        numbers = "".join(f" {index}" for index, text in declared if text.startswith("ptr noalias "))
        lines.append(f"// __restrict__ in {name}:{numbers}\n")
    return "".join(lines)


def restore(module: Module, ptx_texts: Sequence[str]) -> None:
    restricted: dict[str, set[str]] = {}
    names: dict[str, list[str]] = {}
    for ptx in ptx_texts:  # two files may each have a static kernel of one name
        for kernel_name, numbers in _RESTRICTED.findall(ptx):
            restricted.setdefault(kernel_name, set(numbers.split())).intersection_update(numbers.split())
        for kernel_name, written in _NAMES.findall(ptx):
            names.setdefault(kernel_name, written.split())
    for kernel in module.kernels:
        own = names.get(kernel.name, [])
        for index, parameter in enumerate(kernel.parameters):
            if len(own) == len(kernel.parameters) and own[index].isidentifier():
                parameter = parameter._replace(name=own[index])
            is_restricted = parameter.restrict or str(index) in restricted.get(kernel.name, ())
            kernel.parameters[index] = parameter._replace(restrict=is_restricted)
