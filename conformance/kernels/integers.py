"""Hashes, random numbers and long arithmetic."""

import hashlib

import numpy as np

from ptxc.conformance.kernels import close, exact, kernel
from ptxc.conformance.operands import Dice

WORD = 2**32


def cases():
    for case in (sha256, philox_normal, bigint_multiply):
        yield case(Dice(case.__name__))


def sha256(dice):
    messages, lengths = dice.array((150, 120), np.uint8), (np.arange(150) % 121).astype(np.uint32)
    digests = [list(hashlib.sha256(message[:size]).digest()) for message, size in zip(messages, lengths, strict=True)]
    return kernel("sha256", 3, 64, messages, lengths, 120, 150, exact(digests, np.uint8))


def philox(counter, seed):
    (y, x), z, w, (key_y, key_x) = divmod(counter, WORD), 0, 0, divmod(seed, WORD)
    for _ in range(10):
        (high0, low0), (high1, low1) = divmod(0xD2511F53 * x, WORD), divmod(0xCD9E8D57 * z, WORD)
        x, y, z, w = high1 ^ y ^ key_x, low1, high0 ^ w ^ key_y, low0
        key_x, key_y = (key_x + 0x9E3779B9) % WORD, (key_y + 0xBB67AE85) % WORD
    return x, y, z, w


def philox_normal(dice):
    seed, offset = dice.bits(64), WORD - 500  # the counter carries into its upper word
    words = np.array([philox(offset + i, seed) for i in range(1100)], np.uint32)
    radius, angle = np.sqrt(-2 * np.log(((words[:, :1] >> 8) + 1) / 2**24)), (words[:, 1:2] >> 8) / 2**23 * np.pi
    normals = radius * np.hstack([np.cos(angle), np.sin(angle)])
    return kernel("philox_normal", 5, 256, exact(words), close(normals, atol=1e-12), 1100, seed, offset)


def bigint_multiply(dice):
    a, b = dice.array((2, 301, 8), np.uint32)
    a[:40:2], b[:40:3] = WORD - 1, WORD - 1  # the longest carries
    products = [int.from_bytes(x, "little") * int.from_bytes(y, "little") for x, y in zip(a, b, strict=True)]
    limbs = np.frombuffer(b"".join(product.to_bytes(64, "little") for product in products), np.uint32)
    return kernel("bigint_multiply", 3, 128, a, b, exact(limbs), 301)
