"""Each atomic function returns the old value and leaves the new one, for every type and scope."""

import numpy as np
import pytest
from support.cuda_sources import program

TYPES = {
    "int": np.int32,
    "unsigned": np.uint32,
    "long long": np.int64,
    "unsigned long long": np.uint64,
    "unsigned short": np.uint16,
    "float": np.float32,
    "double": np.float64,
}
WORDS = ["int", "unsigned", "unsigned long long"]
# The types that CUDA offers, and the new value from the old one and the operand.
FUNCTIONS = {
    "Add": ([*WORDS, "float", "double"], np.add),
    "Sub": (["int", "unsigned"], np.subtract),
    "Exch": ([*WORDS, "float"], lambda old, value: value),
    "Min": ([*WORDS, "long long"], np.minimum),
    "Max": ([*WORDS, "long long"], np.maximum),
    "And": ([*WORDS, "long long"], np.bitwise_and),
    "Or": ([*WORDS, "long long"], np.bitwise_or),
    "Xor": ([*WORDS, "long long"], np.bitwise_xor),
    "Inc": (["unsigned"], lambda old, limit: np.where(old >= limit, 0, old + 1)),
    "Dec": (["unsigned"], lambda old, limit: np.where((old == 0) | (old > limit), limit, old - 1)),
    "CAS": ([*WORDS, "unsigned short"], lambda old, value: np.where(old == 1, value, old)),
}
SCOPES = ("", "_block", "_system")
THREADS = 64
CONTENDED = """
extern "C" __global__ void contended(float *sums) {
    __shared__ unsigned count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, 1);
    atomicAdd((float2 *)sums, make_float2(1, threadIdx.x));
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(sums + 2, count);
}
"""


def calls(type_name):
    """Each function has its turn at every scope, over the types."""
    names = [name for name, (types, _) in FUNCTIONS.items() if type_name in types]
    return [(name, SCOPES[(FUNCTIONS[name][0].index(type_name) + len(name)) % 3]) for name in names]


def kernel(type_name):
    expected = {"CAS": f"({type_name})1, "}
    lines = "".join(
        f"    values[i] = atomic{name}{scope}(cells + i, {expected.get(name, '')}values[i]); i += {THREADS};\n"
        for name, scope in calls(type_name)
    )
    heading = (
        f'extern "C" __global__ void {type_name.replace(" ", "_")}_atomics({type_name} *cells, {type_name} *values)'
    )
    return f"{heading} {{\n    int i = threadIdx.x;\n{lines}}}\n"


@pytest.fixture(scope="module", params=[("clang", "gfx942"), ("builtin", "gfx1200")], ids="-".join)
def atomics(request):
    frontend, arch = request.param
    return program("".join(map(kernel, TYPES)) + CONTENDED, frontend=frontend, arch=arch)


@pytest.mark.parametrize("type_name", TYPES)
def test_old_and_new_values(atomics, type_name):
    shape = (2, len(calls(type_name)), THREADS)
    cells, values = np.random.default_rng(0).integers(-3, 4, shape).astype(TYPES[type_name])
    new, old = atomics.run(f"{type_name.replace(' ', '_')}_atomics", cells, values, block=THREADS)
    np.testing.assert_array_equal(old, cells)
    for row, (name, _) in enumerate(calls(type_name)):
        np.testing.assert_array_equal(new[row], FUNCTIONS[name][1](cells[row], values[row]), name)


def test_no_update_is_lost(atomics):
    assert atomics.run("contended", np.zeros(3, np.float32), grid=2, block=96)[0].tolist() == [192, 96 * 95, 192]
