"""The built-in front end against clang. PTXC_FUZZ_SCALE multiplies the number of programs."""

import numpy as np
import pytest
from support.cuda_sources import program
from support.cuda_subset_programs import RESULTS, random_program
from support.ptx import examples

ARCHS = ("gfx1200", "gfx1100", "gfx942")
THREADS = 32
LARGEST_STRUCT = 128


def results(seed, frontend):
    generator = np.random.default_rng(seed)
    words = generator.integers(0, 2**64, (THREADS, 8), np.uint64)
    words >>= generator.choice(np.array([0, 0, 32, 56, 63], np.uint64), words.shape)
    words ^= generator.choice(np.array([0, 0, 2**64 - 1], np.uint64), words.shape)
    built = program(random_program(seed), frontend=frontend, arch=ARCHS[seed % len(ARCHS)], fmad=False)
    outputs = np.zeros((THREADS, RESULTS), np.uint64), np.zeros(THREADS * LARGEST_STRUCT, np.uint8)
    return built.run("k", words, *outputs, block=THREADS)[1:]


@pytest.mark.parametrize("seed", range(examples(9)))
def test_both_front_ends_compute_the_same(seed):
    (hashes, structs), (clang_hashes, clang_structs) = (results(seed, frontend) for frontend in ("builtin", "clang"))
    assert len(np.unique(hashes)) > THREADS
    np.testing.assert_array_equal(hashes, clang_hashes, err_msg=random_program(seed))
    np.testing.assert_array_equal(structs, clang_structs, err_msg=random_program(seed))
