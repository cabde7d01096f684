"""Compile PTX to an AMD code object, run it, and check the result against NumPy.

python examples/demo.py            # gfx1200, on the simulator
python examples/demo.py hip:0      # on your AMD GPU
"""

import sys
from pathlib import Path

import numpy as np

import ptxc

COUNT, BLOCK = 100_000, 256


def main(device_name: str = "sim:gfx1200") -> None:
    device = ptxc.open_device(device_name)
    code = ptxc.compile_file(Path(__file__).with_name("saxpy.ptx"), arch=device.arch)
    registers = code.kernels["saxpy"].vector_registers
    print(f"Compiled saxpy.ptx for {code.arch}: {len(code.hsaco)} bytes, {registers} vector registers")

    x, y = np.random.default_rng(0).random((2, COUNT), dtype=np.float32)
    device_x, device_y = device.to_device(x), device.to_device(y)
    saxpy = device.load(code).kernel("saxpy")
    saxpy.launch((COUNT + BLOCK - 1) // BLOCK, BLOCK, [COUNT, 2.0, device_x, device_y])
    result = device_y.numpy()
    print(f"Ran it on {device.info}")

    np.testing.assert_array_equal(result, 2 * x + y)  # doubling is exact, so even the rounding must agree
    print(f"All {COUNT:,} results equal NumPy's: {result[:3]} ...")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except ptxc.Error as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
