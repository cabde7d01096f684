"""Run Triton's tensor-core matrix product through its PTX: `mma.sync`, `ldmatrix` and `cp.async`.

pip install ".[examples]"
python examples/triton_matmul.py [DEVICE]
"""

import sys

import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import ptxc

WARP_SIZE = 32
SIZE, TILE = 128, 64


@triton.jit
def matmul(a, b, c, SIZE: tl.constexpr, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, SIZE, 32):
        depth = start + tl.arange(0, 32)
        total = tl.dot(tl.load(a + rows * SIZE + depth[None, :]), tl.load(b + depth[:, None] * SIZE + columns), total)
    tl.store(c + rows * SIZE + columns, total)


def main(device_name: str = "sim:gfx1200") -> None:
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "SIZE": "constexpr", "TILE": "constexpr"}
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(3)}
    source = ASTSource(matmul, signature, {"SIZE": SIZE, "TILE": TILE}, aligned)
    compiled = triton.compile(source, target=GPUTarget("cuda", 80, WARP_SIZE))
    device = ptxc.open_device(device_name)
    kernel = ptxc.RawKernel(compiled.asm["ptx"], device=device).load()

    a, b = np.random.default_rng(0).integers(-8, 8, (2, SIZE, SIZE)).astype(np.float16)
    c = np.empty((SIZE, SIZE), np.float32)
    arguments = [ptxc.In(a), ptxc.In(b), ptxc.Out(c)]
    arguments += [None] * (len(kernel.info.parameters) - len(arguments))  # Triton's unused scratch pointers
    grid, block = (SIZE // TILE, SIZE // TILE), compiled.metadata.num_warps * WARP_SIZE
    kernel.launch(grid, block, arguments, shared_bytes=compiled.metadata.shared)

    np.testing.assert_array_equal(c, a.astype(np.float32) @ b.astype(np.float32))  # small integers are exact
    print(f"Triton's matrix product matches NumPy on {device.info}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
