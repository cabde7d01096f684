"""The layers and optimisers of neural networks."""

import math
import struct

import numpy as np

from ptxc import Output
from ptxc.conformance.kernels import close, exact, kernel, wide
from ptxc.conformance.operands import Dice


def cases():
    for case in (softmax_block, softmax_warp, attention_online_softmax, rmsnorm, layernorm_welford, swiglu, gelu_bias):
        yield case(Dice(case.__name__))
    for case in (rope, adam, adamw, kmeans_dynamic_shared):
        yield case(Dice(case.__name__))


def softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def logits(dice, shape):
    """In steps that make their differences exact, around levels at which a plain `exp` would overflow."""
    return (dice.integers(shape, -8192, 8192) / 1024 + dice.integers((shape[0], 1), -200, 200)).astype(np.float32)


def softmax_block(dice):
    x = logits(dice, (7, 500))
    return kernel("softmax_block", 7, 128, x, close(softmax(x.astype(float))), 500)


def softmax_warp(dice):
    x = logits(dice, (18, 203))
    return kernel("softmax_warp", 5, (32, 4), close(softmax(x.astype(float))), x, 18, 203)


def attention_online_softmax(dice):
    q, k, v = dice.uniform((3, 2, 83, 16), -1.5, 1.5)
    scores = np.where(np.tri(83, dtype=bool), 0.25 * np.matmul(*wide(q, k.transpose(0, 2, 1))), -np.inf)
    return kernel("attention_online_softmax", (2, 2), 64, q, k, v, close(softmax(scores) @ v, atol=1e-6), 83, 0.25)


def rmsnorm(dice):
    x, gain = dice.uniform((6, 700), -3, 3), dice.uniform(700, 0.5, 1.5)
    scale = 1 / np.sqrt(np.mean(x.astype(float) ** 2, 1, keepdims=True) + 1e-5)
    return kernel("rmsnorm", 6, 160, x, gain, close(x * scale * gain), 700, 1e-5)


def layernorm_welford(dice):
    x, gain, bias = dice.uniform((14, 300), -2, 4), dice.uniform(300, 0.5, 1.5), dice.uniform(300, -1, 1)
    centred = x - x.mean(1, float, keepdims=True)
    reference = centred / np.sqrt(centred.var(1, keepdims=True) + 1e-5) * gain + bias
    return kernel("layernorm_welford", 4, 128, x, gain, bias, close(reference, atol=1e-6), 14, 300, 1e-5)


def swiglu(dice):
    x = dice.uniform((5, 2, 333), -12, 12)
    gate, value = wide(x[:, 0], x[:, 1])
    return kernel("swiglu", (3, 5), 128, x, close(gate / (1 + np.exp(-gate)) * value), 333)


def gelu_bias(dice):
    x, bias = dice.uniform((19, 101), -4, 4), dice.uniform(101, -1, 1)
    v = (x + bias).astype(float)
    by_erf = 0.5 * v * (1 + np.vectorize(math.erf)(v / math.sqrt(2)))
    by_tanh = 0.5 * v * (1 + np.tanh(math.sqrt(2 / math.pi) * (v + 0.044715 * v**3)))
    return kernel("gelu_bias", 8, 256, x, bias, close(by_erf, atol=1e-6), close(by_tanh, atol=1e-6), x.size, 101)


def rope(dice):
    q, positions = dice.uniform((13, 3, 2, 24), -1, 1), dice.integers(13, 0, 60)
    angle = positions[:, None, None] * 10000.0 ** (-np.arange(24) / 24)
    a, b = q[:, :, 0], q[:, :, 1]
    reference = np.stack([a * np.cos(angle) - b * np.sin(angle), a * np.sin(angle) + b * np.cos(angle)], axis=2)
    turned = Output(q, reference=reference, atol=1e-6 * (1 + angle[:, :, None]))  # the angle itself is an f32
    return kernel("rope", 8, 128, turned, positions, 13, 3, 48, 10000.0)


def adam(dice):
    weights, gradients = dice.uniform(1500, -1, 1), dice.uniform((4, 1500), -1, 1)
    rate, beta1, beta2, epsilon = 2.0**-7, 0.875, 0.96875, 1e-8
    w, m, v = weights.astype(float), 0, 0
    for step, g in enumerate(gradients.astype(float), 1):
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g * g
        w = w - rate * m / (1 - beta1**step) / (np.sqrt(v / (1 - beta2**step)) + epsilon)
    zeros = np.zeros_like(weights)
    state = [
        Output(start, reference=end, rtol=1e-6, atol=1e-7) for start, end in ((weights, w), (zeros, m), (zeros, v))
    ]
    return kernel("adam", 6, 256, *state, gradients, 1500, 4, rate, beta1, beta2, epsilon)


def adamw(dice):
    weights, gradient, mean = dice.uniform((3, 1500), -1, 1)
    variance = dice.uniform(1500, 0.1, 1)
    rate, beta1, beta2, epsilon, decay, step, limit = 2.0**-7, 0.875, 0.96875, 1e-8, 0.125, 7, 0.75
    w, g, m, v = wide(weights, gradient.clip(-limit, limit), mean, variance)
    m, v = g + beta1 * (m - g), g * g + beta2 * (v - g * g)
    w -= rate * (m / (1 - beta1**step) / (np.sqrt(v / (1 - beta2**step)) + epsilon) + decay * w)
    w, m, v = (
        Output(start, reference=end, rtol=1e-6, atol=2e-7) for start, end in ((weights, w), (mean, m), (variance, v))
    )
    config = struct.pack("5fi?f", rate, beta1, beta2, epsilon, decay, step, True, limit)
    return kernel("adamw", 6, 256, w, gradient, m, v, 1500, config)


def kmeans_dynamic_shared(dice):
    points, centres = (dice.integers((count, 6), -5000, 5000, np.int16) for count in (601, 11))
    labels = ((points[:, None].astype(int) - centres) ** 2).sum(-1).argmin(1)
    members = (labels == np.arange(11)[:, None]).astype(int)
    sums = Output(np.zeros((11, 6), np.int32), reference=members @ points)
    counts = Output(np.zeros(11, np.int32), reference=members.sum(1))
    args = points, centres, 601, 11, 6, exact(labels, np.uint8), sums, counts
    return kernel("kmeans_dynamic_shared", 5, 128, *args, shared_bytes=440)
