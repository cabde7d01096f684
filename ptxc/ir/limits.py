"""Limits on a module's variables and parameters, whichever front end made it."""

from __future__ import annotations

from ptxc.diagnostics import Diagnostic, Span
from ptxc.diagnostics.catalog import inputs
from ptxc.ir.module import Module

MAX_INITIALISED_BYTES = 256 * 2**20  # they all go into the code object; zeroed variables cost nothing
MAX_PARAMETER_BYTES = 32 * 2**10


def initialiser_too_large(name: str, span: Span | None) -> Diagnostic:
    message = f"the initialiser of `{name}` is for more than {MAX_INITIALISED_BYTES >> 20} MiB"
    return Diagnostic.at(inputs.TOO_LARGE, message, span)


def report_exceeded_limits(module: Module) -> None:
    for variable in module.globals:
        if variable.size > MAX_INITIALISED_BYTES and (variable.relocations or variable.data.strip(b"\0")):
            module.report(variable, initialiser_too_large(variable.source_name or variable.name, variable.span))
        elif variable.size > MAX_INITIALISED_BYTES:
            variable.data = b""
    for kernel in module.kernels:
        for name, _, size, *_ in kernel.parameters:
            if size > MAX_PARAMETER_BYTES:
                message = f"`{name}` takes {size} bytes, and the limit is {MAX_PARAMETER_BYTES}"
                module.report(kernel, Diagnostic.at(inputs.TOO_LARGE, message, kernel.span))
