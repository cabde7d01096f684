"""Run a Triton kernel through its PTX. Triton compiles for an NVIDIA GPU that need not exist.

pip install ".[examples]"
python examples/triton_softmax.py [DEVICE]
"""

import sys

import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import ptxc

WARP_SIZE = 32


@triton.jit
def softmax(source, result, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    offsets = tl.program_id(0) * columns + column
    values = tl.load(source + offsets, mask=column < columns, other=-float("inf"))
    weights = tl.exp(values - tl.max(values, axis=0))
    tl.store(result + offsets, weights / tl.sum(weights, axis=0), mask=column < columns)


def main(device_name: str = "sim:gfx1200") -> None:
    signature = {"source": "*fp32", "result": "*fp32", "columns": "i32", "BLOCK": "constexpr"}
    compiled = triton.compile(ASTSource(softmax, signature, {"BLOCK": 1024}), target=GPUTarget("cuda", 80, WARP_SIZE))
    device = ptxc.open_device(device_name)
    kernel = ptxc.RawKernel(compiled.asm["ptx"], device=device).load()

    x = np.random.default_rng(0).standard_normal((16, 1000), dtype=np.float32)
    y = np.empty_like(x)
    # After the kernel's own parameters, Triton appends pointers to scratch memory, which this kernel does not use.
    arguments = [ptxc.In(x), ptxc.Out(y), np.int32(x.shape[1])]
    arguments += [None] * (len(kernel.info.parameters) - len(arguments))
    # One Triton program is one block, and Triton has chosen its size and its shared memory.
    kernel.launch(len(x), compiled.metadata.num_warps * WARP_SIZE, arguments, shared_bytes=compiled.metadata.shared)

    weights = np.exp(x - x.max(axis=1, keepdims=True), dtype=np.float64)
    np.testing.assert_allclose(y, weights / weights.sum(axis=1, keepdims=True), rtol=1e-5)
    print(f"Triton's softmax matches NumPy on {device.info}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
