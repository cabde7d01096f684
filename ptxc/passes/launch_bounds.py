"""The `block` and `max_block` options. A smaller block leaves each thread more registers."""

from __future__ import annotations

import math

from ptxc.diagnostics import Diagnostic
from ptxc.diagnostics.catalog import target as codes
from ptxc.ir import Module
from ptxc.options import Options
from ptxc.targets import MAX_BLOCK_THREADS, Target


def run(module: Module, target: Target, options: Options) -> None:
    for kernel in module.kernels:
        own_limit = kernel.max_threads or MAX_BLOCK_THREADS
        if options.block:
            if math.prod(options.block) > own_limit or kernel.required_block not in (None, options.block):
                allowed = kernel.required_block or f"at most {own_limit} threads"
                message = f"this kernel takes a block of {allowed}, not {options.block}"
                module.report(kernel, Diagnostic.at(codes.BLOCK_SIZE, message, kernel.span))
            kernel.required_block = options.block
        if kernel.required_block:
            kernel.max_threads = math.prod(kernel.required_block)
        elif options.max_block:
            kernel.max_threads = min(own_limit, options.max_block)
