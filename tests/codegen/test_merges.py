"""Values that cost nothing to make reach the right lanes where many paths join. See amdgpu/workarounds/merges.py."""

import random

import numpy as np
import pytest
from support.cuda_sources import program
from support.ptx import ARCHS, examples

THREADS, BLOCKS, KERNELS = 64, 7, 6
WORDS = np.random.default_rng(0).integers(0, 2**64, THREADS, np.uint64)
# What a block assigns, in CUDA and in Python.
VALUES = (
    ("word", lambda word, old: word % 2**32),
    ("word", lambda word, old: word % 2**32),
    ("word >> 40", lambda word, old: word >> 40),
    ("*trace ^ result", lambda word, old: old),
    ("result", lambda word, old: old),
)


def random_graph(generator):
    """For each block: its value, whether it has an effect, and the later blocks that the word chooses among."""
    graph = []
    for block in range(BLOCKS):
        later = range(block + 1, BLOCKS + 1)
        targets = generator.sample(later, min(len(later), generator.choice([1, 1, 2, 3] if block else [3])))
        graph.append((generator.choice(VALUES), generator.random() < 0.6, targets))
    return graph


def kernel(name, graph):
    blocks = []
    for block, ((value, _), has_effect, (default, *others)) in enumerate(graph):
        cases = "".join(f"case {case}: goto b{target}; " for case, target in enumerate(others, 1))
        effect = f"trace[{block + 1}] = 1;" * has_effect
        jump = f"switch (word >> {2 * block} & 3) {{ {cases}}} goto b{default};"
        blocks.append(f"b{block}: {effect} result = {value}; {jump}")
    return f"""extern "C" __global__ void {name}(const unsigned long long *words, unsigned *out, volatile int *trace) {{
    unsigned long long word = words[threadIdx.x];
    unsigned result = 0;
    {" ".join(blocks)}
b{BLOCKS}: out[threadIdx.x] = result;
}}
"""


def expected(graph, word):
    block = result = 0
    while block < BLOCKS:
        (_, value), _, targets = graph[block]
        result, choice = value(word, result), word >> 2 * block & 3
        block = targets[choice if choice < len(targets) else 0]
    return result


# Seeds 0, 214 and 561 each give a wrong result without one part of the guard.
@pytest.mark.parametrize("seed", [*range(examples(4)), 214, 561])
def test_each_lane_gets_the_value_of_its_own_path(seed):
    generator = random.Random(seed)
    graphs = {f"k{index}": random_graph(generator) for index in range(KERNELS)}
    built = program("".join(map(kernel, graphs, graphs.values())), frontend="builtin", arch=ARCHS[seed % len(ARCHS)])
    for name, graph in graphs.items():
        out = built.run(name, WORDS, np.zeros(THREADS, np.uint32), np.zeros(BLOCKS + 1, np.int32), block=THREADS)[1]
        assert out.tolist() == [expected(graph, word) for word in WORDS.tolist()], kernel(name, graph)
