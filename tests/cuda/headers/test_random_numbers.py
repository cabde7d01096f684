"""curand_kernel.h gives what an NVIDIA GPU recorded. The source says what each column holds."""

import math
from pathlib import Path

import numpy as np
import pytest
from support.cuda_sources import compiled, program, refusal

SOURCE = Path(__file__).with_name("recorded") / "random_numbers.cu"
GENERATORS = ("xorwow", "mrg32k3a", "philox")
RECORDED = dict(zip(GENERATORS, np.fromfile(SOURCE.with_suffix(".bin")).reshape(3, 32, 86), strict=True))
# The sines of float normal numbers are the fast ones, with an absolute error.
TOLERANCES = [(np.r_[0:16, 40:70], 0), (np.r_[16:28, 70:78], 4e-6), (np.r_[28:40, 78:86], 2e-15)]


def draw(name, **options):
    return program(SOURCE.read_text(), kernels=[name], **options).run(name, np.zeros((32, 86)), block=32)[0]


@pytest.mark.parametrize("name", ["xorwow", "mrg32k3a"])
def test_integers_and_uniform_numbers_are_nvidias(name):
    np.testing.assert_array_equal(draw(name, defines=["ONLY_UNIFORM"])[:, :16], RECORDED[name][:, :16])


@pytest.mark.parametrize(
    ("name", "frontend", "arch"),
    [
        pytest.param(name, *route, marks=() if (name, route[0]) == ("philox", "clang") else pytest.mark.sweep)
        for name in GENERATORS
        for route in (("clang", "gfx1200"), ("builtin", "gfx942"))
    ],
)
def test_every_distribution_is_nvidias(name, frontend, arch):
    drawn = draw(name, frontend=frontend, arch=arch)
    for columns, tolerance in TOLERANCES:
        np.testing.assert_allclose(drawn[:, columns], RECORDED[name][:, columns], tolerance, tolerance)


def test_middling_poisson_numbers_are_the_quantiles_of_uniform_ones():
    source = """
    #include <curand_kernel.h>
    __global__ void k(double *out, double mean) {
        curandStatePhilox4_32_10_t state;
        curand_init(1, threadIdx.x, 0, &state);
        curandStatePhilox4_32_10_t copy = state;
        out[threadIdx.x] = curand_uniform(&copy);
        out[1024 + threadIdx.x] = curand_poisson(&state, mean);
    }"""
    sampler = program(source, frontend="builtin")
    for mean in (64.0, 333.3, 4000.0):
        ((uniform, counts),) = sampler.run("k", np.zeros((2, 1024)), mean, block=1024)
        below = np.cumsum([0] + [math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)) for k in range(5000)])
        counts = counts.astype(int)
        assert np.all((below[counts] - 5e-5 < uniform) & (uniform < below[counts + 1] + 5e-5))


def test_a_usual_kernel_is_in_the_subset_and_needs_no_scratch():
    source = """
    #include <curand_kernel.h>
    template <class State> __device__ float draw(unsigned long long seed) {
        State state;
        curand_init(seed, threadIdx.x, seed, &state);
        return curand_uniform(&state);
    }
    __global__ void k(float *out, unsigned long long seed) {
        *out = draw<curandState>(seed) + draw<curandStatePhilox4_32_10_t>(seed) + draw<curandStateMRG32k3a_t>(seed);
    }"""
    (kernel,) = compiled(source, frontend="builtin").kernels.values()
    assert kernel.scratch_bytes == 0


def test_another_generator_is_unsupported_and_blocks_only_its_kernel():
    source = """
    #include <curand_kernel.h>
    __global__ void quasi(float *out, curandStateSobol32 *state) { *out = curand_uniform(state); }
    __global__ void fine() {}"""
    problem = refusal(source, frontend="auto")
    assert (problem.code, problem.line, problem.message) == ("C0007", 3, "`curandStateSobol32` is not supported")
    assert len(compiled(source, keep_going=True).kernels) == 1
