"""The corners of CUDA C++: promotions, `switch`, structs as parameters and results, and calls through pointers."""

import math
import struct

import numpy as np

from ptxc import Output
from ptxc.conformance.kernels import exact, kernel
from ptxc.conformance.operands import Dice, tuples

WORD = 2**32


def cases():
    for case in (
        integer_promotions,
        switch_interpreter,
        struct_parameters,
        calls_struct_return,
        calls_function_pointers,
    ):
        yield case(Dice(case.__name__))


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def promoted(x, y):
    sc, s, i, uc, us, u = signed(x, 8), signed(x, 16), signed(x, 32), y % 2**8, y % 2**16, y % WORD
    return [
        *(sc + uc, ~uc, -us, -u % WORD, uc << 9, sc >> 2, i % WORD < u, s < us, (i + u) % WORD, i + u, sc >= 0, s * us),
        *(int(i / 7), int(math.fmod(i, -5)), i % WORD // 7, int(s / (uc + 1)), sc % WORD if y & 1 else u),
        *(sc if y & 1 else us, u >> (x & 31), i & 2**31, i & 2**31, i % WORD > 0xFFFFFFF0, 0, -1, (not us) + bool(s)),
        *(bool(x & 0xFF00) - 1, (uc + 200) % 256, sc >> 1, signed(s % WORD // 3, 16), us, (us - 1) % 2**16),
        (uc + 200) % 256 // 2,
    ]


def integer_promotions(dice):
    xs, ys = tuples(["s64", "s64"], 110)
    results = exact([promoted(x, y) for x, y in zip(xs, ys, strict=True)], np.int64)
    return kernel("integer_promotions", 2, 64, np.array(xs, np.uint64), np.array(ys, np.uint64), results, 110)


def interpreted(program, r):
    pc = 0
    while pc < len(program):
        word = program[pc]
        opcode, target, immediate = word & 15, word >> 4 & 3, word >> 8
        d, s = r[target], r[word >> 6 & 3]
        if opcode == 9:
            pc += 1 + s % 2
            continue
        if opcode == 15 and pc > len(program) // 2:
            break
        results = d + s, d - s - 1, d * (s | 1), d ^ s >> 3, d << s % 8 | 1, signed(d, 32) >> s % 8
        results += signed(immediate, 8), 2 * d + 1, d + 1, None, d // (immediate or 1), ~s, ~s, ~s, ~s, d
        r[target] = results[opcode] % WORD
        r[0], pc = (r[0] + pc) % WORD, pc + 1
    return r


def switch_interpreter(dice):
    programs, registers = dice.array((40, 170), np.uint16), dice.array((170, 4), np.uint32)
    final = list(map(interpreted, programs.T.tolist(), registers.tolist()))
    return kernel("switch_interpreter", 3, 64, programs, 40, 170, Output(registers, reference=final))


def struct_parameters(dice):
    shape, strides, bias = (3, 5, 7, 9), (600, 2, 85, 11), (100, -200, 300)
    source, i = dice.integers(2000, -4000, 4000), np.arange(945)
    gathered = source[17 + np.dot(strides, np.unravel_index(i, shape))]
    values = ((gathered * 0.375).astype(int) - 9 + np.array(bias)[i % 3]).clip(-1000, np.where(i % 2, 600, 1201))
    layout, epilogue = (
        struct.pack("B5h5q", 4, *shape, 0, *strides, 0),
        struct.pack("bd2h?3x", -9, 0.375, -1000, 1201, True),
    )
    args = np.int8(17), layout, source, np.int16(945), epilogue, struct.pack("3i", *bias), exact(-values, np.int32)
    return kernel("struct_parameters", 8, 128, *args)


def summarised(i, data):
    parts = [(1, data[i : i + i % 7]), (-3, [3 * value for value in data[i % 50 : i % 50 + 4]])]
    parts += [(2, [i, -i, 2 * i, 7, data[i]])] if i % 3 else []
    values = [value for _, part in parts for value in part]
    total, odd = sum(weight * sum(part) for weight, part in parts), sum(value % 2 for value in values)
    return total, min(values), len(values) * 256 + odd, sum(sum(part[::3]) - sum(part[2::3]) for _, part in parts)


def calls_struct_return(dice):
    data = dice.integers(160, -5000, 5000)
    results = exact([summarised(i, data.tolist()) for i in range(150)], np.int64)
    return kernel("calls_struct_return", 3, 64, data, results, 150)


def hyper(depth, v):
    return (v + depth if depth < 2 else hyper(depth - 1, v * 3 % WORD) - (hyper(depth - 2, v ^ 5) >> 1)) % WORD


def called(i, x):
    def operate(which, a, b):
        return (a + b, (a ^ b) * 2654435761, math.gcd(a & 0xFFF, b & 0xFFF), hyper(b % 6, a))[which] % WORD

    v = operate(i // 64 % 4, x, i)
    for k in range(3):
        v = (v + operate(x >> 2 * k & 3, v, x >> 8)) % WORD
    return v


def calls_function_pointers(dice):
    x = dice.array(250, np.uint32)
    results = exact([called(i, value) for i, value in enumerate(x.tolist())], np.uint32)
    return kernel("calls_function_pointers", 4, 64, x, results, 250)
