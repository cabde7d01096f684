"""Compile CUDA source and run it on the simulator."""

import re

import numpy as np
import pytest

import ptxc


def compiled(source, **options):
    return ptxc.compile(source, **{"arch": "gfx1200", "frontend": "clang", "lang": "cuda", "cache": False, **options})


def refusal(source, **options):
    """The one diagnostic that the source earns."""
    with pytest.raises(ptxc.CompileError) as caught:
        compiled(source, **options)
    assert len(caught.value.diagnostics) == 1, str(caught.value)
    return caught.value.diagnostics[0]


class Program:
    def __init__(self, code):
        self.code = code
        self.device = ptxc.open_device(f"sim:{code.arch}")
        self.module = self.device.load(code)

    def run(self, kernel, *arguments, grid=1, block=1, shared_bytes=0):
        """Returns each array among the arguments, as the kernel left it."""
        passed = [self.device.to_device(item) if isinstance(item, np.ndarray) else item for item in arguments]
        self.module.kernel(kernel).launch(grid, block, passed, shared_bytes=shared_bytes)
        return [sent.numpy() for sent, item in zip(passed, arguments, strict=True) if sent is not item]

    def stored(self, kernel, dtype=np.int32):
        """What one thread writes through the kernel's only parameter."""
        return self.run(kernel, np.zeros(1, dtype))[0][0]


def program(source, **options):
    return Program(compiled(source, **options))


class ExpressionTable:
    """One kernel that stores each of many expressions, for each thread, as a `result_type`.

    `setup` declares their operands from `in`, an array of `operand_type`, and the thread's index `i`.
    """

    def __init__(self, expressions, setup, *, operand_type="unsigned", result_type="long long", heading="", **options):
        self.expressions = list(expressions)
        stores = "".join(
            f"    out[{index} * count + i] = ({result_type})({expression});\n"
            for index, expression in enumerate(self.expressions)
        )
        self.dtype = {"long long": np.int64, "double": np.float64}[result_type]
        source = f"""{heading}
extern "C" __global__ void table(const {operand_type} *in, {result_type} *out) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
    {setup}
{stores}}}
"""
        self.program = program(source, **options)

    def evaluate(self, operands, block):
        """`operands` has a row for each operand and a column for each thread. Returns the results by expression."""
        count = operands.shape[-1]
        out = np.zeros((len(self.expressions), count), self.dtype)
        results = self.program.run("table", np.ascontiguousarray(operands), out, grid=count // block, block=block)[1]
        return dict(zip(self.expressions, results, strict=True))


def line_of(source, fragment):
    (found,) = re.finditer(re.escape(fragment), source)
    return source.count("\n", 0, found.start()) + 1
