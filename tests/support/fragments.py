"""Matrices to and from a warp's registers, by the PTX manual's formulas, and kernels that run matrix instructions."""

import re

import ml_dtypes
import numpy as np
from support.ptx import HEADER

import ptxc

# RDNA4, RDNA3, dot products, and CDNA with and without its partner warp.
UNITS = (("gfx1200", 64), ("gfx1100", 64), ("gfx1030", 32), ("gfx942", 64), ("gfx942", 96))
MORE_UNITS = (("gfx90a", 64), ("gfx90a", 96), ("gfx950", 128), ("gfx950", 32), ("gfx1151", 32))
OLDER_UNITS = (("gfx1010", 32), ("gfx906", 64), ("gfx908", 64), ("gfx908", 32))

FLOATS = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "tf32": np.float32,
    "f32": np.float32,
    "f64": np.float64,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
}
LANE = np.arange(32)[:, None]
GROUP, MEMBER = LANE // 4, LANE % 4


def bits(type):
    return np.dtype(FLOATS[type]).itemsize * 8 if type in FLOATS else int(type[1:])


def shape_of(spelling):
    return tuple(map(int, re.search(r"m(\d+)n(\d+)k(\d+)", spelling).groups()))


def samples(random, type, shape):
    """Floats are small whole numbers, so that every order of summation gives the same bits."""
    if type in FLOATS:
        return random.integers(-4, 5, shape).astype(np.float64)
    low = -(1 << bits(type) - 1) if type[0] == "s" else 0
    return random.integers(low, low + (1 << bits(type)), shape)


def encode(values, type):
    """The last axis as bytes."""
    values = np.ascontiguousarray(values)
    if type in FLOATS:
        return values.astype(FLOATS[type]).view(np.uint8)
    each_bit = (values[..., None] >> np.arange(bits(type)) & 1).astype(np.uint8)
    return np.packbits(each_bit.reshape(*values.shape[:-1], -1), axis=-1, bitorder="little")


def decode(data, type):
    dtype = FLOATS.get(type) or f"{'i' if type[0] == 's' else 'u'}{bits(type) // 8}"
    return np.ascontiguousarray(data).view(dtype).astype(np.float64 if type in FLOATS else np.int64)


def a_places(rows, depth, type):
    """The row and the column of each lane's each element."""
    per_register, i = max(32 // bits(type), 1), np.arange(rows * depth // 32)
    register, halves = i // per_register, min(rows // 8, 2)
    block, within = np.divmod(register, depth // (4 * per_register) * halves)
    return GROUP + 8 * (within % halves) + 16 * block, (
        MEMBER + 4 * (within // halves)
    ) * per_register + i % per_register


def b_places(depth, columns, type):
    per_register, i = max(32 // bits(type), 1), np.arange(depth * columns // 32)
    block, register = np.divmod(i // per_register, depth // (4 * per_register))
    return (MEMBER + 4 * register) * per_register + i % per_register, GROUP + 8 * block


def c_places(rows, columns):
    i = np.arange(rows * columns // 32)
    across, down = np.divmod(i // 2, rows // 8)
    return GROUP + 8 * down, 2 * MEMBER + i % 2 + 8 * across


def places(m, n, k, type):
    """Of A, B and C. Shapes above 16 x 8 are `wmma`'s, as sm_80 lays them out."""
    if n > m:
        b, a, c = places(n, m, k, type)
        return a[::-1], b[::-1], c[::-1]
    return a_places(m, k, type), b_places(k, n, type), c_places(m, n)


def fragment(matrices, where, type):
    """One matrix a warp, as bytes for each thread."""
    held = matrices[(slice(None), *np.broadcast_arrays(*where))]
    return encode(held.reshape(-1, held.shape[-1]), type)


class Probe:
    """A kernel of independent instructions. Each takes operands from a thread's record, and leaves results in it."""

    def __init__(self, threads):
        self.threads = threads
        self.lines = []
        self._record = np.zeros((threads, 0), np.uint8)
        self._after = []
        self._count = 0

    def _registers(self, data, width):
        start = self._record.shape[1]
        self._record = np.hstack([self._record, data, np.zeros((self.threads, -data.shape[1] % 16), np.uint8)])
        self._count += 1
        names = [f"%v{self._count}_{i}" for i in range(data.shape[1] // width)]
        self.lines.append(f".reg .b{8 * width} {', '.join(names)};")
        return start, [(name, f"[%own+{start + i * width}]") for i, name in enumerate(names)]

    def operand(self, data, width=4):
        """`data` is bytes for each thread."""
        _, registers = self._registers(data, width)
        self.lines += [f"ld.global.b{8 * width} {name}, {place};" for name, place in registers]
        return "{" + ", ".join(name for name, _ in registers) + "}"

    def result(self, size, width=4):
        """The operand, and where `run` gives its bytes."""
        start, registers = self._registers(np.zeros((self.threads, size), np.uint8), width)
        self._after += [f"st.global.b{8 * width} {place}, {name};" for name, place in registers]
        return "{" + ", ".join(name for name, _ in registers) + "}", np.s_[:, start : start + size]

    def add(self, instruction):
        self.lines += [instruction, *self._after]
        self._after = []

    def text(self):
        body = "\n".join(self.lines)
        return f"""{HEADER}
.visible .entry k(.param .u64 records, .param .u64 memory)
{{
.reg .b32 %t, %warp, %lane, %r<4>; .reg .b64 %own, %memory, %d<4>; .reg .pred %p;
ld.param.u64 %own, [records]; ld.param.u64 %memory, [memory]; mov.u32 %t, %tid.x;
shr.u32 %warp, %t, 5; and.b32 %lane, %t, 31; mad.wide.u32 %own, %t, {self._record.shape[1]}, %own;
{body}
ret;
}}
"""

    def run(self, arch, memory=None, **options):
        """Gives the records. `memory` is updated in place."""
        self.code = ptxc.compile(self.text(), arch=arch, lang="ptx", **{"block": self.threads} | options)
        device = ptxc.open_device(f"sim:{arch}")
        records = device.to_device(self._record if self._record.size else np.zeros(1, np.uint8))
        buffer = device.to_device(np.zeros(1, np.uint8) if memory is None else memory)
        device.load(self.code).kernel("k").launch(1, self.threads, [records, buffer])
        if memory is not None:
            memory[...] = buffer.numpy()
        return records.numpy()
