"""Simulation, rendering, finance, and the math library."""

import math

import numpy as np

from ptxc import Output
from ptxc.conformance.kernels import close, exact, kernel, wide
from ptxc.conformance.operands import Dice


def cases():
    for case in (nbody, black_scholes_f32, mandelbrot, ray_sphere, half2_math):
        yield case(Dice(case.__name__))
    yield math_library("math_library_f32", np.float32, 1e-6)
    yield math_library("math_library_f64", np.float64, 2e-15)


def nbody(dice):
    bodies = np.hstack([dice.uniform((233, 3), -4, 4), dice.uniform((233, 1), 0.05, 0.3)])
    velocity, (position, mass) = dice.uniform((233, 3), -1, 1), wide(bodies[:, :3], bodies[:, 3:])
    towards = position - position[:, None]
    pull = (towards * mass / ((towards**2).sum(-1, keepdims=True) + 0.25) ** 1.5).sum(1)
    faster = velocity + pull / 8
    moved = close(np.hstack([position + faster / 8, mass]), atol=2e-7)
    args = bodies, moved, Output(velocity, reference=faster, rtol=1e-6, atol=1e-6), 233, 0.125
    return kernel("nbody", 4, 64, *args, shared_bytes=1024)


def normal_cdf(x):
    t = 1 / (1 + 0.2316419 * abs(x))
    poly = np.polyval([1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530, 0], t)
    tail = 0.3989422804 * np.exp(-0.5 * x * x) * poly
    return np.where(x > 0, 1 - tail, tail)


def black_scholes_f32(dice):
    given = dice.uniform(1501, 5, 30), dice.uniform(1501, 1, 100), dice.uniform(1501, 0.25, 10)
    (spot, strike, years), rate, volatility = wide(*given), 0.03125, 0.3125
    spread, present = volatility * np.sqrt(years), strike * np.exp(-rate * years)
    d1 = (np.log(spot / strike) + (rate + volatility**2 / 2) * years) / spread
    call = spot * normal_cdf(d1) - present * normal_cdf(d1 - spread)
    prices = [close(price, 0, 1e-6 * (spot + strike)) for price in (call, call + present - spot)]
    return kernel("black_scholes_f32", 4, 128, *given, rate, volatility, *prices, 1501)


def fma(a, b, c):
    return (np.asarray(a, float) * b + c).astype(np.float32)


def mandelbrot(dice):
    x0, y0, step = np.float32([-2.1, -1.05, 0.055])
    ci, cr = fma(np.indices((37, 53)), step, np.float32([y0, x0])[:, None, None])
    zr, zi, counts, inside = 0 * cr, 0 * ci, 0, True
    with np.errstate(all="ignore"):
        for _ in range(80):
            inside = inside & (fma(zr, zr, fma(zi, zi, -4)) < 0)
            zr, zi, counts = fma(zr, zr, fma(-zi, zi, cr)), fma(zr + zr, zi, ci), counts + inside
    return kernel("mandelbrot", (4, 5), (16, 8), exact(counts, np.uint16), 53, 37, x0, y0, step, 80)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def ray_sphere(dice):
    columns = [(-3, 3), (-3, 3), (4, 7), (0.6, 1.2), (0, 1), (0, 1), (0, 1)]
    spheres = np.stack([dice.uniform(12, *limits) for limits in columns], 1)
    directions, light = dice.uniform((1001, 3), -0.7, 0.7) + np.float32([0, 0, 1.5]), np.float32([1, 2, -2])
    centre, radius, colour, rays = wide(spheres[:, :3], spheres[:, 3], spheres[:, 4:], directions)
    along = unit(rays) @ centre.T
    depth = along**2 - (centre**2).sum(1) + radius**2
    distance = np.where(depth >= 0, along - np.sqrt(abs(depth)), np.inf)
    nearest, is_hit = distance.argmin(1), (depth >= 0).any(1)
    normal = unit(unit(rays) * np.where(is_hit, distance.min(1), 0)[:, None] - centre[nearest])
    lit = (0.1 + np.maximum(0, normal @ unit(light.astype(float))))[:, None] * colour[nearest]
    # The depth is a difference of numbers near 50, and its root magnifies that error where a ray grazes a sphere.
    error = np.where(is_hit, 2e-5 / np.sqrt(abs(depth[np.arange(1001), nearest])), 1e-6)
    colours = close(np.where(is_hit[:, None], lit, 0.5 * (unit(rays) + 1)), 0, error[:, None])
    ids = exact(np.where(is_hit, nearest, -1), np.int32)
    return kernel("ray_sphere", 8, 128, spheres, 12, directions, 1001, light.tobytes(), ids, colours)


def signed(dice, shape, low, high, dtype):
    return dice.uniform(shape, low, high, dtype) * (1 - 2 * dice.integers(shape, 0, 1)).astype(dtype)


def half2_math(dice):
    a, b = signed(dice, (2, 333, 2), 0.05, 6, np.float16)
    x, y = wide(a, b)
    mixed = np.stack([x.sum(1), y[:, 0].astype(int) * 3], 1)
    rounded = np.array([1.375 * x + y, x - y[:, ::-1], x * y, np.maximum(-x, abs(y)), x > y, mixed])
    approximate = close(np.array([np.exp(x), np.sqrt(abs(y)), x / y]), 2.0**-10, dtype=np.float16)
    return kernel("half2_math", 3, 128, a, b, exact(rounded, np.float16), approximate, 333, 1.375)


def math_library(name, dtype, rtol):
    dice = Dice(name)
    given = signed(dice, 150, 0.05, 6, dtype), dice.uniform(150, 0.1, 9, dtype), signed(dice, 150, 0.02, 0.95, dtype)
    x, y, u = wide(*given)
    approximate = [
        *(np.sin(x), np.cos(x), np.tan(u), np.exp(x), np.exp2(x), np.log(y), np.log2(y), np.log10(y), y**x, np.tanh(x)),
        *(np.arctan2(x, u), np.arcsin(u), np.arccos(u), np.vectorize(math.erf)(x), np.sqrt(y), 1 / np.sqrt(y)),
        *(np.cbrt(x), np.hypot(x, y), np.log1p(u), np.expm1(u), np.sin(x * 2**20)),
    ]
    rounded = [
        *(np.floor(x), np.ceil(x), np.rint(x), np.trunc(x + np.copysign(0.5, x)), np.fmod(x, u), x / y),
        *(np.copysign(y, x), np.minimum(x, u), np.ldexp(x, np.arange(150) % 20 - 10)),
    ]
    return kernel(name, 3, 64, *given, close(np.array(approximate), rtol, dtype=dtype), exact(rounded, dtype), 150)
