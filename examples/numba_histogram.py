"""Run a Numba kernel through its PTX. Numba compiles for an NVIDIA GPU that need not exist.

pip install ".[examples]"
python examples/numba_histogram.py [DEVICE]
"""

import sys

import numpy as np
from numba import cuda, float32, int32

import ptxc

BINS = 64


def histogram(values, counts):
    own = cuda.shared.array(BINS, int32)
    own[cuda.threadIdx.x] = 0
    cuda.syncthreads()
    for index in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(own, int32(values[index] * BINS), 1)
    cuda.syncthreads()
    cuda.atomic.add(counts, cuda.threadIdx.x, own[cuda.threadIdx.x])


def as_numba_array(array: ptxc.DeviceArray) -> list[object]:
    """Numba passes an array as two unused pointers, its size, its item size, its data, its shape and its strides."""
    strides = [array.dtype.itemsize * np.prod(array.shape[axis + 1 :], dtype=int) for axis in range(len(array.shape))]
    return [None, None, array.size, array.dtype.itemsize, array, *array.shape, *strides]


def main(device_name: str = "sim:gfx1200") -> None:
    ptx, _ = cuda.compile_ptx(histogram, (float32[::1], int32[::1]), cc=(8, 0))
    device = ptxc.open_device(device_name)
    kernel = ptxc.RawKernel(ptx)

    values = np.random.default_rng(0).random(10_000, dtype=np.float32)
    counts = device.zeros(BINS, np.int32)
    kernel[8, BINS](*as_numba_array(device.to_device(values)), *as_numba_array(counts))

    np.testing.assert_array_equal(counts.numpy(), np.histogram(values, BINS, (0, 1))[0])
    print(f"Numba's histogram matches NumPy on {device.info}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
